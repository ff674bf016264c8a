"""Gives the messages in OpenCode's own SQLite file, in the shape that `opencode export` prints."""

import json
import sqlite3
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

from hotstove.transcripts.reader import Entry, Problem, Record
from hotstove.transcripts.source import UnreadableError, log_of

_MAGIC = b"SQLite format 3\0"
_TABLES = "SELECT count(*) FROM sqlite_master WHERE name IN ('session', 'message', 'part')"
_SESSIONS = "SELECT id, parent_id, directory, time_created FROM session ORDER BY time_created, id"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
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
            if database.execute(_TABLES).fetchone() != (3,):
                raise UnreadableError("a SQLite file, but not OpenCode's")
            for name, parent, directory, created in database.execute(_SESSIONS).fetchall():
                session = {"id": name, "parentID": parent, "directory": directory}
                yield from _messages(database, session | {"time": {"created": created}})
    except sqlite3.Error as error:
        raise UnreadableError(f"the SQLite file cannot be read: {error}") from None


def _messages(database: sqlite3.Connection, session: Record) -> Iterator[Entry]:
    for row in database.execute(_MESSAGES, [session["id"]]).fetchall():
        info, *parts = found = [_decode(*each) for each in [row, *database.execute(_PARTS, row[:1])]]
        yield from ((0, each) for each in found if isinstance(each, Problem))
        yield 0, {"info": session, "messages": [{"info": info, "parts": parts}]}


def _decode(name: str, data: str) -> Record | Problem:
    try:
        return {**json.loads(data), "id": name}
    except (ValueError, TypeError, RecursionError):
        return Problem(f"the row {name!r} is not a JSON object")
