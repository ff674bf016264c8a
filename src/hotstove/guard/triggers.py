"""A call's triggers: the keys under which its failure memories are found.

`rg todo` has two: its exact action, and `program rg`. The second finds the memory of any call that lacked `rg`.
"""

from functools import lru_cache
from itertools import islice, takewhile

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
    if len(commands) > MAX_NEEDY or action.place:  # another place has other programs and files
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
    """The trigger that this failure shows to be hopeless, whatever else a call says, such as `program rg`."""
    from hotstove.causes.kinds import kind_of  # here, since only a failure needs it

    if diagnosis.place:
        return None
    root = run.root if run.project else ""
    if kind_of(diagnosis.kind).lacks == "path":
        return f"path {rebase(diagnosis.need, root)}" if diagnosis.need else None
    found = (
        _lacked(command, diagnosis, _needs(command, root)) for command in action.commands if command.argv
    )
    return next((each[0] for each in found if each), None)


def _lacked(command: Command, diagnosis: Diagnosis, needs: dict[str, list[str]]) -> list[str]:
    """Those of the command's needs that the diagnosis says were not met."""
    from hotstove.causes.kinds import kind_of

    kind, need = kind_of(diagnosis.kind, diagnosis.subject), diagnosis.need
    name, arguments = invocation(command)
    if (kind.lacks, need) in (("program", command.argv[0]), ("module", name)):
        return needs.get(kind.lacks, [])
    if kind.lacks == "argument" and any(word in diagnosis.line.lower() for word in _UNKNOWN_OPTION):
        return [each for each in needs.get("option", []) if each.endswith(f" {need}")]
    if kind.retry == "environment" and name.startswith(diagnosis.subject.split()[0]):
        return needs.get("installer", [])
    if kind.lacks == "setup" and diagnosis.subject.startswith("git repository") and arguments:
        return needs.get("repository", [])
    return []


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
    return needs | _needs_of_arguments(name, arguments, caller, rebase(command.directory, root) or ".")


def _needs_of_arguments(
    name: str, arguments: tuple[str, ...], caller: str, folder: str
) -> dict[str, list[str]]:
    options = [word.partition("=")[0] for word in arguments if word[:1] == "-"]
    subcommand = _subcommand(name, arguments) if options or has_subcommands(name) else ""
    # `gh pr view` has options that `gh pr create` lacks, and each script of `npm run` has its own.
    leading = takewhile(lambda word: word[:1].isalpha() and not {".", "/", " "} & set(word), arguments[:3])
    task = " ".join(leading) or subcommand
    needs = {"option": [f"option {caller} {task} {option}" for option in options if option[:2] == "--"]}
    if name == "git":
        compares_files = subcommand == "diff" and (
            "--no-index" in options or len(operands(name, arguments)) == 3
        )
        if subcommand not in _OUTSIDE_A_REPOSITORY and arguments[:1] == (subcommand,) and not compares_files:
            needs["repository"] = [f"repository {caller} in {folder}"]
    elif subcommand in ("install", "update"):
        needs["installer"] = [" ".join(("installer", caller, subcommand, *sorted(set(options) - _QUIET)))]
    return needs


def _subcommand(name: str, arguments: tuple[str, ...]) -> str:
    word = next(iter(operands(name, arguments)), "")
    return (
        word
        if has_subcommands(name) or (arguments[:1] == (word,) and word.replace("-", "").isalpha())
        else ""
    )
