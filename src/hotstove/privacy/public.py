"""Removes what identifies a person or a network from text that will be published."""

import ipaddress
import re
from collections.abc import Iterable

from hotstove.privacy.redact import redact

HOST = "<host>"
MAX_PUBLIC = 200_000  # characters

_PUBLIC_DOMAINS = (
    "anthropic.com", "apache.org", "archlinux.org", "alpinelinux.org", "bitbucket.org", "debian.org",
    "docker.com", "docs.rs", "example.com", "example.net", "example.org", "git-scm.com", "github.com",
    "githubusercontent.com", "gitlab.com", "gnu.org", "go.dev", "golang.org", "google.com", "gradle.org",
    "kernel.org", "kubernetes.io", "microsoft.com", "mozilla.org", "nodejs.org", "openai.com", "pypa.io",
    "pytest.org", "python.org", "rust-lang.org", "stackoverflow.com", "ubuntu.com", "w3.org",
    "wikipedia.org",
)  # fmt: skip
_LOCAL_NAMES = ("localhost", "localhost.localdomain", "host.docker.internal")
# `name.ending:12` is a file and a line unless the ending is one of these, none of them a usual extension.
_DOMAIN_ENDINGS = (
    "com|net|org|io|dev|app|cloud|ai|co|edu|gov|info|biz|tech|xyz|us|uk|de|fr|eu|ca|au|jp|cn|nl|ch|se|ru|br"
    "|example|invalid|svc|consul"
)
_PRIVATE_ENDINGS = r"local|internal|corp|lan|test|intranet|localdomain|home\.arpa"
_LABELS = r"(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,10}"
_NAME = r"[A-Za-z0-9][\w-]{0,62}(?:\.[A-Za-z0-9][\w-]{0,62}){0,10}"
_START = r"(?<![\w./\\-])"
_END = r"(?![\w(-]|\.\w)"
_USER = r"""[^\s/\\"'`:;,<>|()\[\]{}*$]{0,63}[^\s/\\"'`:;,<>|()\[\]{}*$.]"""

# Each pattern is tried only if one of its words is there.
_HOMES = {
    ("/users", "\\users"): rf"(?i:(?:\b[a-z]:|/mnt/[a-z]|(?<![\w.~-])/[a-z])[\\/]{{1,2}}Users[\\/]{{1,2}})"
    rf"(?:{_USER}(?: {_USER}){{1,2}}(?=\\)|{_USER})",
    (
        "/home/",
        "/users/",
        "/root",
    ): rf"(?:(?<![\w.~>-])|(?<=\\[nt])|(?<=[ =]-[A-Za-z]))(?:/(?:var|usr|export|System/Volumes/Data))?"
    rf"(?:/(?:home|Users)/{_USER}|/root(?![\w-]|\.\w))",
    ("-home-", "-users-", "-root-"): r"(?<![\w-])(?:[A-Za-z]-)?-(?:(?:Users|home)-[\w.]+|root(?=-))",
}
# The group `host` is replaced, together with `user` where there is one.
_HOSTS = (
    rf"://(?P<user>[^\s/@]{{1,200}}@)?(?P<host>\[[0-9A-Fa-f:.]{{2,45}}\]|{_NAME})",
    rf"(?<![\w.@/-])(?P<user>[\w.-]{{1,64}}@)(?P<host>(?=[A-Za-z]){_NAME})"
    r"(?=:[~/ ]|:[\w./-]{1,200}\.git\b|:?[$#] | [^\s\]]{1,99}(?:\][$#]| [%$] )|'s password)",
    rf"(?<![\w.@/-])(?P<user>[\w.+-]{{1,64}}@)(?P<host>{_LABELS}(?:{_DOMAIN_ENDINGS}|{_PRIVATE_ENDINGS})){_END}",
    rf"\b(?:ssh|sftp|mosh) (?:[^\s@]{{1,99}} ){{0,6}}(?P<user>[\w.-]{{1,64}}@)(?P<host>{_NAME})",
    rf"{_START}(?P<host>{_LABELS}(?:{_DOMAIN_ENDINGS}))(?=:\d{{2,5}}\b(?!:\d))",
    rf"{_START}(?P<host>(?:\d{{1,3}}\.){{3}}\d{{1,3}})(?=:\d{{2,5}}\b)",
    rf"(?:(?i:resolve host(?:name)?:?|connect to host|server at|host name|ENOTFOUND|EAI_AGAIN"
    rf"|dial tcp: lookup) |\bhost=(?=['\"])|--host[ =])['\"]?(?P<host>{_NAME})",
    rf"(?i:connect(?:ing|ion)? to) (?P<host>{_NAME})(?= port \d|:\d)",
)
_BARE_HOST_AND_PORT = r"(?<![\w./\\:@=-])([a-z][a-z0-9-]{0,62})(?=:(\d{2,5})(?![\w-]|[:.]\d|::))"
_PRIVATE_NAME = rf"(?i)(?<![\w./\\-])({_LABELS}(?:{_PRIVATE_ENDINGS})){_END}"
_ADDRESS = (
    r"(?<![\w.])(?<![=<>~]=)(?:\d{1,3}\.){3}\d{1,3}(?!\w|\.\d)"
    r"|(?<![\w:])[fF][cdeCDE][0-9a-fA-F]{2}(?::[0-9a-fA-F]{0,4}){2,7}(?![\w:])"
)
_PRIVATE_NETWORKS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10")
_SERVICE_PORTS = frozenset(
    (80, 443, 1433, 2181, 3000, 3306, 5000, 5432, 5672, 6379, 6443, 8000, 8080, 8443, 9000, 9090, 9092,
     9200, 11211, 27017)
)  # fmt: skip
# Modules, attributes and files whose names end like a private domain.
_NOT_HOSTS = (
    "asgiref", "config", "django", "docker-compose", "dockerfile", "env", "gevent", "java", "jdk", "kotlin",
    "clojure", "numpy", "np", "os", "pandas", "rc", "re", "regex", "self", "settings", "sun", "sympy",
    "this", "threading", "werkzeug",
)  # fmt: skip


