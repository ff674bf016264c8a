"""Picks, among the tries between a failure and the next go, the steps that made the difference."""

from hotstove.calls.goals import CHECKS
from hotstove.calls.paths import is_within
from hotstove.calls.places import installs_only_here, may_be_one_place
from hotstove.calls.programs import installed_packages
from hotstove.calls.words import shell_word
from hotstove.causes.command_outcomes import Verdict
from hotstove.causes.volatile import is_scratch, is_temporary
from hotstove.learning.changes import Change
from hotstove.learning.likeness import names, tokens, without_version
from hotstove.learning.options import is_diagnostic
from hotstove.learning.tries import Try, assignment
from hotstove.messages.wording import code, command_code, listed
from hotstove.risk.commands import READS, highest, low, medium, risk_of_script, risk_of_tool

MAX_STEPS = 4
INSTALLS_OTHER_THINGS = medium("installs-other")
_WAIT = Change("wait", "wait, then try again", low("waits"), tied=True, is_step=True)
_READ = Change("read", "read the file first, with the file-reading tool", READS, tied=True, is_step=True)

_GIT_SETUP = frozenset({"config", "submodule", "lfs", "clone", "init"})


def is_step(each: Try, towards: Try, written: set[str]) -> bool:
    """Whether `each` may be set-up for `towards`. `written` holds the files that the run made or edited."""
    did_not_work = each.verdict in (Verdict.FAILED, Verdict.SUSPECT, Verdict.NOT_RUN)
    if did_not_work or each.command.nested or each.role in ("read", "edit", "wait"):
        return False
    if not _may_reach(each, towards):
        return False
    if each.family != "shell":
        return each.worked and each.tool != towards.tool
    if not each.command.argv or not each.can_be_repeated or _is_a_go(each, towards):
        return False
    if each.role == "check":  # a formatter can mend what a linter or a commit hook refuses
        return each.purpose.goal == "format" and towards.purpose.goal in ("lint", "commit")
    if each.purpose.program == "git":
        return towards.purpose.program == "git" or each.purpose.head.partition(" ")[2] in _GIT_SETUP
    if (
        each.role == "files"
        and each.operands
        and all(is_scratch(word.partition("/")[0]) for word in each.operands)
    ):
        return False
    return not tidies_up(each) and not runs_a_scratch_file(each, written)


def makes_what_was_missing(each: Try, failed: Try) -> bool:
    """A command inside a condition may not have run. `[ -d lib ] || git clone URL lib` did, if `lib` was missing."""
    return (
        each.command.nested
        and each.verdict == Verdict.UNKNOWN
        and each.role in ("run", "files")
        and each.place == failed.place
        and each.can_be_repeated
        and failed.kind.lacks == "path"
        and _makes(each, failed.need)
    )


def _may_reach(step: Try, towards: Try) -> bool:
    """Installing a program in one place prepares nothing in another."""
    if step.family != "shell" or towards.family != "shell" or step.place == towards.place:
        return True
    if step.tool_place != towards.tool_place:
        return False
    if step.place:
        return not _installs_elsewhere(step) or may_be_one_place(step.place, towards.place)
    return not (step.role == "install" and installs_only_here(step.text))


def _installs_elsewhere(step: Try) -> bool:
    """Such as `docker exec web apk add git`."""
    return bool(step.place) and not {"install", "add"}.isdisjoint(step.text.split())


def tidies_up(each: Try) -> bool:
    return each.purpose.head.rpartition(" ")[2] in ("kill", "pkill", "down", "stop")


def runs_a_scratch_file(each: Try, written: set[str]) -> bool:
    script = each.purpose.lead.rpartition(" ")[2].removeprefix("./")
    is_file = "." in script or "/" in script
    own = is_file and any(path == script or path.endswith(f"/{script}") for path in written)
    return own or (
        is_file and "." in script.rpartition("/")[2] and (is_scratch(script) or is_temporary(script))
    )


def step_key(each: Try) -> str:
    """Equal for the same step in other runs, although a file name or a value may differ."""
    if each.family != "shell":
        return f"call {each.tool}"
    if each.command.program == "export":
        return f"set {' '.join(sorted(word.partition('=')[0] for word in each.command.argv[1:]))}"
    if packages := installed_packages(each.command):
        return f"install {' '.join(sorted(without_version(word) for word in packages))}"
    if each.role == "files" or each.purpose.head == "git config":
        return " ".join((each.purpose.head, *each.operands[: 1 if each.role != "files" else 2]))
    is_a_mode = " " not in each.purpose.head and each.purpose.arguments[:1] == (f"--{each.purpose.goal}",)
    return f"{each.purpose.head} --{each.purpose.goal}" if is_a_mode else each.purpose.head  # `cmake --build`


