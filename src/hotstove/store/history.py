"""Counts over many runs, for briefings and reports."""

from hotstove._support.light_typing import NamedTuple
from hotstove.store.causes import Cause
from hotstove.store.database import Database, columns, marks
from hotstove.store.spending import SUMS, OwnCost, Spent, spent_from

DAY = 86400


class RecentRun(NamedTuple):
    id: str
    project: str
    machine: str
    at: float
    met: set[str]  # the causes of its failures, except work in progress that only an edit fixed
    warned: set[str]  # the causes in its briefing


class Tally(NamedTuple):
    cause: Cause
    failures: int
    runs: int
    cost: int
    projects: int
    project: str  # one of them
    first_at: float
    last_at: float
    seconds: float | None = None  # of the calls in `cost` that have a figure; None if none has
    tokens: int | None = None
    calls_with_seconds: int = 0
    calls_with_tokens: int = 0

    @property
    def spent(self) -> Spent:
        return Spent(self.cost, self.seconds, self.tokens, self.calls_with_seconds, self.calls_with_tokens)


class Sighting(NamedTuple):
    """One run's failures of one cause with one tool."""

    run_id: str
    project: str
    machine: str
    tool: str
    first_at: float
    last_at: float


class RunSpan(NamedTuple):
    id: str
    machine: str
    started_at: float
    last_at: float
    undated: bool  # its transcript has no times, so these only say when it was read
    tools: set[str]


class ToolUse(NamedTuple):
    tool: str
    calls: int
    failures: int


def in_project(project: str | None, column: str = "project") -> tuple[str, list[str]]:
    return ("1 = 1", []) if project is None else (f"{column} = ?", [project])


