"""Causes, their failures, and what was tried against them."""

from hotstove._support.light_typing import NamedTuple
from hotstove.store.database import Database, columns, marks, starts_with

RECENT_FIX_ATTEMPTS = 300
_WITH_MERGED = "SELECT id FROM causes WHERE id = ? OR merged_into = ?"


class Cause(NamedTuple):
    """Why calls fail. One remedy fixes all its failures."""

    id: str
    kind: str
    subject: str
    scope: str  # run, project or machine
    need: str  # the program, path, variable or option that it is about, if there is one
    grouping_key: str
    grouping_version: int
    ignored: int = 0  # a person has silenced it
    merged_into: str = ""
    resolved_after: float | None = None  # set on resolving it, to the time of its last failure

    @property
    def place(self) -> str:
        """Where its calls fail, such as "in the container `web`". It is the key's second line; "" is this machine."""
        return self.grouping_key.partition("\n")[2]


class FailureRow(NamedTuple):
    run_id: str
    seq: int
    cause_id: str
    own_cause_id: str  # its cause before any merge, so that a merge can be undone
    project: str
    machine: str
    at: float
    attempt: int
    tool: str
    text: str
    exit_code: int | None
    hidden: int  # the host reported a success
    line: str
    rule: str
    cost: int  # this call, and those spent recovering from it
    recovered: int
    excerpt: str
    reading: str = ""  # JSON: the commands of a call of store format 1
    timed: int = 1  # 0 if `at` is only when hotstove read the call
    recovery: str = ""  # the calls spent recovering: "1 3" is the first and the third after this one
    seconds: float | None = None  # of the calls in `cost` that have a figure; None if none has
    tokens: int | None = None
    calls_with_seconds: int = 0
    calls_with_tokens: int = 0


class FixAttempt(NamedTuple):
    """One run's try at one fix."""

    cause_id: str
    fix_key: str
    run_id: str
    project: str
    machine: str
    at: float
    worked: int
    tied: int  # 2 if the error points to this fix, 1 if nothing else changed, else 0
    text: str
    risk: str
    reason: str  # identifiers, joined by commas; see `hotstove.risk.reasons`
    failed_call: str
    next_call: str  # the call that worked; "" if that call got past this failure but had another
    seq: int = 0  # of the failure
    program: str = ""  # whose arguments the fix changes
    detail: str = ""  # JSON: how the fix shows in a call; "" in store format 1


_LATER_SUCCESS = (
    "(cause_id, fix_key, run_id) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in FixAttempt._fields[5:])
    + " WHERE excluded.worked > fix_attempts.worked"
)


