"""Answers Copilot's hook events. It never says `allow`, which would skip the user's permission prompt."""

import os

from hotstove._support.fields import as_exit_code, as_text
from hotstove.calls.records import Outcome
from hotstove.causes.answers import was_refused
from hotstove.hosts.copilot import NAME, user_folder
from hotstove.hosts.copilot.calls import (
    POLLS,
    SHELLS,
    TERMINAL,
    TOO_LARGE,
    is_from_a_person,
    preview_of,
    read_shell_result,
)
from hotstove.hosts.copilot.events import read_event, result_text, result_type
from hotstove.hosts.hook import Payload, call_of, is_for_us, permission, session_of, tail_of, with_context
from hotstove.hosts.session import Session
from hotstove.privacy.redact import redact_value

EVENTS = (
    *("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
    "SessionEnd",
)
MAX_JOBS = 20
MAX_JOB_COMMAND = 5000
MAX_SAVED_OUTPUT = 200_000  # bytes, from the end


def handle(payload: Payload) -> Payload | None:
    event = read_event(payload)
    if not is_for_us(event, EVENTS):
        return None
    with session_of(NAME, event) as session:
        reply = _respond(session, event)
        # The CLI reads these fields at the top. VS Code reads them nested, and it alone shows notices.
        reply |= reply.get("hookSpecificOutput", {})
        reply.pop("hookEventName", None)
        return reply | with_context(event, "", session.notices if "transcript_path" in event else "")


def _respond(session: Session, event: Payload) -> Payload:
    name, text = event["hook_event_name"], ""
    if name == "PreToolUse":
        if event["tool_name"] not in POLLS:
            decision = session.before(*call_of(event), _folder(session, event), time_it=True)
            return permission(event, decision)
    elif name in ("SessionStart", "SubagentStart"):
        text = session.start(as_text(event.get("source")))
    elif name == "UserPromptSubmit":
        if not event.get("agent_id") and is_from_a_person(as_text(event.get("prompt"))):
            session.user_turn()
    elif name == "SessionEnd":
        session.end(os.path.join(user_folder(), "session-state", event["session_id"], "events.jsonl"))
    else:
        text = _after(session, event)
    return with_context(event, text)


def _after(session: Session, event: Payload) -> str:
    tool, status, text = event["tool_name"], result_type(event), result_text(event)
    if status == "success" and tool in (*SHELLS, *POLLS):
        return _after_a_shell(session, event, text)
    if status == "success" and tool == TERMINAL:
        return _after_the_terminal(session, event, text)
    if status in ("denied", "rejected") or tool in POLLS:
        session.stopped(*call_of(event), "refused" if was_refused(text) else None)
        return ""
    return session.after(*call_of(event), Outcome(status == "success", None, text))


def _after_a_shell(session: Session, event: Payload, text: str) -> str:
    """A command that is still running is recorded later, when the agent reads how it ended."""
    tool, arguments, call_id = call_of(event)
    shell_id, outcome = read_shell_result(text)
    jobs = session.recall("jobs", {})
    if outcome is None:
        if tool in SHELLS:
            session.went_to_background()
            if len(repr(arguments)) <= MAX_JOB_COMMAND:
                started = [*jobs.items(), (shell_id, (tool, redact_value(arguments)))]
                session.keep(jobs=dict(started[-MAX_JOBS:]))
        return ""
    if job := jobs.pop(shell_id, None):
        session.keep(jobs=jobs)
    if tool in POLLS:
        if not job:
            return ""
        tool, arguments = job
    return session.after(tool, arguments, call_id, outcome._replace(output=_in_full(outcome.output)))


def _in_full(output: str) -> str:
    """Copilot saves long output to a file and sends only its start, but errors are usually at the end."""
    path = output.partition("\n")[0].partition("Saved to: ")[2].strip()
    if not output.startswith(TOO_LARGE) or "copilot-tool-output-" not in os.path.basename(path):
        return preview_of(output)
    saved = read_shell_result(tail_of(path, MAX_SAVED_OUTPUT).decode("utf-8", "replace")).outcome
    return saved.output if saved and saved.output else preview_of(output)


def _after_the_terminal(session: Session, event: Payload, text: str) -> str:
    tool, arguments, call_id = call_of(event)
    if arguments.get("isBackground") or arguments.get("mode") == "async":
        session.went_to_background()
        return ""
    output, _, last = text.rstrip().rpartition("\n")
    code = as_exit_code(last.partition("Command exited with code ")[2])
    outcome = Outcome(True, None, text) if code is None else Outcome(code == 0, code, output.rstrip())
    folder = _folder(session, event)
    advice = session.after(tool, arguments, call_id, outcome, folder)
    script = as_text(arguments.get("command"))
    if "cd " in script and session.recall("moved_by") != call_id:
        from hotstove.calls.shell import read_shell

        if commands := read_shell(f"{script}\ntrue", folder):
            session.keep(folder=redact_value(commands[-1].directory), moved_by=call_id)
    return advice


def _folder(session: Session, event: Payload) -> str:
    """VS Code's terminal stays where the last `cd` left it, while its events go on naming the workspace."""
    return as_text(session.recall("folder") if event["tool_name"] == TERMINAL else "") or session.cwd
