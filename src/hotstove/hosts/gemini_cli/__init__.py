"""Gemini CLI: its folder, and the text that it wraps around a tool's output."""

import os

from hotstove._support.host_registry import configured_folder

NAME = "gemini-cli"
SHELL = "run_shell_command"
NEVER_RAN = (
    "Tool execution blocked", "Tool execution denied", "Tool execution for ", "Agent execution stopped",
    "[Operation Cancelled]", "Command was cancelled by user",
)  # fmt: skip
_TRAILERS = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code", "Error")
_IN_BACKGROUND = ("Command is running in background", "Command moved to background")
_END_CUT_OFF = "... [Tool output truncated to conserve memory"


def user_folder() -> str:
    return os.path.join(_home(), ".gemini")


def sandbox_folder() -> str:
    """Where Gemini CLI writes while it runs in the macOS sandbox."""
    return os.path.join(_home(), ".cache", ".gemini")


def _home() -> str:
    """The variable replaces the home folder, and not Gemini CLI's own."""
    return configured_folder("GEMINI_CLI_HOME", "~")


def unwrap(text: str) -> str:
    """Remove the line that says that an output was shortened, and the tag around the output."""
    if text.startswith("Output too large. Showing first "):
        text = text.partition("\n")[2]
    if text.startswith(("<untrusted_context>", "<untrusted_context ")):
        text = text.partition(">")[2].removesuffix("</untrusted_context>")
        text = text.removeprefix("\n").removesuffix("\n")
    return text


def went_to_background(text: str) -> bool:
    """Gemini CLI never says how such a command ended, even if it ended at once."""
    return text.startswith(_IN_BACKGROUND)


def lost_its_end(text: str) -> bool:
    """A stored output of more than 64 KiB is cut off before the line that has the exit code."""
    return text.rpartition("\n")[2].startswith(_END_CUT_OFF)


def shell_outcome(text: str) -> tuple[bool, str, int | None]:
    """Return `(ok, output, exit_code)` from the lines after the output. The status says `success` regardless."""
    if text.startswith("Command was automatically cancelled"):
        return False, text, None
    trailers: dict[str, str] = {}
    for name in _TRAILERS:
        before, _, last = text.rpartition("\n")
        # A command's own last line often starts with "Error: "; only the older, fixed layout has that field.
        if last.startswith(name + ": ") and (name != "Error" or text.startswith("Command: ")):
            trailers[name], text = last[len(name) + 2 :], before
    if text.startswith("Command: "):
        text = text.partition("\nOutput: ")[2] or text
    elif text.startswith("Output: "):
        text = text.removeprefix("Output: ")
    elif not trailers:
        return True, text, None
    text = "" if text == "(empty)" else text
    if (error := trailers.get("Error", "(none)")) != "(none)":
        text = f"{text}\n{error}".lstrip("\n")
    code = trailers.get("Exit Code", "")
    if code.removeprefix("-").isdecimal() and len(code) < 12 and int(code):
        return False, text, int(code)
    if trailers.get("Signal", "0") not in ("0", "(none)") or error != "(none)":
        return False, text, None
    return True, text, 0
