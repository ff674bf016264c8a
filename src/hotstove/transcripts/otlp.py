"""OTLP traces as JSON: the tool spans of OpenTelemetry's GenAI conventions and of OpenInference."""

import base64
import binascii
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hotstove._support.fields import (
    as_arguments,
    as_exit_code,
    as_mapping,
    as_mappings,
    as_text,
    as_time,
    content_text,
)
from hotstove.pipeline.arguments import MAX_NAME, MAX_SECONDS
from hotstove.pipeline.late_calls import TRACED, overlaps
from hotstove.privacy.terminal import plain
from hotstove.transcripts.otlp_tokens import Span, is_a_request, shared_out, tokens_of, worth_keeping
from hotstove.transcripts.reader import Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall

# Tempo calls the resources `batches`, and older exporters have the older name for a scope.
_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_RUN = ("gen_ai.conversation.id", "session.id")
_ARGUMENTS = (
    "gen_ai.tool.call.arguments",
    "input.value",
    "gcp.vertex.agent.tool_call_args",
    "tool_arguments",
)
_RESULT = ("gen_ai.tool.call.result", "output.value", "gcp.vertex.agent.tool_response", "tool_response")
TOOL_MARKS = (("gen_ai.operation.name", "execute_tool"), ("openinference.span.kind", "TOOL"))
# Pydantic AI sets this when a call only asked for approval, or was left for another program to run.
_DEFERRED = "pydantic_ai.tool.deferral.name"
_SERVER = (2, "2", "SPAN_KIND_SERVER")
MAX_DEPTH = 32


class OtlpReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._traces = Traces()

    @staticmethod
    def recognises(record: Record) -> bool:
        resources = _listed(as_mapping(record.get("trace", record)), _RESOURCES)
        return any(name in resource for resource in resources for name in _SCOPES)

    def feed(self, record: Record) -> list[RecordedCall]:
        batch = read_batch(as_mapping(record.get("trace", record)), self._traces, can_correct=False)
        self._traces.update(batch.traces)
        return batch.calls


class Traces(Recent[list[Span]]):
    """The latest spans of the latest traces, since a request and its calls may come in different batches."""

    LIMIT = 1000


class Batch(NamedTuple):
    calls: list[RecordedCall]  # in the order in which they ended
    corrections: list[Span]  # the calls of earlier batches whose share of tokens has changed
    traces: dict[str, list[Span]]  # to keep for the next batch, once this one is stored


def read_batch(export: Record, earlier: Traces, can_correct: bool) -> Batch:
    batch, new = Batch([], [], {}), defaultdict(list)
    calls: dict[object, RecordedCall] = {}
    for span, known, is_a_call in _spans(export):
        start = as_time(span.get("startTimeUnixNano")) or 0
        name, parent, key = _id(span.get("spanId"))[:200], _id(span.get("parentSpanId"))[:200], None
        if is_a_call:
            call = _call(span, known)
            calls.setdefault(key := (call.run, call.project, call.call_id), call)
            name = repr(key)
        if start and sum(map(len, (name, parent))) < 3 * MAX_NAME:
            tokens = None if is_a_call else tokens_of(known)
            new[_id(span.get("traceId"))[:200]].append(Span(start, name, parent, tokens, key))
    for trace, spans in new.items():
        before = {span.id: span for span in earlier.get(trace, ())}
        shared = shared_out(before.values(), spans, can_correct)
        batch.traces[trace] = worth_keeping(shared)
        for each in shared:
            if each.call in calls:
                calls[each.call] = calls[each.call]._replace(tokens=each.tokens)
            if before.get(each.id, each) != each:
                batch.corrections.append(each)
    batch.calls.extend(_in_turns(calls.values()))
    return batch


def _in_turns(calls: Iterable[RecordedCall]) -> list[RecordedCall]:
    """In the order in which they ended. Overlapping calls of a run share a turn, named after the first to begin."""
    ordered = sorted(calls, key=lambda call: (call.at or 0, -(call.seconds or 0)))
    latest: dict[object, list[int]] = {}
    turns = []
    for index, call in enumerate(ordered):
        turn = latest.get((call.run, call.project))
        if not (turn and call.at and overlaps(ordered[turn[-1]].at or 0, call.at, call.seconds)):
            turn = latest[call.run, call.project] = []
            turns.append(turn)
        turn.append(index)
    for turn in turns:
        first = min((ordered[index] for index in turn), key=lambda call: (call.at or 0) - (call.seconds or 0))
        for index in turn:
            ordered[index] = ordered[index]._replace(turn=first.call_id)
    return ordered


