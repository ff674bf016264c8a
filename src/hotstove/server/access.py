"""Who may do what: tokens, a browser's session, and the checks that keep other web pages out."""

import hashlib
import hmac
import ipaddress
import time
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

Role = Literal["reviewer", "agent"]
_ROLES: tuple[Role, ...] = ("reviewer", "agent")

COOKIE = "hotstove_session"
SESSION_SECONDS = 14 * 86400


class Access(NamedTuple):
    agent_token: str
    review_token: str
    hosts: frozenset[str] = frozenset()  # names allowed in `Host`, besides localhost and IP addresses

    def role_of(self, token: str) -> Role | None:
        return next((role for role in _ROLES if _equal(token, self._token_of(role))), None)

    def session_for(self, role: Role) -> str:
        """Make a session cookie, signed with the role's token.

        Every server that has the same tokens accepts it, until the tokens change.
        """
        until = str(int(time.time()) + SESSION_SECONDS)
        return f"{role}.{until}.{self._sign(role, until)}"

    def role_of_session(self, session: str) -> Role | None:
        claimed, until, signature = [*session.split(".", 2), "", ""][:3]
        for role in _ROLES:
            if role == claimed and _equal(signature, self._sign(role, until)) and int(until) > time.time():
                return role
        return None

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


def _equal(given: str, wanted: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(wanted))


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "replace")
