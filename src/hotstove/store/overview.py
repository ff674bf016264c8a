"""The queries behind the web pages. Each must stay quick with a million calls in the store."""

from hotstove._support.light_typing import NamedTuple
from hotstove.store.database import Database, columns
from hotstove.store.history import in_project
from hotstove.store.runs import RunRow

# The whole part of a positive number, in both engines.
_SLOT = "CAST(ROUND(({0} - ?) / ? - 0.4999999) AS INTEGER)"


class Totals(NamedTuple):
    runs: int
    calls: int
    first_at: float | None
    last_at: float | None


class Overview:
    def __init__(self, database: Database) -> None:
        self._db = database

    def check_engine(self) -> None:
        self._db.require_sqlite((3, 35), "the overview page")  # for `AS MATERIALIZED`

    def totals(self, project: str | None) -> Totals:
        where, values = in_project(project)
        sql = f"SELECT COUNT(*), COALESCE(SUM(calls), 0), MIN(started_at), MAX(last_at) FROM runs WHERE calls > 0 AND {where}"
        return Totals(*self._db.rows(sql, *values)[0])

    def failures_over_time(
        self, project: str | None, start: float, width: float
    ) -> list[tuple[int, int, int]]:
        """Return (slot, failures, repeats) for each slot of time.

        A repeat is a failure whose cause an earlier run also had. Work in progress does not count as one.
        """
        self.check_engine()
        where, values = in_project(project)
        first_run = f"SELECT run_id FROM failures WHERE cause_id = c.id AND {where} ORDER BY at LIMIT 1"
        return self._db.rows(
            f"WITH firsts AS MATERIALIZED (SELECT id, CASE WHEN scope <> 'run' THEN ({first_run}) END AS run_id FROM causes c) "
            f"SELECT {_SLOT.format('f.at')}, COUNT(*), COUNT(CASE WHEN f.run_id <> firsts.run_id THEN 1 END) "
            f"FROM firsts JOIN failures f ON f.cause_id = firsts.id WHERE {where} GROUP BY 1",
            *(*values, start, width, *values),
        )

    def cause_over_time(self, cause_id: str, start: float, width: float) -> dict[int, int]:
        sql = f"SELECT {_SLOT.format('at')}, COUNT(*) FROM failures WHERE cause_id = ? GROUP BY 1"
        return dict(self._db.rows(sql, start, width, cause_id))

    def latest_runs(
        self, project: str | None, limit: int, offset: int
    ) -> list[tuple[RunRow, int, str | None]]:
        """Return the latest runs, each with its number of holds and, if it was predicted, its status."""
        where, values = in_project(project)
        rows = self._db.rows(
            f"SELECT {columns(RunRow, 'r')}, "
            "(SELECT COUNT(*) FROM decisions d WHERE d.run_id = r.id AND d.action IN ('ask', 'deny')), "
            "(SELECT status FROM predictions p WHERE p.run_id = r.id) "
            f"FROM (SELECT * FROM runs WHERE {where} AND (calls > 0 OR id IN (SELECT run_id FROM predictions) "
            "OR EXISTS (SELECT 1 FROM decisions WHERE run_id = runs.id)) ORDER BY last_at DESC, id LIMIT ? OFFSET ?) r "
            "ORDER BY r.last_at DESC, r.id",
            *(*values, limit, offset),
        )
        return [(RunRow(*row[:-2]), row[-2], row[-1]) for row in rows]
