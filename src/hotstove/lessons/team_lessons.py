"""The team's lessons as this machine may use them: its own rejections and the rule on high risk still count."""

from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.recipe_lessons import is_part_of
from hotstove.lessons.team_copy import read_copy
from hotstove.store.team import CopyRow


class TeamLessons:
    def __init__(self, catalog: Catalog, row: CopyRow) -> None:
        self.copy, self.server = read_copy(row.body), row.server
        self._store, self._project = catalog.store, row.project
        self.skills = {each.skill.id: each for each in self.copy.skills}
        decided = [_decided(catalog, each._replace(team=row.server)) for each in self.copy.lessons]
        struck = [each for each in decided if each.struck and each.recipe]
        self.lessons = [
            each._replace(status="rejected", struck=True) if _is_in_any(each, struck) else each
            for each in decided
        ]
        self.likely = {self.lessons[each.lesson].id: each for each in self.copy.likely}

    def remedies(self, cause_id: str) -> list[Lesson]:
        """Those that still stand, the best first."""
        found = (self.lessons[place] for place in self.copy.remedies.get(cause_id, ()))
        return [each for each in found if each.status in ("active", "draft")]

    def withdraws(self, lesson: Lesson) -> bool:
        """For a lesson that this machine learnt itself. A warning rests on the runs that met its cause."""
        if lesson.kind == "warning" and self.copy.forgotten:
            met = self._store.history.sightings(lesson.causes[0].id)
            lesson = lesson._replace(runs=frozenset(each.run_id for each in met))
        return self.copy.withdraws(lesson, self._project)


def _decided(catalog: Catalog, lesson: Lesson) -> Lesson:
    here = catalog.decided(lesson)
    return lesson if lesson.approved and not here.struck else here


def _is_in_any(fix: Lesson, recipes: list[Lesson]) -> bool:
    return fix.kind == "fix" and any(
        each.recipe and is_part_of(fix, each.recipe) and fix.cause_ids & each.cause_ids for each in recipes
    )
