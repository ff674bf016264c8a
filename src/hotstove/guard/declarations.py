"""What the author of a tool says about it."""

from collections.abc import Callable

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.records import Action
from hotstove.errors import InputError


class Declaration(NamedTuple):
    reads: bool = False
    fails_if: Callable[[Any], object] | None = None
    retry: str = ""  # a condition, as JSON

    def applied_to(self, action: Action) -> Action:
        return action._replace(reads=self.reads, retry=self.retry) if self.reads or self.retry else action


def declaration(reads: bool, fails_if: Callable[[Any], object] | None, retry_when: object) -> Declaration:
    from hotstove.guard.conditions import Condition, given_condition

    if fails_if is not None and not callable(fails_if):
        raise InputError("`fails_if` must be a function of the tool's result")
    if retry_when is None:
        return Declaration(reads, fails_if)
    if isinstance(retry_when, str) and retry_when.strip():
        condition: Condition | None = Condition("described", retry_when)
    elif isinstance(retry_when, dict) and list(retry_when) == ["tool"]:
        condition = Condition("tool", str(retry_when["tool"]))
    else:
        condition = given_condition(retry_when, "retry_when")
    if condition is None:
        raise InputError(
            "`retry_when` must be text, or have one of the keys tool, wait, exists, changed, program and variable"
        )
    return Declaration(reads, fails_if, condition.dump())
