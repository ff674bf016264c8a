"""Marks each command in a model's text that no recorded call has run successfully."""

import re
from collections.abc import Iterable

from hotstove.calls.records import Command
from hotstove.calls.shell import read_shell
from hotstove.skills.mentions import commands_in

MARK = "unproven"
_WARNS_AGAINST = ("instead of ", "rather than ", "not ", "not use ", "not run ", "avoid ")


class Calls:
    """The texts of recorded calls, to look for commands in."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = set(texts)
        self._scripts = [_surely_run(read_shell(text)) for text in self._texts]

    def include(self, text: str) -> bool:
        """Whether a call ran `text`, perhaps with further arguments. `echo "make"` does not run `make`."""
        if text in self._texts:
            return True
        if re.fullmatch(r"-[\w=.,/-]+", text):
            return any(text in words for script in self._scripts for words in script)
        if not (wanted := [_words(each) for each in read_shell(text)]) or not all(wanted):
            return False
        *first, last = wanted
        return any(
            script[start : start + len(first)] == first and script[start + len(first)][: len(last)] == last
            for script in self._scripts
            for start in range(len(script) - len(first))
        )


def _words(command: Command) -> tuple[str, ...]:
    return (
        *command.env,
        *command.wrappers,
        *command.argv,
        *(f"{how}{what}" for how, what in command.redirects),
    )


def _surely_run(commands: tuple[Command, ...]) -> list[tuple[str, ...]]:
    """A call can succeed although a command beside `||`, or inside a condition, failed or never ran."""
    joints = [*(each.joint for each in commands), ""]
    return [
        () if each.nested or "||" in joints[index : index + 2] else _words(each)
        for index, each in enumerate(commands)
    ]


def mark_unproven(text: str, succeeded: Calls, failed: Calls) -> str:
    """A failed command is left unmarked where the text warns against it: "use `python3` instead of `python`"."""

    def in_prose(lines: list[str]) -> str:
        prose = "\n".join(lines)
        for start, end, command in reversed(commands_in(prose)):
            warns = prose[:start].lower().endswith(_WARNS_AGAINST) and failed.include(command)
            if command and not warns and not succeeded.include(command):
                prose = f"{prose[:start]}{_as_code(command)} ({MARK}){prose[end:]}"
        return prose

    def in_code(line: str) -> str:
        command = line.strip().removeprefix("$ ")
        is_fine = not command or command.startswith("#") or succeeded.include(command)
        return line if is_fine else f"{line}  # {MARK}"

    parts: list[str] = []
    prose: list[str] = []
    fence = ""  # the one that opened the block
    for line in re.sub(r"\\\n\s*", "", text).split("\n"):
        found = re.fullmatch(rf"\s*({fence}+)\s*" if fence else r"\s*(```+|~~~+)[^`]*", line)
        if found:
            fence = "" if fence else found[1]
        if found or fence or line.startswith("$ ") or re.match(r"(?: {4}|\t)(?!\s*(?:[-*]|\d+\.) )", line):
            parts += [in_prose(prose)] if prose else []
            parts.append(line if found else in_code(line))
            prose = []
        else:
            prose.append(line)
    return "\n".join([*parts, in_prose(prose)]).rstrip()


def _as_code(command: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", command)), default=0))
    return f"{ticks} {command} {ticks}" if "`" in command else f"`{command}`"


def unproven_commands(text: str) -> list[str]:
    """The commands that are marked in a skill's text."""
    marked = re.findall(rf"(?m)(?:(``+) (.+?) \1|`([^`\n]+)`) \({MARK}\)|^(.*)  # {MARK}[ \t]*$", text)
    return list(dict.fromkeys("".join(each[1:]).strip().removeprefix("$ ") for each in marked))
