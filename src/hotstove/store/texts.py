"""Reads and changes the text in any table, for redacting old rows and for finding what was forgotten."""

import json
from collections.abc import Iterator

from hotstove._support.light_typing import Any
from hotstove.store.database import Database, marks
from hotstove.store.format_1 import TO_REDACT
from hotstove.store.tables import KEYS

Row = dict[str, Any]

PAGE = 300
# These columns name things, here or on the disk, as does each that ends in `_id`.
_NAMES = frozenset(
    (
        *("id", "project", "machine", "root", "owner", "repo", "path", "source", "name", "tool", "revises"),
        *("merged_into", "digest", "version", "stamp", "status", "kind", "scope", "origin", "risk"),
        "reviewer",
    )
)
_EVIDENCE = {
    "failures": ("text", "line", "excerpt"),
    "fix_attempts": ("text", "failed_call", "next_call"),
    "goal_tries": ("way",),
    "calls": ("text",),
}


def texts_in(table: str, row: Row) -> dict[str, str]:
    """The row's text and JSON columns, without those that name something."""
    return {
        name: value
        for name, value in row.items()
        if isinstance(value, str)
        and value
        and not (name in _NAMES or name.endswith("_id") or (table, name) == ("calls", "action"))
    }


class Texts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def page(self, table: str, after: list[Any]) -> list[Row]:
        """The next rows in the order of their keys. `after` is empty at the start."""
        key = ", ".join(KEYS[table])
        where = f"WHERE ({key}) > ({marks(after)})" if after else ""
        return self._select(table, f"{where} ORDER BY {key} LIMIT {PAGE}", *after)

    def rows(self, table: str) -> Iterator[Row]:
        after: list[Any] = []
        while page := self.page(table, after):
            after = key_of(table, page[-1])
            yield from page

    def get(self, table: str, key: list[Any]) -> Row | None:
        return next(iter(self._select(table, _by_key(table), *key)), None)

    def delete(self, table: str, row: Row) -> None:
        self._db.execute(f"DELETE FROM {table} {_by_key(table)}", *key_of(table, row))

    def change(self, table: str, row: Row, changes: dict[str, str]) -> None:
        """If that gives the row the key of another, only the other stays."""
        self.delete(table, row)
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(list(row))}) ON CONFLICT DO NOTHING"
        self._db.execute(sql, *(row | changes).values())

    def evidence(self, column: str, value: str, tables: tuple[str, ...]) -> set[str]:
        """The commands and errors that are recorded for one `run_id` or `cause_id`."""
        return {
            text
            for table in tables
            for row in self._db.rows(
                f"SELECT {', '.join(_EVIDENCE[table])} FROM {table} WHERE {column} = ?", value
            )
            for text in row
        }

    def run_with(self, words: str) -> str | None:
        """A run in whose commands or errors these words are recorded."""
        for table, names in _EVIDENCE.items():
            where = " OR ".join(f"REPLACE({name}, ?, '') <> {name}" for name in names)
            if row := self._db.row(
                f"SELECT run_id FROM {table} WHERE {where} LIMIT 1", *[words] * len(names)
            ):
                return str(row[0])
        return None

    def count_calls(self) -> int:
        return int(self._db.column("SELECT COALESCE(SUM(calls), 0) FROM runs")[0])

    def redacted_until(self) -> list[Any] | None:
        """How far old rows are redacted: a table and a key in it, [] at the start, or None if all are."""
        names = self._db.column("SELECT name FROM chores WHERE name LIKE ?", f"{TO_REDACT}%")
        return json.loads(names[0].removeprefix(TO_REDACT)) if names else None

    def note_redacted(self, until: list[Any] | None) -> None:
        with self._db.transaction("redaction"):
            self._db.execute("DELETE FROM chores WHERE name LIKE ?", f"{TO_REDACT}%")
            if until is not None:
                self._db.execute("INSERT INTO chores (name, at) VALUES (?, 0)", TO_REDACT + json.dumps(until))

    def _select(self, table: str, rest: str, *values: object) -> list[Row]:
        names = self._db.columns_of(table)
        rows = self._db.rows(f"SELECT {', '.join(names)} FROM {table} {rest}", *values)
        return [dict(zip(names, row, strict=True)) for row in rows]


def key_of(table: str, row: Row) -> list[Any]:
    return [row[name] for name in KEYS[table]]


def _by_key(table: str) -> str:
    return "WHERE " + " AND ".join(f"{name} = ?" for name in KEYS[table])