class History:
    def __init__(self, database: Database) -> None:
        self._db = database

    def recent_runs(self, project: str, machine: str, limit: int) -> list[RecentRun]:
        """The project's latest runs and the machine's, the latest first."""
        runs: dict[str, RecentRun] = {}
        for column, value in (("project", project), ("machine", machine)):
            latest = (
                f"(SELECT id, project, machine, last_at FROM runs WHERE {column} = ? AND calls > 0 "
                "ORDER BY started_at DESC LIMIT ?) r"
            )
            for row in self._db.rows(f"SELECT id, project, machine, last_at FROM {latest}", value, limit):
                runs.setdefault(row[0], RecentRun._make((*row, set(), set())))
            for run_id, cause_id, failed in self._db.rows(
                f"SELECT r.id, f.cause_id, 1 FROM {latest} JOIN failures f ON f.run_id = r.id "
                "JOIN causes c ON c.id = f.cause_id WHERE c.scope <> 'run' UNION ALL "
                f"SELECT r.id, a.cause_id, 1 FROM {latest} JOIN fix_attempts a ON a.run_id = r.id "
                "JOIN causes c ON c.id = a.cause_id WHERE c.scope = 'run' AND a.text <> '' UNION ALL "
                f"SELECT r.id, m.cause_id, 0 FROM {latest} JOIN mentions m ON m.run_id = r.id "
                "WHERE m.channel = 'briefing'",
                *(value, limit) * 3,
            ):
                if run := runs.get(run_id):
                    (run.met if failed else run.warned).add(cause_id)
        return sorted(runs.values(), key=lambda run: (-run.at, run.id))

    def recent_habits(self, project: str, limit: int) -> list[set[str]]:
        """For each fix that repaired several causes in the project's latest runs, return those causes."""
        rows = self._db.rows(
            "SELECT a.fix_key, a.program, a.cause_id FROM (SELECT id FROM runs WHERE project = ? AND calls > 0 "
            "ORDER BY started_at DESC LIMIT ?) r JOIN fix_attempts a ON a.run_id = r.id WHERE a.worked = 1 AND a.text <> ''",
            *(project, limit),
        )
        habits: dict[tuple[str, str], set[str]] = {}
        for key, program, cause_id in rows:
            habits.setdefault((key, program), set()).add(cause_id)
        return [causes for causes in habits.values() if len(causes) > 1]

    def runs_that_met(self, cause_id: str, project: str) -> list[RecentRun]:
        rows = self._db.rows(
            "SELECT run_id, project, machine, MAX(at) FROM failures WHERE cause_id = ? AND project = ? "
            "GROUP BY run_id, project, machine ORDER BY 4 DESC LIMIT 5",
            *(cause_id, project),
        )
        return [RecentRun._make((*row, set(), set())) for row in rows]

    def tallies(
        self, project: str | None = None, cause_id: str | None = None, lasting: bool = False
    ) -> list[Tally]:
        """Count each cause's failures, runs and cost, those of most runs first.

        `lasting` leaves out work in progress.
        """
        where, values = in_project(project)
        if lasting:
            where += " AND cause_id IN (SELECT id FROM causes WHERE scope <> 'run')"
        if cause_id is not None:
            where, values = f"{where} AND cause_id = ?", [*values, cause_id]
        rows = self._db.rows(
            f"SELECT {columns(Cause, 'c')}, t.failures, t.runs, t.cost, t.projects, t.project, "
            "t.first_at, t.last_at, t.seconds, t.tokens, t.with_seconds, t.with_tokens "
            "FROM (SELECT cause_id, COUNT(*) AS failures, COUNT(DISTINCT run_id) AS runs, SUM(cost) AS cost, "
            "COUNT(DISTINCT project) AS projects, MIN(project) AS project, "
            "MIN(at) AS first_at, MAX(at) AS last_at, SUM(seconds) AS seconds, "
            "CAST(SUM(tokens) AS BIGINT) AS tokens, SUM(calls_with_seconds) AS with_seconds, "
            "SUM(calls_with_tokens) AS with_tokens "
            f"FROM failures WHERE {where} GROUP BY cause_id) t JOIN causes c ON c.id = t.cause_id "
            "ORDER BY t.runs DESC, t.cost DESC, c.id",
            *values,
        )
        split = len(Cause._fields)
        return [Tally(Cause(*row[:split]), *row[split:]) for row in rows]

    def spent(self, project: str | None = None) -> Spent:
        """The sum of all `tallies`, at a fifth of their cost."""
        where, values = in_project(project)
        (sums,) = self._db.rows(f"SELECT {SUMS} FROM failures WHERE {where}", *values)
        return Spent() if sums[0] is None else spent_from(sums)

    def own_cost(self, project: str | None = None) -> OwnCost:
        where, values = in_project(project)
        sql = f"SELECT SUM(characters_told), SUM(hook_seconds), SUM(hook_events) FROM runs WHERE {where}"
        ((told, seconds, events),) = self._db.rows(sql, *values)
        return OwnCost(int(told or 0), seconds or 0.0, int(events or 0))

    def where_met(self, cause_id: str, column: str, project: str | None = None) -> list[str]:
        """The projects or machines that met the cause, the worst hit first."""
        where, values = in_project(project)
        sql = f"SELECT {column} FROM failures WHERE cause_id = ? AND {where} GROUP BY {column}"
        return self._db.column(f"{sql} ORDER BY COUNT(*) DESC, 1", cause_id, *values)

    def count_runs(self, cause_ids: list[str], project: str | None = None) -> int:
        """How many runs met any of the causes."""
        where, values = in_project(project)
        sql = (
            f"SELECT COUNT(DISTINCT run_id) FROM failures WHERE cause_id IN ({marks(cause_ids)}) AND {where}"
        )
        return int(self._db.column(sql, *cause_ids, *values)[0])

    def sightings(self, cause_id: str) -> list[Sighting]:
        sql = "SELECT run_id, project, machine, tool, MIN(at), MAX(at) FROM failures WHERE cause_id = ? GROUP BY 1, 2, 3, 4"
        return [Sighting(*row) for row in self._db.rows(sql, cause_id)]

    def run_spans(self, project: str) -> list[RunSpan]:
        """The project's runs, the oldest first."""
        runs: dict[str, RunSpan] = {}
        for *run, tool in self._db.rows(
            "SELECT r.id, r.machine, r.started_at, r.last_at, r.state LIKE ?, t.tool FROM runs r "
            "JOIN tool_use t ON t.run_id = r.id WHERE r.project = ? ORDER BY r.started_at, r.id",
            *('%"undated":true%', project),
        ):
            runs.setdefault(run[0], RunSpan._make((*run, set()))).tools.add(tool)
        return list(runs.values())

    def disproved_at(self, cause_id: str, project: str, machine: str) -> float | None:
        """When a call that failed for this cause worked here, or None if the latest word is a failure."""
        row = self._db.row(
            "SELECT status, at FROM memories WHERE cause_id = ? AND owner IN (?, ?) AND origin = 'automatic' "
            "ORDER BY at DESC, status LIMIT 1",
            *(cause_id, f"project:{project}", f"machine:{machine}"),
        )
        return row[1] if row and row[0] == "dropped" else None

    def tool_use(self, project: str | None = None) -> list[ToolUse]:
        where, values = in_project(project)
        if values:
            where = f"run_id IN (SELECT id FROM runs WHERE {where})"
        sql = f"SELECT tool, SUM(calls), SUM(failures) FROM tool_use WHERE {where} GROUP BY tool"
        return [ToolUse(*row) for row in self._db.rows(f"{sql} ORDER BY 2 DESC, 1", *values)]
