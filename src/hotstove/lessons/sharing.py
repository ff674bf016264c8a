"""Works out what `hotstove share` changes in a project's files, and makes those changes."""

import os
import time
from contextlib import suppress
from typing import NamedTuple

import tomlkit

from hotstove._support.files import decode, read_bytes, replace_file
from hotstove.errors import InputError
from hotstove.lessons import agents_md
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import lasting_line_of
from hotstove.lessons.shared_file import MAX_BYTES, Entry, check_avoid, check_inside, key_of, parse
from hotstove.lessons.shared_loading import load_for_a_command
from hotstove.lessons.shared_names import SHARED_FILE
from hotstove.lessons.taught import words_of
from hotstove.lessons.teaching import new_lesson
from hotstove.machine.projects import Project, this_machine
from hotstove.privacy.leaks import WAY_OUT, find_leaks, mask_secrets
from hotstove.privacy.public import make_public
from hotstove.store.lessons import LessonReview
from hotstove.store.store import Store

HEADING = """\
# Lessons for the coding agents in this project. hotstove tells them to each run, and holds calls of `avoid`.
# You can edit this file by hand: only `text` is needed. `hotstove doctor` finds mistakes.
"""


class Change(NamedTuple):
    name: str  # of a file, from the project's top
    before: str
    after: str


class Plan(NamedTuple):
    shared: list[tuple[Lesson, Entry]]
    refused: list[str]  # why each of the others cannot be shared
    changes: list[Change]


def shared_by_default(store: Store, lessons: list[Lesson], project: str) -> list[Lesson]:
    """The project's taught and approved lessons. One that a teammate has taken out of the file stays out."""
    earlier = store.taught.handed_over(project)
    return [
        each
        for each in lessons
        if each.approved and each.id not in earlier and not _objection(each, project) and not _is_shared(each)
    ]


def plan_sharing(store: Store, project: Project, lessons: list[Lesson], with_agents_md: bool) -> Plan:
    before = _read(project.root, SHARED_FILE)
    if mistakes := parse(before, project.name).mistakes:
        raise InputError("\n".join(("nothing was shared. Mend this first:", *map(str, mistakes))))
    machines = [this_machine(), *store.runs.machines(project.name)]
    tables, refused = [], []
    for lesson in sorted(lessons, key=lambda each: (each.last_at, each.id)):
        try:
            if not _is_shared(lesson) or lesson.project != project.name:
                tables.append((lesson, _table(lesson, project.name, machines)))
        except InputError as error:
            refused.append(f"The lesson {lesson.id} cannot be shared: {error}")
    after, keys = _with_tables(before, [table for _, table in tables]) if tables else (before, {})
    entries, mistakes = parse(after, project.name)
    if mistakes or len(after.encode()) > MAX_BYTES:
        problem = mistakes[0].text if mistakes else f"it would be larger than {MAX_BYTES:,} bytes"
        raise InputError(f"nothing was shared, because {SHARED_FILE} cannot take these lessons: {problem}")
    by_key = {entry.key: entry for entry in entries}
    shared = [(lesson, by_key[keys[lesson.id]]) for lesson, _ in tables]
    changes = [Change(SHARED_FILE, before, after)]
    if (text := _agents_md(project.root, with_agents_md)) is not None:
        lines = _lines_for_all(store, entries, [entry for _, entry in shared], agents_md.lines_in(text))
        _check_for_secrets(lines, after)
        changes.append(Change(agents_md.AGENTS_MD, text, agents_md.with_block(text, lines)))
    return Plan(shared, refused, [each for each in changes if each.after != each.before])


def carry_out(store: Store, project: Project, plan: Plan) -> None:
    """From now on the file speaks for these lessons, so that a teammate's edit reaches their author too."""
    for change in plan.changes:
        if _read(project.root, change.name) != change.before:
            raise InputError(f"{change.name} has just been changed, so nothing was shared. Try again.")
    for change in plan.changes:
        _write(os.path.join(project.root, change.name), change.after)
    with store.transaction("lessons"):
        for lesson, (_, copy) in plan.shared:
            store.lessons.save(LessonReview(copy.id, "active", copy.version, time.time(), ""))
            store.lessons.copy_history(lesson.id, copy.id)
            store.lessons.add_to_history(copy.id, "share")
            if lesson.taught:
                store.taught.delete(lesson.id)
            else:
                store.taught.hand_over(lesson.id, project.name, time.time())
    load_for_a_command(store, project.root)


