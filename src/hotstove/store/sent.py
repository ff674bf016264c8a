"""How much of each run a team's server has confirmed, and the rows that it still lacks."""

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.store.database import Database, columns

Row = dict[str, Any]

# A run can be held or told something without making another call, so these rows are counted too.
_NOTES = " + ".join(
    f"(SELECT COUNT(*) FROM {table} WHERE run_id = r.id)" for table in ("decisions", "mentions", "exposures")
)
_PROPOSAL = "sent the proposal "  # the start of names in the table `chores`


class Progress(NamedTuple):
    run_id: str
    server: str
    first_call: str = ""  # a hash, which tells this run from another with the same id
    calls: int = 0  # how many the server has confirmed
    seq: int = 0  # the number of the last of them, which is higher if earlier calls were pruned unsent
    decision: int = 0  # the number of the last decision that it has confirmed
    notes: int = -1  # how many decisions, mentions and exposures the run had when all of it had been sent
    refusal: str = ""  # why the server did not take the last piece


class Unsent(NamedTuple):
    run_id: str
    project: str
    calls: int
    refusal: str


class SentRuns:
    def __init__(self, database: Database) -> None:
        self._db = database

    def unsent(self, server: str) -> list[Unsent]:
        """The runs of which the server lacks something: the latest first, and last those that it refused."""
        rows = self._db.rows(
            "SELECT r.id, r.project, r.calls - COALESCE(s.seq, 0), COALESCE(s.refusal, '') FROM runs r "
            "LEFT JOIN sent_runs s ON s.run_id = r.id AND s.server = ? "
            f"WHERE (s.run_id IS NULL OR s.seq < r.calls OR s.notes <> {_NOTES}) "
            "AND EXISTS (SELECT 1 FROM calls WHERE run_id = r.id) "
            "ORDER BY COALESCE(s.refusal, '') <> '', r.last_at DESC, r.id",
            server,
        )
        return [Unsent(*row) for row in rows]

    def progress(self, run_id: str, server: str) -> Progress:
        sql = f"SELECT {columns(Progress)} FROM sent_runs WHERE run_id = ? AND server = ?"
        return Progress(*(self._db.row(sql, run_id, server) or (run_id, server)))

    def save(self, progress: Progress) -> None:
        """Saves nothing for a run that was forgotten in the meantime."""
        with self._db.transaction(progress.run_id):
            self._db.execute("DELETE FROM sent_runs WHERE run_id = ? AND server = ?", *progress[:2])
            if self._db.row("SELECT 1 FROM runs WHERE id = ?", progress.run_id):
                self._db.insert("sent_runs", progress)

    def last_confirmed(self, server: str) -> list[tuple[str, str]]:
        """The ids and projects of the runs that the server has confirmed most recently, the latest first."""
        rows = self._db.rows(
            "SELECT s.run_id, r.project FROM sent_runs s JOIN runs r ON r.id = s.run_id "
            "WHERE s.server = ? AND s.calls > 0 AND s.refusal = '' ORDER BY s.rowid DESC LIMIT 100",
            server,
        )
        return [(run_id, project) for run_id, project in rows]

    def start_again(self, server: str) -> None:
        """Makes every run and proposal wait again."""
        with self._db.transaction():
            sql = "UPDATE sent_runs SET calls = 0, seq = 0, decision = 0, notes = -1 WHERE server = ?"
            self._db.execute(sql, server)
            self._db.execute("DELETE FROM chores WHERE name LIKE ?", f"{_PROPOSAL}%")

    def send_again(self, run_id: str, seq: int) -> None:
        """Makes the run's calls from that one on wait again, because their figures have changed."""
        self._db.execute(
            "UPDATE sent_runs SET calls = CASE WHEN calls > seq - ? THEN calls - (seq - ?) ELSE 0 END, "
            "seq = ?, notes = -1 WHERE run_id = ? AND seq >= ?",
            *(seq - 1, seq - 1, seq - 1, run_id, seq),
        )

    def count_notes(self, run_id: str) -> int:
        return int(self._db.column(f"SELECT {_NOTES} FROM runs r WHERE id = ?", run_id)[0])

    def rows(self, table: str, kind: Any, run_id: str, order: str, after: object, limit: int) -> list[Row]:
        """The run's rows whose column `order` is above `after`, with the fields of the named tuple `kind`."""
        sql = f"SELECT {columns(kind)} FROM {table} WHERE run_id = ? AND {order} > ? ORDER BY {order} LIMIT ?"
        return [dict(zip(kind._fields, row, strict=True)) for row in self._db.rows(sql, run_id, after, limit)]

    def has_proposal(self, key: str) -> bool:
        return self._db.row("SELECT 1 FROM chores WHERE name = ?", _PROPOSAL + key) is not None

    def note_proposal(self, key: str) -> None:
        self._db.execute(
            "INSERT INTO chores (name, at) VALUES (?, 0) ON CONFLICT DO NOTHING", _PROPOSAL + key
        )
