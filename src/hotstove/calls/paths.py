"""Paths as text. They may come from another machine, so nothing here looks at a disk."""

import posixpath
import re
from functools import lru_cache

from hotstove.calls.digest import digest

MAX_PATH = 4096
MAX_REBASED = 200_000  # characters; longer text is left as it is

_LONG_FORMS = (("//?/UNC/", "//"), ("//?/", ""))


def has_drive(path: str) -> bool:
    return path[1:3] in (":/", ":\\") and path[0].isalpha()


def is_windows(path: str) -> bool:
    """Whether a resolved path is on a drive or a network share."""
    return has_drive(path) or path.startswith("//")


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$", "\\\\")) or has_drive(path)


def resolve(path: str, directory: str = "") -> str:
    """`path` as seen from `directory`, normalised. The unknown directory, where a run began, is "".

    A path over `MAX_PATH` names no file, and is replaced by a short name that stands for it alone.
    """
    if len(path) + len(directory) > MAX_PATH:
        return f"$TOO_LONG/{digest(path, directory)}"
    return _resolve(path, directory)


@lru_cache(maxsize=512)
def _resolve(path: str, directory: str) -> str:
    if has_drive(path) or is_windows(directory) or path.startswith((".\\", "..\\", "\\\\")):
        path = _with_slashes(path, directory)
    if directory and not is_absolute(path):
        path = f"{directory.rstrip('/')}/{path}"
    if has_drive(path):
        return f"{path[0].upper()}:{posixpath.normpath('/' + path[2:].lstrip('/'))}"
    path = posixpath.normpath(path)
    return "" if path == "." else path


def _with_slashes(path: str, directory: str) -> str:
    if path.startswith("\\" * 4):  # as Python and JSON print it
        path = path.replace("\\\\", "\\")
    if path[:1] == "\\" and path[1:2] != "\\" and has_drive(directory):
        path = directory[:2] + path
    path = path.replace("\\", "/")
    for prefix, short in _LONG_FORMS:
        if path.startswith(prefix):
            return short + path.removeprefix(prefix)
    return path


def basename(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def is_within(path: str, directory: str) -> bool:
    if is_windows(directory):
        path, directory = path.lower(), directory.lower()
    return path == directory or path.startswith(directory.rstrip("/") + "/")


def rebase(text: str, root: str, onto: str = "") -> str:
    """`text` with each path under `root` made relative to it, or moved under `onto`."""
    if len(text) > MAX_REBASED:
        return text
    if is_windows(root) and len(root) > 3:
        return _rebase_windows(text, root, onto)
    if len(root) < 2 or root not in text:
        return text
    before, *pieces = text.split(root)
    result = [before]
    for piece in pieces:
        if _continues_name(result[-1][-1:]) or _continues_name(piece[:1]):
            result.append(root + piece)
        elif onto:
            result.append(onto + piece)
        elif piece[:1] == "/" and piece[1:2].strip("'\"` \n/"):
            result.append(piece[1:])
        else:
            result.append("." + piece)
    return "".join(result)


def _continues_name(character: str) -> bool:
    return character.isalnum() or character in ("-", "_", ".", "~")


def _rebase_windows(text: str, root: str, onto: str) -> str:
    """Matches the root in any case and with either slash. Later slashes are kept, since they matter to Git Bash."""
    spellings = r"(?:/|\\\\?)".join(map(re.escape, root.split("/")))
    pattern = rf"""(?i)(?<![\w.~-]){spellings}(?![\w.~-])(/(?=[^'"` \n/]))?"""
    return re.sub(pattern, lambda found: onto + (found[1] or "") if onto else "" if found[1] else ".", text)
