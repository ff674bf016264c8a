"""Deletes runs, causes and projects.

It keeps a hash of what was forgotten, so that a scan does not add it again.
"""

import json

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.store.database import Database, marks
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
# Conditions on a row of `causes`. Each has an index, and `own_cause_id <> cause_id` selects a partial one.
_HAS_NO_FAILURES = (
    "NOT EXISTS (SELECT 1 FROM failures WHERE cause_id = causes.id) AND "
    "NOT EXISTS (SELECT 1 FROM failures WHERE own_cause_id = causes.id AND own_cause_id <> cause_id)"
)
_IS_IN = "EXISTS (SELECT 1 FROM {} WHERE cause_id = causes.id)"
_EXPIRED = (
    "((origin = 'automatic' AND at < CASE WHEN owner LIKE ? THEN ? ELSE ? END) "
    "OR (status = 'provisional' AND at < ?))"
)
IDS_AT_A_TIME = 500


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

    def delete_runs(self, run_ids: list[str]) -> list[str]:
        """Delete a few runs, and every memory and undecided proposal that they contributed to.

        Later failures can create such a memory again. Returns the causes that only these runs had.
        """
        runs, owners = f"({marks(run_ids)})", [f"run:{each}" for each in run_ids]
        met = self._db.column(
            f"SELECT cause_id FROM failures WHERE run_id IN {runs} "
            f"UNION SELECT own_cause_id FROM failures WHERE run_id IN {runs} "
            f"UNION SELECT cause_id FROM memories WHERE origin <> 'automatic' AND (run_id IN {runs} OR owner IN {runs})",
            *(run_ids * 3 + owners),
        )
        self._db.execute(f"DELETE FROM memories WHERE run_id IN {runs}", *run_ids)
        # "machine:" and "project:" sort before "run:", so the index passes over the memories of other runs.
        self._db.execute(
            "DELETE FROM memories WHERE origin = 'automatic' AND owner < 'run' "
            f"AND cause_id IN (SELECT cause_id FROM failures WHERE run_id IN {runs})",
            *run_ids,
        )
        undecided = "runs <> '[]' AND id NOT IN (SELECT lesson_id FROM lesson_reviews)"
        for source, name, cited in self._db.rows(
            f"SELECT source, id, runs FROM taught_lessons WHERE {undecided}"
        ):
            if any(json.dumps(each) in cited for each in run_ids):
                self._db.execute("DELETE FROM taught_lessons WHERE source = ? AND id = ?", source, name)
        for run_id, last_at in self._db.rows(f"SELECT id, last_at FROM runs WHERE id IN {runs}", *run_ids):
            self._extend_mark("run", run_id, [last_at])
        self._delete_rows_of(run_ids)
        sql = (
            f"SELECT 1 FROM causes WHERE id = ? AND {_HAS_NO_FAILURES} AND NOT EXISTS "
            "(SELECT 1 FROM memories WHERE cause_id = causes.id AND origin <> 'automatic')"
        )
        return [each for each in met if self._db.row(sql, each)]

    def prune_run(self, run_id: str) -> None:
        """Delete the run, but keep the memories of its project and machine, which expire by their own age."""
        self._delete_rows_of([run_id])

    def _delete_rows_of(self, run_ids: list[str]) -> None:
        runs = f"({marks(run_ids)})"
        self._db.execute(f"DELETE FROM memories WHERE owner IN {runs}", *(f"run:{each}" for each in run_ids))
        for table in _BY_RUN:
            self._db.execute(f"DELETE FROM {table} WHERE run_id IN {runs}", *run_ids)
        self._db.execute(f"DELETE FROM runs WHERE id IN {runs}", *run_ids)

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
        for table in _BY_CAUSE:  # `<> ''` selects the partial index of `goal_tries`
            self._db.execute(f"DELETE FROM {table} WHERE cause_id = ? AND cause_id <> ''", cause_id)
        self._db.execute(
            "DELETE FROM fix_attempts WHERE cause_id IN (SELECT id FROM causes WHERE merged_into = ?)",
            cause_id,
        )
        self._db.execute("DELETE FROM causes WHERE id = ? OR merged_into = ?", cause_id, cause_id)
        return {run_id for run_id, _, _ in counts}

    def unused_causes(self, only: str = "") -> list[str]:
        """The causes without failures that no memory, skill or decision of a person refers to.

        With `only`, it looks at that one cause.
        """
        referred_to = " OR ".join(map(_IS_IN.format, ("memories", "skills", "skill_causes")))
        sql = (
            f"SELECT id FROM causes WHERE ignored = 0 AND merged_into = '' AND {_HAS_NO_FAILURES} "
            f"AND NOT ({referred_to}) AND NOT EXISTS (SELECT 1 FROM causes m WHERE m.merged_into = causes.id)"
        )
        return self._db.column(f"{sql} AND id = ?", only) if only else self._db.column(sql)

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
        times = ("run:%", of_one_run, automatic, provisional)
        ids, deleted = self._db.column(f"SELECT id FROM memories WHERE {_EXPIRED}", *times), 0
        for start in range(0, len(ids), IDS_AT_A_TIME):
            some = ids[start : start + IDS_AT_A_TIME]
            with self._db.transaction():
                sql = f"DELETE FROM memories WHERE id IN ({marks(some)}) AND {_EXPIRED}"
                deleted += self._db.execute(sql, *some, *times)
        return deleted

    def delete_skill(self, skill_id: str) -> None:
        for table in ("reviews", "skill_files", "skill_causes", "exposures", "team_skills", "draft_stamps"):
            self._db.execute(f"DELETE FROM {table} WHERE skill_id = ?", skill_id)
        self._db.execute("DELETE FROM skills WHERE id = ?", skill_id)
