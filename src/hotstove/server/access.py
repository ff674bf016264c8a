"""Who may do what: tokens, a browser's session, and the checks that keep other web pages out."""

import hashlib
import hmac
import ipaddress
import secrets
import time
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from starlette.requests import Request

from hotstove.server.stores import stores_of
from hotstove.store.sign_outs import SignOuts

Role = Literal["reviewer", "agent"]
_ROLES: tuple[Role, ...] = ("reviewer", "agent")

COOKIE = "hotstove_session"
SESSION_SECONDS = 14 * 86400


class Caller(NamedTuple):
    role: Role | None = None  # None for a stranger
    session: str = ""  # the id of a browser's session, or "" if the request carries a token itself


class Access(NamedTuple):
    agent_token: str
    review_token: str
    hosts: frozenset[str] = frozenset()  # names allowed in `Host`, besides localhost and IP addresses

    def role_of(self, token: str) -> Role | None:
        return next((role for role in _ROLES if _equal(token, self._token_of(role))), None)

    async def identify(self, request: Request, accept_cookie: bool) -> Caller:
        """Find out who sent the request, from its token or else from its cookie."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme or not accept_cookie:
            return Caller(self.role_of(token.strip()) if scheme.lower() == "bearer" else None)
        caller = self._signed_in(request.cookies.get(COOKIE, ""))
        if not caller.session:
            return caller
        signed_out = await stores_of(request).use_store(
            lambda store: SignOuts(store.database).has(caller.session)
        )
        return Caller() if signed_out else caller

    def cookie_for(self, role: Role) -> str:
        """Start a session, and return its cookie, signed with the role's token.

        Every server that has the same tokens accepts it, until it expires or is signed out.
        """
        claim = f"{role}.{secrets.token_hex(16)}.{int(time.time()) + SESSION_SECONDS}"
        return f"{claim}.{self._sign(role, claim)}"

    def _signed_in(self, cookie: str) -> Caller:
        claim, _, signature = cookie.rpartition(".")
        for role in _ROLES:
            if claim.startswith(f"{role}.") and _equal(signature, self._sign(role, claim)):
                _, session, until = claim.split(".")
                return Caller(role, session) if int(until) > time.time() else Caller()
        return Caller()

    def form_token(self, session: str) -> str:
        return self._sign("reviewer", f"form {session}")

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

    def _token_of(self, role: Role) -> str:
        return self.review_token if role == "reviewer" else self.agent_token

    def _sign(self, role: Role, text: str) -> str:
        return hmac.new(_bytes(self._token_of(role)), _bytes(f"{role} {text}"), hashlib.sha256).hexdigest()


def caller_of(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def end_session(request: Request) -> None:
    """Make every server on this store refuse the request's cookie from now on."""
    if session := caller_of(request).session:
        await stores_of(request).use_store(
            lambda store: SignOuts(store.database).add(session, time.time() + SESSION_SECONDS)
        )


def _equal(given: str, wanted: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(wanted))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")
