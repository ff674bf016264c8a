"""Which server this machine talks to, about which projects, and how one request is made."""

import ipaddress
import json
import os
import threading
import time
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from hotstove._support.light_typing import Any
from hotstove.errors import HotstoveError
from hotstove.machine.projects import remote_name
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import one_line
from hotstove.settings import USER_FILE, Settings

# Each request and reply states the number in this header. Raise it when the other side would misread a body.
PROTOCOL = 1
PROTOCOL_HEADER = "hotstove-protocol"
MAX_REPLY = 64_000_000  # bytes

_Reply = tuple[int, str, bytes]  # the status, the protocol number and the body


class ServerError(HotstoveError):
    """The server cannot be used, and the message says why. `status` is 0 if it gave no answer."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NoAnswer(ServerError):
    """The server was not reached, or did not answer in time. That is everyday life for a laptop."""

    def __init__(self, message: str, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class Server:
    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.has_answered = False
        self._token = token

    def post(self, path: str, body: dict[str, Any], seconds: float) -> dict[str, Any]:
        """Sends JSON and returns the reply's, or raises `ServerError`. It never takes longer than `seconds`."""
        status, protocol, data = self._within(seconds, path, json.dumps(body, separators=(",", ":")).encode())
        try:
            reply = json.loads(data)
        except (ValueError, RecursionError):
            reply = None
        if status == 200 and protocol == str(PROTOCOL) and isinstance(reply, dict):
            self.has_answered = True
            return reply
        said = reply.get("error") if isinstance(reply, dict) else ""
        said = one_line(redact(said[:2000].replace(self._token, "[token]")), 400) if type(said) is str else ""
        raise ServerError(f"the server at {self.url} {_what_is_wrong(status, protocol, said)}", status)

    def _within(self, seconds: float, path: str, data: bytes) -> _Reply:
        """A socket's timeout covers neither a name's look-up nor a reply that drips, so a thread makes the request."""
        from http.client import HTTPException

        results: list[_Reply | Exception] = []

        def work() -> None:
            try:
                results.append(self._request(path, data, seconds))
            except Exception as error:
                results.append(error)

        if seconds > 0:
            thread = threading.Thread(target=work, daemon=True)
            try:
                thread.start()
            except RuntimeError:  # Python 3.12 starts no thread at exit, which is when some runs end
                work()
            else:
                thread.join(seconds)
        result = results[0] if results else TimeoutError()
        if not isinstance(result, Exception):
            return result
        reason = getattr(result, "reason", None) or result
        if isinstance(reason, TimeoutError):
            raise NoAnswer(f"the server at {self.url} did not answer in time.", timed_out=True)
        if isinstance(result, OSError | HTTPException | UnicodeError):
            why = one_line(str(getattr(reason, "strerror", None) or reason), 200)
            raise NoAnswer(f"the server at {self.url} cannot be reached: {why}.")
        raise result

    def _request(self, path: str, data: bytes, seconds: float) -> _Reply:
        from urllib import request

        deadline = time.monotonic() + seconds
        opener = request.OpenerDirector()  # it has no handler for redirects, which would pass the token on
        if self.url.startswith("https:"):
            opener.add_handler(request.HTTPSHandler())
            if not _is_loopback(urlsplit(self.url).hostname or ""):
                opener.add_handler(request.ProxyHandler())
        else:
            opener.add_handler(request.HTTPHandler())  # and no proxy, which could read the token
        headers = {
            "authorization": f"Bearer {self._token}",
            "content-type": "application/json",
            "user-agent": "hotstove",
            PROTOCOL_HEADER: str(PROTOCOL),
        }
        with opener.open(request.Request(self.url + path, data, headers), timeout=seconds) as reply:
            body = bytearray()
            while chunk := reply.read1(1 << 16):
                body += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > MAX_REPLY:
                    raise ServerError(f"the server at {self.url} sent more than {MAX_REPLY:,} bytes.")
            if reply.length:
                raise ConnectionError("its reply was cut short")
            return reply.status, reply.headers.get(PROTOCOL_HEADER, ""), bytes(body)


def configured_server(settings: Settings) -> Server | None:
    """The user's server, or None if there is none. It raises `ServerError` if the settings cannot be used."""
    url, token = settings.server.strip().rstrip("/"), settings.agent_token.strip()
    if not url:
        return None
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.port != 0 and _is_one_word(url)
    except ValueError:
        is_valid = False
    if not is_valid or not parts.hostname or "@" in parts.netloc or parts.query or parts.fragment:
        raise ServerError(
            "the server's address must look like https://hotstove.example.com, without a password or a query. "
            f"Correct HOTSTOVE_SERVER, or `server` in your {USER_FILE}."
        )
    url = parts.geturl()
    if parts.scheme == "http" and not (settings.allow_plain_http or _is_loopback(parts.hostname)):
        raise ServerError(
            f"{url} is plain HTTP, so others on the network could read the token. Use https://, or put "
            f"`allow_plain_http = true` in your {USER_FILE} (or set HOTSTOVE_ALLOW_PLAIN_HTTP=true)."
        )
    if not _is_one_word(token):
        problem = "has a space or another character that no token has" if token else "is not set"
        raise ServerError(
            f"the agent token {problem}. Put it in your {USER_FILE} as `agent_token`, or in HOTSTOVE_AGENT_TOKEN."
        )
    return Server(url, token)


def is_sent(settings: Settings, project: str) -> bool:
    """Whether the user has listed the project. Nothing about any other leaves the machine, not even its name."""
    return any(
        project == pattern or fnmatchcase(project, pattern)
        for given in settings.send_projects
        for pattern in _spellings(given.strip())
    )


def _spellings(pattern: str) -> list[str]:
    """A project's name is its folder or its remote's address, which people paste in many forms."""
    if not pattern or pattern.startswith("~") or os.path.isabs(pattern):
        return [os.path.expanduser(pattern).replace(os.sep, "/").rstrip("/")] if pattern else []
    scheme, _, address = pattern.rpartition("://")
    address = address.rpartition("@")[2]
    host, _, path = (address if scheme else address.replace(":", "/", 1)).partition("/")
    return [pattern, remote_name(f"{host.partition(':')[0]}/{path.strip('/')}")]


def _what_is_wrong(status: int, protocol: str, said: str) -> str:
    if protocol.isdecimal() and len(protocol) < 9 and int(protocol) != PROTOCOL:
        age, where = ("a newer", "on this machine") if int(protocol) > PROTOCOL else ("an older", "there")
        return (
            f"runs {age} hotstove (protocol {protocol}; this one has {PROTOCOL}). Upgrade hotstove {where}."
        )
    if 300 <= status < 400:
        return "answers with a redirect, which hotstove does not follow. Set the address that it leads to."
    if status >= 500:
        return f"cannot work now ({status}){f': {said}' if said else '.'}"
    if not protocol and said and status in (401, 404, 405):
        return (
            "runs an older hotstove, which cannot sync. Upgrade hotstove there, or check the address's path."
        )
    if not protocol or status == 200:
        return (
            f"does not answer as hotstove does (status {status}). Check the address, and any proxy before it."
        )
    if status == 401:
        return (
            "refused the token: it is wrong, or has been revoked. "
            f"Correct HOTSTOVE_AGENT_TOKEN, or `agent_token` in your {USER_FILE}."
        )
    return f"refused the request ({status}){f': {said}' if said else '.'}"


def _is_one_word(text: str) -> bool:
    return bool(text) and all("!" <= each <= "~" for each in text)


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
