"""One difference between a failed try and a later one, and how to tell whether a call has made it."""

from hotstove._support.light_typing import NamedTuple
from hotstove.learning.tries import Try
from hotstove.risk.commands import Risk, low

ARGUMENT = low("argument")
_MAX_LEAD = 5


class Change(NamedTuple):
    key: str  # equal for the same change in other runs
    text: str
    risk: Risk = ARGUMENT
    tied: bool = False  # the error itself points to it
    uses: tuple[str, ...] = ()  # the marks of a call that has made the change
    avoids: tuple[str, ...] = ()  # the marks of a call that needs it
    program: str = ""  # whose arguments it changes; "" if it would serve any program
    is_step: bool = False  # it is something to do before the command
    guess: bool = False  # it swaps one value for another, which may just be other work


def marks_of(each: Try) -> set[str]:
    """What a try has, in the form of `Change.uses`: its words, `env:NAME`, `in:FOLDER`, `starts:uv run`,
    and `bare:` if it has no operand."""
    command, lead = each.command, (each.purpose.lead or each.tool).split(" ")
    words = (*command.argv[1:], *command.wrappers)
    return {
        *words,
        *(word.partition("=")[0] for word in words if word[:1] == "-"),
        *(f"-{letter}" for word in words if word[:1] == "-" and word[1:].isalpha() for letter in word[1:]),
        *(f"env:{pair.partition('=')[0]}" for pair in command.env),
        *(f"starts:{' '.join(lead[:length])}" for length in range(1, _MAX_LEAD)),
        *(f"argument:{name}" for name in each.arguments),
        *each.paths,
        *["bare:"] * (not each.operands),
        f"in:{command.directory}",
    }
