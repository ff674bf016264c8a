"""The table of failure memories. guard/lifecycle.py explains their states, and makes every change to them."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.errors import InputError
from hotstove.store.database import Database, Row, columns, marks

if TYPE_CHECKING:
    from typing import Literal

    Origin = Literal["automatic", "written", "proposed"]
    Status = Literal["active", "provisional", "dropped"]


class FailureMemory(NamedTuple):
    id: str
    trigger: str  # what a call must have to match: the same action, or the same need
    owner: str  # "run:ID", "project:NAME" or "machine:NAME"
    origin: "Origin"
    status: "Status"
    cause_id: str
    state_before: str  # JSON
    action_tried: str
    predicted: str
    actual: str
    inferred_reason: str
    avoid_rule: str
    retry_condition: str  # JSON, or "" for none
    evidence_refs: str  # JSON
    run_id: str  # of its latest failure, as are `seq`, `attempt` and `at`
    seq: int
    attempt: int
    at: float
    failures: int  # attempts that failed with nothing changed in between
    runs: int
    held_runs: int = 0  # runs that it has held since it was last seen to be true
    contradictions: int = 0  # how often its call has worked although nothing was changed

    @property
    def is_shared(self) -> bool:
        """Whether it belongs to a project or a machine, and not to one run."""
        return not self.owner.startswith("run:")


_SAVE = "(id) DO UPDATE SET " + ", ".join(f"{name} = excluded.{name}" for name in FailureMemory._fields[1:])


class Memories:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, where: str, *values: object) -> list[FailureMemory]:
        rows = self._db.rows(f"SELECT {columns(FailureMemory)} FROM memories WHERE {where}", *values)
        return [FailureMemory(*row) for row in rows]

    def get(self, memory_id: str) -> FailureMemory | None:
        return next(iter(self._select("id = ?", memory_id)), None)

    def triggered(self, triggers: list[str], owners: list[str]) -> list[FailureMemory]:
        """The memories of these owners that have one of the triggers, including dropped ones."""
        return [FailureMemory(*row) for row in self._by_trigger(columns(FailureMemory), triggers, owners)]

    def standing_triggers(self, triggers: list[str], owners: list[str]) -> set[str]:
        return {row[0] for row in self._by_trigger("trigger", triggers, owners, " AND status <> 'dropped'")}

    def _by_trigger(self, wanted: str, triggers: list[str], owners: list[str], more: str = "") -> list[Row]:
        found = []
        for start in range(0, len(triggers), 500):
            chunk = triggers[start : start + 500]
            where = f"trigger IN ({marks(chunk)}) AND owner IN ({marks(owners)}){more}"
            found += self._db.rows(f"SELECT {wanted} FROM memories WHERE {where}", *chunk, *owners)
        return found

    def last_failed_in(self, run_id: str, owners: list[str]) -> list[FailureMemory]:
        """The automatic memories of these owners whose latest failure was in the run."""
        return self._select(
            f"owner IN ({marks(owners)}) AND run_id = ? AND origin = 'automatic'", *owners, run_id
        )

    def written(self) -> list[FailureMemory]:
        """The written and proposed memories that are not dropped, the oldest first."""
        return self._select("origin <> 'automatic' AND status <> 'dropped' ORDER BY at")

    def save(self, memory: FailureMemory) -> None:
        if not (memory.avoid_rule.strip() or memory.retry_condition):
            raise InputError("a failure memory needs an `avoid_rule` or a `retry_condition`")
        self._db.add("memories", memory, _SAVE)

    def delete(self, memory_id: str) -> None:
        self._db.write("DELETE FROM memories WHERE id = ?", memory_id)

    def contradicted_causes(self) -> set[str]:
        """The causes whose failing call has worked, in any project or machine, since they last occurred."""
        shared = "origin = 'automatic' AND owner NOT LIKE ?"
        sql = (
            f"SELECT cause_id FROM memories m WHERE status = 'dropped' AND {shared} AND NOT EXISTS "
            "(SELECT 1 FROM failures f WHERE f.cause_id = m.cause_id AND f.at >= m.at)"
        )
        return set(self._db.column(sql, "run:%"))

    def is_contradicted(self, cause_id: str, owners: tuple[str, str]) -> bool:
        """Whether something that failed for this cause has worked since the cause last occurred."""
        row = self._db.row(
            "SELECT status FROM memories WHERE cause_id = ? AND owner IN (?, ?) ORDER BY at DESC, status LIMIT 1",
            cause_id,
            *owners,
        )
        return row is not None and row[0] == "dropped"
