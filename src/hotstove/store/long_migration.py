"""Hands the migration of a large store to a process of its own, which ends when that is done.

A migration is all or nothing, and a hook has only seconds. If each hook began it and was cut off, every call
would be slow and the store would never be migrated.
"""

import json
import os
import subprocess
import sys
from contextlib import suppress

from hotstove.errors import StoreError
from hotstove.store.database import Database
from hotstove.store.silence import HURRIED_WAIT

# A store is large if one of these tables has more rows. Every format has them.
LARGE = {"calls": 20_000, "failures": 5_000, "runs": 2_000}
LOCK = "migration"

# The location comes on stdin, because it may hold a password.
_PROGRAM = (
    "import json, sys; sys.path[:], location = json.load(sys.stdin); "
    "from hotstove.store.migrating_process import main; main(location)"
)


def hand_over_if_large(database: Database, location: str, wait: float) -> None:
    """If the caller is in a hurry, raises StoreError while a large store is being migrated."""
    if wait > HURRIED_WAIT or getattr(sys, "frozen", False):  # a frozen program has no Python to start
        return
    if not _is_large(database):
        return
    if lock := database.try_lock(LOCK):  # so nobody has begun
        lock.close()
        with suppress(subprocess.TimeoutExpired):
            if _start(location).wait(wait) == 0:
                return
    raise StoreError(
        f"the store {database.name} is being upgraded to this release's format. Try again in a minute.",
        "If this lasts, run `hotstove consolidate`. It finishes the upgrade, or says what is wrong.",
    )


def _is_large(database: Database) -> bool:
    return any(database.row(f"SELECT 1 FROM {table} LIMIT 1 OFFSET {rows}") for table, rows in LARGE.items())


def _start(location: str) -> "subprocess.Popen[bytes]":
    """It shares no pipe and no process group with the caller, so a host neither waits for it nor ends it."""
    try:
        process = subprocess.Popen(
            [sys.executable, "-I", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
        assert process.stdin
        with process.stdin:
            process.stdin.write(json.dumps([list(map(os.fspath, sys.path)), location]).encode())
    except OSError as error:
        raise StoreError(
            f"the store's upgrade could not be started: {error}. Run `hotstove consolidate` once."
        ) from error
    return process
