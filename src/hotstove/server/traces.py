"""Receives OpenTelemetry traces over HTTP (OTLP), and records their tool spans as calls."""

from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any

from anyio import CapacityLimiter
from fastapi import APIRouter, Request, Response
from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from hotstove.errors import InputError
from hotstove.memory import Memory, context_of
from hotstove.pipeline.arguments import as_label
from hotstove.pipeline.late_calls import correct_tokens
from hotstove.pipeline.stored_run import StoredRun
from hotstove.server.otlp_bodies import decoded, receive
from hotstove.server.replies import PROTOBUF, TRACES, Json, Refusal, content_type
from hotstove.server.stores import stores_of
from hotstove.transcripts.otlp import Traces, read_batch
from hotstove.transcripts.scanning import Scan

_SMALL = 1_000_000  # bytes; a larger batch waits on disk, until no other large one is in memory
_LARGE_BATCHES = CapacityLimiter(1)
_BODY = {
    "content": {
        "application/json": {"schema": {"type": "object"}},
        PROTOBUF: {"schema": {"type": "string", "format": "binary"}},
    }
}
_STATUS = _BODY | {"description": "A `google.rpc.Status`, in the request's content type"}

router = APIRouter(tags=["OTLP"])


class Receiver:
    """Stores batches one at a time, since one may change the tokens of the calls in another."""

    def __init__(self) -> None:
        self._traces, self._lock = Traces(), Lock()

    def store(self, memory: Memory, export: dict[str, Any]) -> Scan:
        scan = Scan(memory)
        with self._lock:
            batch = read_batch(export, self._traces, can_correct=True)
            scan.add(Path(), batch.calls)
            for span in batch.corrections:
                assert span.call
                run_id, project, call_id = span.call
                with suppress(InputError):  # the call was rejected when it came
                    stored = StoredRun(context_of(memory), run_id, project or "", "", None)
                    correct_tokens(stored, as_label(call_id, "call_id") or "", span.tokens)
            self._traces.update(batch.traces)
        return scan


@router.post(
    TRACES, openapi_extra={"requestBody": _BODY}, responses={200: _BODY, "4XX": _STATUS, 503: _STATUS}
)
async def traces(request: Request) -> Response:
    """A span counts once, however often it is sent. A model's span gives its tokens to the calls that it issued."""
    kind = content_type(request)
    if kind not in (PROTOBUF, "application/json"):
        raise Refusal(415, f"`Content-Type` must be {PROTOBUF} or application/json")

    receiver: Receiver = request.app.state.traces

    def work(memory: Memory) -> ExportTraceServiceResponse:
        scan = receiver.store(memory, decoded(body, kind))
        reply = ExportTraceServiceResponse()
        if scan.skips.count:
            reply.partial_success.rejected_spans = scan.skips.count
            reply.partial_success.error_message = ascii(scan.skips.named[0].reason[:500])
        return reply

    with SpooledTemporaryFile(_SMALL) as body:
        await receive(request, body)
        async with _LARGE_BATCHES if body.tell() > _SMALL else nullcontext():
            reply = await stores_of(request).use(work)
    return (
        Response(reply.SerializeToString(), media_type=PROTOBUF)
        if kind == PROTOBUF
        else Json(MessageToDict(reply))
    )
