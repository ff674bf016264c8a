"""Reads a run as a list of tries: one for each command of a shell call, and one for any other call."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from hotstove._support.light_typing import TYPE_CHECKING, Any
from hotstove.calls.effects import Effect, effects_of_command, load_effects
from hotstove.calls.goals import CHECKS, purpose_of
from hotstove.calls.paths import is_absolute, rebase, resolve
from hotstove.calls.programs import asks_for_help, operands, own_arguments
from hotstove.calls.records import Command
from hotstove.calls.remote_commands import place_of
from hotstove.calls.tools import family_of
from hotstove.calls.words import shell_word
from hotstove.causes.command_outcomes import Verdict
from hotstove.causes.kinds import Kind, kind_of
from hotstove.learning.details import CUT, Detail, Ran
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.runs import CallRow

if TYPE_CHECKING:
    from typing import Literal

    # `files` makes or moves files, as `mkdir` and `cp` do. `check` tests, lints or formats.
    Role = Literal["read", "edit", "env", "wait", "service", "install", "files", "check", "run"]

_NO_COMMAND = Command((), (), "", "")
_MAKES_FILES = frozenset({"mkdir", "touch", "cp", "mv", "ln", "chmod", "chown", "rm", "rmdir"})
_NOT_IN_PATHS = frozenset(" *?")
_OWN_VARIABLES = r"\$\{?(?:HOME|PATH|PWD|USER|TMPDIR|\w*PATH)\b|\$\(|\$env:"
_SOUNDS_TEMPORARY = (
    r"(?i)\b(?:try again|retry|temporar\w+|busy|deadlock\w*|overload\w*|starting up|not ready|EOF|timed? ?out"
    r"|reset by|unavailable|broken pipe|hung up|interrupted)\b"
)


class Try:
    """Its folder and its paths are relative to the project's root, so that tries of different runs compare."""

    def __init__(self, call: CallRow, detail: Detail | None, ran: Ran, root: str) -> None:
        self.call = call
        self.tool = call.tool
        self._root = root
        self.command = _relative(ran.command, root)
        self.verdict = ran.verdict
        self.background, self.piped = ran.background, ran.piped
        self.arguments: dict[str, Any] = detail.arguments if detail else {}
        self.paths = tuple(rebase(path, root) for path in detail.paths) if detail else ()
        self.script = detail.script if detail else ""
        self.limit = detail.limit if detail else None
        self.present = detail.present if detail else None
        self.purpose = purpose_of(self.command)
        self.tool_place = detail.place if detail else ""  # where its tool runs commands; "" for this machine
        self.place = self.tool_place or place_of(self.command)
        self.cause: Cause | None = None
        self.failure: FailureRow | None = None
        self.family = (
            "shell" if self.command != _NO_COMMAND or self.script else family_of(call.tool, self.arguments)
        )
        self.index = 0  # in the run's list of tries

    @property
    def worked(self) -> bool:
        return self.verdict in (Verdict.WORKED, Verdict.QUIET)

    @property
    def failed(self) -> bool:
        return self.verdict == Verdict.FAILED

    @cached_property
    def kind(self) -> Kind:
        """Of its failure. Without a known cause, that of an unfamiliar error."""
        kind = kind_of(self.cause.kind if self.cause else "unknown")
        is_unexplained = self.is_unfamiliar or (self.in_progress and self.role != "check")
        if is_unexplained and self.failure and re.search(_SOUNDS_TEMPORARY, self.failure.line):
            return kind._replace(transient=True, mended_by=("service",))
        return kind

    @property
    def need(self) -> str:
        """The program, path, module or option that it lacked, or ""."""
        return self.cause.need if self.cause else ""

    @property
    def needs_another_version(self) -> bool:
        """Whether a package was there, but not in a version that serves, as when only a part of it is missing."""
        return self.kind.lacks == "version" or (self.kind.lacks == "module" and "." in self.need)

    @property
    def is_unfamiliar(self) -> bool:
        """Whether it failed with an error that no rule knows."""
        return self.cause is not None and self.cause.kind == "unknown"

    @property
    def in_progress(self) -> bool:
        """Whether it failed as work in progress does, such as a red test."""
        return self.cause is not None and self.cause.scope == "run"

    @property
    def activates(self) -> bool:
        """Whether it changes the environment in a way that its words do not show, as `source` does."""
        return self.role == "env" and self.command.program != "export"

    @property
    def error(self) -> str:
        return self.failure.excerpt if self.failure else ""

    @cached_property
    def role(self) -> "Role":
        if self.family != "shell":
            if self.family in ("write", "edit"):
                return "edit"
            kinds = {effect.kind for effect in load_effects(self.call.effects)}
            return "wait" if "pause" in kinds else "run" if "unknown" in kinds else "read"
        return self._role_of_command()

    @cached_property
    def _effects(self) -> list[Effect]:
        return effects_of_command(self.command)

    def _role_of_command(self) -> "Role":
        command, purpose = self.command, self.purpose
        kinds = {effect.kind for effect in self._effects}
        if "pause" in kinds:
            return "wait"
        if "env" in kinds or command.argv == ("set", "-a"):
            return "env" if command.argv else "read"
        if purpose.inline or command.program in ("sed", "tee", "patch", "perl", "apply_patch"):
            return "edit" if kinds else "read"
        if purpose.reports or kinds <= {"cd"} or own_arguments(command) is not None:
            return "edit" if "write" in kinds else "read"
        if self.background and purpose.goal not in CHECKS:
            return "service"
        if purpose.goal == "install":
            return "install"
        return "check" if purpose.goal in CHECKS else "files" if command.program in _MAKES_FILES else "run"

    @cached_property
    def operands(self) -> list[str]:
        """What it works on: its arguments without options and subcommands."""
        return operands(self.purpose.program, self.purpose.arguments)

    @cached_property
    def written(self) -> list[str]:
        if self.family != "shell":
            return [
                rebase(each.target, self._root)
                for each in load_effects(self.call.effects)
                if each.kind == "write"
            ]
        return [each.target for each in self._effects if each.kind == "write"]

    @cached_property
    def named_paths(self) -> list[str]:
        """Its paths, and each of its words that may be one."""
        scripts = (word for word in self.purpose.lead.split(" ") if "/" in word or "." in word)
        words = (
            word
            for word in (*scripts, *self.purpose.arguments)
            if word[:1] != "-" and _NOT_IN_PATHS.isdisjoint(word)
        )
        return [*self.paths, *(resolve(word, self.command.directory) for word in words)]

    @cached_property
    def only_asks(self) -> bool:
        """Whether it asks for help or a dry run, and so does not do the work."""
        return bool(self.command.argv) and (
            asks_for_help(self.command)
            or not {"--help", "--dry-run", "--collect-only", "--co", "--list"}.isdisjoint(self.command.argv)
        )

    @cached_property
    def text(self) -> str:
        """The command as it can be typed, without its variables, folder and redirections."""
        command = self.command
        if not command.argv:
            return self.script or self.call.text
        wrappers = [word for word in command.wrappers if word in ("sudo", "doas")]
        return " ".join((*wrappers, *command.words))

    @property
    def in_full(self) -> str:
        """The same with its folder and variables: `cd api && CI=1 npm test`."""
        move = f"cd {shell_word(self.command.directory)} && " if self.command.directory else ""
        return (
            move + " ".join((*map(assignment, self.command.env), self.text))
            if self.command.argv
            else self.text
        )

    @cached_property
    def can_be_repeated(self) -> bool:
        """Whether its text is whole, on one line, and needs no variable or input that only its own call had."""
        text = self.in_full
        fed = self.command.joint == "|" or any("<" in operator for operator, _ in self.command.redirects)
        unquoted = re.sub(rf"'[^']*'|{_OWN_VARIABLES}", "", text) if "$" in text else ""
        return not (fed or CUT in text or "\n" in text or "`" in text or "$" in unquoted)


