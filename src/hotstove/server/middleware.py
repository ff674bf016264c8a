"""Checks each request's host, origin, token and size before it reaches a route."""

from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hotstove.errors import StoreError
from hotstove.server.access import Access, caller_of
from hotstove.server.replies import TRACES, Refusal, is_page, refusal_reply

MAX_BODY = 8_000_000  # bytes
OPEN_PATHS = ("/health", "/sign-in")  # these need no header; /sign-in checks the token itself


class RequestChecks:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        try:
            body = await self._admit(request, receive)
        except (Refusal, StoreError) as refusal:
            await refusal_reply(request, refusal)(scope, receive, send)
            return
        unread: list[Message] = [] if body is None else [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    async def _admit(self, request: Request, receive: Receive) -> bytes | None:
        """Return the request's body, or None if the route reads it itself. Raise Refusal to turn it away."""
        access, headers, path = self._access, request.headers, request.scope["path"]
        host = headers.get("host", "")
        if not access.knows_host(host) and path != "/health":
            raise Refusal(
                400, "the `Host` header is not a name of this server. Start it with --allow-host NAME."
            )
        if "origin" in headers and not access.is_own_origin(headers["origin"], host):
            raise Refusal(403, "the `Origin` header shows that another site sent this request")
        if for_page := is_page(path):  # read first, so that a refusal can hand back what was typed
            request.state.body = await _read(request, receive)
        # Browsers send cookies unasked, so only pages accept one.
        request.state.caller = await access.identify(request, accept_cookie=for_page)
        if not caller_of(request).role and path not in OPEN_PATHS:
            given = "the token is wrong or was revoked: " if "authorization" in headers else ""
            raise Refusal(401, f"{given}this needs a token, in the header `Authorization: Bearer TOKEN`")
        if path == TRACES:
            return None
        return bytes(request.state.body) if for_page else await _read(request, receive)


def too_large(limit: int) -> Refusal:
    return Refusal(413, f"the body is larger than the limit of {limit:,} bytes")


def require_reviewer(request: Request) -> None:
    if caller_of(request).role != "reviewer":
        raise Refusal(403, "only a person may decide this, with the review token")


async def chunks_of(request: Request, receive: Receive, limit: int) -> AsyncIterator[bytes]:
    """Yield the body up to the limit. A chunked body states no length, so count the bytes as they arrive."""
    length = request.headers.get("content-length", "")
    if length.isdecimal() and (len(length) > 12 or int(length) > limit):
        raise too_large(limit)
    size = 0
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Refusal(400, "the body was cut short")
        size += len(chunk := message.get("body", b""))
        if size > limit:
            raise too_large(limit)
        yield chunk
        if not message.get("more_body"):
            return


async def _read(request: Request, receive: Receive) -> bytes:
    body = bytearray()
    async for chunk in chunks_of(request, receive, MAX_BODY):
        body += chunk
    return bytes(body)
