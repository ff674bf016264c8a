"""What Claude Code wraps around prompts and outputs, in its transcripts and for its hooks."""

from hotstove._support.fields import without_trailing

NOT_A_PERSON = (
    "<task-notification>", "<local-command-", "<system-reminder>", "<teammate-message", "<bash-stdout>",
    "<bash-stderr>", "Stop hook feedback:", "This session is being continued from",
)  # fmt: skip
_SCHEMA_NOTE = "\n\nThis tool's input schema was not in your prompt"


def element(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def unwrap(text: str, failed: bool) -> tuple[str, int | None]:
    text = without_trailing(text, "system-reminder")
    if not failed:
        return "" if text == "(Bash completed with no output)" else text, None
    text = text.partition(_SCHEMA_NOTE)[0]
    if text.startswith("<tool_use_error>"):
        text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    first, _, rest = text.partition("\n")
    code = first.removeprefix("Error: ").removeprefix("Exit code ")
    if "Exit code " in first and code.removeprefix("-").isdecimal() and len(code) < 12:
        return rest, int(code)
    return text, None
