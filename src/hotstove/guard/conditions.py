"""Retry conditions: what must change before a failed action is worth trying again."""

import json

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.effects import seconds
from hotstove.calls.paths import rebase, resolve
from hotstove.calls.records import Action
from hotstove.causes.records import Diagnosis
from hotstove.errors import InputError
from hotstove.messages.wording import code

TRANSIENT_SECONDS = 10.0
RATE_LIMIT_SECONDS = 30.0  # where the reply does not say


class Condition(NamedTuple):
    kind: str
    target: str = ""  # a path, program, module or variable, or the words of a statement
    amount: float = 0  # seconds, or the time limit to exceed

    def dump(self) -> str:
        return json.dumps(self._asdict())

    @staticmethod
    def load(text: str) -> "Condition":
        return Condition(**json.loads(text))

    @property
    def wording(self) -> str:
        """Completes "It lifts when ..."."""
        return _WORDINGS[self.kind].format(target=code(self.target), amount=f"{self.amount:g}")


_WORDINGS = {
    "changed": "you change something (an edit, an install or a setting)",
    "path-exists": "{target} exists",
    "file-changed": "{target} or its permissions change",
    "file-read": "you read {target} with the file-reading tool",
    "program": "{target} is installed or put on PATH",
    "module": "{target} is installed, or another environment is active",
    "installed": "you install something, or change the code or the environment",
    "environment": "you change the environment, such as by activating one of the project's own",
    "variable": "{target} is set",
    "pause": "you wait (a `sleep`, or {amount} s) or change something",
    "time": "{amount} s have passed",
    "limit": "you give it a longer time limit, or change something",
    "tool": "a call of {target} has succeeded",
    "described": "you have done this: {target}",
    "statement": "it is stated, with evidence, that {target}",
}


_GIVEN = {"exists": "path-exists", "changed": "file-changed", "program": "program", "variable": "variable"}


def given_condition(value: object, field: str) -> Condition | None:
    """A condition that someone wrote as data, such as `{"wait": "90s"}`. None for any other value."""
    if not (isinstance(value, dict) and len(value) == 1):
        return None
    ((name, given),) = value.items()
    if name == "wait":
        if not (duration := seconds(str(given) or "0")):
            raise InputError(f"`wait` in `{field}` must be a time, such as 90, `90s` or `2h`")
        return Condition("time", amount=duration)
    if name in _GIVEN and not (isinstance(given, str) and given.strip()):
        raise InputError(f"`{name}` in `{field}` must be text that is not empty")
    return Condition(_GIVEN[name], given.strip()) if name in _GIVEN else None


def condition_for(action: Action, diagnosis: Diagnosis, root: str, direct: bool) -> Condition:
    """`direct` says that the call itself names what it lacked. If a script does, editing that may do."""
    if action.retry:
        return Condition.load(action.retry)
    kind, need = diagnosis.kind, rebase(diagnosis.need, root)
    if kind == "rate-limit":
        return Condition("time", amount=diagnosis.retry_after or RATE_LIMIT_SECONDS)
    if kind in ("unreachable", "lock", "server-error", "unknown-host", "port-in-use", "resources"):
        return Condition("pause", amount=diagnosis.retry_after or TRANSIENT_SECONDS)
    if kind == "timeout":
        return Condition("limit", amount=action.limit or 0)
    if kind == "not-read":
        return Condition("file-read", rebase(action.paths[0], root)) if action.paths else Condition("changed")
    if kind == "missing-command" and direct:
        return Condition("program", need)
    if kind == "missing-path" and direct:
        return Condition("path-exists", need)
    if kind == "missing-env" and need:
        return Condition("variable", need)
    if kind == "missing-module" and direct:
        return Condition("module", need)
    if kind == "config" and direct:
        return Condition("path-exists", rebase(resolve(".git", diagnosis.subject.partition(" at ")[2]), root))
    if kind in ("missing-module", "missing-command", "dependency"):
        return Condition("installed", need)
    if kind == "package-guard" or (kind, diagnosis.subject) == ("permission", "apt"):
        return Condition("environment")
    if kind == "permission" and need and need.rpartition("/")[2] in action.script + " ".join(action.paths):
        return Condition("file-changed", need)
    return Condition("changed")
