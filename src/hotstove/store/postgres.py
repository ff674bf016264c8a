"""The store in PostgreSQL, which many machines and servers can share."""

import time
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from queue import Empty, SimpleQueue
from threading import Thread
from types import SimpleNamespace

import psycopg
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict

from hotstove._support.light_typing import Any
from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError, InputError, StoreError
from hotstove.store import silence
from hotstove.store.database import SNAPSHOT, Database, storable

CONNECT_SECONDS = 5
HURRIED_CONNECT_SECONDS = 1.0
MAX_POSTPONED = 100  # writes
MAX_KEPT_CURSORS = 100
MAX_KEPT_ROWS = 20  # a kept cursor keeps its last result too

_NO_ROW_CHANGED = SimpleNamespace(rowcount=0)


class _Connection(psycopg.Connection[Any]):
    """Gives up on a statement after `patience` seconds. A silent server does not enforce its own timeouts."""

    patience: float | None = None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.postponed: list[str] = []  # writes of the open transaction that are not yet sent
        self._cursors: dict[str, psycopg.Cursor[Any]] = {}

    def run(self, sql: str, parameters: Sequence[object]) -> Any:
        """Each statement has a cursor of its own, because making one costs as much as a small query."""
        key = sql if parameters else ""  # those without parameters, such as BEGIN, share one
        cursor = self._cursors.pop(key, None) or self.cursor()
        if parameters:
            _bind(cursor.execute, sql, parameters)
        else:
            cursor.execute(sql, prepare=False)
        if cursor.rowcount <= MAX_KEPT_ROWS:
            self._cursors[key] = cursor
            if len(self._cursors) > MAX_KEPT_CURSORS:
                del self._cursors[next(iter(self._cursors))]
        return cursor

    def undo(self) -> Any:
        """Roll back through libpq, because the driver would forget every statement that it has prepared.

        libpq has no time limit, so a caller in a hurry goes through the driver all the same.
        """
        if self.patience is None and self.pgconn.exec_(b"ROLLBACK").status == pq.ExecStatus.COMMAND_OK:
            return _NO_ROW_CHANGED
        return self.run("ROLLBACK", ())

    def postpone(self, sql: str, parameters: Sequence[object]) -> None:
        """The driver quotes the values, so that several writes fit in one message. Its pipeline mode is slower."""
        self.postponed.append(_bind(self._quoter.mogrify, sql, parameters))

    @cached_property
    def _quoter(self) -> psycopg.ClientCursor[Any]:
        return psycopg.ClientCursor(self)

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        steps = gen if self.patience is None else self._until(time.monotonic() + self.patience, gen)
        try:
            return super().wait(steps, *arguments, **options)
        except psycopg.errors.ConnectionTimeout:
            self.close()
            raise

    def _until(self, deadline: float, steps: Any) -> Any:
        """psycopg resumes this ten times a second, with a false value while the socket is not ready."""
        try:
            wanted = next(steps)
            while (ready := (yield wanted)) or time.monotonic() < deadline:
                wanted = steps.send(ready)
        except StopIteration as done:
            return done.value
        raise psycopg.errors.ConnectionTimeout("no answer")