def assignment(pair: str) -> str:
    name, _, value = pair.partition("=")
    return f"{name}={shell_word(value)}"


def tries_of(
    call: CallRow, detail: Detail | None, failure: tuple[FailureRow, Cause] | None, root: str
) -> list[Try]:
    if call.was_stopped:
        return []  # it shows neither that its commands work nor that they fail
    if detail and detail.ran:
        tries = [Try(call, detail, each, root) for each in _with_variables(detail.ran)]
    elif detail or call.effects:
        done = detail is None or detail.ok
        verdict = Verdict.FAILED if failure else Verdict.WORKED if done else Verdict.UNKNOWN
        tries = [Try(call, detail, Ran(_NO_COMMAND, verdict), root)]
    else:
        return []
    for each in tries:
        if failure and each.verdict in (Verdict.FAILED, Verdict.SUSPECT):
            each.failure, each.cause = failure
    return tries


def _with_variables(ran: list[Ran]) -> Iterator[Ran]:
    """`export A=1; make` is the same try as `A=1 make`, and `B=out; make $B` is `make out`."""
    exported: dict[str, str] = {}
    known: dict[str, str] = {}
    for each in ran:
        command = each.command
        if known and any("$" in word for word in (*command.words, *command.env, command.directory)):
            command = _filled_in(command, known)
        if command.program == "export":
            exported |= {pair.partition("=")[0]: pair for pair in command.argv[1:] if "=" in pair}
        elif not command.argv:
            pairs = (pair.partition("=") for pair in command.env)
            known |= {name: value for name, _, value in pairs if not set(value) & set("$` ")}
        elif exported:
            own = {pair.partition("=")[0]: pair for pair in command.env}
            command = command._replace(env=tuple((exported | own).values()))
        yield each if command is each.command else each._replace(command=command)


def _filled_in(command: Command, values: dict[str, str]) -> Command:
    def fill(word: str) -> str:
        return re.sub(r"\$(\w+)|\$\{(\w+)\}", lambda found: values.get(found[1] or found[2], found[0]), word)

    argv, words, env = (tuple(map(fill, each)) for each in (command.argv, command.words, command.env))
    return command._replace(argv=argv, words=words, env=env, directory=fill(command.directory))


def _relative(command: Command, root: str) -> Command:
    directory = rebase(command.directory, root)
    directory = "" if directory == "." else directory
    if "/" not in "".join(command.argv + command.env):
        return command if directory == command.directory else command._replace(directory=directory)
    inside = not is_absolute(directory) and not directory.startswith("..")
    up = posixpath.relpath("/", f"/{directory}") if inside and directory else ""

    def moved(word: str, onto: str) -> str:
        word = rebase(word, root, onto) if inside and "\\" not in word else word
        return (
            re.sub(r"^/(?:home|Users)/[^/]+/", "~/", word) if word.startswith(("/home/", "/Users/")) else word
        )

    def moved_words(words: tuple[str, ...]) -> tuple[str, ...]:
        program = [moved(word, up or ".") for word in words[:1]]
        program = [word[2:] if word.startswith("./") and "/" in word[2:] else word for word in program]
        return (*program, *(moved(word, up) for word in words[1:]))

    argv = moved_words(command.argv)
    return command._replace(
        argv=argv,
        words=argv if command.words == command.argv else moved_words(command.words),
        env=tuple(moved(pair, f"$PWD/{up}".rstrip("/")) for pair in command.env),
        directory=directory,
    )
