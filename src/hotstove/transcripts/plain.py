"""The plain format: one finished call on each line."""

import json
import re
from pathlib import Path
from typing import Any
from zlib import crc32

from hotstove._support.fields import as_arguments, as_exit_code, as_time
from hotstove.pipeline.arguments import MAX_SECONDS, MAX_TOKENS
from hotstove.transcripts.reader import BadRecordError, Reader, Record
from hotstove.transcripts.records import RecordedCall

_REQUIRED = ("run", "tool", "input", "ok")
_SHELLS = ("bash", "sh", "shell", "zsh")
_AS_TEXT = {"seconds": r"[0-9]+(\.[0-9]+)?", "tokens": "[0-9]+"}  # "12.000" tokens could be 12 or 12,000


class PlainReader(Reader):
    objection = "not a call: it needs `run`, `tool`, `input` and `ok`"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._positions: dict[str, int] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        # One key may be missing, so that the user is told which, and not that the format is unknown.
        return sum(key in record for key in _REQUIRED) >= len(_REQUIRED) - 1

    def feed(self, record: Record) -> tuple[RecordedCall]:
        get = record.get
        run = _name(record, "run")
        if run is None:
            raise BadRecordError("`run` is missing or empty")
        # A bad line keeps its place, so that mending it does not change the ids of those after it.
        position = self._positions[run] = self._positions.get(run, 0) + 1
        tool, arguments, ok, output = get("tool"), get("input"), get("ok"), get("output")
        exit_code, at, user_turn = get("exit_code"), get("at"), get("user_turn")
        if not tool or type(tool) is not str:
            raise BadRecordError("`tool` must be a tool's name" if "tool" in record else "`tool` is missing")
        if type(ok) is not bool:
            raise BadRecordError("`ok` must be true or false" if "ok" in record else "`ok` is missing")
        if user_turn is not None and type(user_turn) is not bool:
            raise BadRecordError("`user_turn` must be true or false")
        if type(arguments) is not dict:
            arguments = _loose_arguments(record, tool)
        if type(output) is not str:
            output = "" if output is None else json.dumps(output, ensure_ascii=False)
        if exit_code is not None and not (type(exit_code) is int and 0 <= exit_code < 256):
            exit_code = _loose_exit_code(exit_code)
        call = RecordedCall(
            run,
            _name(record, "call_id") or f"{position}-{_checksum(tool, arguments):08x}",
            tool,
            arguments,
            ok,
            output,
            exit_code,
            _name(record, "cwd"),
            _name(record, "project"),
            _name(record, "machine"),
            None if at is None else _time(at),
            _name(record, "turn"),
            user_turn is True,
            seconds=_amount(record, "seconds", MAX_SECONDS),
            tokens=_tokens(record),
        )
        return (call,)


def _name(record: Record, key: str) -> str | None:
    value = record.get(key)
    if value is None or type(value) is str:
        return value or None
    if type(value) is int:
        return str(value)
    if type(value) is float:
        return str(value).removesuffix(".0")
    raise BadRecordError(f"`{key}` must be a string or a number")


def _checksum(tool: str, arguments: dict[str, Any]) -> int:
    """Tells apart calls at the same position, as when a run continues in a second file."""
    command = arguments.get("command")
    text = command if type(command) is str else ascii(sorted(arguments.items()))
    return crc32((tool + text).encode("utf-8", "surrogatepass"))


def _loose_arguments(record: Record, tool: str) -> dict[str, Any]:
    if "input" not in record:
        raise BadRecordError("`input` is missing")
    value = record["input"]
    arguments = as_arguments(value)
    if isinstance(value, str) and arguments == {"input": value} and tool.lower() in _SHELLS:
        return {"command": value}
    return arguments


def _loose_exit_code(value: object) -> int | None:
    exit_code = as_exit_code(value)
    if exit_code is None and value != "":
        raise BadRecordError("`exit_code` must be a whole number of at most 32 bits")
    return exit_code


def _time(value: object) -> float | None:
    at = as_time(value)
    if at is None and value != "":
        raise BadRecordError("`at` must be ISO 8601 text, such as 2026-01-31T09:30:00Z, or an epoch number")
    return at


def _amount(record: Record, key: str, most: int) -> float | None:
    value = record.get(key)
    if value is None or value == "":
        return None
    if type(value) is str and re.fullmatch(_AS_TEXT[key], value.strip()):
        value = float(value)
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise BadRecordError(f"`{key}` must be a number from 0 to {most:,}")
    return float(value)


def _tokens(record: Record) -> int | None:
    tokens = _amount(record, "tokens", MAX_TOKENS)
    return None if tokens is None else round(tokens)
