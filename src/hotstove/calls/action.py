"""Turns a tool's name and input into an action. Two calls that differ only in spelling get the same key."""

import json
import os

from hotstove._support.light_typing import Any
from hotstove.calls import tools
from hotstove.calls.digest import digest
from hotstove.calls.effects import seconds
from hotstove.calls.known_programs import SHELLS, has_trait
from hotstove.calls.paths import basename, is_windows, rebase, resolve
from hotstove.calls.places import place_of_tool
from hotstove.calls.records import Action, Command, Script
from hotstove.calls.shell import read_shell
from hotstove.calls.words import canonical, quote

MAX_PATCHED = 1000  # files; a longer patch may have written any

_ENCODER = json.JSONEncoder(sort_keys=True, ensure_ascii=False, default=repr)
_NO_LIMIT = 1e15
_PATCH_HEADERS = ("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ")
_NOT_IN_SHELL_KEY = tools.COSMETIC_ARGUMENTS.union(
    tools.COMMAND_ARGUMENTS, tools.DIRECTORY_ARGUMENTS, tools.LIMIT_ARGUMENTS
)


def read_action(tool: str, input: object, cwd: str = "", root: str = "") -> Action:
    """`root` is the project's folder, so that one action has one key in every copy of the project."""
    arguments = as_arguments(input)
    family = tools.family_of(tool, arguments)
    directory = resolve(cwd) if cwd else root
    if family == "shell":
        action = _shell_action(tool, arguments, resolve(named_directory(arguments), directory), root)
        place = place_of_tool(tool, arguments)
        return action._replace(key=digest(place, action.key), place=place) if place else action
    paths = _paths(arguments, directory) if family != "other" else ()
    kept = arguments
    if family != "other":
        kept = {name: value for name, value in kept.items() if name not in tools.COSMETIC_ARGUMENTS}
        kept.update({name: paths[0] for name in tools.PATH_ARGUMENTS if name in kept and len(paths) == 1})
    # A file tool's paths are resolved by now, so its directory no longer matters.
    where = "" if paths else directory
    key = digest(tool, rebase(where, root), rebase(_as_json(kept), root))
    return Action(tool, family, arguments, directory, key, paths=paths)


def as_arguments(input: object) -> dict[str, Any]:
    if isinstance(input, dict):
        return input
    return {} if input is None else {"input": input}


def named_directory(arguments: dict[str, Any]) -> str:
    """The directory that a shell call asks to run in, or ""."""
    for name in tools.DIRECTORY_ARGUMENTS:
        if name in arguments and isinstance(value := arguments[name], str):
            return value
    return ""


def essential(commands: tuple[Command, ...]) -> list[Command]:
    """The commands that do the work: without `cd`, and without pipes that only shorten the output."""
    if len(commands) < 2:
        return list(commands)
    kept: list[Command] = []
    for command in reversed(commands):
        ends_pipeline = not kept or kept[-1].joint != "|"
        if command.argv[:1] == ("cd",) and kept and kept[-1].joint == "&&":
            kept[-1] = kept[-1]._replace(joint=command.joint)
        elif not (ends_pipeline and only_shortens(command)):
            kept.append(command)
    return kept[::-1]


def suspects(commands: tuple[Command, ...], position: int) -> list[Command]:
    """The command that failed: the one at `position` if that is known, else the last that does work."""
    if 0 <= position < len(commands):
        return [commands[position]]
    return [command for command in essential(commands) if command.argv and command.joint != "|"][-1:]


def only_shortens(command: Command) -> bool:
    if command.joint != "|" or not has_trait(command.program, "pager") or command.redirects:
        return False
    return all(word[:1] in "-+" or word.isdigit() for word in command.argv[1:])


def _shell_action(tool: str, arguments: dict[str, Any], directory: str, root: str) -> Action:
    script, commands, shell = _read_script(tool, arguments, directory)
    if shell:
        # Here quotes, slashes, `cd x &&` and `| head` can each be the very reason that a call fails.
        parts = [shell, directory, script.strip()]
    elif not commands or any(map(_loses_meaning_when_parsed, commands)) or _may_group(script, commands):
        parts = [directory, script.strip()]
    else:
        parts = [_spelling(command) for command in essential(commands)]
    rest = {name: value for name, value in arguments.items() if name not in _NOT_IN_SHELL_KEY and value}
    key = digest("shell", rebase("\n".join(parts), root), _as_json(rest) if rest else "")
    return Action(tool, "shell", arguments, directory, key, script, commands, (), _limit(arguments, commands))


