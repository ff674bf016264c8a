"""Puts the server together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from hotstove.errors import HotstoveError, StoreError
from hotstove.server import agents, lessons, listings, pages, reviewing, sync_down, sync_up, traces
from hotstove.server.access import Access
from hotstove.server.bodies import Error
from hotstove.server.middleware import RequestChecks
from hotstove.server.replies import Json, Refusal, refusal_reply
from hotstove.server.stores import Stores, stores_of
from hotstove.server.sync_protocol import SyncProtocol

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "A bad token, request or id. The text names the field."},
    503: {"model": Error, "description": "The store is down. Try again."},
}


def create_app(stores: Stores, access: Access, timer_seconds: float) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        stores.start_timer(timer_seconds)
        yield
        stores.close()

    app = FastAPI(
        title="hotstove",
        summary="A failure memory for AI agents",
        version=version("hotstove"),
        docs_url=None,  # both load their scripts from elsewhere
        redoc_url=None,
        default_response_class=Json,
        lifespan=lifespan,
        # Environment variables could otherwise make FastAPI export request URLs, such as a sign-in link's token.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.stores, app.state.access, app.state.traces = stores, access, traces.Receiver()
    for router in (agents.router, listings.router, sync_down.router, traces.router, sync_up.router):
        app.include_router(router, responses=_ERRORS)
    for router in (pages.router, reviewing.router, lessons.router):
        app.include_router(router, include_in_schema=False)
    app.get("/health", openapi_extra={"security": []})(health)
    for kind in (HotstoveError, RequestValidationError, HTTPException, RecursionError, Exception):
        app.add_exception_handler(kind, refusal_reply)
    app.add_middleware(RequestChecks, access=access)
    app.add_middleware(SyncProtocol)
    document = app.openapi()
    document.setdefault("components", {})["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    return app


async def health(request: Request) -> dict[str, str]:
    """Needs no token. It is 503 while the store is down."""
    try:
        await stores_of(request).use_store(lambda store: store.runs.get(""))
    except StoreError:
        raise Refusal(503, "the store is down") from None
    return {"status": "ok"}
