"""What one OpenHands event says. The application's have an `action` or `observation` name, the SDK's a `kind`."""

import re
from typing import Any

from hotstove._support.fields import as_arguments, as_mapping, as_mappings, as_text, content_text
from hotstove.calls.records import Outcome
from hotstove.transcripts.identity import as_id
from hotstove.transcripts.reader import Record
from hotstove.transcripts.results import error_flag, exit_code_in, outcome_of

_KINDS = ("SystemPromptEvent", "MessageEvent", "ActionEvent", "ObservationEvent", "AgentErrorEvent")
_NOT_CALLS = (
    "message", "system", "finish", "think", "recall", "null", "reject", "change_agent_state", "condensation",
    "condensation_request",
)  # fmt: skip
_BOOKKEEPING = (
    "thought", "kind", "impl_source", "confirmation_state", "security_risk", "hidden", "blocking", "summary",
    "include_extra", "kernel_init_code",
)  # fmt: skip
_SHELLS = ("run", "execute_bash", "terminal")
_TRACEBACK = re.compile(
    r"^\w+ +Traceback \(most recent call last\)|^ *Cell In\[\d+\], line \d+$", re.MULTILINE
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def is_event(record: Record) -> bool:
    if record.get("kind") in _KINDS:
        return "source" in record
    acts = isinstance(record.get("action"), str) and "args" in record
    observes = isinstance(record.get("observation"), str) and "extras" in record
    return (acts or observes) and ("source" in record or "id" in record)


def is_spoken(event: Record) -> bool:
    is_message = event.get("action") == "message" or event.get("kind") == "MessageEvent"
    return is_message and event.get("source") == "user"


def response_id(event: Record) -> str | None:
    return as_text(event.get("llm_response_id") or _response(event).get("id")) or None


def usage(event: Record) -> object:
    return _response(event).get("usage")


def tool_call_id(event: Record) -> str:
    return as_text((as_mapping(event.get("tool_call_metadata")) or event).get("tool_call_id"))


def request(event: Record) -> tuple[str, dict[str, Any]] | None:
    """The tool and input of an agent's action."""
    action, call = event.get("action"), as_mapping(event.get("tool_call_metadata"))
    if event.get("kind") == "ActionEvent":
        name = tool = as_text(event.get("tool_name"))
        arguments = as_mapping(action) or as_arguments(as_mapping(event.get("tool_call")).get("arguments"))
    else:
        name, arguments = as_text(action), as_mapping(event.get("args"))
        tool = as_text(call.get("function_name")) or ("execute_bash" if name == "run" else name)
    if not name or name in _NOT_CALLS or event.get("source") in ("user", "environment"):
        return None
    if name in _SHELLS:
        shell: dict[str, Any] = {"command": as_text(arguments.get("command"))}
        return tool, shell | ({"is_input": True} if arguments.get("is_input") in (True, "true") else {})
    for choice in as_mappings(_response(event).get("choices")):
        for asked in as_mappings(as_mapping(choice.get("message")).get("tool_calls")):
            if asked.get("id") == call.get("tool_call_id"):
                arguments = as_arguments(as_mapping(asked.get("function")).get("arguments")) or arguments
    kept = {key: value for key, value in arguments.items() if key not in _BOOKKEEPING and value is not None}
    # The SDK's name for the editor is unknown elsewhere, and its `command` would pass for a script.
    return "str_replace_editor" if tool == "file_editor" else tool, kept


def answered(event: Record) -> str:
    """The id of the action that this event gives a result for, or ""."""
    if event.get("kind") in ("ObservationEvent", "AgentErrorEvent"):
        return as_text(event.get("action_id") or event.get("tool_call_id"))
    if event.get("observation") in (None, "null", "user_rejected", "agent_state_changed"):
        return ""
    return as_id(event.get("cause")) or tool_call_id(event)


def metadata(event: Record) -> Record:
    return as_mapping(_details(event).get("metadata"))


def is_running(event: Record) -> bool:
    """Whether the harness stopped waiting for a quiet command, and left it running."""
    return "has no new output after" in as_text(metadata(event).get("suffix"))


def outcome(tool: str, arguments: dict[str, Any], event: Record) -> Outcome | None:
    details, suffix = _details(event), as_text(metadata(event).get("suffix")).strip()
    texts = (event.get("content"), details.get("content"), details.get("output"), event.get("error"))
    text = next(filter(None, map(content_text, texts)), "")
    if "is NOT executed" in suffix or text.startswith("Action has been rejected by the user"):
        return None
    if is_running(event):
        return Outcome(True, None, text)
    if (code := exit_code_in(details, metadata(event))) is not None:
        text = "\n".join(filter(None, (text, suffix))) if code == -1 else text
        return Outcome(code == 0, None if code == -1 else code, text)
    if event.get("observation") == "error" or event.get("kind") == "AgentErrorEvent" or details.get("error"):
        reason = as_text(details.get("last_browser_action_error")) or as_text(details.get("error"))
        return Outcome(False, None, reason or text)
    if event.get("observation") == "run_ipython":
        failed = text.startswith("ERROR:") or _TRACEBACK.search(_COLOUR.sub("", text))
        return Outcome(not failed, None, text)
    if event.get("observation") in ("read", "edit"):
        text = as_text(details.get("formatted_output_and_error")) or text
        return Outcome(not text.startswith(("ERROR:\n", "[Linting failed")), None, text)
    return outcome_of(tool, arguments, text, error_flag(details))


def _details(event: Record) -> Record:
    return as_mapping(event.get("extras") or event.get("observation"))


def _response(event: Record) -> Record:
    return as_mapping(as_mapping(event.get("tool_call_metadata")).get("model_response"))
