"""SWE-agent's `.traj` files, of versions 0 and 1. They record no exit codes."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hotstove._support.fields import as_arguments, as_mapping, as_mappings, as_text, content_text
from hotstove.calls.records import Outcome
from hotstove.calls.shell import MAX_SCRIPT
from hotstove.calls.usage import stated_seconds
from hotstove.transcripts.identity import Namesakes, checksum, project_of
from hotstove.transcripts.reader import Reader, Record
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.results import outcome_of

# The harness's own commands, and the names of their positional arguments.
_TOOLS = {
    "open": ("path", "line_number"),
    "create": ("path",),
    "goto": ("line_number",),
    "scroll_up": (),
    "scroll_down": (),
    "find_file": ("file_name", "dir"),
    "search_dir": ("search_term", "dir"),
    "search_file": ("search_term", "file"),
    "filemap": ("path",),
    "str_replace_editor": ("command", "path"),
    "edit": (),
    "insert": (),
    "submit": (),
}
_REFUSAL = re.compile(
    r"\s*(?:Your proposed edit has introduced new syntax error|Your edit was not applied|Usage: |usage: "
    r"|No file open|(?:File|Directory) .{1,500} not found|Error\b|ERROR\b|No replacement was performed"
    r"|The path .{1,500} (?:does not exist|is not an absolute path|is a directory)|File already exists"
    r"|Invalid `|Parameter `\w+` is required|Unrecognized command|No edit history|Ran into .{1,500} while"
    r"|Traceback \(most recent|The command '.{0,4000}' was cancelled because)"
)
_NOT_A_COMMAND = re.compile(r"|exit|skip|exit_(?:cost|context|error|format|api|forfeit)")
_NO_OUTPUT = "Your command ran successfully and did not produce any output."


class SweAgentReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._namesakes = Namesakes()

    @staticmethod
    def recognises(record: Record) -> bool:
        steps = record.get("trajectory")
        if steps == []:
            return "environment" in record and "history" in record
        return any("action" in step and "observation" in step for step in as_mappings(steps))

    def feed(self, record: Record) -> list[RecordedCall]:
        return self._namesakes.apart(_calls(record))


def _calls(record: Record) -> Iterator[RecordedCall]:
    problem = as_mapping(as_arguments(record.get("replay_config")).get("problem_statement"))
    history, run, cwd = checksum(_opening(record)), "", None
    for step in as_mappings(record.get("trajectory")):
        action, text = as_text(step.get("action")).strip(), step.get("observation")
        history = checksum(history, action, step.get("response"), step.get("execution_time"))
        state = as_arguments(step.get("state"))
        folder = as_text(state.get("working_dir")) or cwd
        # Version 0 records the state before a step, and version 1 the state after it.
        began = folder if isinstance(step.get("state"), str) else cwd or folder
        cwd = folder
        if not isinstance(text, str) or _NOT_A_COMMAND.fullmatch(action) or text.startswith("Exit due to "):
            continue
        tool, arguments = _request(action)
        if outcome := _outcome(tool, arguments, text.replace("\r\n", "\n")):
            if tool in ("edit", "insert") and state.get("open_file") not in (None, "n/a"):
                arguments["path"] = state["open_file"]
            is_first, run = not run, run or f"swe-agent:{checksum(history, text)}"
            yield RecordedCall(
                run,
                history,
                tool,
                arguments,
                outcome.ok,
                outcome.output,
                outcome.exit_code,
                cwd=began,
                project=project_of(problem.get("id") or record.get("instance_id")),
                user_turn=is_first,
                seconds=stated_seconds(step.get("execution_time")) or None,
            )


def _opening(record: Record) -> list[str]:
    texts = []
    for message in as_mappings(record.get("history")):
        if message.get("role") == "assistant" and not message.get("is_demo"):
            break
        texts.append(content_text(message.get("content")))
    return texts


def _request(action: str) -> tuple[str, dict[str, Any]]:
    tool = action.split(maxsplit=1)[0]
    if tool not in _TOOLS:
        return "bash", {"command": action}
    rest = action.removeprefix(tool).strip()
    try:
        words = shlex.split(rest) if _TOOLS[tool] and len(rest) <= MAX_SCRIPT else []
    except ValueError:
        words = []
    arguments = dict(zip(_TOOLS[tool], words, strict=False))
    if rest := shlex.join(words[len(arguments) :]) if words else rest:
        arguments["input"] = rest
    return tool, arguments


def _outcome(tool: str, arguments: dict[str, Any], text: str) -> Outcome | None:
    text = "" if text.strip() == _NO_OUTPUT else text
    if tool == "submit" and not text.strip():
        return None
    return outcome_of(tool, arguments, text, None if tool == "bash" else bool(_REFUSAL.match(text)))
