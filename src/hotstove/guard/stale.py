"""Signs that a failure memory is out of date, although its retry condition is not met.

`gh pr list` lacked credentials in earlier runs, and now `gh auth status` has worked. That proves nothing, but the
agent has read the answer and hotstove has not. So the call gets advice, and is not held.
"""

import re

from hotstove.calls.action import essential
from hotstove.calls.effects import load_effects
from hotstove.calls.known_programs import has_trait
from hotstove.calls.paths import rebase, resolve
from hotstove.calls.programs import invocation
from hotstove.calls.records import Action, Command
from hotstove.calls.shell import read_shell
from hotstove.causes.kinds import kind_of
from hotstove.guard.conditions import Condition
from hotstove.guard.doubts import EARLIER_CALLS
from hotstove.guard.lifecycle import notes_of
from hotstove.runs.active_run import ActiveRun
from hotstove.store.causes import Cause
from hotstove.store.memories import FailureMemory
from hotstove.store.runs import CallRow

_LISTS_A_FOLDER = ("ls", "dir", "tree", "find", "fd", "get-childitem")
_NOT_FOR_LONG = (
    r"(?i)\b(?:try again later|temporar(?:y|ily)|starting up|not (?:yet )?ready|waiting (?:to|for)|in progress"
    r"|busy|overloaded)\b"
)


def may_be_stale(run: ActiveRun, action: Action, position: int, memory: FailureMemory) -> bool:
    """`position` is that of the command with the memory's trigger. What someone wrote is never doubted."""
    cause = run.store.causes.get(memory.cause_id)
    if memory.origin != "automatic" or not memory.retry_condition or action.retry or cause is None:
        return False
    condition = Condition.load(memory.retry_condition)
    if condition.kind == "time":
        return False
    if notes_of(memory).progressing or (memory.is_shared and _is_short_lived(cause, memory.actual)):
        return True
    since = max(memory.seq if memory.run_id == run.row.id else 0, run.row.calls - EARLIER_CALLS)
    later = run.store.runs.calls_after(run.row.id, since)
    calls = [call for call in later if not call.cause_id and call.action != action.key]
    return any(map(_waited_for_a_task, calls)) or _looked_into(run, action, position, cause, condition, calls)


def _looked_into(
    run: ActiveRun, action: Action, position: int, cause: Cause, condition: Condition, calls: list[CallRow]
) -> bool:
    kind = kind_of(cause.kind)
    if kind.lacks == "path" and condition.kind == "path-exists":
        folder = resolve("..", resolve(condition.target, run.row.root))
        return any(_lists(call, folder, action.directory, run.row.root) for call in calls)
    # That a program works says nothing about a red test, bad data or a missing option.
    if cause.scope == "run" or not (
        kind.about == "reply" or kind.lacks == "service" or cause.kind == "unknown"
    ):
        return False
    return any(_uses_the_same_program(call, action, position) for call in calls)


def _is_short_lived(cause: Cause, error: str) -> bool:
    """A branch that was behind its remote, or a service that was starting, may be neither in the next run."""
    return kind_of(cause.kind, cause.subject).short_lived or (
        cause.kind == "unknown" and bool(re.search(_NOT_FOR_LONG, error))
    )


def _waited_for_a_task(call: CallRow) -> bool:
    """It is a host's tool for waiting or for reading a task's output. That task may have done anything."""
    return any(effect.kind == "pause" and effect.position < 0 for effect in load_effects(call.effects))


def _lists(call: CallRow, folder: str, directory: str, root: str) -> bool:
    """The folder that a call ran in is not stored, so `directory`, that of the new call, stands in for it."""
    effects = load_effects(call.effects)
    if any(effect.place for effect in effects):
        return False
    listed = [effect.target for effect in effects if effect.kind in ("saw", "read") and effect.target]
    for command in read_shell(call.text, directory):
        if command.program.lower() in _LISTS_A_FOLDER:
            words = [word for word in command.argv[1:] if not word.startswith("-")] or ["."]
            listed += [resolve(word, command.directory) for word in words]
    return any((rebase(path, root) or ".") == (rebase(folder, root) or ".") for path in listed)


def _uses_the_same_program(call: CallRow, action: Action, position: int) -> bool:
    if call.tool != action.tool:
        return False
    if action.family != "shell":
        return action.family == "other"
    return bool(_programs(action.commands[position:]) & _programs(read_shell(call.text, action.directory)))


def _programs(commands: tuple[Command, ...]) -> set[str]:
    """Without those, such as `cat` and `echo`, that nearly every run uses."""
    names = {invocation(command)[0] for command in essential(commands) if command.argv}
    return {name for name in names if name != "cd" and not has_trait(name, "reads")}
