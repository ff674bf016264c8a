"""Which service a failure is about. The output often omits it, so the call is read too."""

import re

from hotstove.causes.rules import Hit
from hotstove.causes.volatile import steady_path

_PORTS = {"http": "80", "https": "443", "ws": "80", "wss": "443", "ssh": "22", "git": "9418", "ftp": "21"}
_PORTS |= {"postgres": "5432", "postgresql": "5432", "mysql": "3306", "redis": "6379", "mongodb": "27017"}
_LOOPBACK = ("127.0.0.1", "::1", "0.0.0.0", "::", "")
_DOCUMENTATION = (
    "developer.mozilla.org",
    "docs.",
    "errors.pydantic",
    "curl.se",
    "cwiki.apache",
    "sqlalche.me",
)
_URL = (
    r"""\b([a-z]{2,10})(?:\+\w+)?://(?:[^\s/@'"]+@)?(\[[0-9a-f:]+\]|[\w.-]+)(?::(\d+))?(/[^\s'"`?#)\\]*)?"""
)
_HOST_AND_PORT = (
    r"""(?<![\w.-])(localhost|[a-z\d][\w.-]*|\[?::1\]?)['"]?(?: \([^)]{1,40}\))?"""
    r"""(?:,? (?:on )?port[ =:] ?|:|['"], ?)(\d{2,5})\b(/[^\s'"`?#)]*)?"""
)
_NOT_HOSTS = (".py", ".js", ".ts", ".go", ".rb", ".java", ".rs", ".c", ".mk", ".sh", ".mjs", ".tsx", ".jsx")


def host_name(host: str) -> str:
    host = host.strip("[]").lower().rstrip(".")
    return "localhost" if host in _LOOPBACK else host


def _from_urls(text: str) -> list[tuple[str, str, str]]:
    if "://" not in text:
        return []
    return [
        (host_name(host), port or _PORTS.get(scheme, ""), path)
        for scheme, host, port, path in re.findall(_URL, text)
        if scheme != "file" and not host.startswith(_DOCUMENTATION)
    ]


def _from_pairs(text: str) -> list[tuple[str, str, str]]:
    found = []
    for match in re.finditer(_HOST_AND_PORT, text):
        host = match[1]
        named = (
            "." in host or "::" in host or host == "localhost" or "port" in match[0] or int(match[2]) > 999
        )
        if named and not host.endswith(_NOT_HOSTS) and not host.isdigit():
            found.append((host_name(host), match[2], match[3] or ""))
    return found


def _from_options(text: str) -> list[tuple[str, str, str]]:
    if device := re.search(r"/dev/tcp/([\w.-]+)/(\d+)", text):
        return [(host_name(device[1]), device[2], "")]
    port = re.search(r"(?:\s-[pP] ?|\bport['\"]?[ =:]+|PORT=)(\d{2,5})\b|\s([\w.-]+) (\d{2,5})\s*$", text)
    if not port:
        return []
    host = re.search(r"(?:\s-h ?|\bhost['\"]?[ =:]+['\"]?|@)([\w.-]+)", text)
    return [(host_name(port[2] or (host[1] if host else "")), port[1] or port[3], "")]


def locate(hit: Hit) -> tuple[str, str]:
    """The service as host:port, and the route on it. Both are "" if nothing names them."""
    request = hit.case.request
    asked = _from_urls(request)
    told = _named_in_error(hit.line, asked)
    places = told or asked or _from_pairs(request) or _from_options(request)
    places = (
        places or _from_urls(hit.before(600))[-1:] or _from_pairs(hit.after(400)) or _from_urls(hit.after())
    )
    if not places:
        return "", ""
    host, port, path = places[0]
    path = path or next((place[2] for place in asked if place[:2] == (host, port)), "")
    return f"{host}:{port}" if port else host, route(path)


def unnamed(hit: Hit, kind: str) -> str:
    """The subject for a service whose address is not known: `of pytest`, for the one that `pytest` uses."""
    return hit.case.title() if kind == "auth" else f"of {hit.case.title()}"


def _named_in_error(line: str, asked: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """An error often gives the IP address that a name in the call resolved to. Then the name is used."""
    told = _from_urls(line) or _from_pairs(line)
    if not told or any(host == told[0][0] for host, _, _ in asked):
        return told
    by_address = told[0][0].replace(".", "").isdigit()
    return [place for place in asked if by_address and place[1] == told[0][1]] or told


def route(path: str) -> str:
    """A URL's path without its ids."""
    parts = [part for part in steady_path(path.rstrip(".,:;")).split("/") if part.strip("0123456789*-")]
    return "".join(f"/{part}" for part in parts)


def retry_after(lower: str) -> float | None:
    """How many seconds the output says to wait."""
    if "retry" not in lower and "again in" not in lower:
        return None
    match = re.search(
        r"(?:retry[-_ ]?after|(?:try again|retry) in)['\":= ]+(\d+(?:\.\d+)?) ?(ms|milli|m|h)?", lower
    )
    if not match:
        return None
    return float(match[1]) * {"ms": 0.001, "milli": 0.001, "m": 60, "h": 3600}.get(match[2], 1)
