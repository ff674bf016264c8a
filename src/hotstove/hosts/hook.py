"""Answers one hook event. Whatever goes wrong, it prints `{}` and the agent's call runs."""

import gc
import json
import os
import sys

from hotstove._support.light_typing import Any, NoReturn

MAX_EVENT = 32_000_000  # bytes
DEADLINE = 8  # seconds; hosts are told to wait for 10

_MODULES = {
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini-cli": "gemini_cli",
    "opencode": "opencode",
}


def main(host: str) -> NoReturn:
    """The process is short, so it neither collects garbage nor tidies up. Each would cost milliseconds."""
    try:
        gc.disable()
        _set_deadline(DEADLINE)
        reply = respond(host, sys.stdin.buffer.read(MAX_EVENT + 1))
        while sys.stdin.buffer.read(1 << 20):
            pass  # a host that cannot finish writing reports an error
        sys.stdout.write(json.dumps(reply) + "\n")
        sys.stdout.flush()
    finally:
        os._exit(0)


def respond(host: str, event: bytes) -> dict[str, Any]:
    payload: Any = {}
    try:
        if host not in _MODULES:
            raise _input_error(f"there is no host `{host}`; the hosts are {', '.join(_MODULES)}")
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
        module = __import__(f"hotstove.hosts.{_MODULES[host]}.hook", fromlist=["handle"])
        return module.handle(payload) or {}
    except Exception as error:
        from hotstove.messages.fault_log import log_fault

        log_fault(f"hook {host}", error)
        return {}


def _round_trip(host: str) -> dict[str, Any]:
    from hotstove.hosts.session import Session

    try:
        with Session(host, "doctor", "", os.getcwd()) as session:
            return {"hotstove": {"store": session.rehearse()}}
    except Exception as error:
        return {"hotstove": {"error": str(error) or type(error).__name__}}


def _input_error(message: str) -> Exception:
    from hotstove.errors import InputError

    return InputError(message)


def _set_deadline(seconds: int) -> None:
    """Where there are no alarms, the host's own time limit has to do."""
    import _signal  # type: ignore[import-not-found]  # `signal` builds enums, which takes a millisecond

    if hasattr(_signal, "alarm"):
        _signal.signal(_signal.SIGALRM, lambda *_: os._exit(0))
        _signal.alarm(seconds)
