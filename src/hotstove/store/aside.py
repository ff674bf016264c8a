"""The files of the events that wait for a store which could not be written to.

Each event is one private file, named after its time and its run. The folder exists only while something waits, so
a hook usually has just that to check.
"""

import json
import os
import time
from contextlib import suppress

from hotstove._support.home import make_private_folder
from hotstove._support.light_typing import Any
from hotstove.calls.digest import digest
from hotstove.errors import StoreError

MAX_EVENTS = 5000
MAX_BYTES = 50_000_000
ABANDONED_SECONDS = 60  # a file that is still half written after this long was left by a killed process
_WHOLE = ".json"


def add(folder: str, run_id: str, event: object) -> None:
    """Raises StoreError if there is no room. The caller has removed the event's secrets."""
    text = json.dumps(event, separators=(",", ":"), default=repr, skipkeys=True).encode()
    path = os.path.join(folder, f"{time.time_ns():020}-{digest(run_id)}-{os.urandom(4).hex()}")
    waiting = names(folder)
    if len(waiting) >= MAX_EVENTS or sum(_size(folder, each) for each in waiting) + len(text) > MAX_BYTES:
        raise StoreError(f"an event was lost, because {folder} is full of events that wait for the store.")
    try:
        with open(_create(path), "wb") as file:
            file.write(text)
        os.replace(path, path + _WHOLE)
    except OSError as error:
        with suppress(OSError):
            os.remove(path)
        raise StoreError(
            f"an event was lost, because {folder} cannot be written to: {error.strerror}."
        ) from error


def names(folder: str) -> list[str]:
    """The events that wait, the oldest first."""
    try:
        return sorted(name for name in os.listdir(folder) if name.endswith(_WHOLE))
    except OSError:
        return []


def by_run(folder: str) -> dict[str, list[str]]:
    """The same, under the digest of each run's id."""
    runs: dict[str, list[str]] = {}
    for name in names(folder):
        runs.setdefault(name.partition("-")[2].partition("-")[0], []).append(name)
    return runs


def read(folder: str, name: str) -> Any:
    with open(os.path.join(folder, name), "rb") as file:
        return json.load(file)


def waits(folder: str, name: str) -> bool:
    return os.path.exists(os.path.join(folder, name))


def remove(folder: str, name: str) -> None:
    with suppress(OSError):
        os.remove(os.path.join(folder, name))


def tidy(folder: str) -> None:
    """Removes what killed processes have left, and the folder if that was all."""
    with suppress(OSError):
        for name in os.listdir(folder):
            path = os.path.join(folder, name)
            if not name.endswith(_WHOLE) and abs(time.time() - os.path.getmtime(path)) > ABANDONED_SECONDS:
                os.remove(path)
        os.rmdir(folder)


def _create(path: str) -> int:
    """Another process may remove the empty folder at any moment."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    for _ in range(5):
        with suppress(FileNotFoundError, FileExistsError):
            make_private_folder(os.path.dirname(path))
            return os.open(path, flags, 0o600)
    return os.open(path, flags, 0o600)


def _size(folder: str, name: str) -> int:
    try:
        return os.path.getsize(os.path.join(folder, name))
    except OSError:
        return 0
