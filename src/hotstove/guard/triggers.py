"""What brings a failure memory to mind: the same action, or the same need behind other arguments."""

from functools import lru_cache
from itertools import islice

from hotstove.calls.paths import is_absolute, rebase, resolve
from hotstove.calls.programs import (
    asks_for_help,
    has_subcommands,
    invocation,
    needed_files,
    needs_files,
    operands,
)
from hotstove.calls.records import Action, Command
from hotstove.causes.records import Diagnosis
from hotstove.store.runs import RunRow

MAX_NEEDY = 20  # commands; a longer script is known by its action alone
MAX_TRIGGERS = 200
MAX_TRIGGER = 500  # characters; it is a key of an index

_QUIET = frozenset({"-q", "-qq", "--quiet", "-v", "--verbose", "-y", "-e", "-r", "-U", "--upgrade"})
_OUTSIDE_A_REPOSITORY = frozenset({"clone", "init", "config", "ls-remote", "version", "help", "apply"})
_UNKNOWN_OPTION = (
    "unknown",
    "unrecognized",
    "unrecognised",
    "no such",
    "unexpected",
    "invalid option",
    "illegal",
)


def owners_of(run: RunRow) -> list[str]:
    return [f"run:{run.id}", f"project:{run.project}", f"machine:{run.machine}"]


def triggers_of(action: Action, run: RunRow) -> dict[str, int]:
    """Each trigger, with the position of the command that has it. Only a call that cannot do without
    something needs it: `rg x || grep x` does not need `rg`."""
    root = run.root if run.project else ""
    triggers = {f"action {action.key}": 0}
    if action.family == "read" and len(action.paths) == 1:
        path = f"path {rebase(action.paths[0], root)}"
        if len(path) < MAX_TRIGGER:
            triggers[path] = 0
    commands = action.commands
    if len(commands) > MAX_NEEDY:
        return triggers
    for position in range(len(commands) - 1, -1, -1):
        command = commands[position]
        if command.argv and not command.nested and command.joint != "||":
            for need in _needs(command, root).values():
                triggers.update((each, position) for each in need if len(each) < MAX_TRIGGER)
        if command.joint in (";", "||", "&"):
            break  # whatever comes before it may fail without failing the call
    return dict(islice(triggers.items(), MAX_TRIGGERS))


def is_piped(action: Action, position: int) -> bool:
    return any(command.joint == "|" for command in action.commands[position + 1 :])


def need_behind(action: Action, diagnosis: Diagnosis, run: RunRow) -> str | None:
    """The trigger that this failure shows to be hopeless, whatever else the call says."""
    root = run.root if run.project else ""
    kind, need = diagnosis.kind, diagnosis.need
    if kind == "missing-path":
        return f"path {rebase(need, root)}" if need else None
    for command in action.commands:
        needs = _needs(command, root) if command.argv else {}
        name, arguments = invocation(command)
        if kind == "missing-command" and command.argv[:1] == (need,):
            found = needs.get("program", [])
        elif kind == "missing-module" and name == need:
            found = needs.get("module", [])
        elif kind == "bad-argument" and any(word in diagnosis.line.lower() for word in _UNKNOWN_OPTION):
            found = [each for each in needs.get("option", []) if each.endswith(f" {need}")]
        elif kind == "package-guard" or (kind, diagnosis.subject) == ("permission", "apt"):
            found = needs.get("installer", []) if name.startswith(diagnosis.subject.split()[0]) else []
        elif kind == "config" and diagnosis.subject.startswith("git repository") and arguments:
            found = needs.get("repository", [])
        else:
            found = []
        if found:
            return found[0]
    return None


@lru_cache(maxsize=512)
def _needs(command: Command, root: str) -> dict[str, list[str]]:
    name, arguments = invocation(command)
    wrappers = command.wrappers[2:] if command.wrappers[:1] == ("timeout",) else command.wrappers
    # Under other variables or another user, it may be another program.
    caller = " ".join((*command.env, *wrappers, command.argv[0]))
    if "$" in caller:
        return {}
    needs = {} if "/" in command.argv[0] else {"program": [f"program {caller}"]}
    if needs_files(command):
        needs["path"] = [
            f"path {rebase(resolve(word, command.directory), root)}" for word in needed_files(command)
        ]
        return needs
    if not (needs or is_absolute(command.argv[0])) or asks_for_help(command):
        return needs
    if name != command.program and "-m" in command.argv[:2]:
        caller = f"{caller} -m {name}"
        needs["module"] = [f"module {caller} in {rebase(command.directory, root) or '.'}"]
    options = [word.partition("=")[0] for word in arguments if word[:1] == "-"]
    subcommand = next(iter(operands(name, arguments)), "") if options or has_subcommands(name) else ""
    if not (
        has_subcommands(name) or (arguments[:1] == (subcommand,) and subcommand.replace("-", "").isalpha())
    ):
        subcommand = ""
    needs["option"] = [f"option {caller} {subcommand} {option}" for option in options if option[:2] == "--"]
    if name == "git":
        compares_files = subcommand == "diff" and (
            "--no-index" in options or len(operands(name, arguments)) == 3
        )
        if subcommand not in _OUTSIDE_A_REPOSITORY and arguments[:1] == (subcommand,) and not compares_files:
            needs["repository"] = [f"repository {caller} in {rebase(command.directory, root) or '.'}"]
    elif subcommand in ("install", "update"):
        needs["installer"] = [" ".join(("installer", caller, subcommand, *sorted(set(options) - _QUIET)))]
    return needs
