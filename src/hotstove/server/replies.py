"""JSON replies, and the one place where an error becomes a status."""

import json
from typing import Any

from fastapi.exceptions import RequestValidationError
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTracePartialSuccess
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hotstove.errors import HotstoveError, InputError, NotFound, StoreError
from hotstove.messages.fault_log import log_fault
from hotstove.privacy.redact import redact
from hotstove.server.forms import typed_in, way_back
from hotstove.server.rendering import page
from hotstove.skills.review import Conflict, RiskNotAccepted

TRACES = "/v1/traces"
PROTOBUF = "application/x-protobuf"


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()  # ASCII escapes can encode any string


class Refusal(HotstoveError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def is_page(path: str) -> bool:
    return not path.startswith(("/api/", "/v1/", "/health"))


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def refusal_of(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, RequestValidationError):
        return Refusal(422, "; ".join(map(_problem, error.errors()[:5])))
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, str(error.detail))
    if isinstance(error, RiskNotAccepted):
        return Refusal(422, f"{error} To approve it all the same, set `accept_risk`.")
    for kind, status in (
        (NotFound, 404),
        (Conflict, 409),
        (InputError, 422),
        (StoreError, 503),
        (HotstoveError, 409),
    ):
        if isinstance(error, kind):
            return Refusal(status, str(error))
    if isinstance(error, RecursionError):
        return Refusal(422, "the body is nested too deeply")
    log_fault("server", error)
    return Refusal(500, "a fault in hotstove. `hotstove doctor` on the server shows it.")


def refusal_reply(request: Request, error: Exception) -> Response:
    refusal = refusal_of(error)
    status, message = refusal.status, redact(str(refusal))
    if is_page(request.scope["path"]) and "text/html" in request.headers.get("accept", ""):
        reply: Response = page(
            "sign_in.html" if status == 401 else "error.html",
            status,
            code=status,
            message=message,
            typed=typed_in(request),
            back=way_back(request) if status == 401 or request.method == "POST" else "/",
        )
    elif request.scope["path"] == TRACES:
        reply = _otlp_status(content_type(request), status, message)
    else:
        reply = Json({"error": message}, status)
    reply.headers.update(getattr(error, "headers", None) or {})
    reply.headers.update({401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status, {}))
    return reply


def _otlp_status(kind: str, status: int, message: str) -> Response:
    """OTLP's errors are a `google.rpc.Status`, in the request's content type. It may leave out `code`."""
    if kind != PROTOBUF:
        return Json({"message": message}, status)
    # This message has its text in field 2, as `Status` does, so it gives the same bytes without another package.
    encoded = ExportTracePartialSuccess(error_message=message.encode(errors="replace").decode())
    return Response(encoded.SerializeToString(), status, media_type=PROTOBUF)


def _problem(error: dict[str, Any]) -> str:
    """Describe a validation error without quoting the value, which may be a secret."""
    if error["type"] == "json_invalid":
        return f"the body is not JSON, at character {error['loc'][-1]}"
    where = ".".join(map(str, error["loc"][1:]))[:100]
    return (
        f"`{where}`: {error['msg']}"
        if where
        else f"the body must be a JSON object, sent as application/json: {error['msg']}"
    )