def replaces(step: Try, earlier: Try) -> bool:
    """Whether `step` installs a package of the `earlier` step in another version."""
    new, old = (
        {_plain_name(word): word for word in installed_packages(each.command) or ()}
        for each in (step, earlier)
    )
    return any(
        new[name] != old[name] and new[name] != without_version(new[name]) for name in new.keys() & old
    )


def step_change(failed: Try, later: Try, between: list[Try], steps: list[Try], untied: bool) -> Change | None:
    """The steps that the error points to. If there are none and `untied` allows it, all that could have helped."""
    if failed.kind.lacks == "read":
        return _READ if any(has_read(each, failed) for each in between) else None
    if tied := _distinct([each for each in steps if _is_tied(failed, each)]):
        latest = tied[-1:] if tied[-1].role == "install" else tied[-MAX_STEPS:]
        return _change(failed, later, _with_their_needs(latest, steps, later), tied=True)
    possible = _distinct([each for each in steps if untied and may_mend(each, failed)])
    chosen = _with_their_needs(possible, steps, later) if possible or not untied else []
    if 0 < len(chosen) <= MAX_STEPS:
        return _change(failed, later, chosen, tied=False)
    waited = untied and failed.kind.transient and not steps and any(each.role == "wait" for each in between)
    # After `kill 4031; sleep 2` it was not the waiting that helped.
    return _WAIT if waited and not any(map(tidies_up, between)) else None


def _distinct(steps: list[Try]) -> list[Try]:
    """The latest use of each step. Uses within one call, such as `accept a; accept b`, belong together."""
    last_call = {step_key(each): each.call.seq for each in steps}
    kept = {each.text: each for each in steps if each.call.seq == last_call[step_key(each)]}
    return sorted(kept.values(), key=lambda each: each.index)


def may_mend(step: Try, failed: Try) -> bool:
    """For a step that the error does not point to. An empty folder helps only an error that names it."""
    if step.command.program == "mkdir" and not any(names(failed.error, word) for word in step.operands):
        return False
    roles = failed.kind.mended_by
    starts_nothing = failed.kind.lacks == "service" and step.purpose.goal in (*CHECKS, "build")
    return (roles is None or step.role in roles) and not starts_nothing


def has_read(each: Try, failed: Try) -> bool:
    return (
        each.family == "read" and bool(failed.paths) and failed.paths[0].rpartition("/")[2] in each.call.text
    )


def _is_tied(failed: Try, step: Try) -> bool:
    """Whether the error points to the step."""
    if step.family != "shell":
        return names(failed.error, step.tool.rpartition("__")[2])
    is_an_echo = "\n> " in failed.error  # npm prints the script that it runs
    if " " in step.purpose.lead and names(failed.error, step.text.removeprefix("sudo ")) and not is_an_echo:
        return True  # the error says to run it
    if step.role == "install":
        return bool(_packages_named(failed, step))
    if _installs_elsewhere(step):
        return failed.kind.lacks in ("program", "module") and names(step.text, failed.need)
    if step.role == "env":
        return bool(failed.need) and not step.activates and f"{failed.need}=" in step.text
    if step.role == "service":
        return failed.kind.lacks == "service"
    return failed.kind.lacks in ("path", "permission") and _makes(step, failed.need)


def _makes(step: Try, path: str) -> bool:
    made = step.written if step.role == "files" else [word.removeprefix("./") for word in step.operands]
    makes_folders = step.command.program == "mkdir" or step.purpose.head == "git clone"
    return step.command.program != "rm" and any(
        each == path or (makes_folders and is_within(path, each)) for each in made if each
    )


def _packages_named(failed: Try, step: Try) -> list[str]:
    """`pyyaml` is about the module `yaml`, and `pytest-cov` about the option `--cov`."""
    lacks, packages = failed.kind.lacks, installed_packages(step.command) or []
    if lacks not in ("module", "program", "version", "argument"):
        return []
    wanted = failed.need.lower().lstrip("-@").replace("_", "-")
    wanted = wanted if lacks == "program" else wanted.partition(".")[0]
    named = [each for each in packages if len(wanted) > 1 and _provides(each, wanted)]
    if named or lacks not in ("version", "module") or len(packages) > 2:
        return named
    # An error that arose inside a package names it, in its traceback or in its advice.
    return [each for each in packages if len(each) > 3 and names(failed.error, without_version(each))]


def _provides(package: str, wanted: str) -> bool:
    name = _plain_name(package)
    return name in (wanted, f"py{wanted}") or wanted in tokens(name)


