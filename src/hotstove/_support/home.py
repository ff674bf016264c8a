"""Finds the folder where hotstove keeps its files.

It avoids platformdirs, which is too slow to import in a hook.
"""

import os
import sys


def data_folder() -> str:
    if chosen := os.environ.get("HOTSTOVE_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "hotstove")


def make_private_folder(path: str) -> None:
    """Creates `path`, and whatever is missing above it, for this user alone."""
    if path and not os.path.isdir(path):
        if (parent := os.path.dirname(path)) != path:
            make_private_folder(parent)
        os.makedirs(path, mode=0o700, exist_ok=True)