def make_public(text: str, hostnames: Iterable[str] = ()) -> str:
    """Redact secrets, turn home folders into `~`, and replace names of machines with `<host>`.

    `hostnames` are known names of machines, which no pattern could recognise in a sentence. Only the
    whole lines within `MAX_PUBLIC` are kept, since half a line can lack what gives a host away.
    """
    text = redact(text)
    if len(text) > MAX_PUBLIC:
        text = text[: text.rfind("\n", 0, MAX_PUBLIC) + 1] + "…"
    return without_hosts(without_homes(text), hostnames)


def without_hosts(text: str, hostnames: Iterable[str] = ()) -> str:
    """Replace the names of machines, with any user name before them, as in an e-mail address."""
    for pattern in _HOSTS:
        text = re.sub(pattern, _hide_host, text)
    text = re.sub(_PRIVATE_NAME, _hide_private_name, text)
    text = re.sub(_BARE_HOST_AND_PORT, _hide_service, text)
    text = re.sub(_ADDRESS, _hide_private_address, text)
    for name in _spellings(hostnames):
        pattern = rf"(?i)(?<![\w<.-])(?:[\w.-]{{1,64}}@)?{re.escape(name)}(?![\w>-]|\.\w)"
        text = re.sub(pattern, HOST, text)
    return text


def without_homes(text: str) -> str:
    lowered = text.lower()
    for words, pattern in _HOMES.items():
        if any(word in lowered for word in words):
            text = re.sub(pattern, "~", text)
    return text


def _spellings(hostnames: Iterable[str]) -> list[str]:
    names = {name for full in hostnames for name in (full, full.partition(".")[0])}
    return sorted((n for n in names if n and not n.isdigit() and not _is_public(n)), key=len, reverse=True)


def _is_public(host: str) -> bool:
    host = host.lower().strip("[]")
    if host in _LOCAL_NAMES or host in ("::1", "::", "0.0.0.0") or re.fullmatch(r"127(\.\d+){3}", host):
        return True
    return any(host == domain or host.endswith("." + domain) for domain in _PUBLIC_DOMAINS)


def _hide_host(found: re.Match[str]) -> str:
    user = found.groupdict().get("user")
    lead = found.string[found.start() : found.start("user" if user else "host")]
    if not _is_public(found["host"]):
        return lead + HOST
    # Everyone connects to a git host as `git`. Any other user name identifies someone.
    return found[0] if user in (None, "git@") else f"{lead}<user>@{found['host']}"


def _hide_private_name(found: re.Match[str]) -> str:
    name = found[0].lower()
    imported = found.string.endswith(("import ", "module named '", "package "), 0, found.start())
    is_code = imported or name.partition(".")[0] in _NOT_HOSTS or name.startswith(("com.", "org."))
    return found[0] if is_code or _is_public(name) else HOST


def _hide_service(found: re.Match[str]) -> str:
    """`db:5432` is a host, but `node:20` is an image and `line:12` a place."""
    name, port = found[1], int(found[2])
    if _is_public(name) or name in ("line", "port", "tcp", "udp", "pid", "id"):
        return name
    numbered = port >= 1024 and not name.isalpha()
    return HOST if port in _SERVICE_PORTS or numbered else name


def _hide_private_address(found: re.Match[str]) -> str:
    try:
        address = ipaddress.ip_address(found[0])
    except ValueError:
        return found[0]
    private = address.version == 6 or any(address in ipaddress.ip_network(n) for n in _PRIVATE_NETWORKS)
    return HOST if private else found[0]