def _are_what_was_missing(failed: Try, packages: list[str]) -> bool:
    """`pyyaml` is the usual name for `yaml`. Anyone can publish `acme-yaml`."""
    need = failed.need.lower().lstrip("-@").replace("_", "-")
    need = need if failed.kind.lacks == "program" else need.partition(".")[0]
    usual = (need, f"py{need}", f"python-{need}", f"python3-{need}", f"{failed.purpose.program}-{need}")
    return bool(packages) and all(_plain_name(each) in usual for each in packages)


def _plain_name(package: str) -> str:
    return without_version(package).lower().replace("_", "-").lstrip("@").partition("[")[0]


def _with_their_needs(chosen: list[Try], steps: list[Try], later: Try) -> list[Try]:
    """Adds the steps that made, installed or activated what the chosen ones use, such as a virtual environment."""
    kept = list(chosen)
    for step in reversed(steps):
        users = [each for each in (*kept, later) if each.index > step.index and each.command.argv]
        used = [
            word for each in users for word in (each.command.argv[0], *each.operands * (each.role == "env"))
        ]
        activates = step.activates and any(each.role == "install" for each in users)
        makes = step.role in ("run", "files") and any(
            is_within(word, path) for word in used for path in (*step.operands, *step.command.argv[1:][-1:])
        )
        installs = step.role == "install" and later.command.program in (
            installed_packages(step.command) or ()
        )
        leads_up = _leads_up_to(step, later)
        if activates and any(each.role == "install" for each in users if each is not later):
            # An environment is activated before anything is installed in it, however often that is done again.
            kept = [each for each in kept if each.text != step.text or each is step]
        if (activates or makes or installs or leads_up) and step_key(step) not in map(step_key, kept):
            kept.append(step)
    return sorted(kept, key=lambda each: each.index)


def _leads_up_to(step: Try, later: Try) -> bool:
    """The first half of `python -m ensurepip && python -m pip install`: the same program, in the same call."""
    return (
        step.call.seq == later.call.seq
        and step.index == later.index - 1
        and step.role in ("run", "install")
        and step.command.argv[:1] == later.command.argv[:1] != ()
        and step.purpose.program != "git"
    )


def _change(failed: Try, later: Try, steps: list[Try], tied: bool) -> Change:
    texts, keys, risks = [], [], []
    exported = {pair for step in steps if step.command.program == "export" for pair in step.command.argv}
    for step in steps:
        if step.family != "shell":
            texts.append(f"call {code(step.tool)}")
            keys.append(step_key(step))
            risks.append(risk_of_tool(step.tool))
            continue
        named = _packages_named(failed, step) if tied else []
        command = _step_text(step, later, _packages_told(failed, step, steps, named), exported)
        texts.append(
            f"start {command_code(command)} in the background"
            if step.background
            else f"run {command_code(command)}"
        )
        packages = named if failed.needs_another_version else map(without_version, named)
        keys.append(f"install {' '.join(packages)}" if named else step_key(step))
        risks += [
            risk_of_script(command),
            *(
                [INSTALLS_OTHER_THINGS]
                if step.role == "install" and not _are_what_was_missing(failed, named)
                else []
            ),
        ]
    text = listed(texts).replace("`, run `", " && ").replace("` and run `", " && ")
    uses = tuple(f"step:{step_key(step)}" for step in steps)
    return Change(" & ".join(keys), f"{text} first", highest(risks), tied, uses, is_step=True)


def _packages_told(failed: Try, step: Try, steps: list[Try], named: list[str]) -> list[str]:
    """A new environment needs all that was put in it, and a version may serve only beside the other versions."""
    packages = installed_packages(step.command) or []
    if step.purpose.head.endswith(" create") or any(each.role == "run" for each in steps):
        return packages if named else []
    pinned = [each for each in packages if each != without_version(each)]
    return named + pinned if named and failed.needs_another_version else named


def _step_text(step: Try, later: Try, named: list[str], exported: set[str]) -> str:
    """Without quiet options, and without the packages that were only installed along with the missing one."""
    others = set(installed_packages(step.command) or ()) - set(named) if named else set()
    words = [word for word in step.text.split(" ") if word.strip("'\"") not in others]
    known = {*exported, *later.command.env}
    variables = [assignment(pair) for pair in step.command.env if pair not in known and step.role != "env"]
    text = " ".join(
        (*variables, *(word for word in words if not (step.role == "install" and is_diagnostic(word))))
    )
    moved = step.command.directory not in (later.command.directory, "") and not named
    return f"(cd {shell_word(step.command.directory)} && {text})" if moved else text


def _is_a_go(each: Try, towards: Try) -> bool:
    """One install can prepare another, but one `pytest` is no set-up for the next."""
    if _installs_elsewhere(each):
        return each.text == towards.text
    return each.purpose.head == towards.purpose.head and (each.role != "install" or each.text == towards.text)
