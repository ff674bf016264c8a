"""Finds what makes Cursor ignore a whole `hooks.json`, which it does without a word on screen."""

import json
import re
from collections.abc import Iterator

from hotstove.installing import jsonc

KNOWN_EVENTS = (
    *("sessionStart", "sessionEnd", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure"),
    *("beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution"),
    *("beforeReadFile", "afterFileEdit", "beforeTabFileRead", "afterTabFileEdit", "workspaceOpen"),
    *("subagentStart", "subagentStop", "preCompact", "stop", "afterAgentResponse", "afterAgentThought"),
)


def without_comments(text: str) -> str:
    """Remove comments as Cursor does, even inside strings. Each line keeps its number."""
    text = re.sub(r"//[^\r\n]*", "", text)
    return re.sub(r"/\*.*?(?:\*/|\Z)", _blanked, text, flags=re.DOTALL)


def mistakes(data: bytes) -> Iterator[tuple[str, str]]:
    """Yield each reason for which Cursor rejects a file that `jsonc` can read, with the way to mend it."""
    text = data.decode("utf-8", "replace")
    if text.startswith(("\ufeff", "\ufffd")) or "\0" in text:
        yield "it has a byte order mark, or is not UTF-8", "Save it as UTF-8 without a byte order mark."
        return
    try:
        settings = json.loads(without_comments(text))
    except json.JSONDecodeError as error:
        root = jsonc.parse(text, "hooks.json")
        if root and (string := next(_strings_with_comment_marks(text, root), None)):
            line = text.count("\n", 0, string.start) + 1
            mark, safe = ("//", r"\/\/") if "//" in text[string.start : string.end] else ("/*", r"/\u002a")
            yield f"it takes the `{mark}` in line {line} for a comment", f"Write `{safe}` there instead."
        else:
            yield f"it cannot parse line {error.lineno}", "Look for a comma before a closing bracket."
        return
    if not _is_count(settings.get("version")):
        yield "it has no valid `version`", 'Set `"version": 1`.'
    for event, entries in settings.get("hooks", {}).items():
        if event not in KNOWN_EVENTS:
            yield (
                f"it does not know the event `{event}`",
                "Correct or remove it, unless your Cursor has added it.",
            )
        elif not isinstance(entries, list):
            yield f"`{event}` is not a list", "Put its entries in square brackets."
        else:
            for need in dict.fromkeys(need for entry in entries for need in _needs(entry)):
                yield f"an entry of `{event}` needs {need}", "Correct or remove that entry."


def _blanked(comment: re.Match[str]) -> str:
    return "\n" * comment[0].count("\n") if comment[0][2:].endswith("*/") else comment[0]


def _strings_with_comment_marks(text: str, node: jsonc.Node) -> Iterator[jsonc.Node]:
    if node.kind == "string" and re.search(r"/[/*]", text[node.start : node.end]):
        yield node
    for item in node.items:
        yield from _strings_with_comment_marks(text, item)


def _needs(entry: object) -> Iterator[str]:
    if not isinstance(entry, dict):
        yield "to be an object"
        return
    kind = entry.get("type", "command")
    if kind not in ("command", "prompt"):
        yield "`command` or `prompt` as its `type`"
    elif not isinstance(entry.get(kind), str) or (kind == "prompt" and not entry[kind].strip()):
        yield f"text as its `{kind}`"
    matcher = entry.get("matcher", "")
    # Python's patterns are not JavaScript's, so only the usual mistake is looked for: a glob such as `*.py`.
    if not isinstance(matcher, str) or (matcher != "*" and matcher.startswith(("*", "+", "?"))):
        yield "a regular expression as its `matcher`"
    if type(timeout := entry.get("timeout", 1)) not in (int, float) or timeout <= 0:
        yield "a positive number as its `timeout`"
    if entry.get("loop_limit") is not None and not _is_count(entry["loop_limit"]):
        yield "a positive whole number as its `loop_limit`"
    if not isinstance(entry.get("failClosed", False), bool):
        yield "true or false as its `failClosed`"


def _is_count(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value >= 1 and value % 1 == 0
