"""Works out which commands of a call worked and which failed.

Models write `edit; test; echo rc=$?; git status` as one call, whose exit code is only the last command's.
"""

import re
from enum import StrEnum

from hotstove.calls import programs
from hotstove.calls.goals import purpose_of
from hotstove.calls.programs import invocation
from hotstove.calls.records import Action, Command, Outcome
from hotstove.causes.answers import is_silenced
from hotstove.causes.exit_codes import Status, cleared_by, is_piped, printed_statuses, start_of_list
from hotstove.causes.records import Diagnosis


class Verdict(StrEnum):
    WORKED = "worked"  # an exit code says so
    QUIET = "quiet"  # its exit code was hidden, and nothing in the output looks like an error
    UNKNOWN = "unknown"
    SUSPECT = "suspect"  # it is one of several commands that may have caused the call's failure
    FAILED = "failed"
    NOT_RUN = "not run"


_ERROR_WORDS = ("rror", "RROR", "atal", "ailed", "FAIL", "not ok", "E: ", "Traceback", "not found", "enied")
_ERROR_LINE = (
    r"(?im)^\W{0,4}(?:[\w./-]{1,40}:? )?(?:\w{0,30}error\b(?!s)|fatal\b|e: |traceback|not ok|fail(?:ed)?\b(?!:? 0))"
    r"|\b[1-9]\d{0,5} (?:failed|errors?)\b|: (?:command )?not found$|permission denied$"
)


def command_verdicts(action: Action, outcome: Outcome, diagnosis: Diagnosis | None) -> list[Verdict]:
    """One verdict for each of the action's commands."""
    commands = action.commands
    if len(commands) < 2 or (diagnosis is None and not outcome.ok and outcome.exit_code is None):
        return [Verdict.FAILED if diagnosis else Verdict.WORKED if outcome.ok else Verdict.UNKNOWN] * len(
            commands
        )
    statuses = printed_statuses(commands, outcome.output)
    last = len(commands) - 1
    if outcome.ok and not outcome.exit_code:
        statuses.append(Status(start_of_list(commands, last), last, 0))
    worked = cleared_by(statuses, commands)
    doubt = diagnosis is not None or not outcome.ok or _shows_an_error(outcome.output)
    verdicts = [
        Verdict.WORKED if index in worked else _without_exit_code(commands, index, outcome.output, doubt)
        for index in range(len(commands))
    ]
    if diagnosis:
        failing = [each for each in statuses if each.code]
        _blame(commands, _suspects(commands, diagnosis, worked, failing[-1:]), verdicts)
    return verdicts


def _shows_an_error(output: str) -> bool:
    ends = output if len(output) < 6000 else f"{output[:2000]}\n{output[-4000:]}"
    return any(word in ends for word in _ERROR_WORDS) and bool(re.search(_ERROR_LINE, ends))


def _without_exit_code(commands: tuple[Command, ...], index: int, output: str, doubt: bool) -> Verdict:
    command = commands[index]
    following = next((each for each in commands[index + 1 :] if each.joint != "|"), None)
    if following and following.joint == "&":
        return Verdict.QUIET
    may_not_count = command.nested or "||" in (command.joint, following.joint if following else "")
    # A line that starts with the program's name is a complaint, in any language.
    signed = f"\n{command.program}: " in f"\n{output[-6000:]}"
    return Verdict.UNKNOWN if doubt or may_not_count or signed or is_silenced(command) else Verdict.QUIET


def _suspects(
    commands: tuple[Command, ...], diagnosis: Diagnosis, worked: set[int], failing: list[Status]
) -> list[int]:
    """Narrows the commands down by each clue in turn. A clue that fits none of them is ignored."""
    from hotstove.causes.kinds import kind_of

    kind = kind_of(diagnosis.kind)
    speaker = programs.speaker_of(diagnosis.line)
    # The subject of an unfamiliar error starts with a guess at the command, which is no clue.
    about = diagnosis.subject.partition(" ")[0].rstrip(":") if kind.about != "command" else ""
    named = {diagnosis.need, diagnosis.subject.rpartition(" ")[2]} - {""}
    pointed = commands[diagnosis.position] if 0 <= diagnosis.position < len(commands) else None
    pool = [index for index, command in enumerate(commands) if command.argv]
    clues = (
        lambda index, each: any(status.first <= index <= status.last for status in failing),
        lambda index, each: each is pointed and index in worked,  # such as `curl`, which exits 0 on a 404
        lambda index, each: index not in worked,
        lambda index, each: kind.lacks == "program" and diagnosis.need in _starters(each),
        lambda index, each: each.program == speaker,
        lambda index, each: invocation(each)[0].partition("-")[0] == about,
        lambda index, each: pointed is not None and each.program == pointed.program,
        lambda index, each: not named.isdisjoint(each.argv),
        lambda index, each: each is pointed and purpose_of(each).reports,
        lambda index, each: not (programs.is_quiet(each) or purpose_of(each).reports),
        lambda index, each: diagnosis.kind == "test-failure" and purpose_of(each).goal == "test",
        lambda index, each: kind.about == "code" and each.program != "git",
        lambda index, each: each.joint != "|",
    )
    for clue in clues:
        pool = [index for index in pool if clue(index, commands[index])] or pool
    return pool


def _starters(command: Command) -> tuple[str, ...]:
    return (*command.wrappers, command.argv[0])


def _blame(commands: tuple[Command, ...], suspects: list[int], verdicts: list[Verdict]) -> None:
    """In `a && b && c`, a failure of `b` shows that `a` worked and that `c` never ran."""
    if not suspects:
        return
    for index in suspects:
        verdicts[index] = Verdict.SUSPECT if len(suspects) > 1 else Verdict.FAILED
    first, last = suspects[0], suspects[-1]
    for index in cleared_by([Status(start_of_list(commands, first), first, 0)], commands) - {first}:
        verdicts[index] = Verdict.WORKED
    if not is_piped(commands, last):
        for index in range(last + 1, len(commands)):
            if commands[index].joint not in ("&&", "|"):
                break
            verdicts[index] = Verdict.NOT_RUN