def _is_shared(lesson: Lesson) -> bool:
    return bool(lesson.taught and lesson.taught.source)


def _objection(lesson: Lesson, project: str) -> str:
    if lesson.scope == "machine":
        return "it is about this machine, not about the project"
    if project not in lesson.projects:
        return "it belongs to another project"
    if lesson.status != "active":
        return f"its status is {lesson.status}. Approve it first: `hotstove review approve {lesson.id}`"
    return ""


def _table(lesson: Lesson, project: str, machines: list[str]) -> dict[str, object]:
    """The lesson's entry. Its words are never changed, so one that gives something away is refused."""
    if objection := _objection(lesson, project):
        raise InputError(objection)
    taught = lesson.taught or new_lesson(mask_secrets(lasting_line_of(lesson)), project=project)
    check_avoid(taught)
    home = os.path.expanduser("~")
    for words in (taught.text, taught.instead, *taught.avoid):
        if leaks := find_leaks(words):
            raise InputError(f"it holds a {leaks[0].kind}. Teach it again without that. {WAY_OUT}")
        if home.count(os.sep) > 1 and home in words:  # a home folder in an unusual place
            raise InputError("it holds a home path. Teach it again without that.")
        if (public := make_public(words, machines)) != words:
            raise InputError(f"it names a machine, where this says <host>: {public}")
    table = {"id": lesson.id, "text": taught.text, "avoid": list(taught.avoid), "use": taught.instead}
    return {key: value for key, value in table.items() if value}


def _with_tables(text: str, tables: list[dict[str, object]]) -> tuple[str, dict[str, str]]:
    """The new text, and for each table's id the key of its entry.

    Entries stay where they are. New ones go at the end in the order given, where they part no
    comment from its entry.
    """
    try:
        document = tomlkit.parse(text or HEADING)
    except ValueError as error:
        raise InputError(f"{SHARED_FILE}: {error}") from None
    keys: dict[str, str] = {}
    added: dict[object, dict[str, object]] = {}
    for table in tables:
        entries, name = document.get("lesson", []), str(table["id"])
        old = next((each for each in entries if key_of(each) == name), None) or next(
            (each for each in entries if " ".join(each["text"].split()) == table["text"]), None
        )
        if old is None:
            keys[name] = str(added.setdefault(table["text"], table)["id"])
            continue
        keys[name] = key_of(old)
        for key in ("text", "avoid", "use"):
            if key not in table:
                old.pop(key, None)
            elif old.get(key) != table[key]:
                old[key] = table[key]
    parts = [tomlkit.dumps(document), *(tomlkit.dumps({"lesson": [each]}) for each in added.values())]
    return "\n\n".join(part.rstrip("\n") for part in parts) + "\n", keys


def _agents_md(root: str, wanted: bool) -> str | None:
    """The text of AGENTS.md, if its block is asked for or is there already."""
    if wanted:
        return _read(root, agents_md.AGENTS_MD)
    with suppress(InputError):
        if agents_md.has_block(text := _read(root, agents_md.AGENTS_MD)):
            return text
    return None


def _lines_for_all(store: Store, entries: list[Entry], new: list[Entry], written: set[str]) -> list[str]:
    """Agents read AGENTS.md with no review, so a high-risk lesson is added only if this user has approved it."""
    approved = {each.version for each in store.taught.all() if each.source and each.status == "active"}
    approved |= {each.lesson.version for each in new}
    return [
        words_of(lesson)
        for _, lesson in entries
        if lesson.status == "active" or lesson.version in approved or words_of(lesson) in written
    ]


def _check_for_secrets(lines: list[str], shared_file: str) -> None:
    """Someone may have typed one into the shared file, from which these lines for AGENTS.md come."""
    if any(leak.kind == "secret" for leak in find_leaks("\n".join(lines))):
        numbers = [leak.line for leak in find_leaks(shared_file) if leak.kind == "secret"]
        if numbers:
            raise InputError(
                f"nothing was shared: {SHARED_FILE}, line {numbers[0]}, holds a secret. {WAY_OUT}"
            )


def _read(root: str, name: str) -> str:
    try:
        path = check_inside(root, name)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    text = decode(read_bytes(path, MAX_BYTES), name) if os.path.exists(path) else ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _write(path: str, text: str) -> None:
    """Writes UTF-8, with the line ends that the file has."""
    if os.path.exists(path) and "\r\n" in decode(read_bytes(path, MAX_BYTES), path):
        text = text.replace("\n", "\r\n")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    replace_file(path, text.encode(), 0o666)
