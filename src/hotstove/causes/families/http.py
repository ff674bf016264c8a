"""Replies with an HTTP error status."""

from hotstove.causes.endpoints import locate, retry_after, unnamed
from hotstove.causes.records import Diagnosis
from hotstove.causes.rules import Hit, Rule

_KINDS = {
    401: "auth",
    403: "forbidden",
    404: "http-not-found",
    407: "auth",
    410: "http-not-found",
    429: "rate-limit",
}
_REASONS = {"unauthorized": 401, "forbidden": 403, "not found": 404, "internal server error": 500}


def _reply(hit: Hit, status: int) -> Diagnosis | None:
    service, route = locate(hit)
    in_a_log = 'HTTP/1.1" ' in hit.line
    # If no address is known, a refusal is named after the command, and any other reply after its text.
    if in_a_log or (not service and (hit.case.outcome.ok or status not in (401, 403, 429))):
        return None
    kind = _KINDS.get(status, "server-error" if status >= 500 else "bad-request")
    subject = service or unnamed(hit, kind)
    if kind not in ("auth", "rate-limit"):
        subject = subject.removesuffix(":443").removesuffix(":80") + route
    if kind == "bad-request":
        subject += f": {status}"
    return hit.found(kind, subject, service, local=not service)._replace(
        retry_after=retry_after(hit.case.lower)
    )


def _in_a_body(hit: Hit) -> Diagnosis | None:
    """A body with a status in it is an error only if it is short. A long one is data about something else."""
    if hit.case.outcome.ok and len(hit.case.text) > 1_000:
        return None
    return _reply(hit, _REASONS.get(hit.value.lower()) or int(hit.value))


RULES = (
    Rule(
        "HTTP error status",
        "http|error|status|unauthorized|forbidden|not found|too many requests|bad request|bad gateway"
        "|gateway time|unavailable|not allowed|unprocessable",
        r"(?:\bHTTP(?:/[\d.]+| error| status)?:?|(?:returned|access:) error:|status code:?|response code:"
        r"|response\.\.\.|responded with|code E(?=40[13]))\s?([45]\d\d)\b|\b([45]\d\d):? \(?(?:client error"
        r"|server error|unauthorized|forbidden|not found|too many req|bad request|internal server"
        r"|bad gateway|service unavail|gateway time|method not|unprocessable)",
        lambda hit: _reply(hit, int(hit.value)),
        also=" 40| 41| 42| 43| 50|'40|'42|'50|(40|(42|(50|e40|400 |401 |403 |404 |429 |500 |502 |503 |504 ",
    ),
    Rule(
        "error status in a reply's body",
        '"status|"code"|"error"|"detail"|"message"|error code: ',
        r'(?:"(?:status|status_?code|code)": ?"?|error code: )([45]\d\d)\b'
        r'|^\s*\{?"(?:error|detail|message)": ?"(unauthorized|forbidden|not found|internal server error)'
        r'(?!.*"status)',
        _in_a_body,
    ),
    Rule(
        "rate limit",
        "rate limit|ratelimiterror|rate_limit|too many requests|toomanyrequests",
        r"exceeded|reached|error|too ?many|limited",
        lambda hit: _reply(hit, 429),
    ),
    Rule(
        "GitHub has no such object",
        "could not resolve to a",
        r"resolve to an? (\w+) with the name <q>|resolve to an? ([\w ]+?) with the (number)",
        lambda hit: hit.found("http-not-found", f"GitHub {hit.groups[0].lower()} {hit.groups[1]}"),
    ),
)
