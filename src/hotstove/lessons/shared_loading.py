"""Copies a shared file's lessons into the store, so that a check of a call need not parse the file."""

import time

from hotstove.lessons.shared_file import Entry, SharedFile, read_shared_file
from hotstove.lessons.shared_names import SHARED_FILE, shared_id, skill_lesson_id, source_of, stamp_of
from hotstove.machine.projects import find_project
from hotstove.store.lessons import LessonReview
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

_STRUCK = ("rejected", "retired")


def load(store: Store, root: str) -> SharedFile:
    source, project, now = source_of(root), find_project(root).name, time.time()
    stamp = stamp_of(source)  # taken first, so that an edit during the reading is noticed by the next call
    file = read_shared_file(root, project)
    # The newest lessons are told first, so these times keep the order of the file.
    lessons = [
        entry.lesson._replace(source=source, at=now - index / 1000)
        for index, entry in enumerate(file.entries)
    ]
    with store.transaction("lessons"):
        _carry_decisions(store, file.entries, project, source)
        store.taught.replace_source(source, lessons, stamp)
    return file


def load_for_a_command(store: Store, root: str) -> SharedFile:
    """Reads the file afresh. A person reviews the copy that they are in, so other copies' rows are dropped."""
    source, sources = source_of(root), store.taught.sources()
    has_file = stamp_of(source) is not None
    file = load(store, root) if has_file or source in sources else SharedFile([], [])
    project = find_project(root).name
    for other, its_project in sources.items():
        if other != source and has_file and its_project == project:
            store.taught.replace_source(other, [], None)
        elif other != source and stamp_of(other) != store.taught.stamp(other):
            load(store, other.removesuffix(f"/{SHARED_FILE}"))
    return file


def _carry_decisions(store: Store, entries: list[Entry], project: str, source: str) -> None:
    """A lesson that was retired here stays retired, under whatever id it comes back.

    An approval is carried over only when the project itself has been renamed.
    """
    reviews, former_names = store.lessons.all(), store.taught.former_names(project)
    for skill in store.skills.all("rejected", "retired"):
        name = skill_lesson_id(skill.id)
        at = max((each.at for each in store.skills.reviews(skill.id)), default=0)
        reviews[name] = LessonReview(name, "retired", "", at, "")
    ids = {entry.lesson.id for entry in entries}
    struck = [each for each in store.taught.all() if each.project == project and each.status in _STRUCK]
    for key, lesson in entries:
        same = [key, *(each.id for each in struck if _is_same(each, lesson, source, ids))]
        found = [reviews[each] for each in same if each in reviews and reviews[each].status in _STRUCK]
        found += filter(None, (reviews.get(shared_id(name, key)) for name in (project, *former_names)))
        if found and (latest := max(found, key=lambda each: each.at)).lesson_id != lesson.id:
            store.lessons.save(latest._replace(lesson_id=lesson.id))
            store.lessons.copy_history(latest.lesson_id, lesson.id)


def _is_same(old: TaughtLesson, new: TaughtLesson, source: str, ids: set[str]) -> bool:
    """They have one text, or `new` has taken the place of `old` in the file and holds the same calls."""
    if old.id in ids:
        return False
    return old.text == new.text or (old.source == source and bool(old.avoid) and old.avoid == new.avoid)
