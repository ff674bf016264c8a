"""Finds transcript files."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from hotstove.transcripts.formats import FORMATS
from hotstove.transcripts.openhands_folder import event_files

_SKIPPED_FOLDERS = (".git", "node_modules")
_SIDE_FILES = (".DS_Store", *(pattern for kind in FORMATS for pattern in kind.side_files))


def default_locations() -> list[Path]:
    """The transcript folders and databases of the agents that this user has run."""
    return [path for kind in FORMATS for path in kind.default_locations() if os.path.exists(path)]


def find_files(paths: Iterable[Path]) -> list[Path]:
    """Every file in or under these paths, once, the least recently changed first.

    A path that is missing or cannot be listed is kept, so that reading it reports why. OpenHands'
    files of one event each are given as their folder.
    """
    seen: set[object] = set()
    found = [entry for path in paths for entry in _walk(Path(path), seen)]
    return [path for _, path in sorted(found)]


def is_side_file(path: Path) -> bool:
    """Whether hosts keep such a file beside their transcripts, so that it deserves no complaint."""
    return any(path.match(pattern) for pattern in _SIDE_FILES)


def _names(folder: Path) -> list[str] | None:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return None


def _walk(root: Path, seen: set[object]) -> Iterator[tuple[int, Path]]:
    waiting = [root]
    while waiting:
        path = waiting.pop()
        try:
            status = path.stat()
        except (OSError, ValueError):
            if path not in seen:
                seen.add(path)
                yield 0, path
            continue
        # Some file systems give every file the inode number 0.
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        if identity in seen:
            continue
        seen.add(identity)
        is_folder = stat.S_ISDIR(status.st_mode)
        if is_folder and (names := _names(path)) is not None:
            passed_over = set(_SKIPPED_FOLDERS)
            if events := event_files(path):
                passed_over.update(file.name for file in events)
                yield status.st_mtime_ns, path
            waiting += [path / name for name in reversed(names) if name not in passed_over]
        elif is_folder or stat.S_ISREG(status.st_mode) or path is root:
            # A pipe that nobody named would block the scan for ever.
            yield status.st_mtime_ns, path
