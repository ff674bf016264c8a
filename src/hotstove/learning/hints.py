"""Whether an error may have been written by the project, and whether a fix only did what that error said."""

import re

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.goals import CHECKS, purpose_of
from hotstove.calls.programs import installed_packages
from hotstove.calls.records import Command

if TYPE_CHECKING:
    from hotstove.learning.changes import Change
    from hotstove.learning.tries import Try

_TASK_RUNNERS = frozenset({"make", "just", "task", "rake", "tox", "nox", "npm", "pnpm", "yarn", "bun"})
_NOT_FOUND = 127  # the shell's exit code
_MIN_WORD = 4  # shorter words, such as `run`, are in many errors by chance


def runs_project_code(command: Command) -> bool:
    """Such as `make test`, `./check.sh` or `npm install`. The project can make these print any error."""
    purpose = purpose_of(command)
    if purpose.reports or any(word[:1] != "." for word in installed_packages(command) or ()):
        return False
    return (
        purpose.goal in (*CHECKS, "build", "install", "commit")
        or purpose.program in _TASK_RUNNERS
        or bool(re.search(r"/|\.[a-z]| run\b", purpose.lead))
    )


def follows_a_hint(failed: "Try", changes: "list[Change]") -> bool:
    """Whether a change brings in a word that the project printed, other than the name of what was missing."""
    if failed.family != "shell" or not runs_project_code(failed.command):
        return False
    if failed.need == failed.command.program and failed.failure and failed.failure.exit_code == _NOT_FOUND:
        return False  # the command never started
    brought = " ".join(
        span for each in changes for span in each.text.partition(" instead of ")[0].split("`")[1::2]
    )
    new = _words(brought) - _words(f"{failed.script} {failed.need}")
    return not new.isdisjoint(_words(failed.error))


def _words(text: str) -> set[str]:
    words = (word.rstrip(".,:") for word in re.findall(r"[^\s'\"`()]+", text))
    return {word for word in words if len(word) >= _MIN_WORD}
