"""What a team's server has worked out for the runs of one project on one machine, and its form as JSON.

The server chooses lessons with the same code as any store (`team/copying.py`). The machine keeps the result, and
applies what only it knows: its files, its settings, its own rejections and each run's arm in a trial.
"""

import json

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.learning.recipes import Recipe
from hotstove.learning.records import Failed, Need, Step, Way
from hotstove.lessons.lesson import Lesson
from hotstove.store.causes import Cause
from hotstove.store.skills import Skill
from hotstove.store.taught import TaughtLesson


class Likely(NamedTuple):
    """A lesson that is worth a line in a briefing."""

    lesson: int  # its place in `TeamCopy.lessons`
    causes: tuple[str, ...]  # that its line stands for
    shown_by: tuple[str, ...]  # the recipes that make it needless


class CopiedSkill(NamedTuple):
    skill: Skill
    causes: tuple[str, ...]
    here: tuple[str, ...] | None  # those that a run may meet; None if the skill is not for its briefing
    chance: float  # that it meets any of them
    project: str  # whose folder its file goes in; "" for the user's own skill folders


class TeamCopy(NamedTuple):
    lessons: tuple[Lesson, ...]  # a fix has one wording for each of its causes
    likely: tuple[Likely, ...]
    remedies: dict[str, tuple[int, ...]]  # for each cause, places in `lessons`, the best first
    struck: frozenset[str]  # the lessons that were rejected or retired, or that stopped working
    causes: tuple[Cause, ...]
    last_failures: dict[str, float]  # by cause
    forgotten: dict[str, float]  # of the things that the machine asked about, as in `Forgetting.marks`
    skills: tuple[CopiedSkill, ...]
    rules: tuple[TaughtLesson, ...]

    def withdraws(self, lesson: Lesson, project: str) -> bool:
        """Whether the team has struck a lesson that this machine learnt itself, or forgotten what it rests on."""

        def are_forgotten(kind: str, names: Any) -> bool:
            return bool(names) and all(
                self.forgotten.get(digest(kind, name), -1) >= lesson.last_at for name in names
            )

        ignored = {cause.id for cause in self.causes if cause.ignored}
        return (
            lesson.id in self.struck
            or (bool(lesson.causes) and lesson.cause_ids <= ignored)
            or (project in lesson.projects and are_forgotten("project", [project]))
            or are_forgotten("cause", lesson.cause_ids)
            or (bool(lesson.runs) and all(digest("run", each) in self.forgotten for each in lesson.runs))
        )

    def covers(self, lesson: Lesson) -> bool:
        """Whether the server had the evidence of this machine's lesson, so that its word replaces the machine's."""
        return any(each.id == lesson.id for each in self.lessons) or (
            bool(lesson.causes)
            and not lesson.approved
            and all(cause.id in self.last_failures for cause in lesson.causes)
            and lesson.last_at <= max(self.last_failures[cause.id] for cause in lesson.causes)
        )


_RECORDS: dict[str, Any] = {
    each.__name__: each
    for each in (
        TeamCopy,
        Likely,
        CopiedSkill,
        Lesson,
        Cause,
        Recipe,
        Way,
        Step,
        Failed,
        Need,
        Skill,
        TaughtLesson,
    )
}


def as_json(value: Any) -> str:
    return json.dumps(_plain(value), separators=(",", ":"))


def read_copy(text: str) -> TeamCopy:
    copy = json.loads(text, object_hook=_restored)
    if not isinstance(copy, TeamCopy):
        raise ValueError("it is no copy of lessons")
    return copy


def _plain(value: Any) -> Any:
    """Each object names its type in `=`. Fields go by name, so a newer hotstove can add some."""
    if hasattr(value, "_fields"):
        return {"=": type(value).__name__} | {name: _plain(each) for name, each in value._asdict().items()}
    if isinstance(value, dict):
        return {"=": "dict", "items": _plain(sorted(value.items()))}
    if isinstance(value, frozenset):
        return {"=": "set", "items": sorted(value)}
    return [_plain(each) for each in value] if isinstance(value, tuple | list) else value


def _restored(found: dict[str, Any]) -> Any:
    kind, fields = found["="], {name: _as_tuples(each) for name, each in found.items()}
    if kind in ("dict", "set"):
        return dict(fields["items"]) if kind == "dict" else frozenset(fields["items"])
    record = _RECORDS[kind]
    return record(**{name: fields[name] for name in record._fields if name in fields})


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
