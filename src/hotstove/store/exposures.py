"""Records which runs were shown a skill and which were not, and has the queries that measure its effect."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.store.database import Database, columns, marks
from hotstove.store.runs import PASSED
from hotstove.store.spending import SUMS, Spent, spent_from

if TYPE_CHECKING:
    from typing import Literal

    # A run is `briefed` before its first call, or told `late`, after a failure. The other two are for trials.
    Arm = Literal["briefed", "late", "shown", "withheld"]

# The runs that a cause concerns: those of the projects, or of the machines, that have met it.
_CONCERNED = "{0} IN (SELECT {0} FROM failures WHERE cause_id = ?)"


class Exposure(NamedTuple):
    skill_id: str
    run_id: str
    arm: "Arm"
    followed: int = 0
    calls_read: int = 0  # how far its calls have been searched for signs of following


class Exposures:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, exposure: Exposure) -> None:
        """Record the exposure, unless the run has one for this skill already. A run never changes its arm."""
        self._db.insert("exposures", exposure)

    def update(self, exposure: Exposure) -> None:
        sql = "UPDATE exposures SET followed = ?, calls_read = ? WHERE skill_id = ? AND run_id = ?"
        self._db.execute(sql, exposure.followed, exposure.calls_read, exposure.skill_id, exposure.run_id)

    def has_trial_begun(self, skill_id: str) -> bool:
        sql = "SELECT 1 FROM exposures WHERE skill_id = ? AND arm IN ('shown', 'withheld') LIMIT 1"
        return bool(self._db.row(sql, skill_id))

    def of_skill(self, skill_id: str) -> list[tuple[Exposure, int]]:
        """Return the skill's exposures, each with its run's number of calls, the oldest first."""
        sql = f"SELECT {columns(Exposure, 'e')}, r.calls FROM exposures e JOIN runs r ON r.id = e.run_id"
        rows = self._db.rows(f"{sql} WHERE e.skill_id = ? ORDER BY r.started_at, r.id", skill_id)
        return [(Exposure(*row[:-1]), row[-1]) for row in rows]

    def recurrences(self, cause_id: str) -> dict[str, Spent]:
        """Return what each run spent on the cause.

        A held call counts, since the agent still made the mistake. It has no time or tokens on record.
        """
        held = "SELECT run_id, 1, NULL, NULL, 0, 0 FROM decisions WHERE cause_id = ? AND action IN ('ask', 'deny')"
        failed = "SELECT run_id, cost, seconds, tokens, calls_with_seconds, calls_with_tokens FROM failures WHERE cause_id = ?"
        sql = f"SELECT run_id, {SUMS} FROM ({failed} UNION ALL {held}) met GROUP BY run_id"
        return {row[0]: spent_from(row[1:]) for row in self._db.rows(sql, cause_id, cause_id)}

    def runs_with_other_failures(self, skill_id: str, cause_ids: list[str]) -> list[str]:
        own = cause_ids or [""]
        return self._db.column(
            "SELECT DISTINCT e.run_id FROM exposures e JOIN failures f ON f.run_id = e.run_id "
            f"JOIN causes c ON c.id = f.cause_id WHERE e.skill_id = ? AND c.id NOT IN ({marks(own)}) "
            "AND c.scope <> 'run'",
            *(skill_id, *own),
        )

    def concerns(self, cause_id: str, column: str, place: str) -> bool:
        return bool(
            self._db.row(
                f"SELECT 1 FROM failures WHERE cause_id = ? AND {column} = ? LIMIT 1", cause_id, place
            )
        )

    def places(self, cause_ids: list[str]) -> list[dict[str, str]]:
        """Return each pair of a project and a machine that has met one of the causes."""
        own = cause_ids or [""]
        sql = f"SELECT DISTINCT project, machine FROM failures WHERE cause_id IN ({marks(own)}) ORDER BY 1, 2"
        return [{"project": project, "machine": machine} for project, machine in self._db.rows(sql, *own)]

    def runs_before(self, cause_id: str, column: str, end: float, limit: int) -> list[tuple[float, str]]:
        """Return (start, id) of the latest runs in the cause's projects or machines, from its first failure to `end`."""
        return self._db.rows(
            f"SELECT started_at, id FROM runs WHERE {_CONCERNED.format(column)} AND calls > 0 AND started_at < ? "
            "AND last_at >= (SELECT MIN(at) FROM failures WHERE cause_id = ?) ORDER BY started_at DESC LIMIT ?",
            *(cause_id, end, cause_id, limit),
        )

    def successes_in_other_runs(
        self, cause_id: str, column: str, need: str, runs: int
    ) -> list[tuple[str, int, str, bool]]:
        """Return successful calls that a skill for this cause might have warned against needlessly.

        They come from the latest runs that never had the cause, and either repeat an action that failed or
        contain `need`. Each is (run, number, text, whether it is such a repeat).
        """
        actions = self._db.column(
            "SELECT DISTINCT c.action FROM (SELECT run_id, seq FROM failures WHERE cause_id = ? ORDER BY at DESC LIMIT 200) f "
            "JOIN calls c ON c.run_id = f.run_id AND c.seq = f.seq",
            cause_id,
        ) or [""]
        rows = self._db.rows(
            f"SELECT c.run_id, c.seq, c.text, c.action FROM (SELECT id FROM runs WHERE {_CONCERNED.format(column)} AND id NOT IN "
            "(SELECT run_id FROM failures WHERE cause_id = ?) ORDER BY started_at DESC LIMIT ?) r "
            f"JOIN calls c ON c.run_id = r.id WHERE {PASSED} AND (c.action IN ({marks(actions)}) "
            "OR REPLACE(c.text, ?, '') <> c.text)",
            *(cause_id, cause_id, runs, *actions, need),
        )
        return [(run_id, seq, text, action in actions) for run_id, seq, text, action in rows]
