"""Reads Copilot's calls and results. The hook and `scan` both use this, so they see a call as the same action."""

from hotstove._support.fields import NOT_A_PERSON, as_arguments, as_exit_code
from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.records import Outcome

SHELLS = ("bash", "powershell")
# They read from a shell that is still running, or type into it.
POLLS = ("read_bash", "write_bash", "read_powershell", "write_powershell")
TERMINAL = "run_in_terminal"  # VS Code's shell
TOO_LARGE = "Output too large to read at once"

_TOOLS = {
    # A hook that is registered under Claude Code's event names gets Claude Code's tool names.
    "Bash": "bash", "Read": "view", "Write": "write", "Edit": "edit", "Grep": "grep", "Glob": "glob",
    "Agent": "task", "WebFetch": "web_fetch", "WebSearch": "web_search", "AskUserQuestion": "ask_user",
    "TodoWrite": "update_todo",
    # Copilot's names for tools that hotstove knows by another.
    "create": "write", "rg": "grep", "replace_string_in_file": "edit", "insert_edit_into_file": "edit",
}  # fmt: skip
_NOT_THE_COMMAND = ("shellId", "initial_wait", "goal")


class ShellResult(NamedTuple):
    shell_id: str
    outcome: Outcome | None  # None while the command is running


def read_call(name: str, input: object) -> tuple[str, dict[str, Any]]:
    """Return the tool and its arguments, without those that only say how to wait for a command."""
    tool, arguments = _TOOLS.get(name, name), as_arguments(input)
    if tool in (*SHELLS, TERMINAL):
        arguments = {
            key: value
            for key, value in arguments.items()
            if key not in _NOT_THE_COMMAND and (key, value) != ("mode", "sync")
        }
    return tool, arguments


def read_shell_result(text: str) -> ShellResult:
    """Read the last line, such as `<shellId: 2 completed with exit code 127>`. The status is `success` regardless."""
    output, _, last = text.rstrip().rpartition("\n")
    if last.startswith("<") and last.endswith(">"):
        shell_id = last[:-1].partition("shellId: ")[2].partition(" ")[0].rstrip(".,")
        code = as_exit_code(last[:-1].partition("with exit code ")[2])
        if code is not None:
            return ShellResult(shell_id, Outcome(code == 0, code, output))
        if shell_id:
            return ShellResult(shell_id, None)
    return ShellResult("", Outcome(True, None, text))


def preview_of(output: str) -> str:
    """Drop Copilot's notice that it saved a long output to a file. That is not why the command failed."""
    if not output.startswith(TOO_LARGE):
        return output
    return output.partition("\nPreview (")[2].partition("\n")[2]


def is_from_a_person(prompt: str) -> bool:
    return not prompt.lstrip().startswith((*NOT_A_PERSON, "<system_notification>"))
