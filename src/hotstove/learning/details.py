"""What is stored of a call so that hotstove can learn from it later. It is made from redacted input."""

import json
import os

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.calls.goals import purpose_of
from hotstove.calls.places import leaves_the_sandbox
from hotstove.calls.records import Action, Command, Outcome
from hotstove.calls.tools import BACKGROUND_ARGUMENTS
from hotstove.causes.command_outcomes import Verdict, command_verdicts
from hotstove.causes.exit_codes import is_piped
from hotstove.causes.records import Diagnosis
from hotstove.machine.files import find_program, on_disk

MAX_WORD = 300
MAX_WORDS = 60
MAX_COMMANDS = 40
MAX_SCRIPT = 1000
CUT = "…"


class Ran(NamedTuple):
    """One command of a call, and how it ended."""

    command: Command
    verdict: Verdict
    background: bool = False
    piped: bool = False


class Detail(NamedTuple):
    ok: bool  # the host reported a success
    ran: list[Ran]
    arguments: dict[str, Any]  # of a shell call, only its switches, such as `run_in_background`
    paths: tuple[str, ...] = ()
    script: str = ""
    limit: float | None = None
    present: list[str] | None = None  # its programs and scripts that this machine had; None on a recording
    place: str = ""  # where its tool runs commands; "" for this machine

    def dump(self) -> str:
        ran = [(_without_repeats(each.command), *each[1:]) for each in self.ran]
        return json.dumps((self.ok, ran, *self[2:]), separators=(",", ":"), default=repr)

    @staticmethod
    def load(text: str) -> "Detail":
        ok, ran, arguments, paths, *rest = json.loads(text)
        commands = [Ran(load_command(each), Verdict(verdict), *flags) for each, verdict, *flags in ran]
        return Detail(ok, commands, arguments, tuple(paths), *rest)


def _without_repeats(command: Command) -> Command:
    return command._replace(words=()) if command.words == command.argv else command


def load_command(fields: list[Any]) -> Command:
    argv, words, directory, joint, env, wrappers, redirects, nested = fields
    return Command(
        *(tuple(argv), tuple(words or argv), directory, joint, tuple(env), tuple(wrappers)),
        tuple(map(tuple, redirects)),
        nested,
    )


def detail_of(
    action: Action, outcome: Outcome, diagnosis: Diagnosis | None, after_failure: bool, live: bool
) -> Detail | None:
    """None for a call that can teach nothing. A read matters only if it failed, or follows a failure."""
    whole = after_failure or diagnosis is not None
    if action.family != "shell":
        arguments = {str(name): _cut(value) for name, value in list(action.arguments.items())[:MAX_WORDS]}
        if action.family in ("write", "edit"):
            arguments = dict.fromkeys(arguments, "")  # the text of an edit teaches nothing
        return Detail(outcome.ok, [], arguments, action.paths[:MAX_WORDS]) if whole else None
    commands = action.commands
    kept = [index for index, each in enumerate(commands) if whole or _acts(each)]
    if not (kept or whole):
        return None
    verdicts = command_verdicts(action, outcome, diagnosis)
    detached = any(action.arguments.get(name) for name in BACKGROUND_ARGUMENTS)
    ran = [
        Ran(
            _short(commands[index]),
            verdicts[index],
            _is_in_background(commands, index, detached),
            is_piped(commands, index),
        )
        for index in kept
        if verdicts[index] in (Verdict.FAILED, Verdict.SUSPECT) or not _only_prints(commands[index])
    ][-MAX_COMMANDS:]
    switches = {
        str(name): _cut(value)
        for name, value in action.arguments.items()
        if value is True or leaves_the_sandbox({name: value})
    }
    present = _present(ran) if live and not action.place else None
    script = action.script[:MAX_SCRIPT] if whole and "\n" not in action.script.strip() else ""
    return Detail(outcome.ok, ran, switches, (), script, action.limit, present, action.place)


def needed_names(command: Command) -> list[str]:
    """The program of a command and, after an interpreter or a runner, its script."""
    lead = purpose_of(command).lead.split(" ")
    return [lead[0], *(word for word in lead[1:] if "/" in word or "." in word[1:-1])] if command.argv else []


def is_present(name: str, directory: str) -> bool:
    if "/" not in name and find_program(name):
        return True
    return os.path.exists(on_disk(name, directory))


def _present(ran: list[Ran]) -> list[str]:
    wanted = {(name, each.command.directory) for each in ran for name in needed_names(each.command)}
    return sorted({name for name, directory in wanted if is_present(name, directory)})


def _acts(command: Command) -> bool:
    writes = bool(command.redirects) and any(
        ">" in operator and not target.startswith(("/dev/", "1", "2"))
        for operator, target in command.redirects
    )
    return writes or (not command.argv and bool(command.env)) or not purpose_of(command).reports


def _only_prints(command: Command) -> bool:
    return (command.joint == "|" or command.program in ("", "echo", "printf", "true")) and not _acts(command)


def _is_in_background(commands: tuple[Command, ...], index: int, detached: bool) -> bool:
    following = next((each for each in commands[index + 1 :] if each.joint != "|"), None)
    return following.joint == "&" if following else detached


def _short(command: Command) -> Command:
    everything = command.argv + command.words + command.env + command.wrappers
    if (
        not command.redirects
        and len(everything) <= MAX_WORDS
        and max(map(len, everything), default=0) <= MAX_WORD
    ):
        return command
    argv, words = (tuple(map(_cut, each[:MAX_WORDS])) for each in (command.argv, command.words))
    if len(command.argv) > MAX_WORDS:
        argv, words = (*argv, CUT), (*words, CUT)
    return command._replace(
        argv=argv,
        words=words,
        env=tuple(map(_cut, command.env[:MAX_WORDS])),
        wrappers=tuple(map(_cut, command.wrappers[:MAX_WORDS])),
        redirects=tuple(
            (sign, "" if "<<" in sign else _cut(target)) for sign, target in command.redirects[:4]
        ),
    )


def _cut(value: Any) -> Any:
    """Long values still compare as equal only when they are."""
    if value is None or isinstance(value, bool | int | float):
        return value
    text = value if isinstance(value, str) else repr(value)
    if len(text) <= MAX_WORD:
        return value if isinstance(value, str | list) else text
    return f"{text[:MAX_WORD]}{CUT}{digest(text, size=3)}"
