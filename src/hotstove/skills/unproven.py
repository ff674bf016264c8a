"""Marks each command in a model's text that no recorded call has run successfully."""

import re
from collections.abc import Iterable

from hotstove.calls.known_programs import known
from hotstove.calls.records import Command
from hotstove.calls.shell import read_shell

MARK = "unproven"
_SPAN = r"(?P<ticks>`+)(?P<quoted>[^`]+)(?P=ticks)"
# A command without backticks, as in "Then run make clean."
_BARE = r"\b(?P<verb>(?i:run|execute|try|type):? )(?P<bare>[\w./~-]+[^`\n]*?)(?=[.,;:]?(?: *`|$)|[.,;:] | (?:and|to|then|first|instead) )"
_IN_PROSE = re.compile(f"{_SPAN}|{_BARE}", re.MULTILINE)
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

    def in_prose(found: re.Match[str]) -> str:
        command = " ".join((found["quoted"] or found["bare"]).split())
        if found["bare"] and not _is_a_program(command.split()[0]):
            return found["verb"] + _IN_PROSE.sub(in_prose, found["bare"])
        warns = found.string[: found.start()].lower().endswith(_WARNS_AGAINST) and failed.include(command)
        if warns or not command or succeeded.include(command):
            return found[0]
        return f"{found['verb'] or ''}`{command}` ({MARK})"

    def in_code(line: str) -> str:
        command = line.strip().removeprefix("$ ")
        is_fine = not command or command.startswith("#") or succeeded.include(command)
        return line if is_fine else f"{line}  # {MARK}"

    parts: list[str] = []
    prose: list[str] = []
    fenced = False
    for line in re.sub(r"\\\n\s*", "", text).split("\n"):
        is_fence = bool(re.fullmatch(r"\s*(?:```+|~~~+)[^`]*", line))
        fenced ^= is_fence
        if (
            is_fence
            or fenced
            or line.startswith("$ ")
            or re.match(r"(?: {4}|\t)(?!\s*(?:[-*]|\d+\.) )", line)
        ):
            parts += [_IN_PROSE.sub(in_prose, "\n".join(prose))] if prose else []
            parts.append(line if is_fence else in_code(line))
            prose = []
        else:
            prose.append(line)
    return "\n".join([*parts, _IN_PROSE.sub(in_prose, "\n".join(prose))]).rstrip()


def _is_a_program(word: str) -> bool:
    return "/" in word or word == "sudo" or known(word) is not known("")


def unproven_commands(text: str) -> list[str]:
    """The commands that are marked in a skill's text."""
    marked = re.findall(rf"(?m)`([^`\n]+)` \({MARK}\)|^(.*)  # {MARK}[ \t]*$", text)
    return list(dict.fromkeys(quoted or line.strip().removeprefix("$ ") for quoted, line in marked))
