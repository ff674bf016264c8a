"""Reads and adds whole tables, for export and import."""

from collections.abc import Iterator

from hotstove._support.light_typing import Any
from hotstove.store.database import SNAPSHOT, Database, Transaction, marks
from hotstove.store.format_1 import convert_rows, note_rows_to_redact

PAGE = 5000
_BROUGHT = "an import brings "  # the start of a name in the table `chores`
# Each table with its primary key. An import needs this order: what it does with a row depends on earlier tables.
KEYS = {
    "runs": ("id",),
    "calls": ("run_id", "seq"),
    "tool_use": ("run_id", "tool"),
    "hourly_calls": ("run_id", "hour"),
    "causes": ("id",),
    "failures": ("run_id", "seq"),
    "fix_attempts": ("cause_id", "fix_key", "run_id"),
    "learnt": ("run_id",),
    "goal_tries": ("run_id", "seq", "position"),
    "lesson_reviews": ("lesson_id",),
    "lesson_history": ("lesson_id", "at", "decision"),
    "taught_lessons": ("source", "id"),
    "mentions": ("run_id", "cause_id", "channel"),
    "memories": ("id",),
    "decisions": ("run_id", "number"),
    "retries": ("run_id", "hold_id", "at"),
    "predictions": ("run_id",),
    "packets": ("run_id", "number"),
    "forgotten": ("id",),
    "skills": ("id",),
    "skill_causes": ("cause_id", "skill_id"),
    "exposures": ("skill_id", "run_id"),
    "reviews": ("skill_id", "at", "decision"),
    "skill_files": ("machine", "path"),
    "transcripts": ("machine", "path"),
    "former_names": ("name", "machine"),
}


class Tables:
    def __init__(self, database: Database) -> None:
        self._db = database

    def snapshot(self) -> Transaction:
        return self._db.transaction(SNAPSHOT)

    def columns(self, table: str) -> list[str]:
        return self._db.columns_of(table)

    def rows(self, table: str) -> Iterator[tuple[Any, ...]]:
        names, key = self.columns(table), ", ".join(KEYS[table])
        select = f"SELECT {', '.join(names)} FROM {table}"
        if table == "taught_lessons":  # the rows of a shared file are only a copy of it
            select = f"SELECT * FROM ({select} WHERE source = '') own"
        elif table == "skills":  # and a team's skills are copies of its server's
            select = f"SELECT * FROM ({select} WHERE id NOT IN (SELECT skill_id FROM team_skills)) own"
        page = self._db.rows(f"{select} ORDER BY {key} LIMIT {PAGE}")
        while page:
            yield from page
            last = [page[-1][names.index(name)] for name in KEYS[table]]
            page = self._db.rows(
                f"{select} WHERE ({key}) > ({marks(last)}) ORDER BY {key} LIMIT {PAGE}", *last
            )

    def add(self, table: str, names: list[str], rows: list[list[Any]]) -> int:
        """Returns how many were new. The caller has checked `table` and `names`."""
        values = ", ".join([f"({marks(names)})"] * len(rows))
        sql = f"INSERT INTO {table} ({', '.join(names)}) VALUES {values} ON CONFLICT DO NOTHING"
        return self._db.execute(sql, *(value for row in rows for value in row)) if rows else 0

    def delete_runs_memories(self, run_id: str) -> None:
        self._db.execute("DELETE FROM memories WHERE owner = ?", f"run:{run_id}")

    def convert_old_rows(self) -> None:
        """Does for the rows of an older export what the migrations do for the rows of an older store."""
        convert_rows(self._db)

    def note_rows_to_redact(self) -> None:
        note_rows_to_redact(self._db)

    def state_of_marks(self) -> object:
        """A value that changes whenever something is forgotten."""
        return self._db.row("SELECT COUNT(*), MAX(at) FROM forgotten")

    def note_brought(self, names: set[str]) -> set[str]:
        """Notes what an import brings, and returns that with the notes of imports that were cut short."""
        with self._db.transaction("import"):
            for name in names:
                sql = "INSERT INTO chores (name, at) VALUES (?, 0) ON CONFLICT DO NOTHING"
                self._db.execute(sql, _BROUGHT + name)
            noted = self._db.column("SELECT name FROM chores WHERE name LIKE ?", f"{_BROUGHT}%")
        return {each.removeprefix(_BROUGHT) for each in noted}

    def clear_brought(self) -> None:
        self._db.execute("DELETE FROM chores WHERE name LIKE ?", f"{_BROUGHT}%")
