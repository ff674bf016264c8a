"""One call under diagnosis, and what can be told about the command behind its output."""

import re

from hotstove.calls import paths, programs
from hotstove.calls.goals import purpose_of
from hotstove.calls.known_programs import has_trait, known
from hotstove.calls.programs import speaker_of
from hotstove.calls.records import Action, Command, Outcome
from hotstove.causes.text import clean, without_start_up

_SCRIPT = 4_000
_WRAPPERS = ("env", "sudo", "time", "timeout", "nohup")
_PREPARATIONS = r"^\s*(?:(?:cd|source|export) [^\s;&]+ ?(?:&&|;|\n)\s*)+"


def _without_wrappers(words: list[str]) -> tuple[str, ...]:
    while len(words) > 2 and (words[0] in _WRAPPERS or "=" in words[0] or words[0][:1].isdigit()):
        valued = known(words.pop(0)).wraps or ()
        while len(words) > 2 and words[0].startswith("-"):
            del words[: 2 if words[0] in valued else 1]
    return tuple(words)


def _is_quick(command: Command) -> bool:
    """A command that only reads is quick, unless it waits for a server."""
    return purpose_of(command).reports and not has_trait(command.program, "downloads")


class Case:
    __slots__ = ("_inner", "action", "lower", "outcome", "text")

    def __init__(self, action: Action, outcome: Outcome) -> None:
        self.action = action
        self.outcome = outcome
        self.text = clean(outcome.output)
        if self.is_shell:
            self.text = without_start_up(self.text, action.script)
        self.lower = self.text.lower()
        self._inner: str | None = None

    @property
    def is_shell(self) -> bool:
        return self.action.family == "shell"

    @property
    def tool(self) -> str:
        """The tool's name, the same whichever host prefixed it."""
        return self.action.tool.removeprefix("mcp__").removeprefix("mcp_")

    @property
    def inner(self) -> str:
        """The command that a wrapper (make, a traced script, subprocess) says it ran, or ""."""
        if self._inner is None:
            self._inner = self._find_inner() if self.is_shell else ""
        return self._inner

    def _find_inner(self) -> str:
        text = self.text
        for opening, closing in (("Error: Command '", "' returned"), ("Error: Command failed: ", "\n")):
            if opening in text:
                command = text.rpartition(opening)[2].partition(closing)[0][:_SCRIPT]
                return command.strip("[]'").replace("', '", " ") if command[:1] == "[" else command
        traced = [line[2:] for line in text.split("\n") if line[:2] == "+ " and line[2:3] != " "]
        if traced:
            return " && ".join(traced[-4:])[:_SCRIPT]
        if "make: *** [" in text:
            first = next((line for line in text.split("\n") if not line.startswith("make")), "")
            word = first.partition(" ")[0]
            if word and not word.endswith(":") and (word[0].islower() or word[0] in "./("):
                return first[:_SCRIPT]
        return ""

    @property
    def request(self) -> str:
        """The words of the call, where a subject that the output omits may be found."""
        if self.is_shell:
            return f"{self.inner}\n{self.action.script[:_SCRIPT]}"
        values = (value for value in self.action.arguments.values() if isinstance(value, str))
        return "\n".join(value[:_SCRIPT] for value in values)

    def position(self, line: str = "", word: str = "") -> int:
        """The index of the command that printed `line` about `word`, or -1."""
        commands = self.action.commands
        speaker = speaker_of(line)
        named = [index for index, command in enumerate(commands) if speaker and command.program == speaker]
        named = [index for index in named if not purpose_of(commands[index]).reports] or named
        if word:
            word = word.rstrip("/")
            for index in named or range(len(commands)):
                if any(
                    part.rstrip("/") == word or part.startswith(word + "=") for part in commands[index].argv
                ):
                    return index
        if named:
            return named[-1]
        working = self.working()
        return working[0] if len(working) == 1 else -1

    def working(self) -> list[int]:
        """The commands that could be to blame: not `cd`, `echo` or a filter, unless there are no others."""
        commands = self.action.commands
        loud = [i for i, command in enumerate(commands) if command.argv and not programs.is_quiet(command)]
        active = [index for index in loud if not has_trait(commands[index].program.lower(), "prints")]
        return active or [i for i in loud if commands[i].joint != "|"] or list(range(len(commands)))[-1:]

    def argv(self, position: int = -1) -> tuple[str, ...]:
        """The words of the command that most likely failed, looking through wrappers."""
        if self.inner:
            command = self.inner.rpartition("&&")[2].partition(" | ")[0]
            return _without_wrappers([word.strip("'\"()") for word in command.split()])
        if not self.action.commands:
            return _without_wrappers(re.sub(_PREPARATIONS, "", self.action.script[:400]).split())
        return self.action.commands[position if position >= 0 else self.working()[-1]].argv

    def title(self, position: int = -1) -> str:
        return (programs.title(self.argv(position)) if self.is_shell else "") or self.tool

    def slow_command(self) -> tuple[str, int]:
        """The subject of a timeout, and the command's index: `pytest`, for `pytest && git status`.

        If several commands may have been the slow one, the subject is "script: " and the last of them.
        """
        commands, working = self.action.commands, self.working()
        if self.inner or not commands:
            return self.title(), self.position()
        slow = [index for index in working if not _is_quick(commands[index])] or [
            index
            for index, each in enumerate(commands)
            if index in working
            or each.program == "sleep"
            or (each.joint != "|" and not programs.is_quiet(each))
        ]
        if len({self.title(index) for index in slow}) > 1:
            return f"script: {self.title(slow[-1])}", -1
        return self.title(slow[-1]), slow[0] if len(slow) == 1 else -1

    def which_of(self, *alternatives: str) -> str:
        """Of programs that word an error alike, the last that the call runs. If it runs none, the first."""
        called = [*(command.program for command in self.action.commands), *self.argv()[:1]]
        return next((name for name in reversed(called) if name in alternatives), alternatives[0])

    def directory(self, position: int = -1) -> str:
        """Where the failing command ran."""
        directory = self.action.directory
        if self.action.commands:
            command = self.action.commands[position if position >= 0 else self.working()[-1]]
            directory = command.directory
            moved = command.argv[:2] == ("git", "-C") and "cannot change to" not in self.text
            if moved and len(command.argv) > 2:
                directory = paths.resolve(command.argv[2], directory)
        if "Entering directory '" in self.text:
            return self.text.rpartition("Entering directory '")[2].partition("'")[0][:300]
        if "cd " in self.inner and "cd: " not in self.text:
            for target in re.findall(r"(?:^|[(&;] ?)cd ([^\s;&]+)", self.inner):
                directory = paths.resolve(target, directory)
        return directory

    def resolve(self, path: str, position: int = -1) -> str:
        path = path.removeprefix("file://")
        if path[:1] == "/" and paths.has_drive(path[1:]):
            path = path[1:]
        return paths.resolve(path, "" if paths.is_absolute(path) else self.directory(position)) or "."
