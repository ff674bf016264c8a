"""Answers Codex's hook events. They lack a command's exit code and folder, so those come from its transcript."""

import json
import os
import re
import time
from collections.abc import Iterator

from hotstove._support.fields import as_arguments, as_exit_code, as_mapping, as_text, content_text
from hotstove.calls.paths import resolve
from hotstove.calls.places import leaving
from hotstove.calls.records import Outcome
from hotstove.calls.usage import stated_seconds
from hotstove.hosts.codex import NAME
from hotstove.hosts.hook import Payload, call_of, is_for_us, permission, session_of, tail_of, with_context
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
TAIL_SIZES = (100_000, 4_000_000)  # bytes from the end: nearly always the first is enough
PATIENCE = 0.15  # seconds; the record is written up to 20 ms after the hook starts
UNKNOWN_FOLDER = "/(unknown)"


def handle(payload: Payload) -> Payload | None:
    if not is_for_us(payload, (*EVENTS, "SessionEnd")):
        return None
    event = payload["hook_event_name"]
    transcript = as_text(payload.get("agent_transcript_path") or payload.get("transcript_path"))
    with session_of(NAME, payload) as session:
        if event == "PreToolUse":
            return _before(session, payload, transcript)
        text = ""
        if event in ("SessionStart", "SubagentStart"):
            text = session.start(as_text(payload.get("source")))
        elif event == "PostToolUse":
            text = _after(session, payload, transcript)
        elif event == "UserPromptSubmit" and not payload.get("agent_id"):
            session.user_turn()
        elif event != "UserPromptSubmit":
            if session.has_unfinished_calls:
                _catch_up(session, transcript)
            session.run.end()
        return with_context(payload, text, session.notices)


def _before(session: Session, payload: Payload, transcript: str) -> Payload:
    """Check a call. Codex ignores a denial that has any other key, so notices wait for the next event."""
    tool, arguments, call_id = call_of(payload)
    if session.recall("silent") not in (None, "", call_id):
        _catch_up(session, transcript)
    cwd = _folder_before(transcript, call_id, session.cwd) if tool == "Bash" else ""
    decision = session.before(
        tool, _as_asked(tool, arguments, transcript, call_id), call_id, cwd, time_it=tool != "Bash"
    )
    if tool != "Bash" and not decision.held:
        session.keep(silent=call_id)
    return permission(payload, decision)


def _after(session: Session, payload: Payload, transcript: str) -> str:
    tool, arguments, call_id = call_of(payload)
    response = payload.get("tool_response")
    output = content_text(as_mapping(response).get("content", response))
    exit_code, cwd, seconds = None, "", None
    if tool != "Bash":
        if session.recall("silent") == call_id:
            session.keep(silent="")
        failed = bool(as_mapping(response).get("isError"))
    elif item := _finished_command(transcript, call_id):
        exit_code, cwd = as_exit_code(item.get("exit_code")), _folder_of(item, session.cwd)
        failed = item.get("status") == "failed" or bool(exit_code)
        seconds = stated_seconds(item.get("duration"))
    else:
        failed = _reads_as_a_failure(arguments, output)
    arguments = _as_asked(tool, arguments, transcript, call_id)
    return session.after(
        tool, arguments, call_id, Outcome(not failed, exit_code, output), cwd, seconds=seconds
    )


def _as_asked(tool: str, arguments: object, path: str, call_id: str) -> object:
    """The event has only the command. The transcript shows whether it asks to leave the sandbox."""
    if tool == "Bash" and call_id:
        for payload in _payloads(tail_of(path, TAIL_SIZES[0]), call_id):
            if payload.get("call_id") == call_id and "arguments" in payload:
                return {**as_mapping(arguments), **leaving(as_arguments(payload["arguments"]))}
    return arguments


def _reads_as_a_failure(arguments: object, output: str) -> bool:
    """Without a transcript there is no exit code, so judge by the output, as if a pipe had hidden the code."""
    from hotstove.calls.action import read_action
    from hotstove.causes.diagnose import diagnose

    script = as_text(as_mapping(arguments).get("command")).rstrip()
    return diagnose(read_action("Bash", {"command": f"{script} | cat"}), Outcome(True, 0, output)) is not None


def _catch_up(session: Session, transcript: str) -> None:
    """Scan the transcript for outcomes that fire no event: failed patches, MCP errors, unpolled commands."""
    session.keep(silent="")
    if os.path.isfile(transcript) and os.path.getsize(transcript) <= MAX_CATCH_UP:
        from pathlib import Path

        from hotstove.transcripts.scanning import Scan

        Scan(session.memory).read(Path(transcript))


def _finished_command(path: str, call_id: str) -> Payload | None:
    """Return the transcript's item with the command's `exit_code` and `cwd`, waiting briefly for it."""
    deadline = time.monotonic() + PATIENCE
    while call_id:
        for size in TAIL_SIZES:
            tail = tail_of(path, size)
            for payload in _payloads(tail, call_id):
                item = as_mapping(payload.get("item"))
                if payload.get("type") == "item_completed" and item.get("id") == call_id:
                    return item
            if len(tail) < size:
                break
        if not tail or time.monotonic() > deadline:
            break
        time.sleep(0.01)
    return None


def _folder_of(item: Payload, cwd: str) -> str:
    folder = as_text(item.get("cwd")).removeprefix("file://")
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    return (folder[1:] if folder[2:3] == ":" else folder) or cwd


def _folder_before(path: str, call_id: str, cwd: str) -> str:
    """Return the folder that a command will run in. If in doubt, return one that no failure memory matches."""
    tail = tail_of(path, TAIL_SIZES[0])
    for payload in _payloads(tail, call_id):
        if payload.get("call_id") == call_id and "arguments" in payload:
            return resolve(as_text(as_arguments(payload["arguments"]).get("workdir")), cwd)
    if not call_id.startswith("exec-"):
        return cwd
    # In code mode there is only the script that makes the call.
    script = next(
        (as_text(each["input"]) for each in _payloads(tail, "custom_tool_call") if "input" in each), ""
    )
    named = re.findall(r"""workdir["']?\s*:\s*["']([^"'\\]*)["']""", script)
    if "workdir" not in script:
        return cwd
    alike = len(set(named)) == 1 and len(named) == script.count("workdir") >= script.count("exec_command")
    return resolve(named[0], cwd) if alike else UNKNOWN_FOLDER


def _payloads(tail: bytes, word: str) -> Iterator[Payload]:
    """Yield the payload of each line that holds `word` in quotes, the latest first."""
    end = len(tail)
    while word and (at := tail.rfind(json.dumps(word).encode(), 0, end)) >= 0:
        end = tail.rfind(b"\n", 0, at) + 1
        stop = tail.find(b"\n", at)
        try:
            yield as_mapping(as_mapping(json.loads(tail[end : stop if stop >= 0 else None])).get("payload"))
        except ValueError:
            continue
