"""OpenCode: how the state of a tool call gives its outcome, for both the hook and the transcript reader."""

from hotstove._support.fields import as_exit_code, as_mapping
from hotstove.calls.records import Outcome

NAME = "opencode"
_SHELL = "bash"
_UNKNOWN_TOOL = "invalid"
_NEVER_RAN = (
    "hotstove:", "The user rejected permission", "The user has specified a rule", "The user dismissed",
    "Tool execution aborted", "Cancelled", "Aborted",
)  # fmt: skip
_COULD_NOT_START = ("invalid arguments", "Invalid timeout", "ENOENT", "ENOTDIR", "EACCES", "NotFound")
_NOTES = ("<shell_metadata>", "<bash_metadata>")


def completed(tool: str, output: str, metadata: object) -> Outcome | None:
    """Return the outcome of a `completed` call, which may be a failure, or None if a person interrupted it."""
    if tool != _SHELL:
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


def errored(tool: str, error: str) -> Outcome | None:
    """Return the outcome of a call in the state `error`, or None if it was denied or interrupted."""
    if error.removeprefix("Error: ").startswith(_NEVER_RAN):
        return None
    # A command that ran never ends in this state, so any other text is another plugin's denial.
    if tool == _SHELL and not any(sign in error for sign in _COULD_NOT_START):
        return None
    return Outcome(False, None, error)


def is_spoken(parts: object) -> bool:
    """Whether a user message holds a person's words. OpenCode marks those that it writes itself."""
    return isinstance(parts, list) and any(
        isinstance(part, dict) and part.get("type") == "text" and not part.get("synthetic") for part in parts
    )
