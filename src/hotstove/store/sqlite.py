"""The store as one SQLite file."""

import os
import sqlite3
import time
from collections.abc import Sequence

from hotstove._support.home import make_private_folder
from hotstove._support.light_typing import Any
from hotstove.errors import StoreError
from hotstove.store.database import SNAPSHOT, TURN_SECONDS, Database

TEMPORARY = "(a temporary copy)"  # a store that SQLite deletes when it is closed, or its process ends
OLDEST_VERSION = (3, 25)  # the first with window functions; `ON CONFLICT` came in 3.24
SHORT_JOURNAL = 64_000  # bytes

_left_open: list[object] = []
_EXPLANATIONS = {
    sqlite3.SQLITE_BUSY: "is locked by another process. Try again when that has finished",
    sqlite3.SQLITE_FULL: "cannot grow, because its disk is full",
    sqlite3.SQLITE_READONLY: "is read-only. Check who owns it and its folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, in a folder that you can write to",
    sqlite3.SQLITE_CORRUPT: "is corrupt. It was left as it is",
    sqlite3.SQLITE_NOTADB: "is not a SQLite database, or is corrupt. It was left as it is",
}
_RECOVERY = (
    "Move the file aside, with its -wal and -shm files, and hotstove starts a new store. Then `hotstove import` "
    "your latest export, or `hotstove scan` your transcripts again. To salvage the old file instead: "
    "`sqlite3 OLD .recover | sqlite3 NEW`"
)
_MENDS = {
    sqlite3.SQLITE_CORRUPT: _RECOVERY,
    sqlite3.SQLITE_NOTADB: _RECOVERY,
    sqlite3.SQLITE_FULL: "Free some space on that disk. What was stored is safe.",
}


