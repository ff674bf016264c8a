"""Lessons that someone wrote down: taught by a person, proposed for review, or read from a project's shared file."""

import json

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.store.database import Database, columns

if TYPE_CHECKING:
    from typing import Literal

    TaughtOrigin = Literal["taught", "proposed"]
    TaughtStatus = Literal["draft", "active", "rejected", "retired"]

TEAM = "team"  # the source of a rule that is a copy from the team's server

# The starts of names in the table `chores`.
_READ = "read the shared file "
_SHARED = "shared the lesson "


class TaughtLesson(NamedTuple):
    id: str
    source: str  # the path of the shared file that it was read from, `TEAM`, or ""
    project: str  # "" if it is for every project on `machine`
    machine: str  # "" if it is for `project` on every machine
    origin: "TaughtOrigin"
    # It is stored as `active`, or as `draft` if it needs approval. A person's decision replaces that on reading.
    status: "TaughtStatus"
    text: str
    avoid: tuple[str, ...]  # commands or tool names that are held
    instead: str  # what to use, or ""
    risk: str
    risk_reason: str
    at: float
    runs: tuple[str, ...] = ()  # in which a person made the correction that it was proposed from

    @property
    def file(self) -> str:
        """The shared file that it was read from, or ""."""
        return "" if self.source == TEAM else self.source

    @property
    def version(self) -> str:
        """Changes whenever its words do. An approval covers one version."""
        return digest(self.text, self.instead, *self.avoid)


class TaughtLessons:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> list[TaughtLesson]:
        return self._select("")

    def for_run(self, project: str, machine: str, source: str) -> list[TaughtLesson]:
        """Whatever their status, the newest first. `source` is the shared file of the run's own copy of the project."""
        own = f"t.source IN ('', '{TEAM}') AND t.project IN (?, '') AND t.machine IN (?, '')"
        found = self._select(f"WHERE ({own}) OR (t.source <> '' AND t.source = ?)", project, machine, source)
        of_the_team = {each.id for each in found if each.source == TEAM}
        return [each for each in found if each.source or each.id not in of_the_team]

    def save(self, lesson: TaughtLesson) -> None:
        self._db.execute("DELETE FROM taught_lessons WHERE id = ? AND source = ?", lesson.id, lesson.source)
        as_stored = (json.dumps(each) if isinstance(each, tuple) else each for each in lesson)
        self._db.insert("taught_lessons", TaughtLesson._make(as_stored))

    def delete(self, lesson_id: str) -> None:
        self._db.execute("DELETE FROM taught_lessons WHERE id = ? AND source = ''", lesson_id)

    def sources(self) -> dict[str, str]:
        """The path of each shared file that has lessons here, with its project."""
        sql = "SELECT DISTINCT source, project FROM taught_lessons WHERE source NOT IN ('', ?)"
        return dict(self._db.rows(sql, TEAM))

    def stamp(self, source: str) -> float | None:
        """The stamp that the shared file had when it was last read."""
        row = self._db.row("SELECT at FROM chores WHERE name = ?", _READ + source)
        return row[0] if row else None

    def replace_source(self, source: str, lessons: list[TaughtLesson], stamp: float | None) -> None:
        with self._db.transaction("lessons"):
            self._db.execute("DELETE FROM taught_lessons WHERE source = ?", source)
            self._db.execute("DELETE FROM chores WHERE name = ?", _READ + source)
            for lesson in lessons:
                self.save(lesson)
            if stamp is not None:
                self._db.execute("INSERT INTO chores (name, at) VALUES (?, ?)", _READ + source, stamp)

    def forget_stamps(self) -> None:
        """Has every shared file read again, so that a retired lesson takes its copies in them along."""
        self._db.execute("DELETE FROM chores WHERE name LIKE ?", f"{_READ}%")

    def hand_over(self, lesson_id: str, project: str, at: float) -> None:
        """Notes that a skill, a belief or an observed lesson is now told from the project's shared file."""
        sql = "INSERT INTO chores (name, at) VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(sql, f"{_SHARED}{lesson_id} {project}", at)

    def take_back(self, lesson_id: str) -> None:
        self._db.execute("DELETE FROM chores WHERE name LIKE ?", f"{_SHARED}{lesson_id} %")

    def handed_over(self, project: str) -> set[str]:
        notes = self._db.column("SELECT name FROM chores WHERE name LIKE ?", f"{_SHARED}%")
        pairs = [each.removeprefix(_SHARED).split(" ", 1) for each in notes]
        names = (project, *self.former_names(project)) if pairs else ()
        return {lesson_id for lesson_id, name in pairs if name in names}

    def former_names(self, project: str) -> list[str]:
        return self._db.column("SELECT name FROM former_names WHERE project = ?", project)

    def calls_with(self, word: str, project: str, machine: str, limit: int) -> list[tuple[str, str, str]]:
        """The run, tool and text of the latest calls that contain `word`. An empty project or machine means any."""
        sql = (
            "SELECT c.run_id, c.tool, c.text FROM calls c JOIN runs r ON r.id = c.run_id "
            "WHERE ? IN ('', r.project) AND ? IN ('', r.machine) AND REPLACE(c.text, ?, '') <> c.text "
            "ORDER BY c.at DESC, c.seq DESC LIMIT ?"
        )
        return [
            (run_id, tool, text) for run_id, tool, text in self._db.rows(sql, project, machine, word, limit)
        ]

    def _select(self, where: str, *values: object) -> list[TaughtLesson]:
        sql = (
            f"SELECT {columns(TaughtLesson, 't')}, r.status, r.version FROM taught_lessons t "
            f"LEFT JOIN lesson_reviews r ON r.lesson_id = t.id {where} ORDER BY t.at DESC, t.id"
        )
        return [_decided(row) for row in self._db.rows(sql, *values)]


def _decided(row: tuple[Any, ...]) -> TaughtLesson:
    *start, avoid, instead, risk, reason, at, runs, decision, version = row
    in_runs = () if runs == "[]" else tuple(json.loads(runs))
    lesson = TaughtLesson._make((*start, tuple(json.loads(avoid)), instead, risk, reason, at, in_runs))
    if decision and (decision != "active" or (version == lesson.version and lesson.source != TEAM)):
        return lesson._replace(status=decision)
    return lesson
