"""`hotstove serve` starts the HTTP API and the review pages."""

import gc
import ipaddress
import os
import secrets
import socket
from urllib.parse import quote

import click

from hotstove.cli.common import settings
from hotstove.errors import HotstoveError, InputError, needs_extra
from hotstove.memory import Memory, store_of
from hotstove.store.tokens import Tokens

_TOKENS = ("HOTSTOVE_AGENT_TOKEN", "HOTSTOVE_REVIEW_TOKEN")
_ROLES = ("agent", "reviewer")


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

        import hotstove.privacy.scanner  # noqa: F401  (slow to import, and the first review would wait for it)
        from hotstove.server.access import Access
        from hotstove.server.app import create_app
        from hotstove.server.rendering import compile_templates
        from hotstove.server.stores import Stores

    given = [os.environ.get(name, "").strip() for name in _TOKENS]
    if given[0] and given[0] == given[1]:
        raise InputError(f"{' and '.join(_TOKENS)} must differ, or an agent could review")
    stores = Stores(settings())
    with Memory() as memory:  # this also reports an unusable store now, not at the first request
        named = {each.role for each in Tokens(store_of(memory).database).all()}
    # A team that names its tokens gets no nameless one beside them.
    made = [
        "" if token or role in named else secrets.token_urlsafe(24)
        for token, role in zip(given, _ROLES, strict=True)
    ]
    agent, review = given[0] or made[0], given[1] or made[1]
    listener = _listen(host, port)
    hosts = frozenset(name.lower() for name in (host, socket.gethostname(), *names))
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{listener.getsockname()[1]}"
    app = create_app(stores, Access(agent, review, hosts), every)
    # A token from the environment is not repeated, since this output often goes to a log.
    click.echo(f"hotstove is serving {address}")
    how = f"?token={quote(review)}" if made[1] else f" with {_TOKENS[1] if review else 'your named token'}"
    click.echo(f"Sign in: {address}/sign-in{how}")
    if made[0]:
        click.echo(f"Agents use: {_TOKENS[0]}={agent}")
    if any(made):
        click.echo(
            "Generated tokens last until the server stops. For lasting ones, use `hotstove token add`, "
            f"or set {' and '.join(_TOKENS)}."
        )
    warn_of_plain_http(listener.getsockname()[0])
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=10,
        timeout_keep_alive=75,  # longer than a proxy keeps an idle connection, so that none is closed as it is reused
    )
    compile_templates()
    gc.freeze()  # everything loaded so far is permanent, so the garbage collector can skip it
    uvicorn.Server(config).run([listener])


def warn_of_plain_http(address: str) -> None:
    if not ipaddress.ip_address(address).is_loopback:
        click.echo(
            f"Warning: the server listens on {address} without TLS. Anyone on the network can read the tokens and "
            "calls that are sent straight to it. Let other machines reach it only through a TLS proxy.",
            err=True,
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise HotstoveError(f"cannot listen on {host}, port {port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
