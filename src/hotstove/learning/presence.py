"""The files, scripts and programs that a lesson relies on, and whether this machine still has them."""

import json
import os
import re
from collections.abc import Iterator

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.paths import is_absolute, resolve
from hotstove.learning.details import is_present, needed_names
from hotstove.learning.records import Need

if TYPE_CHECKING:
    from hotstove.learning.tries import Try

_MADE_BY_STEPS = ("node_modules", ".venv", "venv", "build", "dist", "target", "out", "bin")
_SCRIPT_FILES = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
}
_MAX_FOLDERS = 200
_MAX_BYTES = 500_000


def needs_of(tries: "list[Try]") -> list[Need]:
    """What the tries need and do not make themselves."""
    return list(dict.fromkeys(need for needs in needs_of_each(tries) for need in needs))


def needs_of_each(tries: "list[Try]") -> Iterator[list[Need]]:
    """A hook may not see all that the agent's shell does, so a program counts only if hotstove saw it when the
    command ran."""
    for index, each in enumerate(tries):
        needs = []
        earlier = " ".join(before.text for before in tries[:index])
        directory = each.command.directory
        own = [directory] if directory and not is_absolute(directory) else []
        for name in (*own, *needed_names(each.command)):
            in_project = ("/" in name or "." in name or name in own) and not is_absolute(name)
            seen = (
                in_project
                if each.present is None
                else name in each.present or (name in own and bool(each.present))
            )
            top = name.removeprefix("./").partition("/")[0]
            if seen and not (
                earlier and (top in _MADE_BY_STEPS or f" {name} " in f"{earlier} " or top in earlier.split())
            ):
                needs.append(Need(name, "" if name in own else directory))
        runner, *verbs = each.purpose.head.split(" ")
        if runner in _SCRIPT_FILES and verbs and (runner in ("make", "just") or verbs[0] in ("run", "test")):
            needs.append(Need(verbs[-1], directory, runner))
        yield needs


def is_gone(need: Need, root: str) -> bool:
    """In doubt, it is still there."""
    directory = resolve(need.directory, root) or root
    if not need.runner:
        return not is_present(need.name, directory)
    texts = _script_files(directory, _SCRIPT_FILES[need.runner])
    return bool(texts) and not any(_may_define(text, need) for text in texts)


def _script_files(top: str, names: tuple[str, ...]) -> list[str]:
    """The texts of the files with these names in `top` and the folders nearest to it, such as workspaces."""
    texts, folders = [], [top]
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name in names:
                        with open(entry.path, encoding="utf-8-sig", errors="replace") as file:
                            texts.append(file.read(_MAX_BYTES))
                    elif entry.is_dir() and entry.name[0] != "." and entry.name not in _MADE_BY_STEPS:
                        folders += [entry.path] * (len(folders) < _MAX_FOLDERS)
        except OSError:
            continue
    return texts


def _may_define(text: str, need: Need) -> bool:
    if need.runner in ("make", "just"):
        return bool(
            re.search(
                rf"(?m)^(?:-?include|import|mod) |^%\s*:|^(?:[^\s:#.][^\n:]* )?@?{re.escape(need.name)}\b[^\n]*:",
                text,
            )
        )
    try:
        return need.name in json.loads(text).get("scripts", {})
    except (ValueError, AttributeError, TypeError, RecursionError):
        return True
