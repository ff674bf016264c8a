"""The command that a host runs: `PYTHON -I -S LAUNCHER hook HOST || true`. Its form is public."""

import re
import shlex
import sys

from hotstove.installing.launcher import LAUNCHER, launcher_path

WINDOWS = sys.platform == "win32"

_ENDING = r"\s*(?:\|\|\s*true|;\s*exit 0)?\s*"
_CALL = re.compile(rf"\s*(?:&\s+)?(.*\shook\s+[a-z-]+){_ENDING}")
_PROGRAM = re.compile(rf"(?:.*[/\\])?(?:{re.escape(LAUNCHER)}|hotstove(?:\.exe)?)", re.IGNORECASE)


def hook_argv(host: str) -> list[str]:
    # Not resolved: only the link inside a virtual environment knows that environment's packages.
    return [sys.executable, "-I", "-S", str(launcher_path()), "hook", host]


def hook_line(host: str, windows: bool, powershell: bool) -> str:
    """Return the shell line. It always exits with 0, since some exit codes make a host block the call.

    On Windows, `powershell` says that the host always uses PowerShell. Otherwise the line suits Git Bash too.
    """
    argv = hook_argv(host)
    if windows and powershell:
        python, launcher = ("'" + re.sub("(['‘’])", r"\1\1", path) + "'" for path in (argv[0], argv[3]))
        return f"& {python} -I -S {launcher} hook {host}; exit 0"
    if windows:
        return " ".join(map(_for_bash_and_powershell, argv)) + "; exit 0"
    return shlex.join(argv) + " || true"


def _for_bash_and_powershell(word: str) -> str:
    """Quote only the special characters, as in `C:/Program' 'Files`.

    PowerShell takes a word that starts with a quote for text, not for a program. It also counts curly
    apostrophes as quotes.
    """
    return re.sub(
        r"(['‘’‚‛]+)|[^\w/:.'‘’‚‛-]+",
        lambda found: f'"{found[0]}"' if found[1] else f"'{found[0]}'",
        word.replace("\\", "/"),
    )


def argv_of_line(command: str) -> list[str]:
    """Split a hook line that any release wrote. Return [] for other commands, and for a longer script."""
    found = _CALL.fullmatch(command)
    if not found:
        return []
    if command.lstrip().startswith("&"):
        pieces = re.findall(r"'((?:[^']|'')*)'|(\S+)", found[1])
        words = [re.sub(r"(['‘’])\1", r"\1", quoted) or bare for quoted, bare in pieces]
    else:
        lexer = shlex.shlex(found[1], posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError:
            return []
    if len(words) < 3 or words[0] == "echo" or any(not word.strip("();<>|&") for word in words):
        return []
    return words if _PROGRAM.fullmatch(words[-3]) else []


def is_ours(command: object) -> bool:
    return isinstance(command, str) and bool(argv_of_line(command))
