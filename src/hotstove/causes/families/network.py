"""Connections that cannot be made: refused, timed out, unresolved or untrusted."""

import re

from hotstove.calls.goals import purpose_of
from hotstove.causes.endpoints import host_name, locate, unnamed
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Reader, Rule, says

_ON_THE_NETWORK = r"(?i)connect|dial |socket|etimedout|i/o |handshake|urlopen|\bread ?time|opentimeout|https?:|\brpc\b|\brequest"
_HTTP_TOOL = r"(?i)http|fetch|request|curl|ur[li]|endpoint|(?<![a-z])api(?![a-z])"


def _service(kind: str) -> Reader:
    def read(hit: Hit) -> Diagnosis:
        service = locate(hit)[0]
        scope = "project" if service.startswith("localhost") or not service else "machine"
        return hit.found(kind, service or unnamed(hit, kind), service, scope, not service)

    return read


def _timed_out(hit: Hit) -> Diagnosis | None:
    """A connection that timed out has the same cause as one that was refused. Other waits time out too."""
    case = hit.case
    if re.search(r"(?i)\b(?:408|504)\b(?! ?m)|gateway time|\b(?:test|hook) time", hit.line):
        return None
    if "waiting for" in hit.line.lower() and "connect" not in hit.line.lower():
        return None
    if not case.is_shell and re.search(_HTTP_TOOL, " ".join((case.tool, *case.action.arguments))):
        is_network = True
    elif not locate(hit)[0]:
        is_network = not case.is_shell and "connect" in hit.line.lower()
    else:
        runs_tests = any(purpose_of(command).goal == "test" for command in case.action.commands)
        is_network = not runs_tests or bool(re.search(_ON_THE_NETWORK, hit.line))
    return _service("unreachable")(hit) if is_network else None


def _host_key(hit: Hit) -> Diagnosis:
    service = locate(hit)[0]
    named = re.search(r"\w@([\w.-]+)", hit.case.request)
    host = service.partition(":")[0] or (host_name(named[1]) if named else "")
    return hit.found("tls", f"SSH host {host}" if host else "SSH host", service, local=not host)


def _unknown_host(hit: Hit) -> Diagnosis:
    service = locate(hit)[0]
    quoted = re.search(
        r"gethostbyname\(.([\w.-]+)|^\w+: ([\w.-]+): ", hit.case.request + hit.line, re.MULTILINE
    )
    host = host_name(hit.value) if hit.value else service.partition(":")[0]
    host = host or (quoted[1] or quoted[2] if quoted else "")
    if not host:
        return hit.found("unknown-host", f"of {hit.case.title()}", local=True)
    return hit.found("unknown-host", host, service if service.startswith(host) else host)


def _port(hit: Hit) -> Diagnosis:
    for text in (hit.line, hit.case.request, hit.after(300), hit.before(1_500)):
        port = re.search(
            r"(?:[\]:\d]:|localhost:|\s:|port\W{1,3}|['\"], ?|listen\(|server |-\w*[lp] )(\d{4,5}|80|443)\b",
            text,
            re.I,
        )
        if port:
            return hit.found("port-in-use", port[1], f"localhost:{port[1]}")
    return hit.found("port-in-use", f"of {hit.case.title()}", local=True)


def _ssh(hit: Hit) -> Diagnosis:
    return hit.found("auth", f"{hit.value}:22", f"{hit.value}:22", "machine")


RULES = (
    Rule(
        "Docker is not running",
        "the docker daemon",
        r"cannot connect to|is the docker",
        says("unreachable", "docker daemon", scope="machine"),
    ),
    Rule(
        "nothing listens on a socket",
        "on socket|through socket",
        r"(?:on|through) socket <q>",
        says("unreachable", "{0}", "{0}"),
    ),
    Rule(
        "host name does not resolve",
        "resolve host|failed to resolve '|enotfound|eai_again|translate host name|unknownhostexception"
        "|no such host|name or service not known|nodename nor servname|in name resolution"
        "|err_name_not_resolved|failure resolving|no address associated",
        r"resolve host(?:name| address)?:? <w>|(?:to resolve|resolving|host name) <q>"
        r"|(?:ENOTFOUND|EAI_AGAIN) <w>|UnknownHostException: <w>|lookup <w>.*no such host|not known"
        r"|name resolution|not_resolved|no address",
        _unknown_host,
    ),
    Rule(
        "TLS fails",
        "certificate verify failed|certificate problem|self-signed certificate|self signed certificate"
        "|certificate has expired|local issuer certificate|x509: |pkix path|wrong version number"
        "|wrong_version_number|err_cert|certificate verification failed|verify the first certificate"
        "|is not trusted|certificate subject name|handshake failure",
        "",
        _service("tls"),
    ),
    Rule(
        "address already in use",
        "address already in use|eaddrinuse|port is already|is already in use|address in use"
        "|of each socket address",
        r"address|port|eaddrinuse",
        _port,
    ),
    Rule(
        "connection refused",
        "connection refused|econnrefused|failed to connect|couldn't connect|could not connect|can't connect"
        "|unable to connect|no route to host|network is unreachable|ehostunreach|enetunreach|actively refused"
        "|connection_refused|connection attempts failed|connectexception|connection reset|econnreset"
        "|empty reply|socket hang up|remotedisconnected|server disconnected|other side closed",
        "",
        _service("unreachable"),
    ),
    Rule(
        "connection timed out",
        "timed out|etimedout|due to timeout|readtimeout|connecttimeout|i/o timeout|deadline exceeded"
        "|timeout expired|opentimeout",
        "",
        _timed_out,
    ),
    Rule(
        "a bare timeout",
        "timeout|timeouterror|timeoutexception|connecttimeouterror|timed_out",
        r"connect(?:ion)?[ _]?time(?:out|d_out)(?![=\w]| must)|ConnectTimeoutError"
        r"|^\W*(?:[\w .\"]{1,40}: \W?){0,2}(?:(?:request|read|socket|network|operation|navigation)[ _]?)?"
        r"timeout(?:error|exception)?(?:\W*$|:? \(?(?:after|of|exceeded|while|error|occurred|connecting|\d))",
        lambda hit: _timed_out(hit) if "connect" in hit.line.lower() or not hit.case.is_shell else None,
    ),
    Rule("ssh distrusts the host", "host key verification failed", "", _host_key),
    Rule("ssh rejects the key", "permission denied (", r"([\w.-]+): permission denied \(", _ssh),
    Rule(
        "credentials are rejected",
        "authentication failed|could not read username|access denied for user|no password supplied|noauth"
        "|wrongpass|bad credentials|invalid api key|incorrect api key|auth login|not logged in|eneedauth"
        "|locate credentials|authentication required",
        "",
        _service("auth"),
    ),
)
