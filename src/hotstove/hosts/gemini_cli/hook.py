"""Answers Gemini CLI's hook events."""

from hotstove._support.fields import as_mapping, as_text, content_text
from hotstove.calls.digest import digest
from hotstove.calls.records import Outcome
from hotstove.causes.answers import how_stopped
from hotstove.hosts.gemini_cli import NAME, NEVER_RAN, SHELL, shell_outcome, unwrap, went_to_background
from hotstove.hosts.hook import Payload, is_for_us, session_of, with_context
from hotstove.hosts.session import Session
from hotstove.store.runs import MADE_UP_ID

EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "SessionEnd")


def handle(payload: Payload) -> Payload | None:
    if not is_for_us(payload, EVENTS):
        return None
    event = payload["hook_event_name"]
    with session_of(NAME, payload) as session:
        if event == "BeforeTool":
            return _before(session, payload)
        if event == "SessionEnd":
            session.end(as_text(payload.get("transcript_path")))
            return None
        if event == "SessionStart":
            text = _start(session, as_text(payload.get("source")))
        elif event == "BeforeAgent":
            session.user_turn()
            text = session.deliver(_kept_briefing(session))
        else:
            text = _after(session, payload)
        return with_context(payload, text, session.notices)


def _start(session: Session, source: str) -> str:
    briefing = session.start(source)
    if source == "clear" and briefing:
        session.keep(briefing=briefing)  # `/clear` drops this event's context, so the next prompt carries it
        return ""
    return briefing


def _kept_briefing(session: Session) -> str:
    if briefing := as_text(session.recall("briefing")):
        session.keep(briefing="")
    return briefing


def _call_id(payload: Payload) -> str:
    """Make up an id, since Gemini CLI sends none. All hooks of an event get one timestamp, so they agree."""
    time = as_text(payload.get("timestamp"))
    return (
        f"{MADE_UP_ID}{digest(time, payload['tool_name'], repr(payload.get('tool_input')))}" if time else ""
    )


def _before(session: Session, payload: Payload) -> Payload | None:
    decision = session.before(
        payload["tool_name"], payload.get("tool_input"), _call_id(payload), time_it=True
    )
    if not decision.held:
        session.postpone(decision.reason)  # Gemini CLI drops context that is given before a call
        return None
    return {"decision": "deny", "reason": decision.reason} | with_context(payload, "", session.notices)


def _after(session: Session, payload: Payload) -> str:
    response = as_mapping(payload.get("tool_response"))
    error = as_mapping(response.get("error"))
    text = as_text(error.get("message")) or unwrap(content_text(response.get("llmContent")))
    if text.startswith(NEVER_RAN):
        is_by_a_rule = text.startswith("Tool execution")
        how = None if is_by_a_rule else how_stopped(text)
        session.stopped(payload["tool_name"], payload.get("tool_input"), _call_id(payload), how)
        return ""
    outcome = Outcome(not error, None, text)
    if payload["tool_name"] == SHELL and not error:
        if went_to_background(text):
            session.went_to_background()
            return session.deliver("")
        ok, output, exit_code = shell_outcome(text)
        outcome = Outcome(ok, exit_code, output)
    advice = session.after(payload["tool_name"], payload.get("tool_input"), _call_id(payload), outcome)
    if error:
        session.postpone(advice)  # Gemini CLI drops context that is given after an error
        return ""
    return session.deliver(advice)