class SQLite(Database):
    is_local = True
    faults = (sqlite3.Error, OSError)

    def __init__(self, path: str, wait: float) -> None:
        super().__init__()
        self.name = path
        self._wait = wait
        self._is_corrupt = False
        self._turn_began = 0.0  # when this connection last let other writers in
        self.require_sqlite(OLDEST_VERSION, "hotstove")

    def require_sqlite(self, version: tuple[int, int], needed_by: str) -> None:
        if sqlite3.sqlite_version_info < version:
            needed, found = (".".join(map(str, each)) for each in (version, sqlite3.sqlite_version_info))
            raise StoreError(
                f"{needed_by} needs SQLite {needed} or newer, and this Python has {found}.",
                "Install hotstove with a Python that brings its own SQLite, such as one from uv or conda.",
            )

    def connect(self) -> sqlite3.Connection:
        if self.name not in (":memory:", TEMPORARY) and not os.path.exists(self.name):
            make_private_folder(os.path.dirname(self.name))
            # SQLite gives its journal the mode of this file.
            os.close(os.open(self.name, os.O_CREAT | os.O_WRONLY, 0o600))
        connection = sqlite3.connect(
            "" if self.name == TEMPORARY else self.name,
            timeout=self._wait,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            # A commit survives a killed process. Only a power cut can lose the last few.
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA temp_store = MEMORY")
            connection.execute("PRAGMA cache_size = -16000")  # KB at most; only a scan or a page fills it
            if not connection.execute("PRAGMA page_count").fetchone()[0]:
                self._start_journal(connection)
            self._is_corrupt = os.path.exists(f"{self.name}-corrupt") and self._is_still_corrupt(connection)
            if self._is_corrupt:
                connection.execute("PRAGMA query_only = ON")
            connection.execute("PRAGMA busy_timeout = 0")  # from here on, `send` does the waiting
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _is_still_corrupt(self, connection: sqlite3.Connection) -> bool:
        """A store that has changed since it was found corrupt is checked again, once."""
        from hotstove.store import corruption

        if not corruption.has_changed(self.name):
            return True
        corruption.note(self.name)
        if not _is_sound(connection):
            return True
        corruption.clear(self.name)
        return False

    def _stop_writing(self) -> None:
        from contextlib import suppress

        from hotstove.store import corruption

        self._is_corrupt = True
        corruption.note(self.name)
        with suppress(sqlite3.Error):
            if self._connection is not None:
                self._connection.execute("PRAGMA query_only = ON")

    def _start_journal(self, connection: sqlite3.Connection) -> None:
        """Switch a new store to WAL mode.

        Retry, because SQLite does not wait for this lock and hooks can start together.
        """
        deadline = time.monotonic() + self._wait
        connection.execute("PRAGMA synchronous = OFF")  # an empty file has nothing to lose
        while True:
            try:
                connection.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
        connection.execute("PRAGMA synchronous = NORMAL")

    def begin(self, lock: str, outermost: bool) -> None:
        if outermost and lock == SNAPSHOT:
            self.execute("BEGIN")
        elif outermost:
            self._begin_to_write()

    def _begin_to_write(self) -> None:
        """A connection that has written for a whole turn, with no real pause, first lets the others in."""
        now = time.monotonic()
        paused = now - self.committed_at > TURN_SECONDS
        is_over = now - self._turn_began >= TURN_SECONDS
        has_begun = False
        if is_over and not paused and self._connection is not None:
            from hotstove.store.sqlite_turns import begin_after_the_others

            has_begun = begin_after_the_others(self.name, self._connection, self._wait)
        if not has_begun:
            self.execute("BEGIN IMMEDIATE")
        if paused or is_over:
            self._turn_began = time.monotonic()

    def send(self, connection: sqlite3.Connection, sql: str, parameters: Sequence[object]) -> Any:
        try:
            return Database.send(self, connection, sql, parameters)
        except sqlite3.OperationalError as error:
            from hotstove.store.sqlite_turns import is_busy, wait_for_a_turn

            if not is_busy(error):
                raise
        return wait_for_a_turn(
            self.name, lambda: Database.send(self, connection, sql, parameters), self._wait
        )

    def close_for_a_moment(self) -> None:
        """Closing waits twice for the disk, to move the journal into the file. A short one can wait for the next."""
        try:
            is_short = os.path.getsize(f"{self.name}-wal") < SHORT_JOURNAL
        except OSError:
            is_short = False
        if is_short:
            _left_open.append(self._connection)  # or Python would close it
        else:
            self.close()

    def try_lock(self, name: str) -> sqlite3.Connection | None:
        """Lock an empty database beside the store. Unlike a file lock, this works wherever SQLite does."""
        path = self.name if self.name == ":memory:" else f"{self.name}-{name}"
        try:
            if path != self.name:
                os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError:
            pass  # it exists, and closing another handle to it would release this process's lock
        connection = None
        try:
            connection = sqlite3.connect(path, timeout=0, isolation_level=None)
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as fault:
            if connection:
                connection.close()
            if fault.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                return None
            raise self.explain(fault) from fault
        return connection

    def schema_version(self) -> int:
        tables = self.column("SELECT name FROM sqlite_master WHERE type = 'table'")
        if "migrations" in tables and "causes" in tables:
            return int(self.column("SELECT MAX(version) FROM migrations")[0])
        if tables:
            raise StoreError(f"{self.name} is another program's database, not a hotstove store")
        return 0

    def columns_of(self, table: str) -> list[str]:
        return self.column("SELECT name FROM pragma_table_info(?) ORDER BY cid", table)

    def check_health(self) -> None:
        if self.column("PRAGMA quick_check(1)") != ["ok"]:
            self._stop_writing()
            raise StoreError(f"the store {self.name} {_EXPLANATIONS[sqlite3.SQLITE_CORRUPT]}.", _RECOVERY)
        if self._is_corrupt:
            from hotstove.store import corruption

            corruption.clear(self.name)
            self._is_corrupt = False
            self.execute("PRAGMA query_only = OFF")

    def erase_deleted(self) -> None:
        self.execute("VACUUM")
        with self._own_lock():  # a checkpoint that is kept out raises nothing, so SQLite must do the waiting
            self.rows(f"PRAGMA busy_timeout = {int(self._wait * 1000)}")
            try:
                self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self.rows("PRAGMA busy_timeout = 0")

    def explain(self, fault: Exception) -> StoreError:
        code = getattr(fault, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_CORRUPT:
            self._stop_writing()
        elif code == sqlite3.SQLITE_READONLY and self._is_corrupt:
            code = sqlite3.SQLITE_CORRUPT
        known = _EXPLANATIONS.get(code)
        detail = getattr(fault, "strerror", None) or fault
        return StoreError(
            f"the store {self.name} {known or f'cannot be used: {detail}'}.", _MENDS.get(code, "")
        )


def _is_sound(connection: sqlite3.Connection) -> bool:
    try:
        return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False
