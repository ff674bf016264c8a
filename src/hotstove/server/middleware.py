"""Checks each request's host, origin, token and size before it reaches a route."""

from starlette.datastructures import Headers
from starlette.requests import Request, cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hotstove.server.access import COOKIE, Access
from hotstove.server.replies import Refusal, is_page, refusal_reply

MAX_BODY = 8_000_000  # bytes
OPEN_PATHS = ("/health", "/sign-in")  # these need no header; /sign-in checks the token itself


class RequestChecks:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        try:
            self._admit(scope, Headers(scope=scope))
            body = await _read(receive)
        except Refusal as refusal:
            await refusal_reply(Request(scope), refusal)(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, replay, send)

    def _admit(self, scope: Scope, headers: Headers) -> None:
        access, host = self._access, headers.get("host", "")
        if not access.knows_host(host) and scope["path"] != "/health":
            raise Refusal(
                400, "the `Host` header is not a name of this server. Start it with --allow-host NAME."
            )
        if "origin" in headers and not access.is_own_origin(headers["origin"], host):
            raise Refusal(403, "the `Origin` header shows that another site sent this request")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        role, session = access.role_of(token.strip()) if scheme.lower() == "bearer" else None, ""
        if not scheme and is_page(scope["path"]):  # browsers send cookies unasked, so only pages accept one
            session = cookie_parser(headers.get("cookie", "")).get(COOKIE, "")
            role = access.role_of_session(session)
        scope.setdefault("state", {}).update(role=role, session=session)
        if not role and scope["path"] not in OPEN_PATHS:
            raise Refusal(401, "this needs a token, in the header `Authorization: Bearer TOKEN`")
        length = headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 12 or int(length) > MAX_BODY):
            raise too_large()


def too_large() -> Refusal:
    return Refusal(413, f"the body is larger than the limit of {MAX_BODY:,} bytes")


def require_reviewer(request: Request) -> None:
    if request.state.role != "reviewer":
        raise Refusal(403, "only a person may decide this, with the review token")


async def _read(receive: Receive) -> bytes:
    """Read the body up to the size limit. A chunked body states no length, so count the bytes as they arrive."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Refusal(400, "the body was cut short")
        body += message.get("body", b"")
        if len(body) > MAX_BODY:
            raise too_large()
        if not message.get("more_body"):
            return bytes(body)
