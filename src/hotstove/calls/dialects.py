"""Tells whether PowerShell or cmd runs a script, which hosts do not always say."""

import re

from hotstove._support.light_typing import TYPE_CHECKING, Any
from hotstove.calls.paths import basename, has_drive, is_windows
from hotstove.calls.records import Command, Script
from hotstove.calls.tools import WINDOWS_SHELLS
from hotstove.calls.windows_shell import read_windows_shell

if TYPE_CHECKING:
    from hotstove.calls.records import Shell

_QUOTED_OR_FOLDED = r"""'[^']*+'|"[^"]*+"| \\\n"""
_VERBS = frozenset(
    {"get", "set", "new", "remove", "copy", "move", "rename", "test", "select", "write", "out", "invoke"}
    | {"start", "stop", "add", "import", "push", "where", "foreach", "format", "measure", "sort", "expand"}
)


def reread(script: Script, tool: str, arguments: dict[str, Any], directory: str) -> Script:
    """Reads the script again if PowerShell or cmd runs it. It has been read as Bash so far."""
    text, commands, _ = script
    words = arguments.get("command", arguments.get("cmd"))
    named = arguments.get("shell")
    if isinstance(words, list) and len(words) > 2:
        # Any other option, such as -ExecutionPolicy, makes it another action.
        options = [
            word for word in map(str.lower, map(str, words[1:-1])) if word not in ("-nologo", "-noprofile")
        ]
        if options in (["-command"], ["-c"], ["/c"]) and (shell := _shell(str(words[0]))):
            return Script(str(words[-1]), read_windows_shell(str(words[-1]), directory, shell), shell)
    on_windows = is_windows(directory)
    is_text = not isinstance(words, list)
    if is_text and (shell := _shell(named if isinstance(named, str) and named else tool)):
        return Script(text, read_windows_shell(text, directory, shell), shell)
    if not (is_text and _looks_like_windows(text, commands, on_windows)):
        return script._replace(shell="windows" if on_windows else "")
    # PowerShell is only a guess, so give up if Bash would split the commands differently.
    disputed = "`" in text or '\\"' in text or "\\'" in text
    if disputed or any(command.env or command.wrappers for command in commands):
        return Script(text, (), "windows")
    return Script(text, read_windows_shell(text, directory, "powershell"), "windows")


def _shell(program: str) -> "Shell":
    return WINDOWS_SHELLS.get(basename(program).lower().removesuffix(".exe"), "")


def _looks_like_windows(text: str, commands: tuple[Command, ...], on_windows: bool) -> bool:
    """Guesses from the script's words, because hosts name their tool Bash whichever shell runs it."""
    if not commands:
        return on_windows or any(map(_only_in_powershell, text[:100].split()[:1]))
    if any(command.words and _only_in_powershell(command.words[0]) for command in commands):
        return True
    if not on_windows:
        words = (word for command in commands for word in command.words) if "\\" in text else ()
        return any(word.startswith(".\\") or ("\\" in word and has_drive(word)) for word in words)
    if any(operator == "<<" for command in commands for operator, _ in command.redirects):
        return False
    return "`" in text or '\\"' in text or ("\\" in text and "\\" in re.sub(_QUOTED_OR_FOLDED, "", text))


def _only_in_powershell(word: str) -> bool:
    verb, _, noun = word.partition("-")
    return word[:5].lower() == "$env:" or (noun[:1].isupper() and noun.isalpha() and verb.lower() in _VERBS)
