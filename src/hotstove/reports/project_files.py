"""Finds the line of a project's instructions or scripts that names a command or a path.

Only a file's name and a line's number leave this module, never its text.
"""

import os
import re
from typing import NamedTuple

INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
SCRIPTS = ("package.json", "Makefile", "justfile")
IMAGES = ("Dockerfile",)
MAX_BYTES = 200_000
MAX_LINE = 2000

_WARNS = re.compile(r"(?i)\b(?:not|never|no|don.t|avoid|instead|rather|deprecated|removed|formerly)\b")


class Line(NamedTuple):
    file: str
    number: int
    text: str
    code: tuple[str, ...]  # its parts that are commands or paths


def lines_of(root: str, file: str) -> list[Line]:
    """Without the lines that warn against something, and without hotstove's own block."""
    path = os.path.join(root, file)
    if not os.path.isfile(path):  # opening anything else could block
        return []
    try:
        with open(path, "rb") as opened:
            texts = opened.read(MAX_BYTES).decode("utf-8-sig", "replace").split("\n")
    except OSError:
        return []
    read = _markdown if file.endswith(".md") else _package if file.endswith(".json") else _recipes
    texts = [text[:MAX_LINE].rstrip() for text in texts]
    return [
        Line(file, number, text, code)
        for number, (text, code) in enumerate(zip(texts, read(texts), strict=True), 1)
        if code is not None
    ]


def runs(line: Line, command: str) -> bool:
    pattern = rf"(?:^|[|;&(]|^\$ )\s*@?(?:\w+=\S* )*{re.escape(command)}(?![^\s;|&)])"
    return any(re.search(pattern, part) for part in line.code if command in part)


def names(line: Line, path: str) -> bool:
    """A bare word, such as `docs`, counts only where it is written as code."""
    pattern = rf"(?<![\w./~-])(?:\./)?{re.escape(path)}/?(?![\w/-]|\.\w)"
    parts = (line.text,) if "/" in path or "." in path else line.code
    return any(re.search(pattern, part) for part in parts if path in part)


def _markdown(texts: list[str]) -> list[tuple[str, ...] | None]:
    found: list[tuple[str, ...] | None] = []
    fenced = ours = False
    for text in texts:
        ours = text.startswith("<!-- hotstove:begin") or (ours and not text.startswith("<!-- hotstove:end"))
        fenced ^= text.lstrip().startswith(("```", "~~~"))
        if ours or _WARNS.search(text.partition("#")[2] if fenced else re.sub(r"`[^`]*`", "", text)):
            found.append(None)
        else:
            found.append((text.strip(),) if fenced else tuple(re.findall(r"`([^`]+)`", text)))
    return found


def _package(texts: list[str]) -> list[tuple[str, ...] | None]:
    found: list[tuple[str, ...] | None] = []
    inside = False
    for text in texts:
        _, starts, rest = text.partition('"scripts"')
        inside = inside or bool(starts)
        entries = (
            re.findall(r'"[^"]*"\s*:\s*"((?:[^"\\]|\\.)*)"|(\})', rest if starts else text) if inside else []
        )
        end = next((at for at, (_, brace) in enumerate(entries) if brace), len(entries))
        inside = inside and end == len(entries)
        found.append(tuple(script for script, _ in entries[:end]) or None)
    return found


def _recipes(texts: list[str]) -> list[tuple[str, ...] | None]:
    commands = (re.match(r"(?:\s+|RUN )([^\s#].*)", text) for text in texts)
    return [(match[1],) if match else None for match in commands]
