"""Changes a run's stored calls after a late batch, and discards what was learnt from their old order."""

from hotstove.store.database import Database
from hotstove.store.runs import CallRow
from hotstove.store.spending import add_up_failures


class CallOrder:
    def __init__(self, database: Database, run_id: str) -> None:
        self._db, self._run_id = database, run_id

    def first_since(self, at: float, after: int) -> int:
        """The number of the first call after call `after` that ended at that time or later. There must be one."""
        sql = "SELECT MIN(seq) FROM calls WHERE run_id = ? AND seq > ? AND at >= ?"
        return int(self._db.column(sql, self._run_id, after, at)[0])

    def move(self, moves: list[tuple[CallRow, CallRow]]) -> None:
        """Gives each call the number and attempt of the second row. Numbers are keys, so they go by way of negatives."""
        for old, new in moves:
            for table in ("calls", "failures") if old.cause_id else ("calls",):
                sql = f"UPDATE {table} SET seq = ?, attempt = ? WHERE run_id = ? AND seq = ?"
                self._db.execute(sql, -new.seq, new.attempt, self._run_id, old.seq)
        for table in ("calls", "failures"):
            self._db.execute(f"UPDATE {table} SET seq = -seq WHERE run_id = ? AND seq < 0", self._run_id)

    def read_again(self, after: int, window: int) -> None:
        """Has the calls after call `after` learnt from, measured and sent to the team's server once more.

        A failure up to `window` calls earlier may have recovered in them. What pruned calls taught stays.
        """
        pruned = self._db.column("SELECT MIN(seq) - 1 FROM calls WHERE run_id = ?", self._run_id)[0]
        after, failures = max(after, pruned), (self._run_id, max(after - window, pruned))
        values = (self._run_id, after)
        for table in ("fix_attempts", "goal_tries"):
            self._db.execute(f"DELETE FROM {table} WHERE run_id = ? AND seq > ?", *values)
        self._db.execute(
            "UPDATE failures SET cost = 1, recovered = 0, recovery = '' WHERE run_id = ? AND seq > ?",
            *failures,
        )
        add_up_failures(self._db, *failures)
        self._db.execute("UPDATE learnt SET calls = ? WHERE run_id = ? AND calls > ?", after, *values)
        self._db.execute(
            "UPDATE exposures SET calls_read = ? WHERE run_id = ? AND calls_read > ?", after, *values
        )
        self._db.execute(
            "UPDATE sent_runs SET calls = 0, seq = 0, notes = -1 WHERE run_id = ? AND seq > ?", *values
        )

    def set_tokens(self, seq: int, tokens: int | None) -> None:
        self._db.execute(
            "UPDATE calls SET tokens = ? WHERE run_id = ? AND seq = ?", tokens, self._run_id, seq
        )
