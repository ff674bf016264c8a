"""A connection that threads and forked children can share, and its transactions."""

import os
import time
from collections.abc import Sequence
from functools import cache
from threading import RLock
from types import TracebackType

from hotstove._support.light_typing import Any
from hotstove.errors import HotstoveError, StoreError

Row = tuple[Any, ...]
SNAPSHOT = "snapshot"
TURN_SECONDS = 0.1  # how long a job writes before it lets other writers in

_forks = 0


def _count_fork() -> None:
    global _forks
    _forks += 1


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)


class Database:
    """What the engines have in common. Statements use `?` for their parameters."""

    name: str  # for messages: never holds a password
    is_local = False  # a statement makes no trip across a network
    faults: tuple[type[Exception], ...]  # what the engine's driver raises

    def __init__(self) -> None:
        self._connection: Any = None
        self._lock = RLock()
        self._forks = _forks
        self._depth = 0
        self.committed_at = float("-inf")  # by `time.monotonic`
        self._inherited: list[Any] = []

    def connect(self) -> Any:
        raise NotImplementedError

    def begin(self, lock: str, outermost: bool) -> None:
        """Start a transaction, or continue the current one, and wait until no other writer holds `lock`.

        `SNAPSHOT` locks nothing, and reads the store as it was at one moment.
        """
        raise NotImplementedError

    def explain(self, fault: Exception) -> HotstoveError:
        raise NotImplementedError

    def schema_version(self) -> int:
        raise NotImplementedError

    def try_lock(self, name: str) -> Any:
        """Take a lock among all users of the store, or return None if someone has it.

        It is released when it is closed or its process ends.
        """
        raise NotImplementedError

    def columns_of(self, table: str) -> list[str]:
        raise NotImplementedError

    def check_health(self) -> None:
        """Read the whole store, and raise if it is damaged.

        An engine that checks itself does nothing here.
        """

    def require_sqlite(self, version: tuple[int, int], needed_by: str) -> None:
        """Raise if the engine is an older SQLite. Another engine does nothing here."""

    def commit_without_waiting(self) -> None:
        """Let the open transaction commit before it is on the disk. A crash of the database may then undo it, whole.

        Inside another transaction it does nothing. Nor does an engine whose commits never wait for the disk.
        """

    def erase_deleted(self) -> None:
        """Leaves no trace of deleted rows in the store's files, where the engine allows."""

    def send(self, connection: Any, sql: str, parameters: Sequence[object]) -> Any:
        try:
            return connection.execute(sql, parameters)
        except UnicodeEncodeError:
            return connection.execute(sql, storable(parameters))

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self._run(sql, parameters, fetch=True)[0]

    def row(self, sql: str, *parameters: object) -> Row | None:
        found = self._run(sql, parameters, fetch=True)[0]
        return found[0] if found else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def execute(self, sql: str, *parameters: object) -> int:
        """Returns how many rows were changed."""
        return self._run(sql, parameters, fetch=False)[1]

    def write(self, sql: str, *parameters: object) -> None:
        """As `execute`, when no answer is needed. In a transaction, its error may come with a later statement."""
        self._run(sql, parameters, fetch=False)

    def add(self, table: str, record: Any, on_conflict: str = "DO NOTHING") -> None:
        """As `insert`, when no answer is needed. See `write`."""
        self.write(_insertion(table, record._fields, on_conflict), *record)

    def insert(self, table: str, record: Any, on_conflict: str = "DO NOTHING") -> bool:
        """Stores a named tuple whose fields are the table's columns. False if it was there already."""
        return self._run(_insertion(table, record._fields, on_conflict), record, fetch=False)[1] > 0

    def save(self, table: str, record: Any) -> None:
        """Store a named tuple whose first field is the table's key, replacing the row that has this key."""
        self.add(table, record, _overwriting(record._fields))

    def transaction(self, lock: str = "") -> "Transaction":
        """Commit the whole `with` block or none of it. If a nested block fails, only that block is undone."""
        return Transaction(self, lock)

    def close(self) -> None:
        with self._own_lock():
            connection, self._connection = self._connection, None
            if connection is not None:
                connection.close()

    def close_for_a_moment(self) -> None:
        """For a process that is about to exit, when another will soon open the store and close it properly."""
        self.close()

    def _own_lock(self) -> RLock:
        if self._forks != _forks:
            # The parent's connection is never used or closed here: either would disturb the parent.
            self._inherited.append(self._connection)
            self._connection, self._lock, self._forks, self._depth = None, RLock(), _forks, 0
        return self._lock

    def _run(self, sql: str, parameters: Sequence[object], fetch: bool) -> tuple[list[Row], int]:
        with self._own_lock():
            try:
                if self._connection is None:
                    if self._depth:
                        raise StoreError(f"the connection to {self.name} was lost during a change")
                    self._connection = self.connect()
                cursor = self.send(self._connection, sql, parameters)
                return (cursor.fetchall(), 0) if fetch else ([], cursor.rowcount)
            except self.faults as fault:
                raise self.explain(fault) from fault


