"""Compares a failed call with a later one: is it the same call, a changed one, or other work?"""

from hotstove.calls.paths import rebase
from hotstove.calls.tools import BACKGROUND_ARGUMENTS, COSMETIC_ARGUMENTS
from hotstove.lessons.candidates import Candidate, Failure
from hotstove.lessons.command_changes import changed_command, moved_path, same_command
from hotstove.lessons.reading import Reading
from hotstove.light_typing import Any
from hotstove.risk.commands import Risk, high
from hotstove.risk.hazards import FORCES, hazards_in_text
from hotstove.wording import code

_ARGUMENT = Risk("low", "changes an argument")
_TYPES = {str: "text", int: "a number", float: "a number", bool: "true or false", list: "a list"}
_MAX_CHANGED_ARGUMENTS = 2
_MAX_SHOWN_VALUE = 24


def retried_at(failure: Failure, old: Reading, new: Reading) -> int | None:
    """Where in `new` the failed command is run again, or None if it is not."""
    for suspect in old.suspects:
        for position, command in enumerate(new.commands):
            if suspect.argv[:1] == command.argv[:1] and same_command(suspect, command):
                return position
    same_file = old.family == new.family != "shell" and old.paths == new.paths != ()
    rewritten = (
        failure.cause.kind == "not-read" and new.family in ("write", "edit") and old.paths == new.paths
    )
    return 0 if old.key == new.key or rewritten or (same_file and old.family == "read") else None


def changed_call(failure: Failure, old: Reading, new: Reading) -> tuple[Candidate, int] | None:
    """What was changed, and where in `new`, if it is another go at what `old` was for."""
    if old.family != new.family:
        return None
    if old.family != "shell":
        change = _changed_arguments(failure, old, new) if old.tool == new.tool else None
        return (change, 0) if change else None
    if change := _changed_manner(failure, old, new):
        return change, 0
    found = [
        (change, position)
        for suspect in old.suspects
        for position, command in enumerate(new.commands)
        if (command.joint == "|") == (suspect.joint == "|")
        and (change := changed_command(failure, suspect, command))
    ]
    return max(found, key=lambda each: each[0].tied, default=None)


def _changed_manner(failure: Failure, old: Reading, new: Reading) -> Candidate | None:
    """The same command, run for longer or quoted better."""
    if failure.cause.kind == "timeout" and retried_at(failure, old, new) is not None:
        if any(new.arguments.get(name) and not old.arguments.get(name) for name in BACKGROUND_ARGUMENTS):
            return Candidate("background", "run it in the background", _ARGUMENT, tied=True)
        if (new.limit or 0) > (old.limit or 0):
            return Candidate("longer", "give it a longer time limit", _ARGUMENT, tied=True)
    if failure.cause.kind != "shell-syntax":
        return None
    for word in old.script.split():
        if any(mark in word for mark in "()[]*?&<>!^~=") and any(q + word + q in new.script for q in "'\""):
            what = "the URL" if "://" in word else "the pattern" if "*" in word else "the argument"
            return Candidate("quote", f"put {what} in quotes", _ARGUMENT, tied=True)
    return None


def _changed_arguments(failure: Failure, old: Reading, new: Reading) -> Candidate | None:
    if old.paths or new.paths:
        if failure.cause.kind == "missing-path" and len(old.paths) == len(new.paths) == 1:
            missing, found = rebase(old.paths[0], failure.root), rebase(new.paths[0], failure.root)
            return next(iter(moved_path(failure, missing, found)), None)
        if old.paths != new.paths:
            return None
    before, after = old.arguments, new.arguments
    names = sorted(
        name
        for name in before.keys() | after.keys()
        if repr(before.get(name, ...)) != repr(after.get(name, ...))
        and (old.family == "other" or name not in COSMETIC_ARGUMENTS)
    )
    removed = [name for name in names if name not in after]
    added = [name for name in names if name not in before]
    blamed = [name for name in names if name == failure.cause.need or _is_named(name, failure.output)]
    if len(removed) == len(added) == 1 and {*removed, *added} & set(blamed):
        text = f"pass {code(added[0])} instead of {code(removed[0])}"
        return Candidate(f"add {added[0]}", text, _risk(added, after), tied=True)
    if not blamed:
        # Other values are usually other work. Only an added or dropped argument can be a lesson.
        blamed = names if len(names) == len(removed + added) else []
        tied = False
    else:
        tied = True
    if not blamed or len(blamed) > _MAX_CHANGED_ARGUMENTS:
        return None
    parts = [_argument_change(failure, name, before, after) for name in blamed]
    if not all(parts):
        return None
    text = " and ".join(parts).replace(" and add ", " and ")
    return Candidate(text, text, _risk(blamed, after), tied)


def _is_named(name: str, output: str) -> bool:
    marked = any(f"{quote}{name}{quote}" in output for quote in "'\"`")
    return marked or (len(output) < 200 and name in output.replace(":", " ").replace(",", " ").split())


def _argument_change(failure: Failure, name: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    if name not in after:
        return f"leave out {code(name)}"
    if name not in before:
        return f"add {code(name)}"
    old, new = before[name], after[name]
    if type(old) is not type(new) and type(new) in _TYPES:
        return f"pass {code(name)} as {_TYPES[type(new)]}"
    if (
        isinstance(old, str)
        and isinstance(new, str)
        and len(new) > 1
        and old.endswith(new)
        and not old[-len(new) - 1].isalnum()
    ):
        return f"drop {code(old.removesuffix(new))} from {code(name)}"
    if failure.cause.kind == "bad-argument" and len(str(new)) <= _MAX_SHOWN_VALUE:
        return f"set {code(name)} to {code(str(new))}"
    return ""


def _risk(names: list[str], arguments: dict[str, Any]) -> Risk:
    given = [name for name in names if arguments.get(name) is not None]
    reasons = hazards_in_text(" ".join(f"{name}={arguments[name]}" for name in given))
    if any(
        word in name.lower() for name in given for word in ("force", "overwrite", "skip", "insecure", "admin")
    ):
        reasons.add(FORCES)
    return high(reasons) if reasons else _ARGUMENT
