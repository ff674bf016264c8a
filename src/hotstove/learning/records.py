"""What learning stores about fixes and ways. Telling a lesson reads these, and needs none of the code that learns."""

import json

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.learning.tries import Role
    from hotstove.risk.reasons import Hazard

RETRY = "retry"  # the key of a failure that went away with no change at all
ALONE, TIED = 1, 2  # why one run may be enough: nothing else changed, or the error points to the fix


class Need(NamedTuple):
    name: str  # a file, a program, or a script of `runner`
    directory: str
    runner: str = ""  # such as `npm` or `make`


class FixDetail(NamedTuple):
    """How a fix shows in a call. It is stored with each attempt, as JSON."""

    doing: str = ""  # how the failed command started, or the tool's name
    goal: str = ""  # of the command that worked
    uses: tuple[str, ...] = ()
    avoids: tuple[str, ...] = ()
    operands: tuple[str, ...] = ()  # of a command that failed as work in progress
    needs: tuple[Need, ...] = ()
    example_is_risky: bool = False

    @staticmethod
    def load(text: str) -> "FixDetail":
        if not text:
            return FixDetail()
        doing, goal, uses, avoids, operands, needs, risky = json.loads(text)
        return FixDetail._make(
            (doing, goal, tuple(uses), tuple(avoids), tuple(operands), _needs(needs), risky)
        )


class Step(NamedTuple):
    key: str
    text: str
    directory: str
    role: "Role | Literal['source']"  # `source` activates an environment, and `env` sets one variable
    near: bool  # it may be set-up for this goal, and not just an earlier part of the task
    needed: bool  # it came between a failure of this goal and its success
    needs: tuple[Need, ...] = ()


class Failed(NamedTuple):
    """A go at the goal that failed on the way."""

    cause_id: str  # "" if only what the agent did next shows that it failed
    lasting: bool  # it was no work in progress
    head: str
    marks: tuple[str, ...]


class Way(NamedTuple):
    head: str
    text: str
    directory: str
    marks: tuple[str, ...]  # of the command, and `step:KEY` for each step
    steps: tuple[Step, ...] = ()
    failed: tuple[Failed, ...] = ()
    needs: tuple[Need, ...] = ()
    error: str = ""  # if the command itself failed: its error line
    hazards: "tuple[Hazard, ...]" = ()  # of its options and variables, as `risk/additions.py` rates them

    @staticmethod
    def load(text: str) -> "Way":
        head, command, directory, marks, steps, failed, needs, error, hazards = json.loads(text)
        return Way(
            *(head, command, directory, tuple(marks)),
            tuple(Step._make((*each[:-1], _needs(each[-1]))) for each in steps),
            tuple(Failed._make((*each[:-1], tuple(each[-1]))) for each in failed),
            _needs(needs),
            error,
            tuple(hazards),
        )


def _needs(stored: list[Any]) -> tuple[Need, ...]:
    return tuple(Need(*each) for each in stored)