class Transaction:
    def __init__(self, database: Database, lock: str) -> None:
        self._database = database
        self._name = lock

    def __enter__(self) -> "Transaction":
        database = self._database
        self._lock = database._own_lock()
        self._lock.acquire()
        try:
            if database._depth:
                database.execute("SAVEPOINT step")
            database.begin(self._name, outermost=not database._depth)
        except BaseException:
            self._lock.release()
            raise
        database._depth += 1
        self._began = time.monotonic()
        return self

    def give_way(self) -> bool:
        """A long job calls this wherever its work so far may be committed. Returns true if it was.

        Once the transaction has lasted a turn, it commits, lets other writers in, and begins again. What the job has
        read may then be out of date. Inside another transaction, which must stay whole, it does nothing.
        """
        database = self._database
        if database._depth > 1 or time.monotonic() - self._began < TURN_SECONDS:
            return False
        try:
            database.execute("COMMIT")
            database.committed_at = time.monotonic()
            database.begin(self._name, outermost=True)
        except BaseException:
            database.close()  # what is left of the block must fail, and not run outside a transaction
            raise
        self._began = time.monotonic()
        return True

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        database = self._database
        inner = database._depth > 1
        try:
            if kind is None:
                try:
                    database.execute("RELEASE SAVEPOINT step" if inner else "COMMIT")
                except StoreError:
                    self._undo(inner)
                    raise
                if not inner:
                    database.committed_at = time.monotonic()
            else:
                self._undo(inner)
        finally:
            database._depth -= 1
            self._lock.release()

    def _undo(self, inner: bool) -> None:
        try:
            self._database.execute("ROLLBACK TO SAVEPOINT step" if inner else "ROLLBACK")
            if inner:
                self._database.execute("RELEASE SAVEPOINT step")
        except StoreError:
            # The engine has rolled everything back by itself. What is left of the outer change must fail.
            self._database.close()


def storable(parameters: Sequence[object]) -> list[object]:
    """Remove what cannot be stored: both engines refuse a lone surrogate, and PostgreSQL refuses NUL."""
    return [
        each.replace("\0", "").encode(errors="replace").decode() if isinstance(each, str) else each
        for each in parameters
    ]


@cache
def _insertion(table: str, fields: tuple[str, ...], on_conflict: str) -> str:
    return f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({marks(fields)}) ON CONFLICT {on_conflict}"


@cache
def _overwriting(fields: tuple[str, ...]) -> str:
    return f"({fields[0]}) DO UPDATE SET " + ", ".join(f"{name} = excluded.{name}" for name in fields[1:])


def columns(record: Any, table: str = "") -> str:
    """The column list for a named tuple, or for its class."""
    prefix = f"{table}." if table else ""
    return prefix + f", {prefix}".join(record._fields)


def marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def starts_with(prefix: str) -> str:
    """A pattern for `LIKE ? ESCAPE '!'`."""
    return prefix.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"
