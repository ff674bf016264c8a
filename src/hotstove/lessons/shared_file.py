"""Reads `.hotstove/lessons.toml`. A mistake costs only the entry that it is in, and is reported with its line."""

import os
import re
import tomllib
from collections.abc import Iterator

from hotstove._support.files import encoding_of
from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.lessons.shared_names import SHARED_FILE, shared_id
from hotstove.lessons.teaching import new_lesson
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.privacy.terminal import one_line
from hotstove.store.taught import TaughtLesson

MAX_BYTES = 500_000
MAX_LESSONS = 500
KEYS = ("id", "text", "avoid", "use")

# Even a broken one, but not a line such as `[the guide](docs/guide.md)` in a text of several lines.
_HEADER = re.compile(r"\s*+\[++[^\[\]#]*+\]*+\s*+(?:#|$)")
_CONFLICT = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: |$)")
_NAMES_HOTSTOVE = re.compile(
    r"`[^`]*\bhotstove\s[^`]*`|HOTSTOVE_|\.hotstove\.toml|\bhotstove (?:uninstall|ignore|forget|retry|review)"
)


class Entry(NamedTuple):
    key: str  # its `id` in the file, or a digest of its text if it has none
    lesson: TaughtLesson


class Mistake(NamedTuple):
    line: int  # 0 if it is about the whole file
    text: str

    def __str__(self) -> str:
        return f"{SHARED_FILE}{f', line {self.line}' if self.line else ''}: {self.text}"


class SharedFile(NamedTuple):
    entries: list[Entry]
    mistakes: list[Mistake]


