"""Counts by the hour, for the trend and the charts. None of these queries reads the table of calls."""

from hotstove.store.database import Database
from hotstove.store.history import in_project
from hotstove.store.runs import NO_HOUR, hour_of

_FAILURES_HOUR = f"CASE WHEN f.timed = 1 THEN {hour_of('f.at')} ELSE {NO_HOUR} END"


class OverTime:
    """Hours are counted from 1970. What came without a time is under `NO_HOUR`."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def calls(self, project: str | None) -> dict[int, int]:
        where = "" if project is None else "WHERE run_id IN (SELECT id FROM runs WHERE project = ?)"
        sql = f"SELECT hour, SUM(calls) FROM hourly_calls {where} GROUP BY hour"
        return dict(self._db.rows(sql, *in_project(project)[1]))

    def runs(self, project: str | None) -> dict[int, int]:
        """How many runs made their first call with a time in each hour."""
        where, values = in_project(project)
        firsts = (
            f"SELECT MIN(hour) AS hour FROM hourly_calls WHERE hour <> {NO_HOUR} "
            f"AND run_id IN (SELECT id FROM runs WHERE {where}) GROUP BY run_id"
        )
        return dict(self._db.rows(f"SELECT hour, COUNT(*) FROM ({firsts}) f GROUP BY hour", *values))

    def failures(self, project: str | None) -> tuple[dict[int, int], dict[int, int]]:
        """Return the failures of each hour, and how many of them were repeats.

        A repeat is a failure whose cause an earlier run also had. Work in progress does not count as one.
        """
        where, values = in_project(project)
        first_run = f"SELECT run_id FROM failures WHERE cause_id = c.id AND {where} ORDER BY at LIMIT 1"
        # The LIMIT keeps both engines from looking up a cause's first run again for each of its failures.
        firsts = f"SELECT id, CASE WHEN scope <> 'run' THEN ({first_run}) END AS run_id FROM causes c LIMIT {2**62}"
        # This one makes SQLite sort two small numbers for each failure, and not the columns that they come from.
        each = (
            f"SELECT {_FAILURES_HOUR} AS hour, CASE WHEN f.run_id <> firsts.run_id THEN 1 END AS is_repeat "
            f"FROM ({firsts}) firsts CROSS JOIN failures f WHERE f.cause_id = firsts.id AND {where} LIMIT {2**62}"
        )
        rows = self._db.rows(
            f"SELECT hour, COUNT(*), COUNT(is_repeat) FROM ({each}) e GROUP BY hour", *values * 2
        )
        return {hour: failures for hour, failures, _ in rows}, {hour: repeats for hour, _, repeats in rows}

    def of_cause(self, cause_id: str, project: str | None) -> tuple[dict[int, int], float | None]:
        """Return the cause's failures of each hour, and the latest time that is known for one."""
        where, values = in_project(project)
        sql = f"SELECT {_FAILURES_HOUR}, COUNT(*), MAX(at) FROM failures f WHERE cause_id = ? AND {where} GROUP BY 1"
        rows = self._db.rows(sql, cause_id, *values)
        last_at = max((at for hour, _, at in rows if hour != NO_HOUR), default=None)
        return {hour: failures for hour, failures, _ in rows}, last_at

    def first_briefing(self, project: str | None) -> float | None:
        """When the first run began that was briefed on a cause."""
        where, values = in_project(project)
        briefed = "SELECT run_id FROM mentions WHERE channel = 'briefing'"
        sql = f"SELECT MIN(started_at) FROM runs WHERE {where} AND id IN ({briefed})"
        return self._db.column(sql, *values)[0]  # type: ignore[no-any-return]

    def approved_skills(self, project: str | None) -> list[tuple[float, str]]:
        """When each skill was first approved or put on trial, and its name. A project's are for causes that it met."""
        met = "EXISTS (SELECT 1 FROM failures WHERE cause_id = {}.cause_id AND project = ?)"
        shared = f"SELECT 1 FROM skill_causes o WHERE o.skill_id = s.id AND {met.format('o')}"
        where = "" if project is None else f"WHERE s.project = ? OR {met.format('s')} OR EXISTS ({shared})"
        return self._db.rows(
            "SELECT r.at, s.name FROM (SELECT skill_id, MIN(at) AS at FROM reviews WHERE decision IN ('approve', 'trial') "
            f"GROUP BY skill_id) r JOIN skills s ON s.id = r.skill_id {where}",
            *in_project(project)[1] * 3,
        )
