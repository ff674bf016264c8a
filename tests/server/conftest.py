import socket
import threading
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from browser import CHROMIUM, chromium

from hotstove.server.access import Access
from hotstove.server.app import create_app
from hotstove.server.stores import Stores
from hotstove.settings import Settings


@pytest.fixture
def timer():
    return 3600


@pytest.fixture
def serving(store_location, timer):
    """Runs a real server on loopback for the length of a `with` block, and gives its address."""

    @contextmanager
    def serve(port=0, review_token="review-token", hosts=()):
        listener = socket.create_server(("127.0.0.1", port))
        app = create_app(Stores(Settings()), Access("agent-token", review_token, frozenset(hosts)), timer)
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical", ws="none", loop="asyncio"))
        thread = threading.Thread(target=server.run, args=([listener],))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()

    return serve


@pytest.fixture
def address(serving):
    with serving() as address:
        yield address


@pytest.fixture
def page(address):
    if CHROMIUM is None:
        pytest.skip("the browser tests need Chromium on PATH")
    with chromium() as browser:
        page = browser.new_context(base_url=address).new_page()
        page.set_default_timeout(20_000)
        complaints = []
        page.on("pageerror", complaints.append)
        page.on(
            "console", lambda message: "Content Security" in message.text and complaints.append(message.text)
        )
        page.on(
            "request",
            lambda request: request.url.startswith("http://127.0.0.1:") or complaints.append(request.url),
        )
        yield page
        assert not complaints


@pytest.fixture
def client(address):
    opened = []

    def make(token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        opened.append(httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=30))
        return opened[-1]

    yield make
    for each in opened:
        each.close()


@pytest.fixture
def agent(client):
    return client("agent-token")


@pytest.fixture
def reviewer(client):
    return client("review-token")
