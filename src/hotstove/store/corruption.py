"""Remembers that a SQLite store was found corrupt, so that nothing writes to it until it is replaced or mended.

The record is a file beside the store. It says which file was corrupt, and when that file had last changed.
"""

import os
from contextlib import suppress


def note(store: str) -> None:
    with suppress(OSError):
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with open(os.open(f"{store}-corrupt", flags, 0o600), "w", encoding="ascii") as file:
            file.write(_stamp(store))


def has_changed(store: str) -> bool:
    """Whether the store may have been replaced or mended since it was noted."""
    try:
        with open(f"{store}-corrupt", encoding="ascii", errors="replace") as file:
            return file.read() != _stamp(store)
    except OSError:
        return True


def clear(store: str) -> None:
    with suppress(OSError):
        os.remove(f"{store}-corrupt")


def _stamp(store: str) -> str:
    status = os.stat(store)
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns}"
