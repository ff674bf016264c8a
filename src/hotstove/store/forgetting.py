"""Deletes runs, causes and projects.

It keeps a hash of what was forgotten, so that a scan does not add it again.
"""

import json

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.store.database import Database
from hotstove.store.taught import TEAM

if TYPE_CHECKING:
    from typing import Literal

    Forgettable = Literal["run", "cause", "project"]
    Mark = Forgettable | Literal["pruned"]

_PRUNED = "pruned whole runs"  # a name in the table `chores`
_BY_RUN = (
    "calls",
    "tool_use",
    "hourly_calls",
    "failures",
    "fix_attempts",
    "goal_tries",
    "learnt",
    "mentions",
    "decisions",
    "retries",
    "predictions",
    "packets",
    "exposures",
    "sent_runs",
)
_BY_CAUSE = ("failures", "fix_attempts", "goal_tries", "skill_causes", "mentions", "memories", "decisions")


class Forgetting:
    def __init__(self, database: Database) -> None:
        self._db = database

    def mark(self, kind: "Mark", name: str, at: float) -> None:
        self._db.execute(
            "INSERT INTO forgotten (id, at) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET at = excluded.at",
            digest(kind, name),
            at,
        )

    def marks(self) -> dict[str, float]:
        """Return when each thing was forgotten, keyed by `digest(kind, name)`."""
        return dict(self._db.rows("SELECT id, at FROM forgotten"))

    def marked_at(self, kind: "Mark", name: str) -> float | None:
        row = self._db.row("SELECT at FROM forgotten WHERE id = ?", digest(kind, name))
        return row[0] if row else None

    def covers(self, kind: "Mark", name: str, at: float) -> bool:
        """Whether the thing was forgotten at that time or later."""
        marked_at = self.marked_at(kind, name)
        return marked_at is not None and at <= marked_at

    def _extend_mark(self, kind: "Mark", name: str, times: list[float]) -> None:
        """A mark must cover all that is deleted, even if that came from a machine whose clock is ahead."""
        if (marked_at := self.marked_at(kind, name)) is not None:
            self.mark(kind, name, max([marked_at, *times]))

    def delete_taught(self, project: str) -> None:
        """Those of a shared file stay, as the file does."""
        own = "SELECT id FROM taught_lessons WHERE project = ? AND source = ''"
        for table in ("lesson_reviews", "lesson_history"):
            self._db.execute(f"DELETE FROM {table} WHERE lesson_id IN ({own})", project)
        self._db.execute("DELETE FROM taught_lessons WHERE project = ? AND source = ''", project)
        self._db.execute("DELETE FROM taught_lessons WHERE project = ? AND source = ?", project, TEAM)
        self._db.execute("DELETE FROM team_copies WHERE project = ?", project)
        for note in self._db.column("SELECT name FROM chores"):
            if note.startswith("shared the lesson ") and note.split(" ", 4)[4] == project:
                self._db.execute("DELETE FROM chores WHERE name = ?", note)

    def runs_of(self, project: str) -> list[str]:
        return self._db.column("SELECT id FROM runs WHERE project = ?", project)

    def delete_former_names(self, project: str, at: float) -> None:
        """A scan or an import could bring the project back under one of them, so each is marked too."""
        for name in self._db.column("SELECT name FROM former_names WHERE project = ?", project):
            self.mark("project", name, at)
        self._db.execute("DELETE FROM former_names WHERE project = ?", project)

    def delete_run(self, run_id: str) -> None:
        """Delete the run, and every memory and undecided proposal that it contributed to.

        Later failures can create such a memory again.
        """
        self._db.execute(
            "DELETE FROM memories WHERE owner = ? OR run_id = ? OR (origin = 'automatic' AND owner NOT LIKE ? "
            "AND cause_id IN (SELECT cause_id FROM failures WHERE run_id = ?))",
            *(f"run:{run_id}", run_id, "run:%", run_id),
        )
        self._db.execute(
            "DELETE FROM taught_lessons WHERE REPLACE(runs, ?, '') <> runs "
            "AND id NOT IN (SELECT lesson_id FROM lesson_reviews)",
            json.dumps(run_id),
        )
        self._extend_mark("run", run_id, self._db.column("SELECT last_at FROM runs WHERE id = ?", run_id))
        self.prune_run(run_id)

    def prune_run(self, run_id: str) -> None:
        """Delete the run, but keep the memories of its project and machine, which expire by their own age."""
        self._db.execute("DELETE FROM memories WHERE owner = ?", f"run:{run_id}")
        for table in _BY_RUN:
            self._db.execute(f"DELETE FROM {table} WHERE run_id = ?", run_id)
        self._db.execute("DELETE FROM runs WHERE id = ?", run_id)

    def note_pruned(self, at: float) -> None:
        """Notes that whole runs up to this time are gone. Those that stay from then are no fair sample."""
        self._db.execute(
            "INSERT INTO chores (name, at) VALUES (?, ?) "
            "ON CONFLICT (name) DO UPDATE SET at = excluded.at WHERE chores.at < excluded.at",
            *(_PRUNED, at),
        )

    def pruned_until(self) -> float | None:
        return next(iter(self._db.column("SELECT at FROM chores WHERE name = ?", _PRUNED)), None)

    def delete_cause(self, cause_id: str) -> set[str]:
        """Delete the cause, and return the runs that had it.

        Its calls lose their text but keep their ids, so that a scan does not record them again.
        """
        sql = "SELECT at FROM failures WHERE cause_id = ? UNION SELECT at FROM decisions WHERE cause_id = ?"
        times = self._db.column(sql, cause_id, cause_id)
        for each in (cause_id, *self._db.column("SELECT id FROM causes WHERE merged_into = ?", cause_id)):
            self._extend_mark("cause", each, times)
        sql = "SELECT run_id, tool, COUNT(*) FROM failures WHERE cause_id = ? GROUP BY run_id, tool"
        counts = self._db.rows(sql, cause_id)
        for run_id, tool, count in counts:
            self._db.execute("UPDATE runs SET failures = failures - ? WHERE id = ?", count, run_id)
            self._db.execute(
                "UPDATE tool_use SET failures = failures - ? WHERE run_id = ? AND tool = ?",
                count,
                run_id,
                tool,
            )
            self._db.execute(
                "UPDATE calls SET cause_id = NULL, text = '(forgotten)', detail = '' WHERE run_id = ? AND cause_id = ?",
                run_id,
                cause_id,
            )
            # The breaker's notices have no cause of their own, but they quote the calls that failed.
            self._db.execute("DELETE FROM decisions WHERE run_id = ? AND kind = 'breaker'", run_id)
            self._db.execute(
                "DELETE FROM goal_tries WHERE run_id = ? AND way LIKE ?", run_id, f"%{cause_id}%"
            )
        self._db.execute(
            "UPDATE memories SET cause_id = '' WHERE cause_id = ? AND origin <> 'automatic'", cause_id
        )
        for table in _BY_CAUSE:
            self._db.execute(f"DELETE FROM {table} WHERE cause_id = ?", cause_id)
        self._db.execute(
            "DELETE FROM fix_attempts WHERE cause_id IN (SELECT id FROM causes WHERE merged_into = ?)",
            cause_id,
        )
        self._db.execute("DELETE FROM causes WHERE id = ? OR merged_into = ?", cause_id, cause_id)
        return {run_id for run_id, _, _ in counts}

    def causes_without_failures(self) -> list[str]:
        return self._db.column(
            "SELECT id FROM causes WHERE id NOT IN (SELECT own_cause_id FROM failures UNION SELECT cause_id FROM failures) "
            "AND NOT EXISTS (SELECT 1 FROM memories m WHERE m.cause_id = causes.id AND m.origin <> 'automatic')"
        )

    def unused_causes(self) -> list[str]:
        """The causes without failures that no memory, skill or decision of a person refers to."""
        return self._db.column(
            "SELECT id FROM causes WHERE ignored = 0 AND merged_into = '' AND id NOT IN (SELECT own_cause_id FROM failures "
            "UNION SELECT cause_id FROM failures UNION SELECT cause_id FROM memories UNION SELECT cause_id FROM skills "
            "UNION SELECT cause_id FROM skill_causes UNION SELECT merged_into FROM causes)"
        )

    def causes_met_before(self, at: float) -> list[str]:
        return self._db.column("SELECT DISTINCT cause_id FROM failures WHERE at < ?", at)

    def causes_in_use(self, since: float) -> set[str]:
        """The causes that a run was briefed on, or was held for, since then."""
        sql = (
            "SELECT cause_id FROM mentions WHERE channel = 'briefing' AND run_id IN (SELECT id FROM runs WHERE last_at >= ?) "
            "UNION SELECT cause_id FROM decisions WHERE at >= ? AND action IN ('ask', 'deny')"
        )
        return set(self._db.column(sql, since, since))

    def old_runs(self, before: float, kept_calls: int) -> list[tuple[str, float, bool]]:
        """Return (id, end time, whether it still has calls) for the runs that can be pruned, the oldest first.

        These ended before `before`, and have none of the latest `kept_calls` calls. Predicted runs are never
        pruned.
        """
        rows = self._db.rows(
            "SELECT id, last_at, EXISTS (SELECT 1 FROM calls WHERE run_id = r.id) FROM "
            "(SELECT id, last_at, calls, SUM(calls) OVER (ORDER BY last_at DESC, id) AS newer FROM runs) r "
            "WHERE last_at < ? AND (newer - calls >= ? OR calls = 0) AND id NOT IN (SELECT run_id FROM predictions) "
            "ORDER BY last_at",
            *(before, kept_calls),
        )
        return [(run_id, at, bool(has_calls)) for run_id, at, has_calls in rows]

    def delete_calls(self, run_id: str) -> None:
        """Delete the run's calls, but keep its failures and its counts."""
        self._db.execute("DELETE FROM calls WHERE run_id = ?", run_id)

    def expire_memories(self, automatic: float, of_one_run: float, provisional: float) -> int:
        """Delete old memories, and return how many.

        Each argument is the cut-off time for one kind's last failure.
        """
        return self._db.execute(
            "DELETE FROM memories WHERE (origin = 'automatic' AND at < CASE WHEN owner LIKE ? THEN ? ELSE ? END) "
            "OR (status = 'provisional' AND at < ?)",
            *("run:%", of_one_run, automatic, provisional),
        )

    def delete_skill(self, skill_id: str) -> None:
        for table in ("reviews", "skill_files", "skill_causes", "exposures", "team_skills"):
            self._db.execute(f"DELETE FROM {table} WHERE skill_id = ?", skill_id)
        self._db.execute("DELETE FROM skills WHERE id = ?", skill_id)
