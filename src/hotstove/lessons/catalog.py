"""Works lessons out from the stored evidence. Nothing is cached in the store, so what is forgotten is gone."""

from functools import cache, cached_property

from hotstove.learning.comparing import recipes_from
from hotstove.learning.recipes import Recipe
from hotstove.learning.records import RETRY, TIED, Way
from hotstove.lessons.fix_lessons import fix_lesson, names_project_files, owner_of, worded_from
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.recipe_lessons import is_part_of, is_sound, recipe_lesson, says_it_all, without_parts
from hotstove.risk.commands import LEVELS
from hotstove.store.causes import Cause, FixAttempt
from hotstove.store.goals import GoalTry
from hotstove.store.lessons import LessonReview
from hotstove.store.skills import Skill
from hotstove.store.store import Store

MANY_RUNS = 5


class Catalog:
    """One view of the store's lessons. Make a new one after the store has changed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._causes: dict[str, Cause] = {}
        self._attempts_at = cache(store.causes.attempts_at_fix)
        self._attempts_against = cache(store.causes.fix_attempts)
        self._merged_into = cache(store.causes.merged_into)
        self._tries_of = cache(self._load_tries)
        self._fix = cache(self._make_fix)
        self._goals = cache(self._load_goals)
        self._compared = cache(self._compare_ways)
        self.recipes = cache(self._make_recipes)

    def remedies(self, cause: Cause, project: str | None = None) -> list[Lesson]:
        """The cause's remedies that still stand, the best first. Each counts only the runs that met this cause.
        With a `project`, recipes are only that project's, and its own fixes come first."""
        projects = self.store.history.where_met(cause.id, "project")[:5] if project is None else [project]
        projects = [name for name in projects if self._has_a_recipe_for(cause, name)]
        recipes = (each for name in projects for each in self.recipes(name) if cause.id in each.cause_ids)
        found = [
            *self.fixes(cause, project),
            *filter(None, (self._as_a_remedy(each, cause) for each in recipes)),
        ]
        standing = (
            each
            for each in found
            if each.status in ("active", "draft") and not self.struck_recipe_with(each, project)
        )
        return sorted(standing, key=lambda each: _rank(each, project))

    def _as_a_remedy(self, lesson: Lesson, cause: Cause) -> Lesson | None:
        """From one run, a recipe with several steps does not show which of them this cause needed."""
        assert lesson.recipe
        reached, steps = lesson.recipe.reached, [step for step in lesson.recipe.steps if step.role != "env"]
        met = {
            each.row.run_id for each in reached if any(one.cause_id == cause.id for one in each.way.failed)
        }
        runs = len(met | (lesson.runs & {each.run_id for each in self._attempts_against(cause.id)})) or 1
        is_plain = len(reached) == 1 and len(steps) < 2 and all(step.needed for step in steps)
        return (
            lesson._replace(worked=runs, tried=runs + lesson.recipe.against) if runs > 1 or is_plain else None
        )

    def whole(self, lesson: Lesson) -> Lesson:
        """One of a cause's remedies, with the counts of all its runs."""
        if lesson.kind == "recipe":
            return next(each for each in self.recipes(lesson.projects[0]) if each.id == lesson.id)
        whole = self._wholes[lesson.id]
        if (whole.varying or whole.others) and len(whole.projects) == 1:
            # One cause's attempts cannot show that a value varies, or that other programs need the same.
            return whole._replace(causes=lesson.causes, status=lesson.status)
        return lesson._replace(worked=whole.worked, tried=whole.tried, doing=whole.doing)

    def fixes(self, cause: Cause, project: str | None = None) -> list[Lesson]:
        """Whatever their status."""
        attempts = self._attempts_against(cause.id)
        retries = self.retries(cause)
        groups: dict[tuple[str, str, str | None], list[FixAttempt]] = {}
        for each in attempts:
            if each.fix_key != RETRY:
                groups.setdefault((each.fix_key, each.program, owner_of(each, cause)), []).append(each)
        found = []
        for name, own in groups.items():
            worked = [each for each in own if each.worked]
            # What also passes on a plain retry says nothing about the change that came between.
            if len(worked) <= retries and not (worked and name[0] == "wait"):
                continue
            if (lesson := self._fix(*name)) and not self._is_a_fluke(cause, worked):
                here = [each for each in worked if each.project == project] or worked
                narrowed = worded_from(lesson, here)._replace(
                    # Its words are from this cause's runs, so this is the cause to give as their reason.
                    causes=tuple(sorted(lesson.causes, key=lambda each: each.id != cause.id)),
                    worked=len({each.run_id for each in worked}),
                    tried=len({each.run_id for each in own}),
                )
                found.append(self.decided(narrowed))
        return found

    def retries(self, cause: Cause) -> int:
        """In how many runs the cause went away with no change at all."""
        return sum(each.fix_key == RETRY for each in self._attempts_against(cause.id))

    def _is_a_fluke(self, cause: Cause, worked: list[FixAttempt]) -> bool:
        """A change that the error does not point to, and that only one of the many runs with this cause made."""
        if len(worked) > 1 or worked[0].tied == TIED or not worked[0].detail:
            return False
        only = worked[0]
        if not only.tied and only.text.endswith(" first"):
            # Another cause's run confirms a step only if it took the very same one.
            others = self._attempts_at(only.fix_key, only.program)
            if not any(
                each.worked and each.text == only.text and each.run_id != only.run_id for each in others
            ):
                return True
        runs = len({each.run_id for each in self.store.causes.failures(cause.id, 20)})
        return runs >= MANY_RUNS

    def decided(self, lesson: Lesson) -> Lesson:
        """The lesson with the status that people, its score and its risk give it."""
        review = self._reviews.get(lesson.id)
        if review and review.status != "active":
            return lesson._replace(status=review.status, struck=True)
        if review and review.version == lesson.version and lesson.status == "active":
            return lesson._replace(approved=True)
        for skill in self._withdrawn_skills if lesson.key else ():
            same = skill.fix_key == lesson.key or lesson.text[1:] in skill.remedy.partition(" Also worked")[0]
            if same and not lesson.cause_ids.isdisjoint(self.store.skills.causes_of(skill)):
                return lesson._replace(
                    status="rejected" if skill.status == "rejected" else "retired", struck=True
                )
        return (
            lesson._replace(status="draft") if lesson.risk == "high" and lesson.status == "active" else lesson
        )

    def cause(self, cause_id: str) -> Cause | None:
        """The cause, or the one that it was merged into."""
        if cause_id not in self._causes and (found := self.store.causes.get(cause_id)):
            self._causes[cause_id] = (self.cause(found.merged_into) if found.merged_into else None) or found
        return self._causes.get(cause_id)

    @cached_property
    def _wholes(self) -> dict[str, Lesson]:
        return {}

    @cached_property
    def _reviews(self) -> dict[str, LessonReview]:
        return self.store.lessons.all()

    @cached_property
    def _withdrawn_skills(self) -> list[Skill]:
        skills = self.store.skills.all("rejected", "retired", "trial")
        return [
            each for each in skills if each.fix_key and (each.status != "trial" or each.verdict == "harms")
        ]

    def _load_tries(self, project: str, program: str) -> list[tuple[GoalTry, Way, Cause | None]]:
        rows = self.store.goals.of_program(project, program)
        return [(row, Way.load(row.way), self.cause(row.cause_id) if row.cause_id else None) for row in rows]

    def _make_fix(self, key: str, program: str, owner: str | None) -> Lesson | None:
        attempts = self._attempts_at(key, program)
        causes = {each.cause_id: cause for each in attempts if (cause := self.cause(each.cause_id))}
        own = [
            each
            for each in attempts
            if each.cause_id in causes and owner_of(each, causes[each.cause_id]) == owner
        ]
        if lesson := fix_lesson(own, causes, owner, self._tries_of):
            self._wholes[lesson.id] = lesson
        return lesson

    def _load_goals(self, project: str) -> dict[str, list[GoalTry]]:
        goals = self.store.goals
        return {goal: goals.of_goal(project, goal) for goal in goals.notable_goals(project)}

    def _compare_ways(self, project: str, goal: str) -> list[Recipe]:
        return recipes_from(self._goals(project)[goal])

    def _has_a_recipe_for(self, cause: Cause, project: str) -> bool:
        """Whether one may help with the cause. If not, a failure need not word and rate the project's recipes.
        A goal's ways are compared only if one of them names the cause."""
        ids = (cause.id, *self._merged_into(cause.id))
        return any(
            name in recipe.runs_by_cause
            for goal, rows in self._goals(project).items()
            for name in ids
            if any(name in row.way for row in rows)
            for recipe in self._compared(project, goal)
        )

    def _make_recipes(self, project: str) -> list[Lesson]:
        recipes = (each for goal in self._goals(project) for each in self._compared(project, goal))
        lessons = [lesson for each in recipes if (lesson := self._recipe_lesson(project, each))]
        return list(map(self.decided, without_parts(lessons)))

    def _recipe_lesson(self, project: str, recipe: Recipe) -> Lesson | None:
        """None if the evidence is thin, if one fix says it all, or if it holds a fix that a person has struck."""
        met = {cause: runs for name, runs in recipe.runs_by_cause.items() if (cause := self.cause(name))}
        if met and all(self.retries(cause) >= runs for cause, runs in met.items()):
            return None
        fixes = {
            cause: [
                each
                for each in self.fixes(cause, project)
                if project in each.projects and is_part_of(each, recipe)
            ]
            for cause in met
        }
        causes = tuple(
            cause for cause, runs in met.items() if fixes[cause] or (runs > 1 and cause.scope != "run")
        )
        parts = [each for cause in causes for each in fixes[cause]]
        if not is_sound(recipe, list(met), causes):
            return None
        if any(each.struck or says_it_all(each, recipe, causes) for each in parts):
            return None
        return recipe_lesson(recipe, project, causes)

    def struck_recipe_with(self, fix: Lesson, project: str | None) -> Lesson | None:
        """A person who strikes a recipe does not want its parts told one by one."""
        if fix.kind != "fix" or not (self._reviews or self._withdrawn_skills):
            return None
        for each in self.recipes(fix.projects[0] if project is None else project):
            if (
                each.struck
                and each.recipe
                and is_part_of(fix, each.recipe)
                and fix.cause_ids & each.cause_ids
            ):
                return each
        return None


def _rank(remedy: Lesson, project: str | None) -> tuple[object, ...]:
    """A recipe comes before a fix only where one fix would just lead to the next error."""
    is_foreign = project is not None and project not in remedy.projects and remedy.scope == "project"
    says_too_much = remedy.recipe is not None and not remedy.recipe.ends_several_failures
    record = remedy.worked**2 / remedy.tried
    return (
        is_foreign,
        says_too_much,
        -record,
        remedy.kind == "fix",
        LEVELS.index(remedy.risk),
        len(remedy.text),
        remedy.text,
    )


def may_travel(lesson: Lesson) -> bool:
    """Whether the lesson may be told in a project where it has not worked yet."""
    return (
        lesson.kind == "fix"
        and not lesson.place
        and (lesson.risk == "low" or lesson.approved)
        and not names_project_files(lesson.key, lesson.text)
    )
