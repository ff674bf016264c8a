"""Each run's tries at its goals, from which recipes are made, and how far each run has been learnt."""

from hotstove._support.light_typing import NamedTuple
from hotstove.store.database import Database, columns
from hotstove.store.runs import RunRow

RECENT_TRIES = 40
RECENT_GOALS = 30


class GoalTry(NamedTuple):
    run_id: str
    seq: int
    position: int  # among the tries of its call
    project: str
    machine: str
    at: float
    goal: str
    program: str
    worked: int
    after_setup: int
    after_failures: int  # other than work in progress
    cause_id: str  # of its own failure, or ""
    way: str  # JSON


class Goals:
    def __init__(self, database: Database) -> None:
        self._db = database

    def unlearnt(self, column: str = "", value: str = "", limit: int = 0) -> list[str]:
        """The runs with calls that are not learnt yet: all of them, or those among the latest `limit` runs of
        one `project` or `machine`."""
        runs, values = "runs", ()
        if column:
            runs = f"(SELECT id, calls, started_at FROM runs WHERE {column} = ? ORDER BY started_at DESC LIMIT ?)"
            values = (value, limit)  # type: ignore[assignment]
        sql = f"SELECT r.id FROM {runs} r LEFT JOIN learnt l ON l.run_id = r.id WHERE r.calls > COALESCE(l.calls, 0)"
        return self._db.column(f"{sql} ORDER BY r.started_at, r.id", *values)

    def calls_learnt(self, run_id: str) -> int:
        return int(next(iter(self._db.column("SELECT calls FROM learnt WHERE run_id = ?", run_id)), 0))

    def progress(self, run_id: str) -> tuple[RunRow, int] | None:
        """The run, and how many of its calls are learnt."""
        row = self._db.row(
            f"SELECT {columns(RunRow, 'r')}, COALESCE(l.calls, 0) FROM runs r "
            "LEFT JOIN learnt l ON l.run_id = r.id WHERE r.id = ?",
            run_id,
        )
        return (RunRow(*row[:-1]), row[-1]) if row else None

    def replace(self, run_id: str, after: int, tries: list[GoalTry], calls_learnt: int) -> None:
        self._db.write("DELETE FROM goal_tries WHERE run_id = ? AND seq > ?", run_id, after)
        for each in tries:
            self._db.add("goal_tries", each)
        sql = "INSERT INTO learnt (run_id, calls) VALUES (?, ?) ON CONFLICT (run_id) DO UPDATE SET calls = excluded.calls"
        self._db.write(sql, run_id, calls_learnt)

    def notable_goals(self, project: str) -> list[str]:
        sql = "SELECT goal FROM goal_tries WHERE project = ? AND after_setup + after_failures > 0 GROUP BY goal ORDER BY MAX(at) DESC, goal LIMIT ?"
        return self._db.column(sql, project, RECENT_GOALS)

    def of_goal(self, project: str, goal: str) -> list[GoalTry]:
        """The latest tries, the oldest first. Those that ended failures stay, however many successes followed."""
        where = "project = ? AND goal = ?"
        rows = self._latest(where, project, goal)
        if len(rows) == RECENT_TRIES:
            older = self._latest(
                f"{where} AND after_setup + after_failures > 0 AND after_failures = 1", project, goal
            )
            rows = list(dict.fromkeys(rows + older[:3]))
        return rows[::-1]

    def of_program(self, project: str, program: str) -> list[GoalTry]:
        """The latest tries, the oldest first."""
        return self._latest("project = ? AND program = ?", project, program)[::-1]

    def _latest(self, where: str, *values: str) -> list[GoalTry]:
        sql = f"SELECT {columns(GoalTry)} FROM goal_tries WHERE {where} ORDER BY at DESC, run_id DESC, seq DESC, position DESC LIMIT ?"
        return [GoalTry._make(row) for row in self._db.rows(sql, *values, RECENT_TRIES)]

    def has_used(self, project: str, program: str) -> bool:
        return bool(
            self._db.row(
                "SELECT 1 FROM goal_tries WHERE project = ? AND program = ? LIMIT 1", project, program
            )
        )

    def failed_try(self, run_id: str, cause_id: str) -> GoalTry | None:
        row = self._db.row(
            f"SELECT {columns(GoalTry)} FROM goal_tries WHERE run_id = ? AND cause_id = ?", run_id, cause_id
        )
        return GoalTry._make(row) if row else None
