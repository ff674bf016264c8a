"""Turns the three forms of Copilot's hook events into one, which is close to Claude Code's.

The CLI and the cloud agent send camelCase fields and no event name, or snake_case fields if the hook is
registered under Claude Code's event names. VS Code reads the same hook files, and sends a third form.
"""

import json

from hotstove._support.fields import as_mapping, as_text, as_time, content_text
from hotstove.calls.digest import digest
from hotstove.hosts.copilot.calls import read_call
from hotstove.hosts.hook import Payload
from hotstove.store.runs import MADE_UP_ID

_SPELLINGS = {
    "hookEventName": "hook_event_name", "sessionId": "session_id", "agentId": "agent_id",
    "parentAgentId": "parent_agent_id", "toolName": "tool_name", "toolArgs": "tool_input",
    "toolResult": "tool_result",
}  # fmt: skip
# An event without a name is the first of these whose fields it has.
_FIELDS = {
    "PostToolUse": {"tool_name", "tool_result"},
    "PostToolUseFailure": {"tool_name", "error"},
    "PreToolUse": {"tool_name", "tool_input"},
    "UserPromptSubmit": {"prompt"},
    "SessionStart": {"source"},
    "SessionEnd": {"reason"},
    "Stop": {"stopReason"},
    "SubagentStart": {"agent_id"},
}


def read_event(payload: Payload) -> Payload:
    event = {_SPELLINGS.get(key, key): value for key, value in payload.items()}
    if "hook_event_name" not in event:
        event["hook_event_name"] = next((name for name, has in _FIELDS.items() if has <= event.keys()), "")
    # In a subagent, the session's id is the subagent's own.
    event["session_id"] = event.get("parent_agent_id") or event.get("session_id")
    if name := as_text(event.get("tool_name")):
        event["tool_name"], event["tool_input"] = read_call(name, event.get("tool_input"))
        event["tool_use_id"] = _call_id(event)
    return event


def result_text(event: Payload) -> str:
    result = as_mapping(event.get("tool_result"))
    text = result.get("textResultForLlm") or result.get("text_result_for_llm")
    return as_text(text or event.get("error")) or content_text(event.get("tool_response"))


def result_type(event: Payload) -> str:
    """Return `success`, `failure`, or a word for a call that never ran."""
    result = as_mapping(event.get("tool_result"))
    usual = "failure" if event["hook_event_name"] == "PostToolUseFailure" else "success"
    return as_text(result.get("resultType") or result.get("result_type")) or usual


def _call_id(event: Payload) -> str:
    """Only VS Code sends an id, with an ending that its transcript lacks. For the others, make one up."""
    if given := as_text(event.get("tool_use_id")):
        return given.partition("__vscode-")[0]
    time = as_time(event.get("timestamp"))  # the same for all hooks of an event, as a number or as text
    if time is None:
        return ""
    return MADE_UP_ID + digest(
        f"{time:.3f}", event["tool_name"], json.dumps(event["tool_input"], sort_keys=True)
    )
