"""Takes from the remedies that worked for agents the parts that a person may safely copy.

A line is offered only if it is made of plain words, is not of high risk, and holds no secret and no identity.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hotstove.calls.programs import installed_packages
from hotstove.calls.shell import read_shell
from hotstove.learning.likeness import without_version
from hotstove.lessons.lesson import Lesson
from hotstove.messages.wording import listed, sentence
from hotstove.privacy.redact import redact
from hotstove.risk.commands import risk_of_script

MAX_LINE = 200
_WORD = r"""(?:[\w@+=:,./~-]+|'[\w<>=.,\[\]-]+'|"[\w<>=.,\[\]-]+")"""
_PLAIN_LINE = re.compile(rf"{_WORD}(?: (?:&& )?{_WORD})*", re.ASCII)
# Agents make such values up, or take them from where they should not.
_PERSONAL = re.compile(
    r"(?:key|token|secret|pass|pwd|auth|cred|cookie|session|salt|user|name|mail|owner|login|account|dsn|_id)\w*="
    r"|--(?:token|password|secret|api-key|username)\b|\w@[a-z][\w-]*[.:/]|=(?:dummy|fake|test|example|x+|foo)\b",
    re.IGNORECASE,
)
_NO_SET_UP = frozenset({"rm", "mv", "kill", "pkill", "touch", "echo", "chown"})


class Remedy(NamedTuple):
    value: str
    lesson: Lesson
    done: str = "That line"  # what agents did, as the start of a sentence


def is_safe(line: str) -> bool:
    return (
        len(line) <= MAX_LINE
        and bool(_PLAIN_LINE.fullmatch(line))
        and not _PERSONAL.search(line)
        and redact(line) == line
        and risk_of_script(line).level != "high"
    )


def swap(fixes: list[Lesson]) -> tuple[str, Remedy] | None:
    """What failed, and what worked in its place."""
    found = _matching(fixes, r"use `([^`]+)` instead of `([^`]+)`", runs=1)
    return next(((m[2], Remedy(m[1], fix, f"Using `{m[1]}`")) for m, fix in found if fix.risk == "low"), None)


def note(fixes: list[Lesson]) -> Remedy | None:
    """A sentence for the project's instructions."""
    found = _matching(fixes, r"use `([^`]+)` instead of `([^`]+)`|look for paths under `([^`]+)`")
    if told := next(
        (Remedy(f"{sentence(m[0])}.", fix, "What it says") for m, fix in found if fix.risk == "low"), None
    ):
        return told
    moves = _matching(fixes, r"run it in `([^`]+)`")
    return next(
        (
            Remedy(f"Run `{fix.doing}` in `{m[1]}`.", fix, "What it says")
            for m, fix in moves
            if is_safe(fix.doing)
        ),
        None,
    )


def assignment(fixes: list[Lesson]) -> Remedy | None:
    found = _matching(fixes, r"set `(\w+=[^`]+)`|run `export (\w+=[^` ]+)` first")
    return next((Remedy(m[1] or m[2], fix, "That value") for m, fix in found if not fix.varying), None)


def step(fixes: list[Lesson]) -> Remedy | None:
    """Set-up that run after run had to do."""
    for match, fix in _matching(fixes, r"(?:run|start) `([^`]+)`(?: in the background)? first"):
        if not fix.varying and _NO_SET_UP.isdisjoint(match[1].split()):
            return Remedy(match[1], fix)
    return None


def install(fixes: list[Lesson]) -> Remedy | None:
    for match, fix in _matching(fixes, r"run `([^`]+)` first", runs=1):
        is_proven = fix.risk == "low" or fix.worked > 1
        if is_proven and all(installed_packages(each) is not None for each in read_shell(match[1])):
            return Remedy(match[1], fix)
    return None


def packages(fixes: list[Lesson], own_names: set[str]) -> Remedy | None:
    """What an install brought in, even if its line is too risky to show. A project is no dependency of itself."""
    for fix in fixes:
        match = re.fullmatch(r"run `([^`]+)` first", fix.text)
        if not match or fix.worked < 2 or "/" in match[1] or len(commands := read_shell(match[1])) != 1:
            continue
        names = installed_packages(commands[0]) or []
        if names and all(
            re.fullmatch(r"\w[\w.<>=,-]{0,60}", each, re.ASCII) and without_version(each) not in own_names
            for each in names
        ):
            quoted = listed([f"`{each}`" for each in names])
            return Remedy(quoted, fix, f"Installing {quoted}")
    return None


def _matching(fixes: list[Lesson], pattern: str, runs: int = 2) -> Iterator[tuple[re.Match[str], Lesson]]:
    """The fixes of this form that worked in so many runs, and quote only what is safe."""
    for fix in fixes:
        match = re.fullmatch(pattern, fix.text)
        if (
            match
            and fix.risk != "high"
            and fix.worked >= runs
            and all(map(is_safe, filter(None, match.groups())))
        ):
            yield match, fix
