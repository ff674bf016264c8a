"""Reads the lists and pipelines of PowerShell and cmd. Blocks, subexpressions and here-strings are not read."""

import re

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.paths import resolve
from hotstove.calls.records import Command
from hotstove.calls.shell import MAX_COMMANDS, MAX_SCRIPT
from hotstove.calls.words import JOINTS

if TYPE_CHECKING:
    from hotstove.calls.records import Joint

_REDIRECT = r"[1-6*]?>&[12]|[1-6*]?>>?"
# Each finds a joint, a redirection, a word, or something that is not understood.
_TOKENS = {
    "powershell": rf"""#[^\r\n]*+|`\r?\n|(&&|\|\||[;|&\r\n])|({_REDIRECT})"""
    r"""|((?:[^\s'"`;&|<>(){}]++|'[^']*+'|"(?:[^"`]++|`.)*+"|`[^\r\n])++)|([^ \t])""",
    "cmd": rf"""(&&|\|\||[|&\r\n])|({_REDIRECT}|<)|((?:[^\s"^&|<>()]++|"[^"\r\n]*+")++)|([^ \t])""",
}
_QUOTED = {"powershell": r"""'((?:[^']|'')*+)'|"((?:[^"`]|`.)*+)"|`(.)""", "cmd": r'"([^"]*+)"'}
_NOT_READ = ("$(", "@'", '@"', "--%", "‘", "’", "“", "”")
_CHANGES_DIRECTORY = frozenset({"cd", "chdir", "sl", "set-location", "pushd", "push-location"})
_NOT_A_DIRECTORY = ("-path", "-literalpath", "/d")


def read_windows_shell(script: str, directory: str, shell: str) -> tuple[Command, ...]:
    """The script's commands, or none if it cannot be read.

    Each has `shell` as its wrapper, because a name such as `cp` means something else there than in Bash.
    """
    if len(script) > MAX_SCRIPT or any(mark in script for mark in _NOT_READ):
        return ()
    commands: list[Command] = []
    joint: Joint = ""
    redirect = ""
    words: list[str] = []
    redirects: list[tuple[str, str]] = []
    for operator, arrow, word, other in re.findall(_TOKENS[shell], script + "\n", re.DOTALL):
        if other or (redirect and (operator or arrow)) or len(commands) > MAX_COMMANDS:
            return ()
        if "&" in arrow:
            redirects.append((arrow[:-1], arrow[-1]))
        elif arrow:
            redirect = arrow
        elif word and redirect:
            redirects.append((redirect, _unquote(word, shell)))
            redirect = ""
        elif word:
            words.append(word)
        elif operator == "&" and shell == "powershell":
            if words:  # a background job; before a command, it is the call operator
                return ()
        elif operator and words:
            commands.append(_command(tuple(words), directory, joint, tuple(redirects), shell))
            directory = _directory_after(commands[-1])
            joint, words, redirects = JOINTS[operator] if operator in ("&&", "||", "|") else ";", [], []
        elif operator and (redirects or operator not in "\r\n;"):
            return ()
    return () if words or redirects or joint not in ("", ";") else tuple(commands)


def _command(
    words: tuple[str, ...], directory: str, joint: "Joint", redirects: tuple[tuple[str, str], ...], shell: str
) -> Command:
    argv = tuple(_unquote(word, shell) for word in words)
    env = _assignment(words, shell)
    if env:
        return Command((), (), directory, joint, (env,), (shell,), redirects)
    return Command(argv, words, directory, joint, (), (shell,), redirects)


def _assignment(words: tuple[str, ...], shell: str) -> str:
    """NAME=value, if the words set a variable and run nothing."""
    if shell == "cmd":
        pair = _unquote(" ".join(words[1:]), shell) if words[0].lower() == "set" else ""
        return pair if "=" in pair and pair.partition("=")[0].isidentifier() else ""
    name, _, value = (part.strip() for part in " ".join(words).partition("="))
    literal = value[:1] in ("'", '"') or value.isdigit()
    if name[:5].lower() == "$env:" and name[5:].isidentifier() and literal:
        return f"{name[5:]}={_unquote(value, shell)}"
    return ""


def _unquote(word: str, shell: str) -> str:
    def inside(found: re.Match[str]) -> str:
        text = found[found.lastindex or 0]
        return text.replace("''", "'") if found[0][0] == "'" else text

    return word if word.isalnum() else re.sub(_QUOTED[shell], inside, word, flags=re.DOTALL)


def _directory_after(command: Command) -> str:
    name = command.program.lower()
    if name in ("popd", "pop-location"):
        return "$OLDPWD"
    if name not in _CHANGES_DIRECTORY:
        return command.directory
    target = " ".join(word for word in command.argv[1:] if word.lower() not in _NOT_A_DIRECTORY)
    unclear = not target or target[0] in "-+%"
    return "$OLDPWD" if unclear else resolve(target.replace("\\", "/"), command.directory)
