"""Shares the tokens of each model span among the tool calls that it issued, also across batches."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from hotstove.calls.usage import share_of
from hotstove.pipeline.arguments import MAX_TOKENS

KEPT_SPANS = 100  # of each trace, from one batch to the next
# The names of a total, or of input and output. Cached tokens are part of the input, and reasoning of the output.
_COUNTS = (
    ("gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"),
    ("gen_ai.usage.prompt_tokens", "gen_ai.usage.completion_tokens"),
    ("llm.token_count.prompt", "llm.token_count.completion"),
    ("llm.token_count.total",),
)
_KINDS = ("gen_ai.operation.name", "openinference.span.kind")
_REQUESTS = ("chat", "text_completion", "generate_content", "LLM")
MODEL_ATTRIBUTES = frozenset((*_KINDS, *(name for names in _COUNTS for name in names)))


class Span(NamedTuple):
    """A model's request, or a tool call."""

    start: float
    id: str
    parent: str
    tokens: int | None = None  # a request's total, or a call's share
    call: tuple[str, str | None, str] | None = None  # a call's run, project and id


def is_a_request(known: dict[str, Any]) -> bool:
    """An agent's span has token counts too, but they only add up those of its requests."""
    kinds = [known[name] for name in _KINDS if name in known]
    return any(kind in _REQUESTS for kind in kinds) if kinds else tokens_of(known) is not None


def tokens_of(known: dict[str, Any]) -> int | None:
    for names in _COUNTS:
        counts = [count for name in names if (count := _count(known.get(name))) is not None]
        if counts:
            return sum(counts) if sum(counts) <= MAX_TOKENS else None
    return None


def _count(value: object) -> int | None:
    text = str(value).removesuffix(".0") if isinstance(value, int | float | str) else ""
    return int(text) if text.isdecimal() and len(text) < 20 else None


def shared_out(earlier: Iterable[Span], new: Iterable[Span], can_correct: bool) -> list[Span]:
    """All these spans of one trace, in the order in which they began, with each call's share.

    Unless `can_correct`, earlier calls keep their shares, and new ones get what is left.
    """
    seen = {span.id: span for span in earlier}
    spans = {span.id: span for span in new} | seen
    ordered = sorted(spans.values(), key=lambda span: (span.start, span.call is not None, span.id))
    for request, calls in _issued(ordered).items():
        if request.tokens is None:
            spans.update((call.id, call._replace(tokens=None)) for call in calls if can_correct)
            continue
        open_calls = [call for call in calls if can_correct or call.id not in seen]
        spent = 0 if can_correct else sum(call.tokens or 0 for call in calls)
        left = max(0, request.tokens - spent)
        for index, call in enumerate(open_calls):
            spans[call.id] = call._replace(tokens=share_of(left, index, len(open_calls)))
    return [spans[span.id] for span in ordered]


def _issued(ordered: list[Span]) -> dict[Span, list[Span]]:
    """A call belongs to the latest request that is its parent or has the same parent, or else to the latest of all."""
    issued = defaultdict(list)
    latest: dict[str | None, Span] = {}
    for span in ordered:
        if span.call is None:
            above = latest.get(None)
            # A framework's span and its client's, one inside the other, are one request.
            if above and above.id == span.parent:
                if span.tokens is None:
                    continue
                latest[above.parent] = span
            latest[span.id] = latest[span.parent] = latest[None] = span
        elif request := latest.get(span.parent) or latest.get(None):
            issued[request].append(span)
    return issued


def worth_keeping(ordered: list[Span]) -> list[Span]:
    """The latest spans, from a request on, so that no request is shared among only some of its calls."""
    if len(ordered) <= KEPT_SPANS:
        return ordered
    kept = ordered[-KEPT_SPANS:]
    return kept[next((index for index, span in enumerate(kept) if span.call is None), len(kept)) :]
