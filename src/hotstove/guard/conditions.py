"""Retry conditions: what must change before a failed action is worth trying again."""

import json

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.effects import seconds
from hotstove.calls.paths import rebase, resolve
from hotstove.calls.records import Action
from hotstove.causes.kinds import kind_of
from hotstove.causes.records import Diagnosis
from hotstove.errors import InputError
from hotstove.messages.wording import code

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.causes.kinds._kind import Retry

    # `changed-there` is for a program that another place lacks. The others that are listed here come from
    # people and agents, not from a kind of cause.
    ConditionKind = (
        Retry
        | Literal["changed-there", "tool", "described", "statement", "path-absent", "file-contains", "all"]
    )

_USUAL_SECONDS = {"pause": 10.0, "time": 30.0}  # where the error does not say how long to wait


class Condition(NamedTuple):
    kind: "ConditionKind"
    target: str = ""  # a path, program, module or variable, or the words of a statement
    amount: float = 0  # seconds, or the time limit to exceed
    content: str = ""  # the text that the file must hold, for `file-contains`
    members: tuple[str, ...] = ()  # the conditions that must all be met, each as JSON, for `all`

    def dump(self) -> str:
        unused = [name for name in ("content", "members") if not getattr(self, name)]
        return json.dumps({name: value for name, value in self._asdict().items() if name not in unused})

    @staticmethod
    def load(text: str) -> "Condition":
        fields = json.loads(text)
        return Condition(**fields | {"members": tuple(fields.get("members", ()))})

    @staticmethod
    def all_of(parts: "list[Condition]") -> "Condition":
        return parts[0] if len(parts) == 1 else Condition("all", members=tuple(each.dump() for each in parts))

    @property
    def parts(self) -> "list[Condition]":
        """The single conditions that this one consists of. Most consist only of themselves."""
        return [Condition.load(member) for member in self.members] or [self]

    @property
    def needs_a_statement(self) -> bool:
        return any(part.kind == "statement" for part in self.parts)

    @property
    def wording(self) -> str:
        """Completes "It lifts when ..."."""
        return " and ".join(
            _WORDINGS[kind].format(target=code(target), amount=f"{amount:g}", content=code(content))
            for kind, target, amount, content, _ in self.parts
        )


_WORDINGS = {
    "changed": "you change something (an edit, an install or a setting)",
    "changed-there": "you install it there, or change the files or the image that it runs from",
    "path-exists": "{target} exists",
    "path-absent": "{target} is gone",
    "file-contains": "{target} contains {content}",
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


_GIVEN: "dict[str, ConditionKind]" = {
    "exists": "path-exists",
    "changed": "file-changed",
    "program": "program",
    "variable": "variable",
}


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
    """The retry condition that the cause's kind asks for. `direct` says that the call itself names what it lacked."""
    if action.retry:
        return Condition.load(action.retry)
    kind, need = kind_of(diagnosis.kind, diagnosis.subject), rebase(diagnosis.need, root)
    wanted = kind.retry_if_named if direct and kind.retry_if_named else kind.retry
    if wanted in _USUAL_SECONDS:
        return Condition(wanted, amount=diagnosis.retry_after or _USUAL_SECONDS[wanted])
    if wanted == "limit":
        return Condition(wanted, amount=action.limit or 0)
    if diagnosis.place:  # this machine's files and programs say nothing about it
        return (
            Condition("changed-there", diagnosis.place) if kind.lacks == "program" else Condition("changed")
        )
    if wanted in ("changed", "environment"):
        return Condition(wanted)
    if wanted == "file-read":
        need = rebase(action.paths[0], root) if action.paths else ""
    elif kind.lacks == "setup":
        need = rebase(resolve(".git", diagnosis.subject.partition(" at ")[2]), root)
    elif wanted == "file-changed" and need.rpartition("/")[2] not in action.script + " ".join(action.paths):
        need = ""
    return Condition(wanted, need) if need or wanted == "installed" else Condition("changed")
