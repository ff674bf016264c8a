"""Exit codes that a call prints itself, as in `npm test; echo rc=$?`."""

import re

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.records import Command

_VARIABLES = ("$?", "${?}", "${PIPESTATUS[0]}", "$PIPESTATUS", "$pipestatus[1]", "$LASTEXITCODE")
_MAX_OUTPUT = 3000  # characters before a code, in which its error is looked for


class Status(NamedTuple):
    """The exit code of the commands from `first` to `last`, which `&&`, `||` and `|` join."""

    first: int
    last: int
    code: int
    output: str = ""  # what was printed since the code before it


def start_of_list(commands: tuple[Command, ...], last: int) -> int:
    """The first of the commands that `&&`, `||` or `|` join to the one at `last`."""
    while last > 0 and commands[last].joint in ("&&", "||", "|"):
        last -= 1
    return last


def is_piped(commands: tuple[Command, ...], index: int) -> bool:
    return index + 1 < len(commands) and commands[index + 1].joint == "|"


def printed_statuses(commands: tuple[Command, ...], output: str) -> list[Status]:
    statuses, offset = [], 0
    for index, command in enumerate(commands):
        if not index or command.nested or command.joint not in (";", "||"):
            continue
        variable, pattern = _pattern(commands, index)
        found = re.compile(pattern, re.MULTILINE).search(output, offset) if pattern else None
        if found and int(found[1]) < 256:
            last = index - 1 - (not commands[index - 1].argv)  # `rc=$?` may stand between
            while "status" in variable.lower() and last > 0 and commands[last].joint == "|":
                last -= 1
            before = output[max(offset, found.start() - _MAX_OUTPUT) : found.start()]
            statuses.append(Status(start_of_list(commands, last), last, int(found[1]), before))
            offset = found.end()
    return statuses


def _pattern(commands: tuple[Command, ...], index: int) -> tuple[str, str]:
    """The variable that an `echo` prints, and a pattern for its line. Both are "" if it prints no code."""
    command, before = commands[index], commands[index - 1]
    if command.program.lower() not in ("echo", "printf", "write-output", "write-host"):
        return "", ""
    words = [word for word in command.argv[1:] if word not in ("-e", "-n")]
    text = " ".join(words)
    if command.program == "printf" and len(words) == 2:
        text = words[0].replace("%d", words[1]).replace("%s", words[1])
    if index > 1 and not before.argv and len(before.env) == 1:
        name, _, value = before.env[0].partition("=")
        text = text.replace(f"${name}", value)
    variable = next((each for each in _VARIABLES if each in text), "")
    if not variable or len(text) > 200:
        return "", ""
    label, _, rest = text.replace("\\n", "\n").partition(variable)
    label = label.rpartition("\n")[2]
    if "$" in label:
        return "", ""
    if label.strip():
        return variable, rf"{re.escape(label)}(\d{{1,3}})(?!\d)"
    # A bare number could be any command's output, unless it is the very end.
    is_last = index == len(commands) - 1 and not rest.strip()
    return variable, r"^(\d{1,3})\s{0,4}\Z" if is_last else ""


def cleared_by(statuses: list[Status], commands: tuple[Command, ...]) -> set[int]:
    """The commands that an exit code of 0 shows to have worked."""
    return {
        index
        for first, last, code, _ in statuses
        if code == 0 and not any(command.joint == "||" for command in commands[first + 1 : last + 1])
        for index in range(first, last + 1)
        if not commands[index].nested and (index == last or not is_piped(commands, index))
    }
