"""Reads an export's rows from the temporary store in which an import has put them."""

from collections.abc import Iterator
from typing import Any

from hotstove.store.store import Store
from hotstove.store.tables import KEYS

Row = dict[str, Any]

CALLS_AT_A_TIME = 300
_ROWS_OF_A_RUN = 10  # besides its calls, roughly


class Staging:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.database
        self._columns = {table: store.tables.columns(table) for table in KEYS}
        self.tables_of_runs = [table for table in KEYS if table == "runs" or "run_id" in self._columns[table]]

    def has_a_wrong_value(self) -> bool:
        """Whether a key is missing, or text stands for a number. SQLite stores both without complaint."""
        for table, key in KEYS.items():
            numbers = self._db.column("SELECT name FROM pragma_table_info(?) WHERE type <> 'TEXT'", table)
            wrong = [f"{name} IS NULL" for name in key] + [f"typeof({name}) = 'text'" for name in numbers]
            if self._db.row(f"SELECT 1 FROM {table} WHERE {' OR '.join(wrong)} LIMIT 1"):
                return True
        return False

    def rows(self, table: str) -> Iterator[Row]:
        return (dict(zip(self._columns[table], row, strict=True)) for row in self._store.tables.rows(table))

    def groups_of_runs(self) -> Iterator[dict[str, list[Row]]]:
        """A few whole runs at a time, as the rows of each table. Rows whose run is gone are among them."""
        for table in self.tables_of_runs[1:]:
            if KEYS[table][0] != "run_id":
                self._db.execute(f"CREATE INDEX staged_{table} ON {table} (run_id)")
        first, size = "", 0
        for run_id, calls in self._db.rows("SELECT id, calls FROM runs ORDER BY id"):
            if size >= CALLS_AT_A_TIME:
                yield self._runs_between(first, run_id)
                first, size = run_id, 0
            size += calls + _ROWS_OF_A_RUN
        yield self._runs_between(first, None)

    def _runs_between(self, first: str, before: str | None) -> dict[str, list[Row]]:
        group = {}
        for table in self.tables_of_runs:
            names, run = self._columns[table], "id" if table == "runs" else "run_id"
            end, values = ("", [first]) if before is None else (f"AND {run} < ?", [first, before])
            order = ", ".join(dict.fromkeys((run, *KEYS[table])))
            sql = f"SELECT {', '.join(names)} FROM {table} WHERE {run} >= ? {end} ORDER BY {order}"
            group[table] = [dict(zip(names, row, strict=True)) for row in self._db.rows(sql, *values)]
        return group
