"""OpenCode, whose hooks are JavaScript. Its plugin sends each handler's `input` and `output`, or an `event`.

Under OpenCode 2 the plugin sends the same events, except that a call ends with `tool.ended` and its `state`.

A reply may hold `deny` (a hold's reason), `context` (for the model) and `notice` (for the person).
"""

from hotstove._support.fields import as_mapping, as_text, without_trailing
from hotstove.calls.records import Outcome
from hotstove.causes.answers import was_refused
from hotstove.hosts.hook import Payload
from hotstove.hosts.opencode import NAME, completed, in_background, is_spoken, outcome_of, stop_of
from hotstove.hosts.opencode.version2 import old_state
from hotstove.hosts.session import Session

_START = "experimental.chat.system.transform"
_PROMPT = "chat.message"
_BEFORE = "tool.execute.before"
_AFTER = "tool.execute.after"
_PART = "message.part.updated"
_ENDED = "tool.ended"
_IDLE = "session.idle"


def handle(payload: Payload) -> Payload | None:
    name, subject = _event(payload)
    session_id = as_text(subject.get("sessionID"))
    is_call = name in (_BEFORE, _AFTER, _PART, _ENDED) and as_text(subject.get("tool"))
    if not session_id or not (is_call or name in (_START, _PROMPT, _IDLE)):
        return None
    cwd, is_subagent = as_text(payload.get("cwd")), bool(payload.get("subagent"))
    with Session(NAME, session_id, "", cwd, within_a_call=is_subagent) as session:
        reply = _respond(session, name, subject, as_mapping(payload.get("output")))
        return {key: text for key, text in (reply | {"notice": session.notices}).items() if text}


def _event(payload: Payload) -> tuple[str, Payload]:
    """What happened, and the session or call that it happened to."""
    if payload.get("hook") != "event":
        return as_text(payload.get("hook")), as_mapping(payload.get("input"))
    event = as_mapping(payload.get("event"))
    properties = as_mapping(event.get("properties"))
    return as_text(event.get("type")), as_mapping(properties.get("part", properties))


def _respond(session: Session, name: str, subject: Payload, output: Payload) -> Payload:
    call_id = as_text(subject.get("callID"))
    if name == _START:
        return {"context": session.start(as_text(subject.get("source")))}
    if name == _BEFORE:
        decision = session.before(subject["tool"], output.get("args"), call_id, time_it=True)
        return {"deny" if decision.held else "context": decision.reason}
    if name == _AFTER and (outcome := _outcome(subject["tool"], output)):
        return {"context": session.after(subject["tool"], subject.get("args"), call_id, outcome)}
    if name == _AFTER:
        session.stopped(subject["tool"], subject.get("args"), call_id, stop_of(output))
    state = as_mapping(subject.get("state"))
    if name == _ENDED:
        if in_background(state.get("metadata")):
            session.went_to_background()
        state = old_state(subject["tool"], state)
    if name == _ENDED or (name == _PART and state.get("status") == "error"):
        if was_refused(as_text(state.get("error"))):
            session.stopped(subject["tool"], state.get("input"), call_id, "refused")
        elif outcome := outcome_of(subject["tool"], state):
            return {"context": session.after(subject["tool"], state.get("input"), call_id, outcome)}
        else:
            session.stopped(subject["tool"], state.get("input"), call_id, stop_of(state))
    elif name == _PROMPT and is_spoken(output.get("parts")):
        session.user_turn()
    elif name == _IDLE:
        session.run.end()
    return {}


def _outcome(tool: str, result: Payload) -> Outcome | None:
    text = without_trailing(as_text(result.get("output")), "hook_context")
    if result.get("isError"):
        return Outcome(False, None, text)
    return completed(tool, text, result.get("metadata"))
