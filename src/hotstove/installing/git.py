"""Keeps a file that holds this machine's paths out of git."""

import os
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from hotstove.errors import InputError

# Git sets these while a git hook runs. They would send our git commands to that hook's repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


class GitFile(NamedTuple):
    """A path inside a work tree. The file need not exist."""

    root: Path
    relative: str
    exclude_file: Path

    def is_tracked(self) -> bool:
        return bool(_git(self.root, "--literal-pathspecs", "ls-files", "--", self.relative))

    def is_unignored(self) -> bool:
        """A `!` rule in a .gitignore outranks the exclude file."""
        rule = _git(self.root, "check-ignore", "--verbose", "--no-index", "--", f"./{self.relative}")
        return bool(re.match(r"[^\t]*\.gitignore\"?:\d+:!", rule))

    def excluded(self, rules: bytes) -> bytes:
        lines = self.included(rules).split(b"\n")
        if len(lines) <= rules.count(b"\n"):
            return rules
        at = len(lines) if lines[-1] else len(lines) - 1
        return b"\n".join([*lines[:at], *self._block(), *lines[at:]])

    def included(self, rules: bytes) -> bytes:
        lines = rules.split(b"\n")
        for at in range(len(lines)):
            if [line.rstrip(b"\r") for line in lines[at : at + 2]] == self._block():
                return b"\n".join(lines[:at] + lines[at + 2 :])
        return rules

    def _block(self) -> list[bytes]:
        """Return our two lines. Worktrees share the exclude file, so each names itself and removes only its own."""
        pattern = re.sub(r"([\\*?\[])", r"\\\1", self.relative)
        lines = (f"# hotstove's hook in {self.root}", f"/{pattern}")
        return [os.fsencode(line.replace("\n", "?")) for line in lines]


def locate(path: Path) -> GitFile | None:
    """Follows links, since the file at their end is the one that is written."""
    real = Path(os.path.realpath(path))
    if not any(os.path.exists(folder / ".git") for folder in real.parents):
        return None
    folder = next(each for each in real.parents if os.path.isdir(each))
    top = _git(folder, "rev-parse", "--show-toplevel")
    if not top or not real.is_relative_to(root := Path(os.path.realpath(top))):
        return None
    exclude_file = root / _git(root, "rev-parse", "--git-path", "info/exclude")
    return GitFile(root, real.relative_to(root).as_posix(), exclude_file)


def _git(folder: Path, *arguments: str) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    try:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments],
            env={**environment, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"cannot ask git what it tracks in {folder}: {error}") from error
    if done.returncode > 1 and b"not a git repository" not in done.stderr:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"cannot ask git what it tracks in {folder}: {reason}")
    return os.fsdecode(done.stdout).removesuffix("\n")
