"""The parts of the hook protocol that Claude Code, Codex and Gemini CLI have in common."""

import os

from hotstove._support.fields import as_text
from hotstove._support.light_typing import Any
from hotstove.guard.decisions import Decision
from hotstove.hosts.session import Session
from hotstove.memory import Memory

Payload = dict[str, Any]


def session_of(
    host: str, payload: Payload, memory: Memory | None = None, project: str | None = None
) -> Session:
    session_id, agent_id, cwd = (as_text(payload.get(name)) for name in ("session_id", "agent_id", "cwd"))
    return Session(host, session_id, agent_id, cwd, memory, project)


def is_for_us(payload: Payload, events: tuple[str, ...]) -> bool:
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


def permission(payload: Payload, decision: Decision) -> Payload:
    """Never `allow`, which would skip the user's own permission prompt."""
    if not decision.held:
        return with_context(payload, decision.reason)
    verdict = {"permissionDecision": decision.action, "permissionDecisionReason": decision.reason}
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **verdict}}


def tail_of(path: str, size: int) -> bytes:
    """The end of a regular file, or nothing. Opening anything else could block."""
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, 2) - size))
            return file.read(size)
    except (OSError, ValueError):
        return b""
