"""Gives the messages in OpenCode's own SQLite file, in the shape of its exports."""

import json
import re
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

from hotstove._support.fields import as_time
from hotstove.transcripts.reader import Entry, Problem, Record
from hotstove.transcripts.source import UnreadableError, log_of

_MAGIC = b"SQLite format 3\0"
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"
_VERSION_1 = {"session", "message", "part"}
_VERSION_2 = {"session_v2", "session_message"}
_HOLDS_SESSIONS = re.compile(r"(session|session_message|message|part)_v\d+|session|message|part")
_SESSIONS = "SELECT id, parent_id, directory, time_created FROM {}"
_MESSAGES = "SELECT time_created, id, NULL, data FROM message WHERE session_id = ?"
_MESSAGES_2 = "SELECT time_created, id, type, data FROM session_message WHERE session_id = ?"
_PARTS_2 = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal"
_PARTS = "SELECT id, data FROM part WHERE message_id = ? ORDER BY id"


def is_database(path: Path) -> bool:
    try:
        if not path.is_file():  # reading from a pipe would consume its first bytes
            return False
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except (OSError, ValueError):
        return False


def database_entries(path: Path) -> Generator[Entry, None, None]:
    """Yield a document for each message. There are no lines, so every number is 0."""
    # Even a read-only connection creates a missing log, unless the file is called immutable.
    options = "mode=ro" if log_of(path).exists() else "mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            yield from _entries(database)
    except sqlite3.Error as error:
        raise UnreadableError(f"the SQLite file cannot be read: {error}") from None


def _entries(database: sqlite3.Connection) -> Iterator[Entry]:
    tables = {name for (name,) in database.execute(_TABLES)}
    has_old, has_new = tables >= _VERSION_1, tables >= _VERSION_2
    if not (has_old or has_new or any(table.startswith("session_v") for table in tables)):
        raise UnreadableError("a SQLite file, but not OpenCode's")
    known = (_VERSION_1 if has_old else set()) | (_VERSION_2 if has_new else set())
    for table in sorted(filter(_HOLDS_SESSIONS.fullmatch, tables - known)):
        yield 0, Problem(f"hotstove cannot read the table {table!r}, so its calls are left out")
    sessions = {
        name: {"id": name, "parentID": parent, "directory": directory, "time": {"created": created}}
        for table in sorted(known & {"session", "session_v2"}, reverse=True)
        for name, parent, directory, created in database.execute(_SESSIONS.format(table))
    }
    # Version 2 copies each old message under the same id. The original wins, since a copy may lack its output.
    queries = [_MESSAGES_2] * has_new + [_MESSAGES] * has_old
    for session in sorted(sessions.values(), key=lambda each: _order(each["time"]["created"], each["id"])):
        rows = {row[1]: row for query in queries for row in database.execute(query, [session["id"]])}
        for _, name, kind, data in sorted(rows.values(), key=lambda row: _order(*row[:2])):
            if kind is None:
                parts = [_decode(*each) for each in database.execute(_PARTS, [name])]
            else:
                found = database.execute(_PARTS_2, [name]) if "session_part" in tables else ()
                parts = [_decode(name, each) for (each,) in found]
            yield from _message(session, kind, _decode(name, data), parts)


def _order(created: object, name: object) -> tuple[float, str]:
    return as_time(created) or 0, str(name)


def _message(
    session: Record, kind: str | None, info: Record | Problem, parts: list[Record | Problem]
) -> Iterator[Entry]:
    """Only a message of version 2 has a `kind`. Once finished, it holds its parts itself."""
    yield from ((0, each) for each in [info, *parts] if isinstance(each, Problem))
    message: Record = {"info": info, "parts": parts}
    if kind and isinstance(info, dict):
        message = info | {"type": kind} | ({"content": parts} if parts else {})
    yield 0, {"info": session, "messages": [message]}


def _decode(name: str, data: str) -> Record | Problem:
    try:
        return {"id": name, **json.loads(data)}
    except (ValueError, TypeError, RecursionError):
        return Problem(f"the row {name!r} is not a JSON object")
