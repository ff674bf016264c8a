"""The lists that put the latest first, read a page at a time from a given row."""

from hotstove._support.light_typing import NamedTuple
from hotstove.errors import InputError
from hotstove.store.causes import FailureRow
from hotstove.store.database import Database, columns
from hotstove.store.history import in_project
from hotstove.store.runs import RunRow


class Key(NamedTuple):
    """A row's position: the latest time comes first, then the lowest run id and number."""

    at: float
    run_id: str
    seq: int = 0

    def __str__(self) -> str:
        return f"{self.at!r}_{self.seq}_{self.run_id}"

    @staticmethod
    def read(text: str) -> "Key":
        try:
            at, seq, run_id = text.split("_", 2)
            key = Key(float(at), run_id, int(seq))
            if abs(key.at) < 1e18 and 0 <= key.seq < 2**31 and "\0" not in run_id:
                return key
        except ValueError:
            pass
        raise InputError("`after` or `before` names no row of this list. Leave it out to start at the top.")


class Latest:
    """Each list starts past the key `after`, or goes backwards from `before`. Without either, it starts at `offset`."""

    def __init__(self, database: Database, offset: int, after: str, before: str) -> None:
        self._db, self._backwards = database, bool(before)
        self._key = Key.read(before or after) if before or after else None
        self._offset = 0 if self._key else offset

    def runs(self, project: str | None, limit: int) -> list[tuple[RunRow, int, str | None]]:
        """Each run comes with its number of holds and, if it was predicted, its status."""
        where, values = in_project(project)
        past, key, order = self._from("last_at", "id")
        rows = self._db.rows(
            f"SELECT {columns(RunRow, 'r')}, "
            "(SELECT COUNT(*) FROM decisions d WHERE d.run_id = r.id AND d.action IN ('ask', 'deny')), "
            "(SELECT status FROM predictions p WHERE p.run_id = r.id) "
            f"FROM (SELECT * FROM runs WHERE {where} {past} AND (calls > 0 OR id IN (SELECT run_id FROM predictions) "
            f"OR EXISTS (SELECT 1 FROM decisions WHERE run_id = runs.id)) {order} LIMIT ? OFFSET ?) r {order}",
            *(*values, *key, limit, self._offset),
        )
        return [(RunRow(*row[:-2]), row[-2], row[-1]) for row in rows]

    def failures(self, cause_id: str, project: str | None, limit: int) -> list[FailureRow]:
        where, values = in_project(project)
        past, key, order = self._from("at", "run_id", "seq")
        sql = f"SELECT {columns(FailureRow)} FROM failures WHERE cause_id = ? AND {where} {past} {order} LIMIT ? OFFSET ?"
        return [FailureRow(*row) for row in self._db.rows(sql, cause_id, *values, *key, limit, self._offset)]

    def _from(self, time: str, *ties: str) -> tuple[str, tuple[object, ...], str]:
        """The condition for rows past the key, its values, and the order. `ties` order rows of the same time."""
        past, tied, by_time, by_tie = (
            (">", "<", "ASC", "DESC") if self._backwards else ("<", ">", "DESC", "ASC")
        )
        order = f"ORDER BY {time} {by_time}, " + ", ".join(f"{name} {by_tie}" for name in ties)
        if self._key is None:
            return "", (), order
        rest = f"({', '.join(ties)}) {tied} ({', '.join('?' * len(ties))})"
        where = f"AND {time} {past}= ? AND ({time} {past} ? OR {rest})"
        return where, (self._key.at, *self._key[: 1 + len(ties)]), order
