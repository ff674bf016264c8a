"""Whether a call follows a lesson, or lacks a part of it."""

from functools import cached_property

from hotstove.calls.records import Action, Outcome
from hotstove.learning.changes import marks_of
from hotstove.learning.details import detail_of
from hotstove.learning.records import Way
from hotstove.learning.tries import Try, tries_of
from hotstove.lessons.lesson import Lesson
from hotstove.runs.active_run import ActiveRun
from hotstove.store.runs import CallRow


class NextCall:
    """A call as if it worked. The run's earlier calls are read only for a recipe, or a fix that has steps."""

    def __init__(self, run: ActiveRun, action: Action) -> None:
        self._run, self._action = run, action
        row, attempt = run.row, run.state.attempt + 1
        call = CallRow(
            row.id, row.calls + 1, None, 0, attempt, action.tool, action.key, action.script, "", None
        )
        detail = detail_of(action, Outcome(True), None, after_failure=True, live=False)
        self._tries = tries_of(call, detail, None, row.root)

    def lacks(self, lesson: Lesson) -> list[bool]:
        """For each of the call's tries that the lesson is about, whether it lacks a part of the lesson."""
        judge = self._lacks_the_recipe if lesson.recipe else self._lacks_the_fix
        verdicts = (judge(lesson, each) for each in self._tries if not each.only_asks)
        return [verdict for verdict in verdicts if verdict is not None]

    def follows(self, lesson: Lesson) -> bool:
        if lesson.recipe:
            return set(self.lacks(lesson)) == {False}
        marks = {mark for each in self._tries for mark in self._marks(lesson, each)}
        if self._action.directory == self._run.row.root:
            marks.add(f"in:{self._run.folder_name}")  # the run may have begun in the remedy's folder
        has_a_change = bool(self._tries and (lesson.uses or lesson.avoids))
        return has_a_change and lesson.uses <= marks and not lesson.avoids & marks

    def _lacks_the_fix(self, lesson: Lesson, each: Try) -> bool | None:
        marks = self._marks(lesson, each)
        return True if lesson.is_needed_by(marks) else False if lesson.uses and lesson.uses <= marks else None

    def _lacks_the_recipe(self, lesson: Lesson, each: Try) -> bool | None:
        recipe = lesson.recipe
        if not recipe or each.purpose.goal != recipe.goal or each.purpose.reports:
            return None
        way = self._ways[each]
        if way.head == recipe.way.head:
            return not recipe.is_followed_by(way.head, way.marks)
        has_steps = all(f"step:{step.key}" in way.marks for step in recipe.steps)
        return True if not has_steps or way.head in {one.head for one in recipe.failed} else None

    def _marks(self, fix: Lesson, each: Try) -> set[str]:
        has_steps = any(mark.startswith("step:") for mark in fix.uses | fix.avoids | fix.operands)
        return marks_of(each).union(self._ways[each].marks if has_steps else ())

    @cached_property
    def _ways(self) -> dict[Try, Way]:
        from hotstove.learning.reading import CALLS_BEFORE, read_tries
        from hotstove.learning.timeline import Timeline
        from hotstove.learning.ways import way_of

        row = self._run.row
        earlier = read_tries(self._run.store, row, max(0, row.calls - CALLS_BEFORE), row.calls)
        timeline = Timeline(earlier + self._tries)
        return {each: way_of(timeline, each, []) for each in self._tries}
