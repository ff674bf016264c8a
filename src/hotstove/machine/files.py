"""Checks this machine's files and programs.

Such a check can release a hold. It never starts one, because a hook's environment may differ from the agent's.
"""

import os

from hotstove._support.home import data_folder

MAX_ENTRIES = 3000
# Running a program changes these, so a change in them shows nothing.
_MADE_FOLDERS = frozenset({"node_modules", "__pycache__", "target", "build", "dist", "venv"})
_MADE_FILES = (".log", ".pyc", ".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal", ".jsonl", ".out")


def find_program(name: str, directory: str = "") -> str | None:
    """Does what `shutil.which` does. That module is too slow to import in a hook."""
    folders = [directory] if "/" in name else os.environ.get("PATH", "").split(os.pathsep)
    endings = os.environ.get("PATHEXT", "").split(";") if os.name == "nt" else []
    for folder in folders:
        for ending in ("", *endings):
            path = os.path.join(folder, name + ending)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def on_disk(path: str, root: str) -> str:
    """A stored path as this machine has it, or "" if it is relative to an unknown folder."""
    path = os.path.join(root, os.path.expanduser(path))
    return path if os.path.isabs(path) else ""


def changed_at(path: str | None) -> float | None:
    """When the file, or the link that names it, was last made or changed."""
    try:
        statuses = (os.stat(path), os.lstat(path)) if path else ()
    except (OSError, ValueError):
        return None
    times = [each.st_ctime for each in statuses]
    if os.name == "nt":  # there `st_ctime` is when the file was made
        times += [each.st_mtime for each in statuses]
    return max(times, default=None)


def fingerprint(path: str) -> str:
    """Differs once the file or its permissions have changed, and is "" if there is no such file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}:{status.st_mode}:{status.st_uid}"


def holds_text(path: str, text: str) -> bool:
    """Whether the file has the text in UTF-8, or in UTF-16 if it says so. False if it cannot be read."""
    import mmap

    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "utf-8")
            return data.find(text.encode(encoding, "replace")) >= 0
    except (OSError, ValueError):  # an empty file cannot be mapped
        return False


def newer_file(root: str, since: float) -> str:
    """A file that a person or another agent has changed, among those nearest the top of `root`."""
    folders, left = [root], MAX_ENTRIES
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if (left := left - 1) < 0:
                        return ""
                    if entry.is_dir(follow_symlinks=False):
                        if (
                            entry.name[0] != "."
                            and entry.name not in _MADE_FOLDERS
                            and entry.path != data_folder()
                        ):
                            folders.append(entry.path)
                    elif (
                        not entry.name.endswith(_MADE_FILES)
                        and entry.stat(follow_symlinks=False).st_mtime > since
                    ):
                        return entry.path
        except OSError:
            continue
    return ""
