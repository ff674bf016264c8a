"""Answers Claude Code's hook events."""

import time

from hotstove._support.fields import (
    NOT_A_PERSON,
    as_mapping,
    as_mappings,
    as_text,
    content_text,
    unwrap_tool_result,
)
from hotstove.calls.digest import digest
from hotstove.calls.records import Outcome
from hotstove.calls.usage import stated_seconds
from hotstove.causes.answers import how_stopped, was_refused
from hotstove.hosts.claude_code import NAME, element
from hotstove.hosts.claude_code.scheduled import SCHEDULING_TOOLS, is_automatic, note_schedule
from hotstove.hosts.hook import Payload, call_of, is_for_us, permission, session_of, tail_of, with_context
from hotstove.hosts.session import Session
from hotstove.privacy.redact import redact_value

EVENTS = (
    *("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    *("PostToolBatch", "SessionEnd"),
)
MAX_BACKGROUND_JOBS = 20
MAX_JOB_OUTPUT = 30_000
MAX_JOB_COMMAND = 5000

# Cursor, Copilot CLI and VS Code run Claude Code's hooks too. Each has a hook of its own, so this one stays
# silent. Claude Code sends none of these fields, and each of the others sends at least one in every event.
_FOREIGN_FIELDS = frozenset(
    {"cursor_version", "conversation_id", "timestamp", "sessionId", "tool_result", "tool_output"}
)
_NEVER_RAN = ("Cancelled", "Sibling tool call", "The user doesn't want", "[Request interrupted")


def handle(payload: Payload) -> Payload | None:
    if not _FOREIGN_FIELDS.isdisjoint(payload) or not is_for_us(payload, EVENTS):
        return None
    with session_of(NAME, payload) as session:
        return respond(session, payload)


def respond(session: Session, payload: Payload) -> Payload:
    event = payload["hook_event_name"]
    if event == "PreToolUse":
        decision = session.before(*call_of(payload), can_ask=True)
        notices = session.notices if decision.held else ""
        return permission(payload, decision) | with_context(payload, "", notices)
    if event == "SessionEnd":
        session.end(as_text(payload.get("transcript_path")), for_tokens=True)
        return {}
    if event in ("SessionStart", "SubagentStart"):
        text = session.start(as_text(payload.get("source")))
    elif event == "UserPromptSubmit":
        text = _prompt(session, as_text(payload.get("prompt")), as_text(payload.get("source")))
    elif event == "PostToolBatch":
        text = _batch(session, as_mappings(payload.get("tool_calls")))
    else:
        text = _after(session, payload)
    return with_context(payload, text, session.notices)


def _after(session: Session, payload: Payload) -> str:
    response = payload.get("tool_response")
    details = as_mapping(response)
    if payload.get("is_interrupt") or details.get("interrupted"):
        session.stopped(*call_of(payload), "interrupted")
        return ""
    if details.get("backgroundTaskId"):
        _note_job(session, payload, details)
        return ""
    if payload["hook_event_name"] == "PostToolUseFailure":
        output, exit_code = unwrap_tool_result(as_text(payload.get("error")), failed=True)
        return _record(session, payload, Outcome(False, exit_code, output))
    if payload["tool_name"] in SCHEDULING_TOOLS:
        note_schedule(session, payload)
    output = "\n".join(filter(None, (as_text(details.get("stdout")), as_text(details.get("stderr")))))
    return _record(session, payload, Outcome(True, None, output or content_text(response)))


def _record(session: Session, call: Payload, outcome: Outcome) -> str:
    seconds = stated_seconds(call.get("duration_ms"), 1000)
    return session.after(*call_of(call), outcome, turn=_turn(session, call, outcome), seconds=seconds)


def _turn(session: Session, call: Payload, outcome: Outcome) -> str | None:
    """Return the id shared by the calls that the model issued together.

    Such calls often run one after another, so only the `PostToolBatch` event shows where they end.
    """
    turn, failed = session.recall("batch", (None, []))
    if turn is None or outcome.ok:
        return turn  # type: ignore[no-any-return]
    mark = digest(repr(as_mapping(call.get("tool_input")).get("command") or call.get("tool_input")), size=4)
    again = any(mark == other and call.get("tool_use_id") != call_id for other, call_id in failed)
    if again:  # a model does not issue the same call twice in a batch, so a batch event was lost
        turn, failed = str(time.time()), []
    session.keep(batch=(turn, [*failed[-20:], (mark, as_text(call.get("tool_use_id")))]))
    return str(turn)


def _batch(session: Session, calls: list[Payload]) -> str:
    """Record calls that failed before starting, like an edit whose text is missing. No other event has them."""
    advice = []
    if session.recall("batch") is None:
        session.keep(batch=("first", []))
    for call in calls:
        text = content_text(call.get("tool_response"))
        if was_refused(text):
            session.stopped(*call_of(call), "refused")
        elif text.startswith("<tool_use_error>") and as_text(call.get("tool_name")):
            output, exit_code = unwrap_tool_result(text, failed=True)
            if output.startswith(_NEVER_RAN):
                session.stopped(*call_of(call), how_stopped(output))
            else:
                advice.append(_record(session, call, Outcome(False, exit_code, output)))
    session.keep(batch=(str(time.time()), []))
    return "\n".join(filter(None, advice))


def _note_job(session: Session, payload: Payload, details: Payload) -> None:
    """Remember a background command, or one that timed out. Its outcome arrives later, as a prompt."""
    session.went_to_background()
    if len(repr(payload.get("tool_input"))) > MAX_JOB_COMMAND:
        return
    job = (
        payload["tool_name"],
        redact_value(payload.get("tool_input")),
        session.cwd,
        as_text(details.get("backgroundOutputPath")),
    )
    jobs = [*session.recall("jobs", {}).items(), (as_text(payload.get("tool_use_id")), job)]
    session.keep(jobs=dict(jobs[-MAX_BACKGROUND_JOBS:]))


def _prompt(session: Session, prompt: str, source: str) -> str:
    if not prompt.lstrip().startswith(NOT_A_PERSON) and not is_automatic(session, prompt, source):
        session.user_turn()
        return ""
    advice = []
    jobs = session.recall("jobs", {})
    for notice in prompt.split("<task-notification>")[1:]:
        call_id, status = element(notice, "tool-use-id"), element(notice, "status")
        if call_id in jobs and status in ("completed", "failed"):
            tool, arguments, cwd, path = jobs.pop(call_id)
            code = element(notice, "summary").rpartition("exit code ")[2].rstrip(").")
            output = tail_of(path, MAX_JOB_OUTPUT).decode("utf-8", "replace")
            outcome = Outcome(status == "completed", int(code) if code.isdecimal() else None, output)
            advice.append(session.after(tool, arguments, call_id, outcome, cwd))
            session.keep(jobs=jobs)
    return "\n".join(filter(None, advice))
