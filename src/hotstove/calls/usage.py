"""A call's time and tokens, from the figures that hosts give. What is unknown is None."""

from hotstove._support.fields import as_mapping
from hotstove._support.light_typing import Any
from hotstove.calls.tools import family_of

MAX_STATED_SECONDS = 30 * 86400
MAX_REQUEST_TOKENS = 10**9
# A longer time between a call and its result was most likely spent waiting for a person.
MAX_GAP = 1800
MAX_GAP_OF_A_FILE_TOOL = 30
_QUESTIONS = (
    "AskUserQuestion",
    "ExitPlanMode",
    "ask_user",
    "exit_plan_mode",
    "question",
    "request_user_input",
)

# The ways to write a request's usage. The first count of each is what tells it, and the counts do not overlap.
_COUNTS = (
    ("total_tokens",),
    ("total",),
    ("prompt_tokens", "completion_tokens"),
    ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    ("inputTokens", "outputTokens"),
    ("input", "output", "reasoning", "thoughts", "tool", "read", "write"),
    ("prompt", "completion"),
)


def tokens_in(usage: object) -> int | None:
    """All that a model's request took in and gave out, with cached tokens counted once."""
    counts = as_mapping(usage) | as_mapping(as_mapping(usage).get("cache"))
    for names in _COUNTS:
        if names[0] in counts:
            found = (counts.get(name) for name in names)
            total = sum(int(n) for n in found if isinstance(n, int | float) and 0 < n < MAX_REQUEST_TOKENS)
            if total:  # hosts write zeros where they do not know
                return total
    return None


def share_of(tokens: int, position: int, calls: int) -> int:
    """The part of a request's tokens for one of its calls. The parts add up exactly."""
    return tokens // calls + (position < tokens % calls)


def stated_seconds(duration: object, per_second: int = 1) -> float | None:
    """A duration that the host measured: a number, or `secs` and `nanos`."""
    if isinstance(duration, dict):
        whole, part = stated_seconds(duration.get("secs")), stated_seconds(duration.get("nanos"), 10**9)
        return None if whole is None else whole + (part or 0)
    if isinstance(duration, bool) or not isinstance(duration, int | float):
        return None
    return duration / per_second if 0 <= duration <= MAX_STATED_SECONDS * per_second else None


def seconds_between(began: float | None, ended: float | None, tool: str, input: Any) -> float | None:
    """An estimate, for a host that does not measure its calls."""
    if (
        began is None
        or ended is None
        or tool in _QUESTIONS
        or not 0 < (gap := round(ended - began, 3)) <= MAX_GAP
    ):
        return None
    if gap > MAX_GAP_OF_A_FILE_TOOL and family_of(tool, as_mapping(input)) in ("read", "write", "edit"):
        return None
    return gap
