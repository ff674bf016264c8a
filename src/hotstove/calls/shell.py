"""Reads a shell script into the commands that it runs, and where it runs them."""

from functools import lru_cache

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.known_programs import SHELLS, known
from hotstove.calls.paths import resolve
from hotstove.calls.plain_shell import split_plain
from hotstove.calls.records import Command
from hotstove.calls.words import Phrase, is_assignment, unquote

if TYPE_CHECKING:
    from hotstove.calls.records import Joint

MAX_SCRIPT = 50_000  # characters
MAX_COMMANDS = 500
MAX_SHELL_DEPTH = 4


def read_shell(script: str, directory: str = "", depth: int = 0) -> tuple[Command, ...]:
    """The script's commands, or none if it is too long or is not valid Bash.

    A script that ends in `&` has a last command without words, whose joint is that `&`.
    """
    if len(script) > MAX_SCRIPT:
        return ()
    return (_commands if len(script) > 1000 else _commands_of_short)(script, directory, depth)


def _commands(script: str, directory: str, depth: int) -> tuple[Command, ...]:
    phrases = _phrases(script)
    commands: list[Command] = []
    outer: list[str] = []
    pushed: list[str] = []
    for phrase in phrases or ():
        if phrase.words == ("(",):
            outer.append(directory)
        elif phrase.words == (")",):
            directory = outer.pop() if outer else directory
        else:
            command = _unwrap(phrase, directory, phrase.joint if commands else "")
            commands.extend(_open_inner_script(command, depth) or (command,))
            if len(commands) > MAX_COMMANDS:
                return ()
            if command.argv[:1] == ("popd",):
                directory = pushed.pop() if pushed else "$OLDPWD"
            elif command.argv[:1] in (("cd",), ("pushd",)):
                if command.argv[0] == "pushd":
                    pushed.append(directory)
                target = next((word for word in command.argv[1:] if word not in ("-P", "-L", "--")), "~")
                directory = resolve("$OLDPWD" if target == "-" else target, directory)
    return tuple(commands)


def _phrases(script: str) -> list[Phrase] | None:
    phrases = split_plain(script.strip(" \t\n"))
    if phrases is not None:
        return phrases
    from hotstove.calls.parsed_shell import parse

    return parse(script)


# Agents type the same commands again and again, and each is read for its check and again for its record.
_commands_of_short = lru_cache(maxsize=4096)(_commands)


def _unwrap(phrase: Phrase, directory: str, joint: "Joint") -> Command:
    words = phrase.words
    argv = tuple([word if word.isalnum() else unquote(word) for word in words])
    if words and "=" not in words[0] and known(argv[0].rpartition("/")[2]).wraps is None:
        return Command(argv, words, directory, joint, (), (), phrase.redirects, phrase.nested)
    env: list[str] = []
    wrappers: list[str] = []
    start = 0
    while start < len(argv):
        if is_assignment(words[start]):
            env.append(argv[start])
            start += 1
            continue
        end = _end_of_wrapper(argv, start)
        if end is None:
            break
        wrappers += argv[start:end]
        start = end
    return Command(
        argv[start:],
        words[start:],
        directory,
        joint,
        tuple(env),
        tuple(wrappers),
        phrase.redirects,
        phrase.nested,
    )


def _end_of_wrapper(argv: tuple[str, ...], start: int) -> int | None:
    name = argv[start].rpartition("/")[2]
    valued = known(name).wraps
    if valued is None:
        return None
    end = start + 1
    while end < len(argv) and argv[end].startswith("-"):
        if (name, argv[end]) in (("command", "-v"), ("command", "-V"), ("env", "-C"), ("env", "-S")):
            return None
        end += 2 if argv[end] in valued else 1
    if name.endswith("timeout"):
        end += 1
    return end if end < len(argv) else None


def _open_inner_script(command: Command, depth: int) -> list[Command]:
    """The commands of `bash -c SCRIPT`, which inherit what was put around it."""
    if depth >= MAX_SHELL_DEPTH or command.program not in SHELLS:
        return []
    argv = command.argv
    if len(argv) < 3 or not all(word.startswith("-") or word == "pipefail" for word in argv[1:-1]):
        return []
    if argv[-2].startswith("--") or "c" not in argv[-2]:
        return []
    inner = [
        each._replace(
            env=command.env + each.env,
            # A login shell has another PATH, so the shell stays part of what the command is.
            wrappers=command.wrappers + argv[:-1] + each.wrappers,
            nested=command.nested or each.nested,
        )
        for each in read_shell(argv[-1], command.directory, depth + 1)
    ]
    if inner:
        inner[0] = inner[0]._replace(joint=command.joint)
        inner[-1] = inner[-1]._replace(redirects=inner[-1].redirects + command.redirects)
    return inner
