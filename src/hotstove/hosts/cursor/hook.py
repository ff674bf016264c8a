"""Answers Cursor's hook events. Each holds the user's e-mail address, so only named fields leave this file."""

import json
import os

from hotstove._support.fields import as_mapping, as_text, content_text
from hotstove.calls.digest import digest
from hotstove.calls.paths import resolve
from hotstove.calls.records import Outcome
from hotstove.calls.usage import stated_seconds
from hotstove.hosts.cursor import NAME
from hotstove.hosts.hook import Payload, is_for_us
from hotstove.hosts.session import Session

# Cursor's shell, MCP and file events fire as well as these, so a call would be seen twice with them.
EVENTS = (
    *("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"),
    *("preCompact", "sessionEnd"),
)
MAX_CONTEXT = 9000  # characters; Cursor drops all of it once its hooks together give more than 10,000

# A hook learns only how long their input is, so different calls look like a repeat.
_INPUT_IS_HIDDEN = ("WriteShellStdin", "ComputerUse")
_SILENT_FAILURE = "Command failed with exit code "
_REJECTED = (
    "Command rejected",
    "BackgroundShell rejected",
    "Read rejected",
    "Delete rejected",
    "Ls rejected",
)


def handle(payload: Payload) -> Payload | None:
    conversation = as_text(payload.get("conversation_id")) or as_text(payload.get("session_id"))
    if not is_for_us(payload | {"session_id": conversation}, EVENTS):
        return None
    event = payload["hook_event_name"]
    with Session(NAME, conversation, "", _workspace(payload)) as session:
        if event == "preToolUse":
            return _before(session, payload)
        if event == "sessionStart":
            return _with_context(_briefing(session))
        if event == "beforeSubmitPrompt":
            session.user_turn()
            if session.recall("briefing_due", "startup") == "startup":  # there was no `sessionStart`
                session.fetch_from_the_team()
        elif event == "preCompact":
            session.keep(briefing_due="compact")
        elif event == "sessionEnd":
            session.end("")
        else:
            return _with_context(_after(session, payload), _briefing(session, after_a_call=True))
        return None


def _workspace(payload: Payload) -> str:
    """Return the project's folder. A user's hook starts in `~/.cursor`, so the process cannot tell."""
    roots = payload.get("workspace_roots")
    root = as_text(roots[0]) if isinstance(roots, list) and roots else ""
    if root[:1] == "/" and root[2:3] == ":":  # the path of a URL, such as /c:/shop
        root = root[1:]
    return (
        root or os.environ.get("CURSOR_PROJECT_DIR") or as_text(payload.get("cwd")) or os.path.expanduser("~")
    )


def _briefing(session: Session, after_a_call: bool = False) -> str:
    """Return the briefing if it is due. After a compaction, or with no `sessionStart`, it follows a call."""
    if not (source := session.recall("briefing_due", "startup")):
        return ""
    briefing = session.start(source, after_a_call)
    session.keep(briefing_due="")
    return briefing


def _with_context(*texts: str) -> Payload:
    text = "\n".join(filter(None, texts))
    return {"additional_context": text[:MAX_CONTEXT]} if text else {}


def _call(payload: Payload) -> tuple[str, object, str]:
    """Return the call's tool, input and id. One step can read and write several files under a single id."""
    tool, arguments = payload["tool_name"], payload.get("tool_input")
    if tool.startswith("MCP:"):
        tool = f"mcp__{tool.removeprefix('MCP:')}"
    call_id = as_text(payload.get("tool_use_id"))
    return tool, arguments, call_id and digest(call_id, tool, as_text(as_mapping(arguments).get("file_path")))


def _folder(session: Session, payload: Payload) -> str:
    """Return the folder that the call starts from. A command's own `cwd` argument is applied to it later."""
    own = as_mapping(payload.get("tool_input")).get("cwd")
    return session.cwd if own else resolve(as_text(payload.get("cwd")), session.cwd)


def _before(session: Session, payload: Payload) -> Payload:
    tool, arguments, call_id = _call(payload)
    if tool in _INPUT_IS_HIDDEN:
        return {}
    if tool == "Delete":
        from hotstove.hosts.gate import refusal

        if reason := refusal("Write", arguments, session.cwd):
            return _denial(reason)
    decision = session.before(tool, arguments, call_id, _folder(session, payload))
    return _denial(decision.reason) if decision.held else _with_context(decision.reason)


def _denial(reason: str) -> Payload:
    """Cursor's manual says that the model gets `agent_message`. For local tools it gets `user_message`."""
    return {"permission": "deny", "user_message": reason, "agent_message": reason}


def _after(session: Session, payload: Payload) -> str:
    tool, arguments, call_id = _call(payload)
    if payload["hook_event_name"] == "postToolUseFailure":
        outcome = _failure(payload)
        if payload.get("is_interrupt"):
            session.stopped(tool, arguments, call_id, "interrupted")
    else:
        text, result = _result(payload.get("tool_output"))
        if tool == "Shell" and "shell_id" in result:
            session.went_to_background()
            return ""
        outcome = _outcome(tool, text, result)
    if not outcome:
        return ""
    seconds = stated_seconds(payload.get("duration"), 1000)
    return session.after(tool, arguments, call_id, outcome, _folder(session, payload), seconds=seconds)


def _failure(payload: Payload) -> Outcome | None:
    """None if the call was stopped. A hook's denial, ours too, comes back as `permission_denied`."""
    text = as_text(payload.get("error_message"))
    if payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied" or text in _REJECTED:
        return None
    code = text.removeprefix(_SILENT_FAILURE)
    if code != text and code.removeprefix("-").isdecimal() and len(code) < 12:
        return Outcome(False, int(code), "")  # only a command that printed nothing shows its exit code
    return Outcome(False, None, text)


def _result(output: object) -> tuple[str, Payload]:
    """Return a tool's output as text, and as the JSON object that it usually holds."""
    if not isinstance(output, str):
        return content_text(output), as_mapping(output)
    try:
        return output, as_mapping(json.loads(output, strict=False))
    except (ValueError, RecursionError):
        return output, {}


def _outcome(tool: str, text: str, result: Payload) -> Outcome | None:
    """Read a `postToolUse`, which also reports failures of some tools. None if the call never ran."""
    if tool == "Shell" and "exitCode" in result:
        failed = bool(result["exitCode"])  # it is 1 for every failure, whatever the real code was
        return Outcome(not failed, None if failed else 0, as_text(result.get("output")))
    if tool == "Fetch" and isinstance(status := result.get("status_code"), int) and status >= 400:
        return Outcome(False, None, f"Request failed with status code {status}")
    if tool.startswith("mcp__"):
        if result.get("rejected") or result.get("permissionDenied"):
            return None
        if "content" in result:
            return Outcome(not result.get("isError"), None, content_text(result["content"]))
        if error := as_text(result.get("error")):
            return Outcome(False, None, error)
    return Outcome(True, None, text)
