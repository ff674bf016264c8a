"""Puts what OpenCode 2 reports into OpenCode 1's shape, which the hook and the transcript reader understand."""

from hotstove._support.fields import as_mapping, as_mappings, as_text, without_trailing
from hotstove._support.light_typing import Any
from hotstove.hosts.opencode import in_background

_DECLINED = "The user declined this tool call"
_NEVER_RAN = ("aborted", "permission.rejected", "tool.interrupted")


def old_state(tool: str, state: dict[str, Any]) -> dict[str, Any]:
    """Return a call's state. It stays `pending` if the call never ran, or did not run to its end."""
    if state.get("status") == "error":
        return {"input": state.get("input"), **_error(as_mapping(state.get("error")))}
    if state.get("status") != "completed":
        return dict(state)
    metadata = as_mapping(state.get("metadata"))
    blocks = as_mappings(state.get("content"))
    texts = [text for each in blocks if (text := without_trailing(as_text(each.get("text")), "hook_context"))]
    output = "\n".join(texts)
    if tool == "execute" and metadata.get("error") is True:  # a script that threw
        return _error({"message": output}) | {"input": state.get("input")}
    if tool != "shell":
        return state | {"output": output}
    if in_background(metadata):  # a person may have put it there, and then it is no success yet
        return (
            state | {"output": output} if as_mapping(state.get("input")).get("background") else _no_outcome()
        )
    code = metadata.get("exit")
    if code is not None and not metadata.get("timeout"):
        return state | {"output": texts[0] if texts else ""}  # any further text is a note of OpenCode's
    if metadata.get("timeout") or metadata.get("signal"):
        return state | {"output": output.removeprefix("(no output)\n"), "metadata": {"exit": None}}
    return _no_outcome()


def _no_outcome() -> dict[str, Any]:
    return {"status": "pending"}


def _error(error: dict[str, Any]) -> dict[str, Any]:
    text = without_trailing(as_text(error.get("message")), "hook_context")
    if text == _DECLINED:
        return {"status": "error", "error": "The user rejected permission"}
    return _no_outcome() if error.get("type") in _NEVER_RAN else {"status": "error", "error": text}


def old_message(message: dict[str, Any]) -> dict[str, Any]:
    """Only a message of the type `user` holds a person's words."""
    info = {
        "id": message.get("id"),
        "role": message.get("type"),
        "time": message.get("time"),
        "tokens": message.get("tokens"),
    }
    if message.get("type") == "user":
        return {"info": info, "parts": [{"type": "text"}]}
    calls = [each for each in as_mappings(message.get("content")) if each.get("type") == "tool"]
    return {"info": info, "parts": [_old_part(each) for each in calls]}


def _old_part(call: dict[str, Any]) -> dict[str, Any]:
    state = old_state(as_text(call.get("name")), as_mapping(call.get("state")))
    times = as_mapping(call.get("time"))
    state["time"] = {"start": times.get("ran"), "end": times.get("completed")}
    return {"type": "tool", "tool": call.get("name"), "callID": call.get("id"), "state": state}
