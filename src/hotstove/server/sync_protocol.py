"""States the protocol number in each reply to a syncing machine, and turns away a machine that has another."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hotstove.server.replies import Json
from hotstove.team.connection import PROTOCOL, PROTOCOL_HEADER


class SyncProtocol:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/v1/sync/"):
            await self._app(scope, receive, send)
            return

        async def send_with_number(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[PROTOCOL_HEADER] = str(PROTOCOL)
            await send(message)

        is_ours = Headers(scope=scope).get(PROTOCOL_HEADER, str(PROTOCOL)) == str(PROTOCOL)
        refusal = Json({"error": f"this server syncs only with protocol {PROTOCOL}"}, 409)
        await (self._app if is_ours else refusal)(scope, receive, send_with_number)
