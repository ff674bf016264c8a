"""Names a project's shared file, its present state and its lessons. Every check of a call imports this."""

import os

from hotstove.calls.digest import digest

SHARED_FILE = ".hotstove/lessons.toml"


def source_of(root: str) -> str:
    return f"{root.rstrip('/')}/{SHARED_FILE}"


def stamp_of(source: str) -> float | None:
    """A number that changes whenever the file does, or None if there is no file."""
    try:
        file = os.stat(source)
    except (OSError, ValueError):
        return None
    return float(
        int(digest(f"{file.st_ino} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}", size=6), 16)
    )


def shared_id(project: str, key: str) -> str:
    """The id of a shared file's lesson. Only these ids start with `s`, so a file cannot name any other lesson."""
    return "s" + digest("shared", project, key)


def skill_lesson_id(skill_id: str) -> str:
    """The id under which a skill or a belief is listed and shared as a lesson."""
    return digest("lesson", skill_id, size=5)
