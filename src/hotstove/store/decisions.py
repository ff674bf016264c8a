"""What the guard decided and how it was scored, and deliberate retries. A plain `allow` leaves no row."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.store.database import Database, columns

if TYPE_CHECKING:
    from typing import Literal

    DecisionAction = Literal["allow", "advise", "ask", "deny"]
    DecisionKind = Literal[
        "held",  # a memory held the call
        "taught",  # a taught lesson says to avoid the call
        "repeated",  # the agent tried the held call again
        "escalated",  # the hold was passed to a person
        "operator",  # the memory has no retry condition, so a person must decide
        "risky",  # a high-risk call, while the breaker is open
        "gate",  # the agent asked for a retry that it may not have
        "advised",  # the call ran, with a warning
        "breaker",  # the agent was asked to change strategy
        "met",  # the retry condition was met
        "changed",  # a prediction took another way than the one that had failed
        "probe",  # the call was let through, to see whether it still fails
        "retry",  # the call was let through on request
        "refused",  # this and the next two are no decisions of the guard; see `hotstove.runs.stops`
        "interrupted",
        "cancelled",
    ]
    Requester = Literal["person", "agent"]

STOPS = ("refused", "interrupted", "cancelled")


class DecisionRow(NamedTuple):
    run_id: str
    number: int  # within its run
    id: str  # short; the same for every decision of one run about one memory
    at: float
    seq: int  # how many calls the run had made
    kind: "DecisionKind"
    action: "DecisionAction"  # what the agent got
    would: "DecisionAction"  # what `enforce` would have given
    call: str
    reason: str
    memory_id: str = ""
    cause_id: str = ""
    score: float | None = None


class Retry(NamedTuple):
    run_id: str
    hold_id: str
    at: float
    asked_by: "Requester"
    why: str
    times: int
    used: int = 0
    awaits_command: int = 0  # a hook has granted it, and the agent's command has yet to run


class Decisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, rest: str, *values: object) -> list[DecisionRow]:
        rows = self._db.rows(f"SELECT {columns(DecisionRow, 'd')} FROM decisions d {rest}", *values)
        return [DecisionRow(*row) for row in rows]

    def add(self, decision: DecisionRow) -> None:
        self._db.add("decisions", decision)

    def set_score(self, run_id: str, number: int, score: float | None) -> None:
        self._db.execute(
            "UPDATE decisions SET score = ? WHERE run_id = ? AND number = ?", score, run_id, number
        )

    def latest(self, decision_id: str | None = None) -> DecisionRow | None:
        """Return the latest decision with this id.

        Without an id, prefer one that held a call or gave advice.
        """
        last = "ORDER BY at DESC, number DESC LIMIT 1"
        if decision_id is not None:
            return next(iter(self._select(f"WHERE id = ? {last}", decision_id)), None)
        found = self._select(f"WHERE would <> 'allow' {last}")
        return next(iter(found or self._select(f"WHERE kind NOT IN (?, ?, ?) {last}", *STOPS)), None)

    def last_about(self, memory_id: str, since: float) -> DecisionRow | None:
        rest = "WHERE memory_id = ? AND at > ? ORDER BY at DESC, number DESC LIMIT 1"
        return next(iter(self._select(rest, memory_id, since)), None)

    def of_run(self, run_id: str) -> list[DecisionRow]:
        return self._select("WHERE run_id = ? ORDER BY number", run_id)

    def scored(self, project: str | None = None, below: float = 2.0) -> list[DecisionRow]:
        """Return the decisions that scored less than `below`, the oldest first."""
        if project is None:
            return self._select("WHERE score < ? ORDER BY at, number", below)
        join = "JOIN runs r ON r.id = d.run_id WHERE r.project = ? AND score < ? ORDER BY at, number"
        return self._select(join, project, below)

    def count_holds(self, project: str | None = None) -> dict[str, int]:
        """How many calls were held, and how many only would have been."""
        where, values = (
            ("", [])
            if project is None
            else ("AND run_id IN (SELECT id FROM runs WHERE project = ?)", [project])
        )
        sql = f"SELECT action, COUNT(*) FROM decisions WHERE would IN ('ask', 'deny') {where} GROUP BY action"
        counts: dict[str, int] = dict(self._db.rows(sql, *values))
        held = counts.get("ask", 0) + counts.get("deny", 0)
        return {"held": held, "would_have_held": sum(counts.values()) - held}

    def retries(self, run_id: str) -> list[Retry]:
        sql = f"SELECT {columns(Retry)} FROM retries WHERE run_id = ? ORDER BY at"
        return [Retry(*row) for row in self._db.rows(sql, run_id)]

    def save_retry(self, retry: Retry) -> None:
        changes = "used = excluded.used, awaits_command = excluded.awaits_command"
        self._db.add("retries", retry, f"(run_id, hold_id, at) DO UPDATE SET {changes}")
