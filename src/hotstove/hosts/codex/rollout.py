"""What Codex does not tell its hooks, taken from the end of its transcript."""

import json
import re
import time
from collections.abc import Iterator

from hotstove._support.fields import as_arguments, as_mapping, as_text
from hotstove._support.light_typing import Any
from hotstove.calls.paths import resolve
from hotstove.hosts.replies import tail_of

WINDOWS = (100_000, 4_000_000)  # bytes from the end: nearly always the first is enough
PATIENCE = 0.15  # seconds; the record is written up to 20 ms after the hook starts
UNKNOWN_FOLDER = "/(unknown)"


def finished_command(path: str, call_id: str) -> dict[str, Any] | None:
    """The item with the command's `exit_code` and `cwd`."""
    deadline = time.monotonic() + PATIENCE
    while call_id:
        for size in WINDOWS:
            tail = tail_of(path, size)
            for payload in _payloads(tail, call_id):
                item = as_mapping(payload.get("item"))
                if payload.get("type") == "item_completed" and item.get("id") == call_id:
                    return item
            if len(tail) < size:
                break
        if not tail or time.monotonic() > deadline:
            break
        time.sleep(0.01)
    return None


def folder_of(item: dict[str, Any], cwd: str) -> str:
    folder = as_text(item.get("cwd")).removeprefix("file://")
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    return (folder[1:] if folder[2:3] == ":" else folder) or cwd


def folder_before(path: str, call_id: str, cwd: str) -> str:
    """Where a command is about to run. Where that cannot be told, a folder that no memory is about."""
    tail = tail_of(path, WINDOWS[0])
    for payload in _payloads(tail, call_id):
        if payload.get("call_id") == call_id and "arguments" in payload:
            return resolve(as_text(as_arguments(payload["arguments"]).get("workdir")), cwd)
    if not call_id.startswith("exec-"):
        return cwd
    # In code mode there is only the script that makes the call.
    script = next(
        (as_text(each["input"]) for each in _payloads(tail, "custom_tool_call") if "input" in each), ""
    )
    named = re.findall(r"""workdir["']?\s*:\s*["']([^"'\\]*)["']""", script)
    if "workdir" not in script:
        return cwd
    alike = len(set(named)) == 1 and len(named) == script.count("workdir") >= script.count("exec_command")
    return resolve(named[0], cwd) if alike else UNKNOWN_FOLDER


def _payloads(tail: bytes, word: str) -> Iterator[dict[str, Any]]:
    """Of the lines that hold `word` in quotes, the latest first."""
    end = len(tail)
    while word and (at := tail.rfind(json.dumps(word).encode(), 0, end)) >= 0:
        end = tail.rfind(b"\n", 0, at) + 1
        stop = tail.find(b"\n", at)
        try:
            yield as_mapping(as_mapping(json.loads(tail[end : stop if stop >= 0 else None])).get("payload"))
        except ValueError:
            continue
