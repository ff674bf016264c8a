"""Small helpers for the sentences that hotstove writes."""

from hotstove.privacy.smuggled import quotable
from hotstove.privacy.terminal import one_line

MAX_QUOTED = 120
MAX_COMMAND = 400


def code(text: str, limit: int = MAX_QUOTED) -> str:
    """Quote `text` as a short Markdown code span.

    Its own backticks are replaced, so it cannot end the span.
    """
    return "`" + one_line(quotable(text[: 10 * limit]), limit).replace("`", "'") + "`"


def command_code(text: str) -> str:
    """A command as a code span. It gets more room, since half a command is of no use."""
    return code(text, MAX_COMMAND)


def short_title(title: str, limit: int) -> str:
    """The title on one line, cut at about `limit` characters. A code span that the cut would split is kept whole."""
    line = one_line(title, len(title))
    end = limit - 1
    if line.count("`", 0, end) % 2:
        end = line.find("`", end) + 1 or end
    return line if len(line) <= end + 1 else line[:end].rstrip() + "…"


def listed(items: list[str]) -> str:
    """Join items as in `a, b and c`."""
    return " and ".join((", ".join(items[:-1]), items[-1])) if len(items) > 1 else "".join(items)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(fragment: str) -> str:
    return fragment[:1].upper() + fragment[1:]


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"
