"""Remembers that a database did not answer, so that the next hooks do not wait for it.

Each hook is a new process, so the record is an empty file whose time says when the database was silent.
"""

import os
import time
from contextlib import suppress

from hotstove._support.home import data_folder, make_private_folder
from hotstove.calls.digest import digest
from hotstove.errors import StoreError

# Hooks and framework adapters wait no longer than this for another writer, because an agent waits for them.
HURRIED_WAIT = 2.0
PAUSE_SECONDS = 30
MEND = "Check the database and the network. If it is only far away, add ?connect_timeout=3 to its URL."
CONSEQUENCE = (
    f"Hooks let calls pass unchecked, keep them aside, and try it again every {PAUSE_SECONDS} seconds."
)


def refuse_if_silent(url: str, wait: float) -> None:
    """Raise StoreError if the caller is in a hurry, and the database was silent a moment ago."""
    with suppress(OSError):
        if wait <= HURRIED_WAIT and abs(time.time() - os.path.getmtime(_path(url))) < PAUSE_SECONDS:
            raise StoreError(f"the PostgreSQL store did not answer a moment ago. {CONSEQUENCE}", MEND)


def note_silence(url: str) -> None:
    with suppress(OSError):
        make_private_folder(data_folder())
        with open(_path(url), "wb"):
            os.utime(_path(url))


def note_answer(url: str) -> None:
    with suppress(OSError):
        os.remove(_path(url))


def _path(url: str) -> str:
    return os.path.join(data_folder(), f"silent-{digest(url.rpartition('@')[2])}")  # without the password
