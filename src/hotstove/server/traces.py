"""Receives OpenTelemetry traces over HTTP (OTLP), and records their tool spans as calls."""

import json
import zlib
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTraceServiceRequest,
    ExportTraceServiceResponse,
)

from hotstove.memory import Memory
from hotstove.server.middleware import MAX_BODY, too_large
from hotstove.server.replies import Json, Refusal
from hotstove.server.stores import stores_of
from hotstove.transcripts.otlp import calls_in
from hotstove.transcripts.scanning import Scan

PROTOBUF = "application/x-protobuf"
_BODY = {
    "content": {
        "application/json": {"schema": {"type": "object"}},
        PROTOBUF: {"schema": {"type": "string", "format": "binary"}},
    }
}

router = APIRouter(tags=["OTLP"])


@router.post("/v1/traces", openapi_extra={"requestBody": _BODY}, responses={200: _BODY})
async def traces(request: Request) -> Response:
    """A span counts once, however often it is sent. Spans that are not of a tool are passed over."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in (PROTOBUF, "application/json"):
        raise Refusal(415, f"`Content-Type` must be {PROTOBUF} or application/json")
    body, encoding = await request.body(), request.headers.get("content-encoding", "identity").lower()

    def work(memory: Memory) -> ExportTraceServiceResponse:
        scan = Scan(memory)
        scan.add(Path(), calls_in(_decoded(_unpacked(body, encoding), kind)))
        reply = ExportTraceServiceResponse()
        if scan.skips.count:
            reply.partial_success.rejected_spans = scan.skips.count
            reply.partial_success.error_message = ascii(scan.skips.named[0].reason[:500])
        return reply

    reply = await stores_of(request).use(work)
    return (
        Response(reply.SerializeToString(), media_type=PROTOBUF)
        if kind == PROTOBUF
        else Json(MessageToDict(reply))
    )


def _unpacked(body: bytes, encoding: str) -> bytes:
    if encoding == "identity":
        return body
    if encoding not in ("gzip", "deflate"):
        raise Refusal(415, "`Content-Encoding` must be gzip or deflate")
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = unpacker.decompress(body, MAX_BODY + 1)
    except zlib.error:
        data = b""
    if len(data) > MAX_BODY:
        raise too_large()
    if not unpacker.eof:
        raise Refusal(400, f"the body is not whole {encoding} data, as `Content-Encoding` says")
    return data


def _decoded(body: bytes, kind: str) -> dict[str, Any]:
    try:
        export = (
            MessageToDict(ExportTraceServiceRequest.FromString(body))
            if kind == PROTOBUF
            else json.loads(body)
        )
    except (DecodeError, ValueError, RecursionError):
        raise Refusal(400, f"the body is not an OTLP export in {kind}") from None
    if not (isinstance(export, dict) and isinstance(export.get("resourceSpans", []), list)):
        raise Refusal(400, "`resourceSpans` must be a list, in a JSON object")
    return export
