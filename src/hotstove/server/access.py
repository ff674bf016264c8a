"""Who may do what: tokens, a browser's session, and the checks that keep other web pages out."""

import hashlib
import hmac
import ipaddress
import secrets
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request

from hotstove.server.stores import stores_of
from hotstove.store.store import Store
from hotstove.store.tokens import PREFIX, Role, Tokens, hash_of

COOKIE = "hotstove_session"
SESSION_SECONDS = 14 * 86400


class Caller(NamedTuple):
    role: Role | None = None  # None for a stranger
    name: str = ""  # of the token; history records it
    session: str = ""  # a browser's cookie, or "" if the request carries a token itself


class Access(NamedTuple):
    """The two tokens here are shared ones, and "" stands for none. Named tokens are in the store."""

    agent_token: str
    review_token: str
    hosts: frozenset[str] = frozenset()  # names allowed in `Host`, besides localhost and IP addresses

    async def identify(self, request: Request, accept_cookie: bool) -> Caller:
        """Find out who sent the request, from its token or else from its cookie.

        Nothing is cached, so a revocation holds from the next request on. That costs one look-up by key.
        """
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await self._holder_of(request, token.strip())
        if scheme or not accept_cookie or not (cookie := request.cookies.get(COOKIE)):
            return Caller()
        return await stores_of(request).use_store(lambda store: self._signed_in(store, cookie))

    async def start_session(self, request: Request, token: str) -> str:
        """Return a cookie that every server which accepts the token will accept, or "" for a wrong token."""
        caller, cookie = await self._holder_of(request, token), secrets.token_hex(24)
        if not caller.role:
            return ""
        # A person may have chosen a shared token, so the store gets nothing to check guesses against.
        token_id = _sign(cookie, token) if caller in self._shared() else hash_of(token)
        await stores_of(request).use_store(
            lambda store: Tokens(store.database).sign_in(cookie, token_id, SESSION_SECONDS)
        )
        return cookie

    def _shared(self) -> dict[Caller, str]:
        """Their names have a space, which no named token can have."""
        both = {
            Caller("reviewer", "review token"): self.review_token,
            Caller("agent", "agent token"): self.agent_token,
        }
        return {caller: token for caller, token in both.items() if token}

    async def _holder_of(self, request: Request, token: str) -> Caller:
        for caller, shared in self._shared().items():
            if _equal(token, shared):
                return caller
        if not token.startswith(PREFIX):
            return Caller()
        return await stores_of(request).use_store(lambda store: _named(store, hash_of(token)))

    def _signed_in(self, store: Store, cookie: str) -> Caller:
        token_id = Tokens(store.database).signed_in_with(cookie)
        shared = (each for each, token in self._shared().items() if _equal(token_id, _sign(cookie, token)))
        caller = next(shared, None) or _named(store, token_id)
        return caller._replace(session=cookie) if caller.role else caller

    def form_token(self, session: str) -> str:
        return _sign(session, "the forms of this session")

    def is_form_token(self, given: str, session: str) -> bool:
        return _equal(given, self.form_token(session))

    def knows_host(self, host: str) -> bool:
        """Accept localhost, IP addresses and the allowed names in a `Host` header.

        Another site can point its own name at this server (DNS rebinding), but cannot do that with an address.
        """
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name == "localhost" or name in self.hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

    def is_own_origin(self, origin: str, host: str) -> bool:
        """Return true if the request came from one of this server's pages.

        Behind a proxy, `Host` may be the inner address, so an origin with an allowed name counts too.
        """
        address = origin.lower().partition("://")[2]
        return bool(address) and (address == host.lower() or address in self.hosts)


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def end_session(request: Request) -> None:
    """Make every server on this store refuse the request's cookie from now on."""
    if session := caller_of(request).session:
        await stores_of(request).use_store(lambda store: Tokens(store.database).sign_out(session))


def _named(store: Store, digest: str) -> Caller:
    token = Tokens(store.database).in_use(digest)
    return Caller(token.role, token.name) if token else Caller()


def _sign(key: str, text: str) -> str:
    return hmac.new(_bytes(key), _bytes(text), hashlib.sha256).hexdigest()


def _equal(given: str, wanted: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(wanted))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")
