"""Reads a header such as `Exit code: 1` before a tool's output. Codex writes these, and other formats keep them."""

import re
from typing import NamedTuple

from hotstove._support.fields import as_arguments, as_exit_code, as_mapping, as_text
from hotstove.calls.usage import stated_seconds

_HEADER = re.compile(
    r"(?:(?:Chunk ID:|Wall time|Exit code:|Process (?:exited|running) with|Original token count:"
    r"|Total output lines:|Script (?:completed|failed|running|terminated))[^\n]*\n){1,8}Output:\n{0,1}"
)
_NEVER_RAN = re.compile(
    r"(?:Wall time[^\n]*\n)?aborted(?: by user|\s*\Z)|[\w ]{0,30}blocked by PreToolUse hook"
    r"|(?:exec command |patch )?rejected by user|user (?:rejected|cancelled) MCP tool call"
    r"|exec_command failed.{0,4000}Rejected\(\\?\"rejected by user",
    re.DOTALL,
)


class Reply(NamedTuple):
    """A tool's output, and what its header says."""

    output: str
    exit_code: int | None = None
    process: str | None = None  # the id to poll, if the command is still running
    seconds: float | None = None


def parse_reply(text: str) -> Reply:
    if header := _HEADER.match(text):
        code = re.search(r"(?:Exit code:|exited with code) (-?\d{1,10})", header[0])
        process = re.search(r"running with session ID (\w+)", header[0])
        wall = re.search(r"Wall time:? (\d{1,6}(?:\.\d+)?) seconds", header[0])
        return Reply(
            text[header.end() :],
            int(code[1]) if code else None,
            process[1] if process else None,
            float(wall[1]) if wall else None,
        )
    if text.startswith('{"output"'):
        wrapped = as_arguments(text)
        metadata = as_mapping(wrapped.get("metadata"))
        if (exit_code := as_exit_code(metadata.get("exit_code"))) is not None:
            return Reply(
                as_text(wrapped.get("output")),
                exit_code,
                None,
                stated_seconds(metadata.get("duration_seconds")),
            )
    return Reply(text)


def never_ran(text: str) -> bool:
    """Whether this is Codex's note that a person or a hook stopped the call."""
    return _NEVER_RAN.match(text) is not None