class Causes:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, cause_id: str) -> Cause | None:
        row = self._db.row(f"SELECT {columns(Cause)} FROM causes WHERE id = ?", cause_id)
        return Cause(*row) if row else None

    def get_many(self, ids: list[str]) -> list[Cause]:
        sql = f"SELECT {columns(Cause)} FROM causes WHERE id IN "
        chunks = (ids[start : start + 500] for start in range(0, len(ids), 500))
        return [Cause(*row) for chunk in chunks for row in self._db.rows(f"{sql}({marks(chunk)})", *chunk)]

    def matching(self, prefix: str) -> list[Cause]:
        sql = f"SELECT {columns(Cause)} FROM causes WHERE id LIKE ? ESCAPE '!' ORDER BY id LIMIT 10"
        return [Cause(*row) for row in self._db.rows(sql, starts_with(prefix))]

    def add(self, cause: Cause) -> Cause:
        """Store the cause if it is new. Return the stored version, or the cause that it was merged into."""
        stored = cause if self._db.insert("causes", cause) else self.get(cause.id) or cause
        return (self.get(stored.merged_into) if stored.merged_into else None) or stored

    def merged_into(self, cause_id: str) -> list[str]:
        return self._db.column("SELECT id FROM causes WHERE merged_into = ? ORDER BY id", cause_id)

    def move(self, cause: Cause, into: str) -> None:
        """Merge the cause into another. With `into=""`, undo its merge."""
        old, new = cause.merged_into or cause.id, into or cause.id
        self._db.execute("UPDATE causes SET merged_into = ? WHERE id = ?", into, cause.id)
        own = "cause_id = ? AND own_cause_id = ?"
        for table in ("calls", "memories"):
            moved = f"(run_id, seq) IN (SELECT run_id, seq FROM failures WHERE {own})"
            self._db.execute(f"UPDATE {table} SET cause_id = ? WHERE {moved}", new, old, cause.id)
        self._db.execute(f"UPDATE failures SET cause_id = ? WHERE {own}", new, old, cause.id)

    def reassign(self, run_id: str, seq: int, cause_id: str) -> None:
        """Give one failure another cause, and delete the failure memories that rest on the old one."""
        where = "WHERE run_id = ? AND seq = ?"
        self._db.execute(f"UPDATE calls SET cause_id = ? {where}", cause_id, run_id, seq)
        self._db.execute(
            f"UPDATE failures SET cause_id = ?, own_cause_id = ? {where}", cause_id, cause_id, run_id, seq
        )
        self._db.execute(f"DELETE FROM memories {where} AND origin = 'automatic'", run_id, seq)

    def may_have_a_remedy(self, cause_id: str) -> bool:
        any_row = f"SELECT 1 FROM {{}} WHERE cause_id IN ({_WITH_MERGED})"
        sql = " UNION ALL ".join(map(any_row.format, ("fix_attempts", "skills", "skill_causes")))
        sql += " UNION ALL SELECT 1 FROM team_copies WHERE causes LIKE ?"
        return self._db.row(f"{sql} LIMIT 1", *[cause_id] * 6, f"%{cause_id}%") is not None

    def promote_recurring(self, cause_ids: list[str]) -> None:
        """Widen a cause's scope from run to project once the same change of command has fixed it in two runs."""
        mended = "SELECT 1 FROM fix_attempts WHERE cause_id = ? AND worked = 1 AND text <> '' GROUP BY fix_key HAVING COUNT(*) > 1"
        for cause in self.get_many(cause_ids):
            if cause.scope == "run" and self._db.row(mended, cause.id):
                self._db.execute("UPDATE causes SET scope = 'project' WHERE id = ?", cause.id)

    def set_resolved(self, cause_id: str, after: float) -> None:
        self._db.execute("UPDATE causes SET resolved_after = ? WHERE id = ?", after, cause_id)

    def approved_skills(self, cause_id: str) -> list[str]:
        own, shared = (
            f"cause_id IN ({_WITH_MERGED})",
            "id IN (SELECT skill_id FROM skill_causes WHERE cause_id = ?)",
        )
        sql = f"SELECT id FROM skills WHERE ({own} OR {shared}) AND status IN ('trial', 'active') ORDER BY id"
        return self._db.column(sql, *[cause_id] * 3)

    def set_ignored(self, cause_id: str, ignored: bool) -> None:
        self._db.execute("UPDATE causes SET ignored = ? WHERE id = ?", int(ignored), cause_id)

    def add_failure(self, failure: FailureRow) -> None:
        self._db.add("failures", failure)

    def mark_recovered(self, failure: FailureRow, calls: list[int]) -> None:
        """Mark the run's failures of this cause as recovered, and note on `failure` the calls that it took."""
        self._db.write(
            "UPDATE failures SET recovered = 1, recovery = CASE WHEN seq = ? THEN ? ELSE recovery END "
            "WHERE run_id = ? AND cause_id = ? AND recovered = 0 AND seq <= ?",
            failure.seq,
            " ".join(str(seq - failure.seq) for seq in calls),
            failure.run_id,
            failure.cause_id,
            failure.seq,
        )

    def failure(self, run_id: str, seq: int) -> FailureRow | None:
        row = self._db.row(
            f"SELECT {columns(FailureRow)} FROM failures WHERE run_id = ? AND seq = ?", run_id, seq
        )
        return FailureRow(*row) if row else None

    def failures(self, cause_id: str, limit: int) -> list[FailureRow]:
        """Return the cause's failures, the latest first."""
        sql = f"SELECT {columns(FailureRow)} FROM failures WHERE cause_id = ? ORDER BY at DESC, run_id, seq"
        return [FailureRow(*row) for row in self._db.rows(f"{sql} LIMIT ?", cause_id, limit)]

    def failures_of_run(self, run_id: str, after: int, last: int) -> list[FailureRow]:
        sql = f"SELECT {columns(FailureRow)} FROM failures WHERE run_id = ? AND seq > ? AND seq <= ?"
        return [FailureRow(*row) for row in self._db.rows(sql, run_id, after, last)]

    def met_by(self, run_id: str) -> list[Cause]:
        sql = f"SELECT {columns(Cause)} FROM causes WHERE id IN (SELECT cause_id FROM failures WHERE run_id = ?)"
        return [Cause(*row) for row in self._db.rows(sql, run_id)]

    def add_fix_attempt(self, attempt: FixAttempt) -> None:
        """Keep one attempt for each run and fix. An attempt that worked replaces one that did not."""
        self._db.add("fix_attempts", attempt, _LATER_SUCCESS)

    def fix_attempts(self, cause_id: str) -> list[FixAttempt]:
        """Return the latest attempts against the cause, and against those that were merged into it."""
        ids = self._db.column(_WITH_MERGED, cause_id, cause_id) or [""]
        # For one id, the index has the rows in this order, so only the latest are read.
        sql = f"SELECT {columns(FixAttempt)} FROM fix_attempts WHERE cause_id IN ({marks(ids)})"
        rows = self._db.rows(f"{sql} ORDER BY at DESC, run_id LIMIT ?", *ids, RECENT_FIX_ATTEMPTS)
        return [FixAttempt._make(row) for row in rows]

    def attempts_at_fix(self, fix_key: str, program: str) -> list[FixAttempt]:
        """Return the attempts at this fix, whatever their cause, the latest first."""
        sql = f"SELECT {columns(FixAttempt)} FROM fix_attempts WHERE fix_key = ? AND program = ?"
        rows = self._db.rows(f"{sql} ORDER BY at DESC, run_id LIMIT ?", fix_key, program, RECENT_FIX_ATTEMPTS)
        return [FixAttempt._make(row) for row in rows]

    def tried_with(self, fix_key: str) -> list[str]:
        """The ids of all causes against which this fix was tried."""
        return self._db.column("SELECT DISTINCT cause_id FROM fix_attempts WHERE fix_key = ?", fix_key)

    def fix_attempts_of_run(self, run_id: str) -> list[FixAttempt]:
        return [
            FixAttempt._make(row)
            for row in self._db.rows(
                f"SELECT {columns(FixAttempt)} FROM fix_attempts WHERE run_id = ?", run_id
            )
        ]

    def delete_fix_attempt(self, attempt: FixAttempt) -> None:
        self._db.write(
            "DELETE FROM fix_attempts WHERE cause_id = ? AND fix_key = ? AND run_id = ?", *attempt[:3]
        )

    def runs_with_fix_risk(self, machine: str, reason: str, limit: int) -> int:
        """In how many runs, up to `limit`, a fix that is risky for this reason has worked."""
        sql = (
            "SELECT DISTINCT run_id FROM fix_attempts WHERE machine = ? AND reason = ? AND worked = 1 LIMIT ?"
        )
        return len(self._db.rows(sql, machine, reason, limit))

    def with_fix_attempts(self) -> set[str]:
        sql = "SELECT DISTINCT cause_id FROM fix_attempts UNION SELECT merged_into FROM causes"
        return set(self._db.column(sql))
