"""The records that describe a call.

Paths in them use forward slashes. A path is absolute where the call's directory is known, and otherwise
relative to wherever the run began.
"""

from functools import lru_cache

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.calls.paths import basename

if TYPE_CHECKING:
    from typing import Literal

    Family = Literal["shell", "read", "search", "write", "edit", "wait", "note", "other"]
    Joint = Literal["", "&&", "||", ";", "|", "&"]
    # "" is a POSIX shell. "windows" may be PowerShell, cmd or Git Bash.
    Shell = Literal["", "powershell", "cmd", "windows"]


class Command(NamedTuple):
    """One simple command of a shell script. `bash -c` scripts are split into their own commands."""

    argv: tuple[str, ...]  # unquoted, without assignments, wrappers and redirections; may be empty
    words: tuple[str, ...]  # argv as it was typed
    directory: str  # where it runs, after any `cd` before it; "" if unknown
    joint: "Joint"  # what joins it to the command before; "" for the first
    env: tuple[str, ...] = ()  # NAME=value
    wrappers: tuple[str, ...] = ()  # such as ("sudo", "-n") or ("timeout", "5")
    redirects: tuple[tuple[str, str], ...] = ()  # (operator, target), or ("<<", the here-document)
    nested: bool = False  # inside a loop, condition, function or substitution: it may not run

    @property
    def in_windows_shell(self) -> bool:
        """PowerShell and cmd give familiar names, such as `cp` and `set`, other arguments and meanings."""
        return self.wrappers in (("powershell",), ("cmd",))

    @property
    def program(self) -> str:
        """The program's bare name: `python3` for `/usr/bin/python3`."""
        return _bare_name(self.argv[0]) if self.argv else ""


@lru_cache(maxsize=256)
def _bare_name(path: str) -> str:
    return basename(path).removesuffix(".exe")


class Script(NamedTuple):
    text: str
    commands: tuple[Command, ...]
    shell: "Shell" = ""


class Action(NamedTuple):
    """What a call does, with cosmetic differences removed."""

    tool: str  # as the host names it
    family: "Family"
    arguments: dict[str, Any]  # the call's input
    directory: str  # where the call starts; "" if unknown
    key: str  # equal for calls that do the same
    script: str = ""  # a shell call's command line
    commands: tuple[Command, ...] = ()  # empty if the script cannot be parsed
    paths: tuple[str, ...] = ()  # the files that a file tool names, resolved
    limit: float | None = None  # the call's own time limit, in the unit that its tool uses
    reads: bool = False  # its author says that the tool changes nothing
    retry: str = ""  # the retry condition that its author gives, as JSON
    place: str = ""  # where its tool runs commands; "" for this machine


class Outcome(NamedTuple):
    """What came back, as the host reported it."""

    ok: bool
    exit_code: int | None = None
    output: str = ""
