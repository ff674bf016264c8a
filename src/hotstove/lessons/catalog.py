"""Works lessons out from the stored evidence. Nothing is cached in the store, so what is forgotten is gone."""

from functools import cache, cached_property

from hotstove.calls.digest import digest
from hotstove.learning.argument_changes import NOISE
from hotstove.learning.fixes import RETRY, TIED
from hotstove.learning.recipes import Recipe, recipes_from
from hotstove.learning.ways import Way
from hotstove.lessons.fix_lessons import fix_lesson, names_project_files, owner_of, worded_from
from hotstove.lessons.lesson import Lesson
from hotstove.messages.wording import MAX_COMMAND
from hotstove.risk.commands import LEVELS, highest, medium, risk_of_script
from hotstove.store.causes import Cause, FixAttempt
from hotstove.store.goals import GoalTry
from hotstove.store.lessons import LessonReview
from hotstove.store.skills import Skill
from hotstove.store.store import Store

MANY_RUNS = 5
MAX_STEPS_OF_ONE_RUN = 3
_OWN_COMMANDS = medium("own-commands")


class Catalog:
    """One view of the store's lessons. Make a new one after the store has changed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._causes: dict[str, Cause] = {}
        self._attempts_at = cache(store.causes.attempts_at_fix)
        self._attempts_against = cache(store.causes.fix_attempts)
        self._tries_of = cache(self._load_tries)
        self._fix = cache(self._make_fix)
        self.recipes = cache(self._make_recipes)

    def remedies(self, cause: Cause, project: str | None = None) -> list[Lesson]:
        """The cause's remedies that still stand, the best first. Each counts only the runs that met this cause.
        With a `project`, recipes are only that project's, and its own fixes come first."""
        projects = self.store.history.where_met(cause.id, "project")[:5] if project is None else [project]
        found = self.fixes(cause, project)
        for lesson in (
            each for name in projects for each in self.recipes(name) if cause.id in each.cause_ids
        ):
            assert lesson.recipe
            met = {
                each.row.run_id
                for each in lesson.recipe.reached
                if any(one.cause_id == cause.id for one in each.way.failed)
            }
            runs = len(met | (lesson.runs & {each.run_id for each in self._attempts_against(cause.id)})) or 1
            if runs > 1 or (
                len(lesson.recipe.reached) == 1
                and [step.needed for step in lesson.recipe.steps if step.role != "env"] in ([], [True])
            ):
                found.append(lesson._replace(worked=runs, tried=runs + lesson.recipe.against))
        return sorted(
            (each for each in found if each.status in ("active", "draft")),
            key=lambda each: (
                project is not None and project not in each.projects and each.scope == "project",
                each.recipe is not None and not each.recipe.ends_several_failures,
                -(each.worked**2) / each.tried,
                each.kind == "fix",
                LEVELS.index(each.risk),
                len(each.text),
                each.text,
            ),
        )

    def whole(self, lesson: Lesson) -> Lesson:
        """One of a cause's remedies, with the counts of all its runs."""
        if lesson.kind == "recipe":
            return next(each for each in self.recipes(lesson.projects[0]) if each.id == lesson.id)
        whole = self._wholes[lesson.id]
        return lesson._replace(worked=whole.worked, tried=whole.tried, doing=whole.doing)

    def fixes(self, cause: Cause, project: str | None = None) -> list[Lesson]:
        """Whatever their status."""
        attempts = self._attempts_against(cause.id)
        retries = self._retries(cause)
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
                narrowed = worded_from(lesson, here)._replace(worked=len(worked), tried=len(own))
                found.append(self.decided(narrowed))
        return found

    def _retries(self, cause: Cause) -> int:
        """In how many runs the cause went away with no change at all."""
        return sum(each.fix_key == RETRY for each in self._attempts_against(cause.id))

    def _is_a_fluke(self, cause: Cause, worked: list[FixAttempt]) -> bool:
        """A change that the error does not point to, and that only one of the many runs with this cause made."""
        if len(worked) > 1 or worked[0].tied == TIED or not worked[0].detail:
            return False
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

    def _load_tries(self, project: str, program: str) -> list[tuple[GoalTry, Way]]:
        return [(row, Way.load(row.way)) for row in self.store.goals.of_program(project, program)]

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

    def _make_recipes(self, project: str) -> list[Lesson]:
        goals = self.store.goals
        recipes = [
            each
            for goal in goals.notable_goals(project)
            for each in recipes_from(goals.of_goal(project, goal))
        ]
        lessons = [lesson for each in recipes if (lesson := self._recipe_lesson(project, each))]
        return list(map(self.decided, _without_parts(lessons)))

    def _recipe_lesson(self, project: str, recipe: Recipe) -> Lesson | None:
        """None if the evidence is thin, if one fix says it all, or if it holds a fix that a person has struck."""
        met = {cause: runs for name, runs in recipe.runs_by_cause.items() if (cause := self.cause(name))}
        if met and all(self._retries(cause) >= runs for cause, runs in met.items()):
            return None
        fixes = {
            cause: [
                each
                for each in self.fixes(cause, project)
                if project in each.projects and _is_part_of(each, recipe)
            ]
            for cause in met
        }
        causes = tuple(
            cause for cause, runs in met.items() if fixes[cause] or (runs > 1 and cause.scope != "run")
        )
        parts = [each for cause in causes for each in fixes[cause]]
        lines = [line for line, _ in recipe.commands]
        if not _is_sound(recipe, list(met), causes) or max(map(len, lines)) > MAX_COMMAND:
            return None
        if any(each.struck or _says_it_all(each, recipe, causes) for each in parts):
            return None
        risk = highest([*map(risk_of_script, lines), _OWN_COMMANDS])
        rows = [each.row for each in recipe.reached][::-1]
        return Lesson(
            id=digest("recipe", project, recipe.goal, recipe.way.head, size=5),
            kind="recipe",
            key=f"recipe {recipe.way.head}",
            text=recipe.text,
            causes=causes,
            status="retired" if recipe.dropped else "active",
            risk=risk.level,
            risk_reason=risk.key,
            worked=len(rows),
            tried=len(rows) + recipe.against,
            runs=frozenset(row.run_id for row in rows),
            projects=(project,),
            machines=tuple(dict.fromkeys(row.machine for row in rows)),
            last_at=rows[0].at,
            doing=recipe.way.head,
            goal=recipe.goal,
            uses=recipe.uses,
            needs=tuple(recipe.needs),
            recipe=recipe,
        )

    def is_in_a_struck_recipe(self, fix: Lesson, project: str) -> bool:
        """A person who strikes a recipe does not want its parts told one by one."""
        struck = (each for each in self.recipes(project) if each.struck)
        return any(
            each.recipe and _is_part_of(fix, each.recipe) and fix.cause_ids & each.cause_ids
            for each in struck
        )