class _WrongKey(InputError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def key_of(table: dict[str, Any]) -> str:
    return str(table.get("id") or digest(" ".join(table["text"].split()), size=5))


def check_inside(root: str, name: str) -> str:
    """The path of the project's file `name`. A clone can bring links, so one that leads elsewhere is refused."""
    path, top = os.path.join(root, name), os.path.realpath(root)
    inside = os.path.realpath(path).removeprefix(os.path.join(top, ""))
    if os.path.isabs(inside) or ".git" in inside.lower().split(os.sep):
        raise InputError("a symbolic link leads out of the project's files. Replace it with a plain file.")
    if os.path.lexists(path) and not os.path.isfile(path):
        raise InputError("it is not a plain file")
    return path


def read_shared_file(root: str, project: str) -> SharedFile:
    try:
        with open(check_inside(root, SHARED_FILE), "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return SharedFile([], [])
    except (InputError, OSError) as error:
        return SharedFile([], [Mistake(0, getattr(error, "strerror", None) or str(error))])
    text = data.decode(encoding_of(data), "replace")
    if len(data) <= MAX_BYTES:
        return parse(text, project)
    text = text[: text.rfind("\n[") + 1]
    entries, mistakes = parse(text, project)
    too_large = f"the file is larger than {MAX_BYTES:,} bytes, so it is not read from here on"
    return SharedFile(entries, [*mistakes, Mistake(text.count("\n") + 1, too_large)])


def parse(text: str, project: str) -> SharedFile:
    lines, mistakes = re.split(r"\r\n?|\n", text), []
    for index, line in enumerate(lines):
        if _CONFLICT.match(line):
            mistakes.append(Mistake(index + 1, "this is a merge conflict's marker. Finish the merge."))
            lines[index] = ""
    entries: dict[str, Entry] = {}
    first_lines: dict[str, int] = {}
    for number, (start, table) in enumerate(_tables(lines, mistakes)):
        if number == MAX_LESSONS:
            mistakes.append(Mistake(start, f"only the first {MAX_LESSONS} lessons are read"))
            break
        try:
            entry = _entry(table, project)
        except _WrongKey as error:
            mistakes.append(Mistake(_line_of(error.key, lines, start), str(error)))
            continue
        names = {"id": f"id {entry.key}", "words": f"words {entry.lesson.version}"}
        if same := next((what for what, name in names.items() if name in first_lines), ""):
            what = same if "id" in table else "text"
            mistakes.append(
                Mistake(
                    start, f"the lesson on line {first_lines[names[same]]} has the same {what}. Keep one."
                )
            )
            continue
        entries[entry.key] = entry
        first_lines |= dict.fromkeys(names.values(), start)
    return SharedFile(list(entries.values()), sorted(mistakes))


def _tables(lines: list[str], mistakes: list[Mistake]) -> Iterator[tuple[int, Any]]:
    """Each lesson with its first line. Every table is parsed by itself, so that a syntax error spoils no other."""
    starts = [0, *(index for index, line in enumerate(lines) if index and _HEADER.match(line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        try:
            document = tomllib.loads("\n".join(lines[start:end]))
        except (ValueError, RecursionError) as error:
            problem, _, place = str(error).partition(" (at ")
            found = re.match(r"line (\d+)", place)
            last = max(index for index in range(start, end) if lines[index].strip() or index == start)
            line = start + int(found[1]) if found else last + 1
            if re.search("[\u00a0\u2018\u2019\u201c\u201d]", "".join(lines[line - 1 : line])):
                problem += ". Look for curly quotes or a no-break space."
            elif problem.startswith("Cannot overwrite"):
                problem = "this key is set twice. Is a line `[[lesson]]` missing above it?"
            mistakes.append(Mistake(line, f"this is not valid TOML: {one_line(problem, 100)}"))
            continue
        for name, value in document.items():
            if name == "lesson" and isinstance(value, list):
                yield from ((start + 1, each) for each in value)
            else:
                problem = (
                    f"`{one_line(name, 40)}` cannot stand here. Start each lesson with a line `[[lesson]]`."
                )
                mistakes.append(Mistake(_line_of(name, lines, start + 1), problem))


def _line_of(key: str, lines: list[str], start: int) -> int:
    """The line on which the table that starts on line `start` sets `key`, or else `start`."""
    for number, line in enumerate(lines[start - 1 :], start):
        if number > start and _HEADER.match(line):
            break
        if line.partition("=")[0].strip(" \t\"'") == key:
            return number
    return start


def _entry(table: Any, project: str) -> Entry:
    _check_keys(table)
    try:
        lesson = new_lesson(table["text"], table.get("avoid", ()), table.get("use", ""), project=project)
    except InputError as error:
        raise _WrongKey(next((key for key in KEYS if f"`{key}`" in str(error)), "text"), str(error)) from None
    check_avoid(lesson)
    if reads_as_instruction(" ".join((lesson.text, lesson.instead, *lesson.avoid))):
        lesson = lesson._replace(risk="high", risk_reason="overrides-orders")
    elif "hotstove" in lesson.instead.lower() or _NAMES_HOTSTOVE.search(lesson.text):
        lesson = lesson._replace(risk="high", risk_reason="steers-hotstove")
    if lesson.risk == "high":
        lesson = lesson._replace(status="draft")
    key = key_of(table)
    return Entry(key, lesson._replace(id=shared_id(project, key)))


def check_avoid(lesson: TaughtLesson) -> None:
    if any("hotstove" in each.lower() for each in lesson.avoid):
        raise _WrongKey("avoid", "a shared lesson cannot hold calls of hotstove itself")


def _check_keys(table: Any) -> None:
    """An entry with an unknown key is left out: that key may have been meant to narrow what it holds."""
    if not isinstance(table, dict):
        raise _WrongKey("lesson", "start each lesson with a line `[[lesson]]`")
    for key, value in table.items():
        if key not in KEYS:
            from difflib import get_close_matches

            close = get_close_matches(key.lower()[:40], KEYS, 1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(KEYS)}."
            raise _WrongKey(key, f"a lesson has no key `{one_line(key, 40)}`. {hint}")
        if "\ufffd" in str(value):
            raise _WrongKey(key, "this is not UTF-8 text. Save the file as UTF-8.")
    if "text" not in table:
        raise _WrongKey("text", "this lesson has no `text`")
    if not (isinstance(name := table.get("id", "none"), str) and re.fullmatch(r"[\w.-]{1,64}", name)):
        raise _WrongKey("id", 'an `id` is one word in quotes, such as "use-pnpm"')
