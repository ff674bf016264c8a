"""Makes the writers of one SQLite file take turns.

SQLite has no queue. A writer that waits only tries again now and then, so a job that begins again at once keeps
it out for good. Here a writer that waits holds a shared lock on an empty database beside the store, and a job
that has had its turn waits until nobody holds that lock. It works wherever SQLite does, and ends with its process.
"""

import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress

from hotstove._support.light_typing import Any

POLL_SECONDS = 0.003
LONGEST_PAUSE = 0.3  # seconds; after that the job waits like anyone else, so busy hooks cannot stop it


def is_busy(error: sqlite3.Error) -> bool:
    """Whether another process has the lock. Waiting does not help a reader that tries to write after all."""
    code = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF == sqlite3.SQLITE_BUSY and code != sqlite3.SQLITE_BUSY_SNAPSHOT


def wait_for_a_turn(store: str, attempt: Callable[[], Any], seconds: float) -> Any:
    """Repeats `attempt` for as long as the store is locked, up to `seconds`, and returns its result."""
    deadline = time.monotonic() + seconds
    sign = _say_that_we_wait(store)
    try:
        while True:
            try:
                return attempt()
            except sqlite3.OperationalError as error:
                if not is_busy(error) or time.monotonic() >= deadline:
                    raise
            time.sleep(POLL_SECONDS)
    finally:
        if sign:
            sign.close()


def begin_after_the_others(store: str, connection: sqlite3.Connection, seconds: float) -> bool:
    """Takes the write lock once nobody else waits for it. False if that moment did not come soon."""
    deadline = time.monotonic() + min(seconds, LONGEST_PAUSE)
    while True:
        if not anyone_waits(store):
            with suppress(sqlite3.Error):  # the caller tries once more, and reports what is wrong
                connection.execute("BEGIN IMMEDIATE")
                return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(2 * POLL_SECONDS)


def anyone_waits(store: str) -> bool:
    if not os.path.exists(path := f"{store}-waiting"):
        return False
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as probe:
            probe.execute("PRAGMA journal_mode = MEMORY")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        return is_busy(error)
    return False


def _say_that_we_wait(store: str) -> sqlite3.Connection | None:
    """Where that cannot be done, as in a read-only folder, the writer waits unseen."""
    path, sign = f"{store}-waiting", None
    with suppress(OSError):  # it exists, and closing another handle to it would release this process's lock
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    with suppress(sqlite3.Error):
        sign = sqlite3.connect(path, timeout=0.1, isolation_level=None)
        sign.execute("BEGIN")
        sign.execute("PRAGMA schema_version").fetchall()
    return sign
