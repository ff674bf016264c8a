"""Tells whether a call is the command that a person named, however the agent spells it.

`npm install` names `cd web && sudo npm i left-pad` too, but neither `echo "npm install"` nor `pnpm install`.
In doubt it does not match, since a match holds the call.
"""

from itertools import pairwise, takewhile

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.goals import past_runners
from hotstove.calls.known_programs import SHELLS, full_form, has_trait, known
from hotstove.calls.programs import asks_for_help, installed_packages, operands
from hotstove.calls.records import Action, Command
from hotstove.calls.shell import read_shell

_VERSION = "0123456789."
_ONLY_ASKS = ("--help", "-help", "--dry-run")


class _Spelt(NamedTuple):
    """A command with its aliases spelt out."""

    program: str
    arguments: tuple[str, ...]


def avoided_by(action: Action, avoid: tuple[str, ...], instead: str) -> str:
    """The entry of `avoid` that names the call, or "". A command that is written as `instead` says is fine."""
    for pattern in avoid:
        if action.family != "shell" and f"{action.tool}__".startswith(f"{pattern.rstrip('_')}__"):
            return pattern  # the tool, or the MCP server that it belongs to
        if not any(word in action.script for word in key_words(pattern)):
            continue
        for named in read_shell(pattern)[:1]:
            for index, command in enumerate(action.commands):
                forms = [command, *_started_by(command, named, instead)]
                is_avoided = any(
                    _is_named(each, named) and not _is_harmless(each, named, instead) for each in forms
                )
                if is_avoided and not any(
                    _follows((*action.commands[:index], each), instead, named) for each in forms
                ):
                    return pattern
    return ""


def _started_by(command: Command, named: Command, instead: str) -> list[Command]:
    """`black .`, for `uvx black .`, and the script of `bash deploy.sh`.

    A rule against plain `pytest` may be there to ask for `uv run pytest`, so it does not look past a runner.
    """
    if command.program in SHELLS and command.argv[1:2] and not command.argv[1].startswith("-"):
        return [command._replace(argv=command.argv[1:], words=command.words[1:])]
    is_about_the_start = named.program in instead.split()[1:] if instead else len(named.argv) == 1
    runner, inner = past_runners(command) if command.argv else ([], command)
    return [inner] if runner and not is_about_the_start else []


def _is_harmless(command: Command, named: Command, instead: str) -> bool:
    """Whether the call only asks or rehearses, or installs the program that the rule says to use."""
    extra = [word for word in command.argv[1:] if word not in named.argv]
    if extra == ["-v"] == list(command.argv[1:]) or any(
        word.partition("=")[0] in _ONLY_ASKS for word in extra
    ):
        return "--dry-run=none" not in extra
    if (packages := installed_packages(command)) is not None:
        return instead.partition(" ")[0] in (each.partition("@")[0] for each in packages if each[:1] != "@")
    return len(named.argv) > 1 and extra[:1] in (["list"], ["ls"], ["show"], ["status"])


def key_words(pattern: str) -> list[str]:
    """Any call that the pattern names contains one of these. It is a quick test that needs no parsing."""
    return [
        word.rpartition("/")[2].rstrip(_VERSION).partition("-")[0] or word
        for word in pattern.split()
        if word[0] != "-"
    ]


def _is_named(command: Command, named: Command) -> bool:
    if not (command.argv and named.argv) or (asks_for_help(command) and not asks_for_help(named)):
        return False
    if len(named.argv) == 1 and named.argv[0] in command.wrappers:
        return True
    if not ({*named.env} <= {*command.env} and {*named.wrappers} <= {*command.wrappers}):
        return False
    if "/" in named.argv[0] and not _is_at(command.argv[0], named.argv[0]):
        return False
    wanted = _readings(named)[0]
    return any(_has_words_of(each, wanted) for each in _readings(command))


