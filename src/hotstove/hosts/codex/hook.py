"""Codex."""

import os

from hotstove._support.fields import as_exit_code, as_mapping, as_text, content_text
from hotstove.calls.records import Outcome
from hotstove.hosts.codex import rollout as codex_rollout
from hotstove.hosts.replies import Payload, is_for_us, permission, session_of, with_context
from hotstove.hosts.session import Session

EVENTS = (
    "SessionStart",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "SubagentStop",
    "Stop",
)
MAX_CATCH_UP = 30_000_000  # bytes of transcript; a longer one is left to `scan`


def handle(payload: Payload) -> Payload | None:
    if not is_for_us(payload, (*EVENTS, "SessionEnd")):
        return None
    event = payload["hook_event_name"]
    transcript = as_text(payload.get("agent_transcript_path") or payload.get("transcript_path"))
    with session_of("codex", payload) as session:
        if event == "PreToolUse":
            return _before(session, payload, transcript)
        text = ""
        if event in ("SessionStart", "SubagentStart"):
            text = session.start(as_text(payload.get("source")))
        elif event == "PostToolUse":
            text = _after(session, payload, transcript)
        elif event == "UserPromptSubmit" and not payload.get("agent_id"):
            session.run.user_turn()
        elif event != "UserPromptSubmit":
            if session.has_unfinished_calls:
                _catch_up(session, transcript)
            session.run.end()
        return with_context(payload, text, session.notices)


def _before(session: Session, payload: Payload, transcript: str) -> Payload:
    """Any other key beside a denial voids it, so notices wait for the next event."""
    tool, call_id = payload["tool_name"], as_text(payload.get("tool_use_id"))
    if session.recall("silent") not in (None, "", call_id):
        _catch_up(session, transcript)
    cwd = codex_rollout.folder_before(transcript, call_id, session.cwd) if tool == "Bash" else ""
    decision = session.before(tool, payload.get("tool_input"), call_id, cwd)
    if tool != "Bash" and not decision.held:
        session.keep(silent=call_id)
    return permission(payload, decision)


def _after(session: Session, payload: Payload, transcript: str) -> str:
    tool, arguments, call_id = (
        payload["tool_name"],
        payload.get("tool_input"),
        as_text(payload.get("tool_use_id")),
    )
    response = payload.get("tool_response")
    output = content_text(as_mapping(response).get("content", response))
    if tool != "Bash":
        if session.recall("silent") == call_id:
            session.keep(silent="")
        return session.after(
            tool, arguments, call_id, Outcome(not as_mapping(response).get("isError"), None, output)
        )
    if item := codex_rollout.finished_command(transcript, call_id):
        exit_code = as_exit_code(item.get("exit_code"))
        outcome = Outcome(item.get("status") != "failed" and not exit_code, exit_code, output)
        return session.after(tool, arguments, call_id, outcome, codex_rollout.folder_of(item, session.cwd))
    return session.after(
        tool, arguments, call_id, Outcome(not _reads_as_a_failure(arguments, output), None, output)
    )


def _reads_as_a_failure(arguments: object, output: str) -> bool:
    """Without a transcript there is no exit code, which is just what a pipe does to a failure."""
    from hotstove.calls.action import read_action
    from hotstove.causes.diagnose import diagnose

    script = as_text(as_mapping(arguments).get("command")).rstrip()
    return diagnose(read_action("Bash", {"command": f"{script} | cat"}), Outcome(True, 0, output)) is not None


def _catch_up(session: Session, transcript: str) -> None:
    """A failed patch, an MCP error and a command that was never polled fire no event."""
    session.keep(silent="")
    if os.path.isfile(transcript) and os.path.getsize(transcript) <= MAX_CATCH_UP:
        from pathlib import Path

        from hotstove.transcripts.scanning import Scan

        Scan(session.memory).read(Path(transcript))
