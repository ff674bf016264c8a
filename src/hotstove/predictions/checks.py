"""Runs checks on this machine. They come only from a packet that the local caller has just passed."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from typing import NamedTuple

from hotstove._support.files import encoding_of
from hotstove.machine.files import holds_text
from hotstove.predictions.items import Check
from hotstove.privacy.terminal import one_line

COMMAND_SECONDS = 120
MAX_HASHED = 100_000_000  # bytes; a larger file is known by its size and time
MAX_ENTRIES = 50_000
_SKIPPED_FOLDERS = frozenset({".git", ".venv", "node_modules", "__pycache__"})


class Checked(NamedTuple):
    met: bool | None  # None if this machine cannot tell
    seen: str


def run_check(check: Check, before: dict[str, str], output: str) -> Checked:
    """Run one check. `before` has the `state_of` each path that should change, taken at the prediction."""
    kind, value, file = check
    if kind in ("exists", "absent"):
        found = os.path.exists(os.path.expanduser(value))
        return Checked(found == (kind == "exists"), f"{value} {'exists' if found else 'does not exist'}")
    if kind == "changed":
        if value not in before:
            return Checked(None, f"{value} was not looked at beforehand")
        changed = state_of(value) != before[value]
        return Checked(changed, f"{value} {'changed' if changed else 'did not change'}")
    if kind == "contains":
        return _contains(file, value)
    if kind == "output_matches":
        matches = bool(re.search(value, output, re.MULTILINE))
        return Checked(matches, f"the output {'matches' if matches else 'does not match'} {value}")
    return _succeeds(value)


def state_of(path: str) -> str:
    """Return a fingerprint of the path. Writing a file again with the same contents does not change it."""
    path = os.path.expanduser(path)
    try:
        link, status = os.path.realpath(path), os.stat(path)
        if os.path.isdir(path):
            return hashlib.sha256(ascii((link, sorted(files_under(path).items()))).encode()).hexdigest()
        if not os.path.isfile(path) or status.st_size > MAX_HASHED:
            return f"{status.st_size}:{status.st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(link))).hexdigest()
    except (OSError, ValueError):
        return ""


def files_under(root: str) -> dict[str, tuple[int, int]]:
    """The size and time of each file, by its path from `root`."""
    found: dict[str, tuple[int, int]] = {}
    for visited, (folder, folders, names) in enumerate(os.walk(root)):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        for name in names:
            try:
                status = os.lstat(path := os.path.join(folder, name))
            except OSError:
                continue
            found[os.path.relpath(path, root).replace(os.sep, "/")] = (status.st_size, status.st_mtime_ns)
        if visited + len(found) > MAX_ENTRIES:
            break
    return found


def _contains(path: str, text: str) -> Checked:
    if not os.path.isfile(real := os.path.expanduser(path)):
        return Checked(False, f"there is no file {path}")
    try:
        with open(real, "rb") as file:
            if not (start := file.read(200)):
                return Checked(False, f"{path} is empty")
    except OSError as error:
        return Checked(False, f"{path} cannot be read: {error.strerror}")
    if holds_text(real, text):
        return Checked(True, f"{path} contains {text}")
    if len(start) <= 24:  # quote only a tiny file, such as a version: a longer one could hold a secret
        return Checked(
            False, f"{path} holds {one_line(start.decode(encoding_of(start), 'replace'), 24)}, not {text}"
        )
    return Checked(False, f"{path} does not contain {text}")


def _succeeds(command: str) -> Checked:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, shell=True, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            code = process.wait(COMMAND_SECONDS)
        except subprocess.TimeoutExpired:
            return Checked(False, f"{command} was still running after {COMMAND_SECONDS} s")
        finally:
            if process.poll() is None:
                if sys.platform == "win32":
                    subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
    return Checked(code == 0, f"{command} exits with {code}")
