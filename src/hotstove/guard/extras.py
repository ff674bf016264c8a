"""Decides whether a call still has what caused a failure, where the two differ only in their extras.

`timeout 60 npm test` and `npm test` are one action. But if the error was `timeout: command not found`, the
second call is the fix. Extras are all that a trigger leaves out: `timeout`, `cd`, `| tail`, `2>&1`, and the
tool with its other arguments.
"""

import json
import re

from hotstove.calls import tools
from hotstove.calls.action import only_shortens, own_limit
from hotstove.calls.digest import digest
from hotstove.calls.paths import rebase
from hotstove.calls.records import Action, Command
from hotstove.guard.lifecycle import notes_of
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

MAX_EXTRAS = 40
MAX_NAME = 40

# These are about how a call was made, so any extra may be the reason, even if the error does not name it.
_ABOUT_THE_MANNER = ("timeout", "too-large", "resources", "not-allowed", "missing-tool", "shell-syntax")


def extras_of(action: Action, root: str) -> dict[str, str]:
    """Maps `ROLE NAME`, such as `shell timeout`, to a value. The name is what an error would call the extra."""
    extras = {"tool ": action.tool}
    for name, value in action.arguments.items():
        if role := _role(action, name, value):
            is_number = role == "limit" and isinstance(value, int | float)
            extras[f"{role} {str(name)[:MAX_NAME]}"] = repr(value) if is_number else _digest(value, root)
    for command in action.commands:
        extras.update(_extras_in_a_script(command, root))
    return dict(list(extras.items())[:MAX_EXTRAS])


def _role(action: Action, name: str, value: object) -> str:
    if action.family == "other":
        return ""  # all its arguments are part of its action
    if name in tools.COSMETIC_ARGUMENTS:
        return "remark" if isinstance(value, str) else "option"
    if action.family != "shell" or name in tools.COMMAND_ARGUMENTS or value in (None, "", [], {}):
        return ""
    if name in tools.LIMIT_ARGUMENTS:
        return "limit"
    return "option" if name in (*tools.DIRECTORY_ARGUMENTS, *tools.BACKGROUND_ARGUMENTS) else "setting"


def _extras_in_a_script(command: Command, root: str) -> dict[str, str]:
    extras = {}
    if (seconds := own_limit(command)) is not None:
        extras[f"shell {command.wrappers[0]}"] = ""
        extras["limit interval"] = repr(seconds)
    if command.program == "cd" or only_shortens(command):
        extras[f"shell {command.program}"] = _digest(command.words, root)
    if any(operator + target == "2>&1" for operator, target in command.redirects):
        extras["shell 2>&1"] = ""
    return extras


def _digest(value: object, root: str) -> str:
    try:
        text = json.dumps(value, sort_keys=True, default=repr)
    except (TypeError, ValueError, RecursionError):  # keys that are not text, or a value that contains itself
        text = ""
    return "#" + digest(rebase(text, root), size=3)


def may_avoid_the_cause(run: ActiveRun, action: Action, memory: FailureMemory) -> bool:
    """Whether the call differs from the one that failed in an extra that may have caused the failure."""
    then = notes_of(memory).extras
    if then is None:
        return False
    now = extras_of(action, run.row.root)
    changed = [each for each in then.keys() | now.keys() if then.get(each) != now.get(each)]
    cause = run.store.causes.get(memory.cause_id) if changed else None
    kind = cause.kind if cause else "unknown"
    return any(_may_matter(each, then.get(each), now.get(each), kind, memory.actual) for each in changed)


def _may_matter(extra: str, then: str | None, now: str | None, kind: str, error: str) -> bool:
    role, _, name = extra.partition(" ")
    if role == "setting":  # such as leaving the sandbox, a login shell, or other variables
        return True
    if role == "limit" and kind == "timeout":
        return not _is_shorter(now, then)
    if name and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", error):
        return True
    if role == "remark":
        return False
    if kind == "unknown":  # the call has dropped something, or has more time
        return (role == "shell" and now is None) or (role == "limit" and not _is_shorter(now, then))
    return kind in _ABOUT_THE_MANNER


def _is_shorter(now: str | None, then: str | None) -> bool:
    try:
        return float(now or "") < float(then or "")
    except ValueError:  # one of the calls has no limit, or one that is no number
        return False
