"""The block of shared lessons in `AGENTS.md`, for agents that have no hotstove."""

import os
import re

from hotstove.errors import InputError

AGENTS_MD = "AGENTS.md"
BEGIN = "<!-- hotstove:begin. `hotstove share` writes this block from .hotstove/lessons.toml. -->"
END = "<!-- hotstove:end -->"
SURELY_READ = 32_768  # bytes; Codex reads no further by default

_READ_IT_THEMSELVES = ("codex", "opencode", "cursor", "copilot")
# These hosts get it only if their own file imports it, or is a link to it.
_OWN_FILES = {"claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md"}
_BLOCK = re.compile(r"^<!-- hotstove:begin[^\n]*\n(.*?)^<!-- hotstove:end -->", re.MULTILINE | re.DOTALL)


def has_block(text: str) -> bool:
    return bool(_markers(text))


def lines_in(text: str) -> set[str]:
    found = _BLOCK.search(text)
    return {line[2:].strip() for line in found[1].splitlines() if line[:2] == "- "} if found else set()


def with_block(text: str, lines: list[str]) -> str:
    """`text` with its block replaced, or with a new one at its end."""
    block = "\n".join((BEGIN, "## Lessons for this project", "", *(f"- {each}" for each in lines), END))
    if not (markers := _markers(text)):
        return f"{text.rstrip()}\n\n{block}\n".lstrip("\n")
    if [each[1] for each in markers] != ["begin", "end"] or not (found := _BLOCK.search(text)):
        line = text.count("\n", 0, markers[-1].start()) + 1
        raise InputError(
            f"{AGENTS_MD}, line {line}: hotstove's block needs one begin marker and then one end marker. "
            "Mend or remove them."
        )
    return text[: found.start()] + block + text[found.end() :]


def read_by(host: str, root: str) -> set[str]:
    """The lines of the block that this host puts before its model by itself. In doubt there are none."""
    path = os.path.join(root, AGENTS_MD)
    if host in _OWN_FILES:
        own = os.path.join(root, _OWN_FILES[host])
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`|<!--.*?-->", "", _start_of(own))
        reads = os.path.realpath(own) == os.path.realpath(path) or bool(
            re.search(r"(?<!\S)@(?:\./)?AGENTS\.md(?!\S)", prose)
        )
    else:
        is_replaced = host == "codex" and os.path.exists(os.path.join(root, "AGENTS.override.md"))
        reads = host in _READ_IT_THEMSELVES and not is_replaced
    return lines_in(_start_of(path)) if reads else set()


def _markers(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"(?m)^<!-- hotstove:(begin|end)", text))


def _start_of(path: str) -> str:
    if not os.path.isfile(path):  # opening anything else could block
        return ""
    try:
        with open(path, "rb") as file:
            return file.read(SURELY_READ).decode("utf-8-sig", "replace")
    except OSError:
        return ""
