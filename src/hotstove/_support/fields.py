"""Reads the fields of a record without trusting their types."""

from hotstove._support.light_typing import Any

# As seconds this is the year 5138, and as milliseconds 1973, so the unit is never in doubt.
_LATEST = 1e11

# A message in the user's role that starts like this was written by the agent's software.
NOT_A_PERSON = (
    "<task-notification>", "<local-command-", "<system-reminder>", "<teammate-message", "<bash-stdout>",
    "<bash-stderr>", "Stop hook feedback:", "This session is being continued from",
)  # fmt: skip
_SCHEMA_NOTE = "\n\nThis tool's input schema was not in your prompt"


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_mappings(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_exit_code(value: object) -> int | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**32 else None


def as_time(value: object) -> float | None:
    """Seconds since the epoch, from ISO 8601 text (UTC unless it says otherwise) or an epoch number."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        if isinstance(value, str) and ("-" in value or "T" in value or len(value) == len("YYYYMMDD")):
            from datetime import UTC, datetime  # not at the top: hooks use this file, and read no times

            moment = datetime.fromisoformat(value.strip().upper().removesuffix(" UTC"))
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        number = float(value)
    except (ValueError, OverflowError):
        return None
    for per_second in (1, 1e3, 1e6, 1e9):
        if 0 <= number / per_second < _LATEST:
            return number / per_second
    return None


def as_arguments(value: object) -> dict[str, Any]:
    """A call's input as an object. JSON text is decoded, and anything else is kept under `input`."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        import json  # here, so that a hook takes it from its bundle

        try:
            value = json.loads(value)
        except ValueError:
            pass
    if isinstance(value, dict):
        return value
    return {} if value is None else {"input": value}


def content_text(content: object) -> str:
    """The text of a message's content, which is a string or a list of blocks."""
    if not isinstance(content, list):
        return as_text(content)
    texts = (block.get("text") if isinstance(block, dict) else block for block in content)
    return "\n".join(text for text in texts if isinstance(text, str))


def without_trailing(text: str, tag: str) -> str:
    """Remove the `<tag>` elements that a host appended to a tool's output."""
    opening, closing = f"<{tag}>", f"</{tag}>"
    end = len(text)
    while text.endswith((closing, closing + "\n"), 0, end) and (start := text.rfind(opening, 0, end)) >= 0:
        end = start
        while end and text[end - 1] == "\n":
            end -= 1
    return text[:end]


def unwrap_tool_result(text: str, failed: bool) -> tuple[str, int | None]:
    """Return the output and any exit code of an Anthropic `tool_result`, which many formats hold."""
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