def _read_script(tool: str, arguments: dict[str, Any], directory: str) -> Script:
    text = _script(arguments)
    script = Script(text, read_shell(text, directory))
    named = "shell" in arguments or tool.lower() in tools.WINDOWS_SHELLS
    if named or is_windows(directory) or _may_be_for_windows(script):
        from hotstove.calls.dialects import reread

        return reread(script, tool, arguments, directory)
    return script


def _may_be_for_windows(script: Script) -> bool:
    """A quick first test. It is false for nearly every Bash script, which spares importing the full one."""
    if not script.commands or ".\\" in script.text or ":\\" in script.text:
        return True
    return any(
        command.argv[0][:1] == "$"
        or (name := command.program) in tools.WINDOWS_SHELLS
        or name != name.lower()
        for command in script.commands
        if command.argv
    )


def _script(arguments: dict[str, Any]) -> str:
    value = arguments.get("command")
    if not isinstance(value, str | list):
        value = arguments.get("cmd")
    if not isinstance(value, list):
        return str(value)
    words = [str(word) for word in value]
    if len(words) == 3 and basename(words[0]) in SHELLS and words[1] in ("-c", "-lc"):
        return words[2]
    return " ".join(map(quote, words))


def _loses_meaning_when_parsed(command: Command) -> bool:
    """Whether only the script's own text can tell this command from another.

    Parsing drops the loop around a command. It also drops the quotes in assignments and redirections,
    which decide what the shell expands.
    """
    if command.nested or not (command.env or command.redirects):
        return command.nested
    unquoted = (*command.env, *(target for _, target in command.redirects))
    return any(mark in text for text in unquoted for mark in "$`\\")


def _may_group(script: str, commands: tuple[Command, ...]) -> bool:
    """Whether brackets may group the commands: `a && (b || c)` parses to the same ones as `a && b || c`."""
    if len(commands) < 3 or not ("(" in script or "{ " in script):
        return False
    words = "".join(
        (
            *(word for each in commands for word in each.words),
            *(text for each in commands for _, text in each.redirects),
        )
    )
    return any(script.count(bracket) > words.count(bracket) for bracket in "({")


def _spelling(command: Command) -> str:
    wrappers = command.wrappers
    if wrappers and own_limit(command) is not None:
        wrappers = wrappers[2:]
    words = command.words if command.words == command.argv else map(canonical, command.words, command.argv)
    redirects = [operator + target for operator, target in command.redirects if operator + target != "2>&1"]
    return " ".join((command.directory or ".", command.joint, *command.env, *wrappers, *words, *redirects))


def own_limit(command: Command) -> float | None:
    """The seconds of a leading `timeout N`."""
    if len(command.wrappers) < 2 or command.wrappers[0] not in ("timeout", "gtimeout"):
        return None
    return seconds(command.wrappers[1])


def _limit(arguments: dict[str, Any], commands: tuple[Command, ...]) -> float | None:
    """The sum of the tool's time limit and each `timeout N`, so that raising any of them raises the result."""
    limits = [limit for each in commands if each.wrappers and (limit := own_limit(each)) is not None]
    for name in arguments.keys() & tools.LIMIT_ARGUMENTS:
        value = arguments[name]
        if isinstance(value, int | float):
            limits.append(float(min(max(value, 0), _NO_LIMIT)))
        elif isinstance(value, str) and value.isdecimal():
            limits.append(min(float(value), _NO_LIMIT))
    return sum(limits) if limits else None


def _paths(arguments: dict[str, Any], directory: str) -> tuple[str, ...]:
    for name in tools.PATH_ARGUMENTS:
        if isinstance(value := arguments.get(name), str) and value:
            return (resolve(value, directory),)
    for value in arguments.values():
        if isinstance(value, str) and "*** Begin Patch" in value:
            if value.count("\n*** ") > MAX_PATCHED:
                return ()
            lines = (line for line in value.splitlines() if line.startswith(_PATCH_HEADERS))
            return tuple(resolve(line.partition(": ")[2].strip(), directory) for line in lines)
    return ()


def _as_json(value: object) -> str:
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError):  # keys that are not text, or a value that contains itself
        return repr(value)
    except RecursionError:
        return f"too deep to compare: {os.urandom(8).hex()}"
