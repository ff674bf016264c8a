"""Tells the two versions of OpenCode apart, which have the same command."""

import re
import shutil
import subprocess

_SECONDS = 20


def is_version_2() -> bool:
    """Whether the `opencode` on PATH says that it is version 2 or later."""
    try:
        printed = subprocess.run(
            [shutil.which("opencode") or "opencode", "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return False
    found = re.search(rb"(\d+)\.\d+\.\d+", printed)
    return found is not None and int(found[1]) >= 2
