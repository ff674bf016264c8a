"""Tells a run that is getting somewhere from one that is stuck, although the calls of both fail.

In a first set-up, `pytest` is missing, then `pip` refuses to install it, then `venv` is missing. Each error is
new, and comes from dealing with the one before. The breaker starts its count again at such a failure.

A run that tries the linter, the compiler and the tests once each is not stuck either. So the breaker opens only
after a failure that repeats an earlier one's cause or task.
"""

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.action import suspects
from hotstove.calls.digest import digest
from hotstove.calls.goals import NAMED_GOALS, purpose_of
from hotstove.calls.paths import basename
from hotstove.calls.programs import only_reads, title
from hotstove.causes.kinds import kind_of
from hotstove.runs.active_run import RunState
from hotstove.runs.calls import AnalysedCall
from hotstove.store.causes import Cause

# What a project needs before it runs. The error names it, so the agent knows its next step.
_SET_UP = (
    *("program", "module", "package", "variable", "permission"),
    *("environment", "version", "setup", "service"),
)
# To fail on one such name after another is to guess.
_NAMES = ("program", "path", "ref", "target", "tool")


class Failure(NamedTuple):
    program: str  # a digest of its name, or of the tool's; "" for a call that only reads or edits files
    goal: str  # such as "test"; "" if it has no common one
    kind: str
    error: str  # a digest of its line
    sought: str = ""  # a digest of what `_sought` returns


def note_failure(state: RunState, seq: int, analysed: AnalysedCall, cause: Cause) -> bool:
    """Notes the failure, which is the last of `state.recent_steps`, and returns whether it shows progress."""
    before, now = Failure(*state.last_failure), _failure(analysed, cause)
    state.last_failure = now
    *earlier, step = state.recent_steps
    in_streak = earlier[-len(state.streak) :] if state.streak else []
    if _is_same_task(before, now) or any(each[:6] == step[:6] or each[6:] == step[6:] for each in in_streak):
        state.last_repeat = seq
    if step in earlier:
        return False
    if any(effect.changes and effect.kind != "cd" for effect in analysed.effects):
        return True  # an edit and its test in one call: the edit has worked
    if "$?" in analysed.action.script and analysed.report.outcome.ok:
        return True  # the agent asked for the exit code, so it was ready for a failure
    if _tries_another_input(before, now):
        return True
    return all(each[6:] != step[6:] for each in earlier) and _has_got_further(before, now)


def _is_same_task(before: Failure, now: Failure) -> bool:
    """The same goal, the same program, or another guess at one thing."""
    pairs = (before.goal, now.goal), (before.program, now.program), (before.sought, now.sought)
    return any(first and first == second for first, second in pairs)


def _tries_another_input(before: Failure, now: Failure) -> bool:
    """One program, other arguments and another answer: so an agent tests how a program takes bad input."""
    lacks = kind_of(now.kind).lacks
    guesses = now.kind == before.kind and lacks in _NAMES
    same_program = bool(now.program) and now.program == before.program
    return same_program and not guesses and (now.error != before.error or lacks == "argument")


def _has_got_further(before: Failure, now: Failure) -> bool:
    """For a cause that is new in this run."""
    same_goal = bool(now.goal) and now.goal == before.goal
    if not before.kind or kind_of(before.kind).lacks not in _SET_UP:
        return same_goal and now.kind != before.kind
    return same_goal or now.kind != before.kind or bool(now.goal or before.goal)


def _sought(cause: Cause) -> str:
    """What two guesses have in common: `app` for `app.yml` and `conf/app.yaml`, and `target` for any two targets."""
    lacks = kind_of(cause.kind).lacks
    if lacks == "path":
        return basename(cause.need).lstrip(".").partition(".")[0]
    return lacks if lacks in ("target", "ref") else ""


def _failure(analysed: AnalysedCall, cause: Cause) -> Failure:
    assert analysed.failed
    action, diagnosis = analysed.action, analysed.failed.diagnosis
    program, goal = action.tool if action.family == "other" else "", ""
    for command in suspects(action.commands, diagnosis.position):
        program = "" if only_reads(command) else title(command.argv)
        goal = purpose_of(command).goal
    program = program and digest(program, size=3)
    name = _sought(cause)
    goal = goal if goal in NAMED_GOALS else ""
    return Failure(program, goal, cause.kind, digest(diagnosis.line, size=3), name and digest(name, size=3))
