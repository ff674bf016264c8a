"""Reads one hook event and prints the host's reply, and has the helpers that hosts build replies with.

Whatever goes wrong, it prints `{}` and the agent's call runs. Every installed launcher imports `main`
from here, so that name must never move. What is imported after `main` has begun comes from the bundle, which is faster.
"""

import gc
import os
import sys

from hotstove._support.bundle import use_bundle
from hotstove._support.fields import as_text
from hotstove._support.home import data_folder
from hotstove._support.host_registry import DRAFTING_VARIABLE, HOOK_CLOCK, HOSTS, load_host
from hotstove._support.light_typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from hotstove.guard.decisions import Decision
    from hotstove.hosts.session import Session
    from hotstove.memory import Memory

Payload = dict[str, Any]

MAX_EVENT = 32_000_000  # bytes
# Hosts are told to wait for 10 seconds.
SECONDS_TO_WORK = 6
SECONDS_TO_KEEP_ASIDE = 3


def main(host: str) -> NoReturn:
    """Answer the event on stdin and exit. Garbage collection and clean-up are skipped to save milliseconds."""
    try:
        HOOK_CLOCK.start()
        gc.disable()
        bundle = use_bundle(data_folder())
        _set_deadline()
        import json

        reply = respond(host, sys.stdin.buffer.read(MAX_EVENT + 1))
        while sys.stdin.buffer.read(1 << 20):
            pass  # a host that cannot finish writing reports an error
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()
        bundle.save()
    finally:
        os._exit(0)


def respond(host: str, event: bytes) -> Payload:
    import json

    from hotstove.hosts.one_answer import claim_event

    if os.environ.get(DRAFTING_VARIABLE):
        return {}
    try:
        if host not in HOSTS:
            raise _input_error(f"there is no host `{host}`; the hosts are {', '.join(HOSTS)}")
        if len(event) > MAX_EVENT:
            raise _input_error(f"an event of more than {MAX_EVENT:,} bytes was passed over")
        try:
            payload = json.loads(event.decode(json.detect_encoding(event), "replace"), strict=False)
        except (ValueError, RecursionError):
            raise _input_error("an event was not JSON") from None
        if not isinstance(payload, dict):
            return {}
        if payload.get("hook_event_name") == "HotstoveDoctor":
            return _round_trip(host)
        if not claim_event(host, payload):
            return {}
        try:
            return load_host(host, "hook").handle(payload) or {}
        except Exception:
            if not HOOK_CLOCK.ran_out:
                raise
        # The deadline may have come at any step. This time the store is left alone, and the event is kept aside.
        return load_host(host, "hook").handle(payload) or {}
    except Exception as error:
        from hotstove.messages.fault_log import log_fault

        log_fault(f"hook {host}", error)
        return {}


def session_of(
    host: str, payload: Payload, memory: "Memory | None" = None, project: str | None = None
) -> "Session":
    from hotstove.hosts.session import Session  # here, so that `respond` can log a failed import

    session_id, agent_id, cwd = (as_text(payload.get(name)) for name in ("session_id", "agent_id", "cwd"))
    return Session(host, session_id, agent_id, cwd, memory, project)


def call_of(payload: Payload) -> tuple[str, Any, str]:
    """Return the call's tool, input and id, which `Session.before` and `Session.after` take first."""
    return as_text(payload.get("tool_name")), payload.get("tool_input"), as_text(payload.get("tool_use_id"))


def is_for_us(payload: Payload, events: tuple[str, ...]) -> bool:
    """Return true if this is one of `events`, and it names its session and any tool that it is about."""
    event = payload.get("hook_event_name")
    about_a_call = isinstance(event, str) and event.endswith(("ToolUse", "Failure", "Tool"))
    named = not about_a_call or bool(as_text(payload.get("tool_name")))
    return event in events and named and bool(as_text(payload.get("session_id")))


def with_context(payload: Payload, text: str, notices: str = "") -> Payload:
    """`text` is for the model, and `notices` for the person."""
    reply: Payload = {"systemMessage": notices} if notices else {}
    if text:
        reply["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], "additionalContext": text}
    return reply


def permission(payload: Payload, decision: "Decision") -> Payload:
    """Build the reply before a call. It never says `allow`, which would skip the user's permission prompt."""
    if not decision.held:
        return with_context(payload, decision.reason)
    verdict = {"permissionDecision": decision.action, "permissionDecisionReason": decision.reason}
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **verdict}}


def tail_of(path: str, size: int) -> bytes:
    """Return the last bytes of a regular file. Anything else gives nothing, since opening it could block."""
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, 2) - size))
            return file.read(size)
    except (OSError, ValueError):
        return b""


def _round_trip(host: str) -> Payload:
    """Answer the test event of `hotstove doctor`."""
    from hotstove.hosts.session import Session

    try:
        with Session(host, "doctor", "", os.getcwd()) as session:
            return {"hotstove": {"store": session.rehearse()}}
    except Exception as error:
        return {"hotstove": {"error": str(error) or type(error).__name__}}


def _input_error(message: str) -> Exception:
    from hotstove.errors import InputError

    return InputError(message)


def _set_deadline() -> None:
    """Give up as on a locked store, so that the event is kept aside. If that takes too long as well, exit.

    Windows has no alarms, so there only the host's time limit applies.
    """
    import signal

    def give_up(*_: object) -> None:
        signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
        signal.alarm(SECONDS_TO_KEEP_ASIDE)
        HOOK_CLOCK.ran_out = f"the hook had not finished after {SECONDS_TO_WORK} seconds"
        from hotstove.errors import StoreError

        raise StoreError(HOOK_CLOCK.ran_out)

    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(SECONDS_TO_WORK)
