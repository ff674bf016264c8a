"""Recognises failures that the host's sandbox caused. They look like certificate, lock or network errors."""

from hotstove.calls.action import suspects
from hotstove.calls.places import leaves_the_sandbox
from hotstove.calls.programs import names, title
from hotstove.calls.records import Action
from hotstove.causes.records import Diagnosis

# A sandbox's refusal can look like these. Their subject is what the call could not reach.
LOOKALIKES = names("tls lock permission unreachable unknown-host forbidden")

# Only a sandbox prints these. The first is macOS refusing a sandboxed program its certificate service.
_SAYS_SO = (
    *("osstatus -26276", "<sandbox_violations>", "blocked-by-allowlist", "blocked by network allowlist"),
    *("failed in sandbox", "sandbox denied", "denied by sandbox", "by the sandbox", "by sandbox"),
    *("sandbox-exec: ", "sandbox_apply", " deny(1) ", "sandbox(denied", "sandbox restriction", "bwrap: "),
)
_REFUSALS = ("operation not permitted", "read-only file system")
# Outside a sandbox, a user may open sockets and write the repository and their own caches.
_USUALLY_ALLOWED = (
    *(".git/", "/.cache/", "/library/caches/", "/.npm/", "/.cargo/", "/.gradle/", "/.m2/"),
    *("listen ", "connect ", "connect:", "dial ", "socket", "bind"),
)
_SYSTEM_CALLS = names("connect socket bind listen")
_NEVER_ALLOWED = ("chown", "chmod", "changing ", "ping")


def with_the_sandbox_blamed(action: Action, diagnosis: Diagnosis, output: str) -> Diagnosis:
    """The diagnosis as one of the kind `sandbox`, if the output shows that the sandbox caused the failure."""
    if action.family != "shell" or leaves_the_sandbox(action.arguments):
        return diagnosis
    line = diagnosis.line.lower()
    # The output of a red test or of a missing file may just mention a sandbox.
    may_be_blocked = diagnosis.kind in LOOKALIKES or diagnosis.kind in ("unknown", "not-allowed")
    text = output.lower() if may_be_blocked else line if diagnosis.kind == "runtime" else ""
    if text and line.endswith("operation not permitted") and "socket" in output[-400:]:
        text = f"socket {line}"  # Python names the refused call only in the traceback
    if any(sign in text for sign in _SAYS_SO) or (
        any(sign in text for sign in _REFUSALS) and any(map(_is_an_odd_refusal, text.split("\n")))
    ):
        subject = blocked_thing(action, diagnosis.kind, diagnosis.subject, diagnosis.position)
        return diagnosis._replace(kind="sandbox", subject=subject, scope="project", need="", local=True)
    return diagnosis


def blocked_thing(action: Action, kind: str, subject: str, position: int = -1) -> str:
    """The address or path that the sandbox blocked or, if the error names none, the command."""
    if kind in LOOKALIKES and kind != "lock" and subject.rpartition("/")[2] not in _SYSTEM_CALLS:
        return subject
    return next((title(each.argv) for each in suspects(action.commands, position)), "") or action.tool


def _is_an_odd_refusal(line: str) -> bool:
    return (
        any(sign in line for sign in _REFUSALS)
        and any(sign in line for sign in _USUALLY_ALLOWED)
        and not any(sign in line for sign in _NEVER_ALLOWED)
    )