def _spans(export: Record) -> Iterator[tuple[Record, dict[str, Any], bool]]:
    """Each model span and tool span, with its attributes, and whether it is a tool's."""
    parents: dict[str, str] = {}
    tools: list[tuple[Record, dict[str, Any]]] = []
    for resource in _listed(export, _RESOURCES):
        shared = _attributes(as_mapping(resource.get("resource")))
        for span in (
            span for scope in _listed(resource, _SCOPES) for span in as_mappings(scope.get("spans"))
        ):
            parents[_id(span.get("spanId"))] = _id(span.get("parentSpanId"))
            known = shared | _attributes(span)
            is_summary = known.get("gen_ai.tool.name") == "(merged tools)"
            if any(known.get(key) == value for key, value in TOOL_MARKS) and not is_summary:
                tools.append((span, known))
            elif is_a_request(known):
                yield span, known, False
    tool_ids = {_id(span.get("spanId")) for span, _ in tools}
    for span, known in tools:
        if _DEFERRED not in known and not ("mcp.method.name" in known and _is_echo(span, parents, tool_ids)):
            yield span, known, True


def _is_echo(span: Record, parents: dict[str, str], tool_ids: set[str]) -> bool:
    """Whether an MCP span repeats a call that the agent's own span, further up the trace, reports.

    A server's span ends first and often comes in another batch. So if its caller is traced but not in
    this batch, the call is left to the caller.
    """
    above = _id(span.get("parentSpanId"))
    for _ in range(MAX_DEPTH):
        if not above.strip("0"):
            return False
        if above in tool_ids:
            return True
        if above not in parents:
            break
        above = parents[above]
    return span.get("kind") in _SERVER


def _call(span: Record, known: dict[str, Any]) -> RecordedCall:
    def name(*keys: str) -> str:
        return plain(str(_first(known, keys) or ""))

    trace, status = _id(span.get("traceId")), as_mapping(span.get("status"))
    result = _first(known, _RESULT)
    returned = as_arguments(result)
    failed = (
        status.get("code") in (2, "2", "STATUS_CODE_ERROR")
        or bool(known.get("error.type"))
        or returned.get("isError") is True
    )
    output = content_text(returned.get("content")) or (
        result if isinstance(result, str) else json.dumps(result) if result else ""
    )
    if failed:
        output = "\n".join(
            dict.fromkeys(filter(None, (output, _error(span, status, name("error.type"), bool(output)))))
        )
    return RecordedCall(
        run=f"{TRACED}{name(*_RUN) or trace}",
        call_id=f"{trace}-{_id(span.get('spanId')) or span.get('startTimeUnixNano')}"[:200],
        tool=name("gen_ai.tool.name", "tool.name")
        or plain(as_text(span.get("name"))).removeprefix("execute_tool ")
        or "tool",
        input=as_arguments(_first(known, _ARGUMENTS)),
        ok=not failed,
        output=output,
        exit_code=as_exit_code(known.get("process.exit.code")),
        cwd=name("process.working_directory") or None,
        project=name("hotstove.project", "service.name"),
        machine=name("hotstove.machine", "host.name"),
        at=as_time(span.get("endTimeUnixNano")) or None,
        seconds=_seconds(span),
    )


def _seconds(span: Record) -> float | None:
    start, end = as_time(span.get("startTimeUnixNano")), as_time(span.get("endTimeUnixNano"))
    return round(end - start, 6) if start and end and 0 <= end - start <= MAX_SECONDS else None


def _error(span: Record, status: Record, kind: str, has_output: bool) -> str:
    for event in as_mappings(span.get("events"))[::-1]:
        if event.get("name") == "exception":
            raised = _attributes(event)
            return ": ".join(
                filter(None, (as_text(raised.get(f"exception.{part}")) for part in ("type", "message")))
            )
    return as_text(status.get("message")) or ("" if has_output else kind)


def _listed(record: Record, names: tuple[str, ...]) -> list[Record]:
    return [each for name in names for each in as_mappings(record.get(name))]


def _first(known: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((known[key] for key in keys if known.get(key) not in (None, "")), None)


def _attributes(holder: Record, field: str = "attributes", depth: int = 0) -> dict[str, Any]:
    return {
        as_text(each.get("key")): _value(each.get("value"), depth) for each in as_mappings(holder.get(field))
    }


def _value(wrapped: object, depth: int) -> Any:
    for kind, value in as_mapping(wrapped).items() if depth < MAX_DEPTH else ():
        if kind == "kvlistValue":
            return _attributes(as_mapping(value), "values", depth + 1)
        if kind == "arrayValue":
            return [_value(each, depth + 1) for each in as_mappings(as_mapping(value).get("values"))]
        if (
            kind == "intValue"
            and isinstance(value, str)
            and len(value) < 21
            and value.removeprefix("-").isdecimal()
        ):
            return int(value)
        return None if isinstance(value, dict | list) else value
    return None


def _id(value: object) -> str:
    """In hexadecimal, as OTLP's own JSON has it. Protobuf's JSON, and so Tempo's, has base 64."""
    text = as_text(value)
    try:
        return base64.b64decode(text, validate=True).hex() if text.endswith("=") else plain(text).lower()
    except (binascii.Error, ValueError):
        return plain(text)