class Postgres(Database):
    faults = (psycopg.Error,)

    def __init__(self, url: str, wait: float) -> None:
        super().__init__()
        try:
            self._options: dict[str, Any] = conninfo_to_dict(url)
        except psycopg.Error:  # its message quotes the URL
            raise InputError(
                "the store's URL is malformed. Its form is postgresql://USER:PASSWORD@HOST:PORT/NAME"
            ) from None
        address = ":".join(str(self._options[part]) for part in ("host", "port") if part in self._options)
        self.name = f"postgresql://{address}/{self._options.get('dbname', '')}"
        self._url, self._wait = url, wait

    def connect(self) -> _Connection:
        silence.refuse_if_silent(self._url, self._wait)
        hurried = self._wait <= silence.HURRIED_WAIT
        # The user's own limit stands, and a list of hosts needs the time to try each.
        needs_time = "connect_timeout" in self._options or "," in self._options.get("host", "")
        connection = self._connect_in_a_hurry() if hurried and not needs_time else self._connect()
        # A statement may rightly wait for each of two locks.
        connection.patience = max(2.5, 2 * self._wait + 0.5) if hurried else None
        silence.note_answer(self._url)
        return connection

    def _connect_in_a_hurry(self) -> _Connection:
        """Connect in a thread, because the driver's limit is at least 2 s and leaves out the name's look-up."""
        outcomes: SimpleQueue[_Connection | Exception] = SimpleQueue()

        def attempt() -> None:
            try:
                outcomes.put(self._connect())
            except Exception as error:
                outcomes.put(error)

        Thread(target=attempt, daemon=True).start()
        try:
            outcome = outcomes.get(timeout=HURRIED_CONNECT_SECONDS)
        except Empty:
            raise psycopg.errors.ConnectionTimeout("no answer") from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _connect(self) -> _Connection:
        seconds = max(2, min(CONNECT_SECONDS, round(self._wait)))
        defaults: dict[str, Any] = {
            "connect_timeout": seconds,
            "tcp_user_timeout": 30_000,
            "keepalives_idle": 30,
            "client_encoding": "UTF8",
        }
        connection = _Connection.connect(autocommit=True, **defaults | self._options)
        connection.patience = seconds  # a pooler may let us in although its database is gone
        try:
            # A client that hangs inside a change must not hold its locks for ever.
            # Compiling a query (`jit`) takes longer than any of ours takes to run.
            connection.execute(
                f"SET lock_timeout = {max(1, int(self._wait * 1000))}; SET idle_in_transaction_session_timeout = '5min'; "
                "SET jit = off"
            )
        except BaseException:
            connection.close()
            raise
        return connection

    def write(self, sql: str, *parameters: object) -> None:
        """Round trips are most of a call's cost. So in a transaction the write waits for the next statement.

        That is usually the COMMIT, which then fails if the write does.
        """
        with self._own_lock():
            connection = self._connection
            if self._depth != 1 or connection is None or len(connection.postponed) >= MAX_POSTPONED:
                super().write(sql, *parameters)
                return
            try:
                connection.postpone(sql, parameters)
            except psycopg.Error as fault:
                raise self.explain(fault) from fault

    def send(self, connection: _Connection, sql: str, parameters: Sequence[object]) -> Any:
        writes, connection.postponed = connection.postponed, []
        if writes and sql != "ROLLBACK":
            try:
                if sql == "COMMIT":
                    return connection.run("; ".join([*writes, sql]), ())
                connection.run("; ".join(writes), ())
            except BaseException:
                self.close()  # so the rest of the transaction fails too, even if the caller goes on
                raise
        return self._send_now(connection, sql, parameters)

    def _send_now(self, connection: _Connection, sql: str, parameters: Sequence[object]) -> Any:
        try:
            return connection.undo() if sql == "ROLLBACK" else connection.run(sql, parameters)
        except psycopg.errors.ConnectionTimeout:
            self.close()
            raise
        except psycopg.OperationalError:
            if not connection.closed:
                raise
            self._connection = None
            if self._depth or not sql.startswith(("BEGIN", "SELECT")):
                raise
        # The server has restarted since this connection was last used, and no change was in progress.
        self._connection = self.connect()
        return self._connection.run(sql, parameters)

    def begin(self, lock: str, outermost: bool) -> None:
        """Take an advisory lock, so that writers with different lock names can work at the same time.

        A writer without a lock name excludes all the others.
        """
        if lock == SNAPSHOT:
            sql = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0"
        elif outermost:
            whole = f"pg_advisory_xact_lock{'_shared' if lock else ''}({_key('')})"
            sql = f"BEGIN; SELECT {whole}" + (f", pg_advisory_xact_lock({_key(lock)})" if lock else "")
        else:
            sql = f"SELECT pg_advisory_xact_lock({_key(lock)})" if lock else "SELECT 1"
        try:
            self.execute(sql)
        except BaseException:
            if outermost:
                self.close()  # which ends the transaction that has just begun
            raise

    def commit_without_waiting(self) -> None:
        with self._own_lock():
            if self._depth == 1:
                self.write("SET LOCAL synchronous_commit = off")

    def try_lock(self, name: str) -> "_Lock | None":
        try:
            connection = self.connect()
            if connection.execute(f"SELECT pg_try_advisory_lock({_key(f'chore {name}')})").fetchall()[0][0]:
                return _Lock(connection)
        except psycopg.Error as fault:
            raise self.explain(fault) from fault
        connection.close()
        return None

    def schema_version(self) -> int:
        tables = self.column("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        if "migrations" in tables and "causes" in tables:
            return int(self.column("SELECT MAX(version) FROM migrations")[0])
        if {"migrations", "runs", "calls", "skills"} & set(tables):
            raise StoreError(
                f"{self.name} has another program's tables. Give hotstove a database of its own."
            )
        return 0

    def columns_of(self, table: str) -> list[str]:
        sql = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped"
        return self.column(f"{sql} ORDER BY attnum", table)

    def explain(self, fault: Exception) -> HotstoveError:
        detail = str(fault).strip().partition("\n")[0]
        if isinstance(fault, psycopg.errors.ProgramLimitExceeded):
            return InputError("an id or a name is too long for PostgreSQL to index")
        if isinstance(fault, psycopg.errors.ConnectionTimeout):
            silence.note_silence(self._url)
            return StoreError(f"the store {self.name} does not answer. {silence.CONSEQUENCE}", silence.MEND)
        if isinstance(fault, psycopg.errors.LockNotAvailable):
            return StoreError(
                f"the store {self.name} is locked by another process. Try again when that has finished."
            )
        mend = "Check that the server runs, and that the URL names its database, user and password."
        return StoreError(f"the store {self.name} cannot be used: {detail}", mend)


class _Lock:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def close(self) -> None:
        """Unlock explicitly, because closing the connection releases the lock only a moment later."""
        try:
            self._connection.execute("SELECT pg_advisory_unlock_all()")
        except psycopg.Error:
            pass
        self._connection.close()


def _bind(use: Callable[[str, Sequence[object]], Any], sql: str, parameters: Sequence[object]) -> Any:
    try:
        return use(_with_psycopg_placeholders(sql), parameters)
    except (UnicodeEncodeError, psycopg.DataError) as error:
        if getattr(error, "sqlstate", None):  # from the server, and not about a NUL or a lone surrogate
            raise
        return use(_with_psycopg_placeholders(sql), storable(parameters))


@lru_cache(maxsize=512)
def _with_psycopg_placeholders(sql: str) -> str:
    return sql.replace("%", "%%").replace("?", "%s")


def _key(lock: str) -> int:
    return int(digest("hotstove", lock, size=7), 16)
