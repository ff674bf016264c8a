"""OpenCode: how the state of a tool call gives its outcome, for both the hook and the transcript reader."""

from hotstove._support.fields import as_exit_code, as_mapping, as_text, without_trailing
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.records import Outcome
from hotstove.causes.answers import how_stopped, was_refused

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop

NAME = "opencode"
_SHELLS = ("bash", "shell")  # in versions 1 and 2
_UNKNOWN_TOOL = "invalid"
_STOPPED = ("The user rejected permission", "Tool execution aborted", "Cancelled", "Aborted")
_NEVER_RAN = (
    *_STOPPED, "hotstove:", "The user has specified a rule", "The user dismissed",
)  # fmt: skip
_COULD_NOT_START = (
    "invalid arguments", "Invalid arguments", "Invalid timeout", "Working directory", "ENOENT", "ENOTDIR", "EACCES",
    "NotFound",
)  # fmt: skip
_NOTES = ("<shell_metadata>", "<bash_metadata>")


def completed(tool: str, output: str, metadata: object) -> Outcome | None:
    """Return the outcome of a `completed` call, which may be a failure, or None if a person interrupted it."""
    if tool not in _SHELLS or in_background(metadata):
        return Outcome(tool != _UNKNOWN_TOOL, None, output)
    output = "" if output == "(no output)" else output
    code = as_exit_code(as_mapping(metadata).get("exit", 0))
    if code is not None:
        return Outcome(code == 0, code, output)
    start = max(output.rfind(opening) for opening in _NOTES)
    if start < 0:
        return Outcome(False, None, output)
    note = output[start:].partition(">")[2].rpartition("</")[0].strip()
    if "User aborted the command" in note:
        return None
    return Outcome(False, None, f"{output[:start].rstrip()}\n{note}".lstrip("\n"))


def in_background(metadata: object) -> bool:
    """Whether version 2 left the call running, so that it has no exit code yet."""
    return as_mapping(metadata).get("status") == "running"


def _errored(tool: str, error: str) -> Outcome | None:
    """Return the outcome of a call in the state `error`, or None if it was denied or interrupted."""
    if error.removeprefix("Error: ").startswith(_NEVER_RAN):
        return None
    # A command that ran never ends in this state, so any other text is another plugin's denial.
    if tool in _SHELLS and not any(sign in error for sign in _COULD_NOT_START):
        return None
    return Outcome(False, None, error)


def stop_of(state: dict[str, object]) -> "Stop | None":
    """How a call without an outcome was stopped, if it was."""
    error = as_text(state.get("error"))
    if was_refused(error) or error.removeprefix("Error: ").startswith(_STOPPED):
        return how_stopped(error)
    return "interrupted" if "User aborted the command" in as_text(state.get("output")) else None


def outcome_of(tool: str, state: dict[str, object]) -> Outcome | None:
    """Return the outcome of a call in any state, or None if it has none."""
    if state.get("status") == "completed":
        output = without_trailing(as_text(state.get("output")), "hook_context")
        return completed(tool, output, state.get("metadata"))
    return _errored(tool, as_text(state.get("error"))) if state.get("status") == "error" else None


def is_spoken(parts: object) -> bool:
    """Whether a user message holds a person's words. OpenCode marks those that it writes itself."""
    return isinstance(parts, list) and any(
        isinstance(part, dict) and part.get("type") == "text" and not part.get("synthetic") for part in parts
    )