def _follows(commands: tuple[Command, ...], instead: str, avoided: Command) -> bool:
    """Whether the last of `commands` is written as `instead` says, with any set-up that this has.

    With `python` avoided and `python3` wanted, `python3` is fine. `git push` does not excuse `git push --force`.
    """
    if not (wanted := read_shell(instead)) or not wanted[-1].argv:
        return False
    exported = (pair for each in commands if each.program == "export" for pair in each.argv[1:])
    command, last = commands[-1]._replace(env=(*commands[-1].env, *exported)), wanted[-1]
    is_prepared = all(any(_is_named(each, step) for each in commands[:-1]) for step in wanted[:-1])
    differs = len(wanted) > 1 or last.argv[0] != avoided.argv[0] or not _is_named(avoided, last)
    return is_prepared and differs and _is_at(command.argv[0], last.argv[0]) and _is_named(command, last)


def _is_at(path: str, wanted: str) -> bool:
    """`./deploy.sh` is also `scripts/../deploy.sh` or `/srv/shop/deploy.sh`. A bare name is only itself."""
    return path == wanted or (
        "/" in wanted and f"/{path}".endswith("/" + wanted.removeprefix("./").lstrip("/"))
    )


def _readings(command: Command) -> list[_Spelt]:
    """`python -m pip install` is a call of `python` and of `pip`. `uv pip install` is only one of `uv`."""
    program = command.program.removesuffix(".cmd")
    # In quotes, `--no-verify` is a text, such as a commit's message. `ENV=prod` is no task of `make`.
    arguments = tuple(
        word
        for word, typed in zip(command.argv[1:], command.words[1:], strict=False)
        if not (word[:1] == "-" != typed[:1])
        if not (has_trait(program, "tasks") and word.partition("=")[0].isupper() and "=" in word)
    )
    readings = [_spelt_out(program, arguments)]
    if program.rstrip(_VERSION) in ("python", "py") and arguments[:1] == ("-m",) and arguments[1:]:
        readings.append(_spelt_out(arguments[1], arguments[2:]))
    return readings


def _spelt_out(program: str, arguments: tuple[str, ...]) -> _Spelt:
    program, *start = full_form(program).split()
    words = [*start, *arguments]
    if not (verbs := operands(program.rstrip(_VERSION), tuple(words))[:1]):
        return _Spelt(program, tuple(words))
    at, full = words.index(verbs[0]), full_form(f"{program} {verbs[0]}").split(" ", 1)[1]
    words[at : at + 1] = verbs if full == verbs[0] else full.split()
    subcommand = f"{program} {full} "
    options = (
        full_form(subcommand + each).removeprefix(subcommand) for word in words for each in _letters(word)
    )
    return _Spelt(program, tuple(options))


def _letters(word: str) -> list[str]:
    """`-r` and `-f`, for `-rf`. Any other word stays whole."""
    return (
        [f"-{letter}" for letter in word[1:]]
        if word[:1] == "-" and word[1:].isalpha() and len(word) < 5
        else [word]
    )


def _has_words_of(command: _Spelt, wanted: _Spelt) -> bool:
    # `pip` names `pip3` and `pip3.12`, but `python2` does not name `python3`.
    rest = command.program.removeprefix(wanted.program)
    if not command.program.startswith(wanted.program) or rest.strip(_VERSION):
        return False
    if rest and wanted.program[-1].isdigit() and rest[0] != ".":
        return False
    name = command.program.rstrip(_VERSION)
    leading = list(takewhile(lambda word: word[:1] != "-", wanted.arguments))
    if operands(name, command.arguments)[: len(leading)] != leading:
        return False
    return _parts(name, wanted.arguments[len(leading) :]) <= _parts(name, command.arguments)


def _parts(program: str, arguments: tuple[str, ...]) -> set[str]:
    """The words in a form that ignores their order: `-rf` is `-r` and `-f`, and `--env=prod` is `--env` and `prod`."""
    valued, parts = known(program).valued, set()
    for before, word in pairwise(("", *arguments)):
        if before in valued or word[:1] != "-":
            parts.add(word)
        else:
            parts.update(part for each in _letters(word) for part in each.split("=", 1))
    return parts
