"""`hotstove serve` starts the HTTP API and the review pages."""

import gc
import os
import secrets
import socket
from urllib.parse import quote

import click

from hotstove.cli.common import settings
from hotstove.errors import HotstoveError, InputError, needs_extra
from hotstove.memory import Memory

_TOKENS = ("HOTSTOVE_AGENT_TOKEN", "HOTSTOVE_REVIEW_TOKEN")


@click.command()
@click.option(
    "--port", default=8765, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--allow-host", "names", multiple=True, metavar="NAME", help="A name by which callers reach the server."
)
@click.option(
    "--every",
    default=300.0,
    show_default=True,
    type=click.FloatRange(0.1),
    help="Seconds between consolidations.",
)
def serve(port: int, host: str, names: tuple[str, ...], every: float) -> None:
    """Serve the HTTP API and the review page."""
    with needs_extra("server", "`hotstove serve`"):
        import uvicorn

        from hotstove.server.access import Access
        from hotstove.server.app import create_app
        from hotstove.server.stores import Stores

    given = [os.environ.get(name, "").strip() for name in _TOKENS]
    agent, review = (token or secrets.token_urlsafe(24) for token in given)
    if agent == review:
        raise InputError(f"{' and '.join(_TOKENS)} must differ, or an agent could review")
    stores = Stores(settings())
    Memory().close()  # report an unusable store now, not at the first request
    listener = _listen(host, port)
    hosts = frozenset(name.lower() for name in (host, socket.gethostname(), *names))
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}"
    app = create_app(stores, Access(agent, review, hosts), every)
    # A token from the environment is not repeated, since this output often goes to a log.
    click.echo(f"hotstove is serving {address}")
    click.echo(
        f"Sign in: {address}/sign-in" + (f" with {_TOKENS[1]}" if given[1] else f"?token={quote(review)}")
    )
    if not given[0]:
        click.echo(f"Agents use: {_TOKENS[0]}={agent}")
    if not all(given):
        click.echo(
            f"Generated tokens last until the server stops. To keep them, set {' and '.join(_TOKENS)}."
        )
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=10,
    )
    gc.freeze()  # everything loaded so far is permanent, so the garbage collector can skip it
    uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise HotstoveError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