def may_travel(lesson: Lesson) -> bool:
    """Whether the lesson may be told in a project where it has not worked yet."""
    return (
        lesson.kind == "fix"
        and (lesson.risk == "low" or lesson.approved)
        and not names_project_files(lesson.key, lesson.text)
    )


def _is_sound(recipe: Recipe, met: list[Cause], explained: tuple[Cause, ...]) -> bool:
    """One run proves a recipe only if it shows what each failure needed."""
    if len(recipe.reached) > 1:
        return bool(explained or recipe.steps or sum(not one.cause_id for one in recipe.failed) > 1)
    is_short = sum(step.role != "env" for step in recipe.steps) <= MAX_STEPS_OF_ONE_RUN
    return (
        is_short
        and all(cause in explained for cause in met if cause.scope != "run")
        and bool(explained or recipe.steps)
    )


def _is_part_of(fix: Lesson, recipe: Recipe) -> bool:
    steps = {f"step:{step.key}" for step in recipe.steps}
    own = {mark for mark in recipe.way.marks if not mark.startswith("step:")}
    is_install = fix.key.startswith("install ") and any(
        fix.key.partition(" ")[2] in step.text for step in recipe.steps
    )
    if not (fix.uses or fix.goal == recipe.goal):
        return False
    return is_install or (fix.uses <= own | steps and not (fix.avoids and not fix.uses and fix.avoids <= own))


def _says_it_all(fix: Lesson, recipe: Recipe, causes: tuple[Cause, ...]) -> bool:
    said = set(fix.text.replace("`", " ").split())
    has_steps = all(
        f"step:{step.key}" in fix.uses or set(step.text.split()) - NOISE <= said for step in recipe.steps
    )
    return has_steps and not recipe.ends_several_failures and fix.cause_ids >= {cause.id for cause in causes}


def _without_parts(lessons: list[Lesson]) -> list[Lesson]:
    """A recipe that is a step of another one is told there."""
    kept = list(lessons)
    for part in lessons:
        for whole in kept:
            if (
                whole.recipe
                and whole.id != part.id
                and any(step.key == part.doing for step in whole.recipe.steps)
            ):
                own = next((each for each in kept if each.id == part.id), part)
                merged = whole._replace(causes=tuple(dict.fromkeys((*whole.causes, *own.causes))))
                kept = [merged if each.id == whole.id else each for each in kept if each.id != part.id]
                break
    return kept
