"""Reads the body of an OTLP request within a limit on memory."""

import json
import zlib
from collections.abc import Iterator
from typing import IO, Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from starlette.requests import Request

from hotstove.server.middleware import chunks_of, too_large
from hotstove.server.replies import PROTOBUF, Refusal
from hotstove.transcripts.otlp import TOOL_MARKS
from hotstove.transcripts.otlp_tokens import MODEL_ATTRIBUTES

MAX_BATCH = 64 * 1024 * 1024  # bytes, packed or not: the most that Python's exporter sends
MAX_OBJECTS = 2_000_000  # an empty one takes two bytes to send, and a hundred times that to hold
_STEP = 1 << 20


async def receive(request: Request, file: IO[bytes]) -> None:
    """Write the body to the file, unpacked."""
    encoding = request.headers.get("content-encoding", "identity").lower()
    if encoding not in ("identity", "gzip", "deflate"):
        raise Refusal(415, "`Content-Encoding` must be gzip or deflate")
    broken = Refusal(400, f"the body is not whole {encoding} data, as `Content-Encoding` says")
    unpacker = None if encoding == "identity" else zlib.decompressobj(zlib.MAX_WBITS | 32)
    async for chunk in chunks_of(request, request.receive, MAX_BATCH):
        if unpacker is None:
            file.write(chunk)
            continue
        try:
            while not unpacker.eof and file.write(unpacker.decompress(chunk, _STEP)):
                if file.tell() > MAX_BATCH:
                    raise too_large(MAX_BATCH)
                chunk = unpacker.unconsumed_tail
        except zlib.error:
            raise broken from None
    if unpacker and not unpacker.eof:
        raise broken


def decoded(file: IO[bytes], kind: str) -> dict[str, Any]:
    """Return the export in the shape of OTLP's JSON."""
    file.seek(0)
    try:
        export = _from_protobuf(file.read()) if kind == PROTOBUF else _from_json(file.read())
    except (DecodeError, ValueError, IndexError, RecursionError):
        raise Refusal(400, f"the body is not an OTLP export in {kind}") from None
    if not (isinstance(export, dict) and isinstance(export.get("resourceSpans", []), list)):
        raise Refusal(400, "`resourceSpans` must be a list, in a JSON object")
    return export


def _from_json(body: bytes) -> object:
    # Commas count too, or a long list of short strings would pass.
    _check_count(max(body.count(b"{") + body.count(b"["), body.count(b",") // 2))
    return json.loads(body)


def _from_protobuf(body: bytes) -> dict[str, Any]:
    if len(body) > _STEP:
        for count, _ in enumerate(_parts(memoryview(body), ExportTraceServiceRequest.DESCRIPTOR)):
            _check_count(count // 2)  # an object has about two fields
    export = ExportTraceServiceRequest.FromString(body)
    del body
    for scope in (scope for resource in export.resource_spans for scope in resource.scope_spans):
        for span in scope.spans:
            # Most of a large batch is the model's messages. Of those spans, only ids, times and counts are needed.
            if not any((each.key, each.value.string_value) in TOOL_MARKS for each in span.attributes):
                for index in reversed(range(len(span.attributes))):
                    if span.attributes[index].key not in MODEL_ATTRIBUTES:
                        del span.attributes[index]
                span.ClearField("events")
    return MessageToDict(export)


def _check_count(objects: int) -> None:
    if objects > MAX_OBJECTS:
        raise Refusal(413, f"the batch has more than about {MAX_OBJECTS:,} objects. Send smaller batches.")


def _parts(data: memoryview, kind: Any) -> Iterator[None]:
    """Yield once for each field, however deep, without building the message."""
    at = 0
    while at < len(data):
        yield None
        tag, at = _number(data, at)
        if tag & 7 == 0:
            _, at = _number(data, at)
        elif tag & 7 == 2:
            size, at = _number(data, at)
            field = kind.fields_by_number.get(tag >> 3)
            if field and field.message_type:
                yield from _parts(data[at : at + size], field.message_type)
            at += size
        else:
            at += 8 if tag & 7 == 1 else 4


def _number(data: memoryview, at: int) -> tuple[int, int]:
    """Read one of protobuf's variable-length numbers. Return it, and where it ends."""
    value = 0
    for shift in range(0, 70, 7):
        value |= (data[at] & 127) << shift
        at += 1
        if data[at - 1] < 128:
            return value, at
    raise DecodeError
