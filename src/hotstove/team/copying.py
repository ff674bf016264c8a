"""The server's side of what comes down: works out one project's lessons for one machine."""

import time

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.lessons.briefing import causes_here
from hotstove.lessons.choosing import WORTH_A_REMEDY, Chooser, is_shown_by
from hotstove.lessons.delivery import is_on_trial, trials_with_room, waits
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.team_copy import CopiedSkill, Likely, TeamCopy
from hotstove.settings import Settings
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow
from hotstove.store.skills import Skill
from hotstove.store.store import Store

MAX_LIKELY = 40
MAX_CAUSES = 150  # for which remedies are looked up
MAX_REMEDIES = 3  # of one cause
MAX_RUNS = 5  # that are named as a lesson's evidence
MAX_WITHDRAWN_RULES = 200
SECONDS_FOR_REMEDIES = 0.3  # after that, those of the rarer causes are left out
SECONDS_OF_A_VERSION = 3600  # runs of other projects on other machines change a copy too, but seldom


class Question(NamedTuple):
    project: str
    machine: str
    unreviewed_fixes: bool
    skills: list[str]  # ids of those that the machine has
    causes: list[str]  # ids of those that it has met in the project
    marks: list[str]  # hashes of its runs, to learn which were forgotten


class _ForAnyRun(Chooser):
    def is_kept_back(self, cause: Cause) -> bool:
        """The machine works out each run's arm in a trial."""
        return False


def version_of(store: Store, settings: Settings, asked: Question) -> str:
    signs = store.team.signs_of_change(asked.project, asked.machine)
    age = time.time() // SECONDS_OF_A_VERSION
    return digest(repr((asked, signs, age, settings.unreviewed_fixes)))


def make_copy(store: Store, settings: Settings, asked: Question) -> TeamCopy:
    """Only lessons that may be told are in it, so nothing unreviewed of high risk leaves the server."""
    run = RunRow("", asked.project, asked.machine, "", 0, 0)
    settings = settings._replace(unreviewed_fixes=settings.unreviewed_fixes and asked.unreviewed_fixes)
    chooser = _ForAnyRun(store, settings, run, live=False)
    places: dict[Lesson, int] = {}

    def place_of(lesson: Lesson) -> int:
        return places.setdefault(_trimmed(lesson), len(places))

    worthwhile = chooser.worthwhile()[:MAX_LIKELY]
    likely = tuple(
        Likely(
            place_of(lesson),
            tuple(chooser.odds.concerning(lesson.causes, WORTH_A_REMEDY)),
            tuple(each.id for each in worthwhile if is_shown_by(lesson, each)),
        )
        for lesson in worthwhile
    )
    wanted = [
        *(each.causes[0].id for each in worthwhile if each.causes),
        *(cause.id for each in worthwhile for cause in each.causes),
        *store.team.mended_causes(asked.project, asked.machine, MAX_CAUSES),
    ]
    found, struck = _remedies(chooser, list(dict.fromkeys(wanted))[:MAX_CAUSES], asked.project)
    remedies = {name: tuple(map(place_of, lessons)) for name, lessons in found.items()}
    remedies |= {name: remedies[into] for name, into in store.team.merges().items() if into in remedies}
    skills = _skills(store, chooser, run, asked)
    cause_ids = sorted(
        {*remedies, *asked.causes}
        | {name for each in skills for name in each.causes}
        | {cause.id for each in places for cause in each.causes}
    )
    needed = {*remedies, *(name for each in skills for name in each.causes)}
    marks = [
        digest("project", asked.project),
        *(digest("cause", each) for each in asked.causes),
        *asked.marks,
    ]
    rules = store.taught.for_run(asked.project, asked.machine, "")
    withdrawn = [each for each in rules if each.status in ("rejected", "retired")][:MAX_WITHDRAWN_RULES]
    return TeamCopy(
        lessons=tuple(places),
        likely=likely,
        remedies=remedies,
        struck=frozenset(
            struck | {name for name, each in store.lessons.all().items() if each.status != "active"}
        ),
        causes=tuple(each for each in store.causes.get_many(cause_ids) if each.id in needed or each.ignored),
        last_failures=store.team.last_failures(cause_ids),
        forgotten=store.team.forgotten(marks),
        skills=tuple(skills),
        rules=tuple(each._replace(runs=()) for each in rules if each.status == "active" or each in withdrawn),
    )


def _remedies(
    chooser: Chooser, cause_ids: list[str], project: str
) -> tuple[dict[str, list[Lesson]], set[str]]:
    """The remedies of each cause, and the ids of the lessons that no longer stand."""
    catalog, deadline = chooser.catalog, time.monotonic() + SECONDS_FOR_REMEDIES
    found, seen, struck = {}, list(catalog.recipes(project)), set()
    for cause in filter(None, map(catalog.cause, cause_ids)):
        if time.monotonic() > deadline:
            break
        if told := list(filter(chooser.may_tell, catalog.remedies(cause, project))):
            found[cause.id] = [catalog.whole(each) for each in told[:MAX_REMEDIES]]
        seen += catalog.fixes(cause, project)
    for lesson in seen:
        if lesson.status in ("rejected", "retired") or catalog.struck_recipe_with(lesson, project):
            struck.add(lesson.id)
    return found, struck


def _trimmed(lesson: Lesson) -> Lesson:
    """Without the evidence that only learning needs."""
    recipe = lesson.recipe
    if recipe:
        recipe = recipe._replace(reached=(), way=recipe.way._replace(hazards=(), failed=(), error=""))
    return lesson._replace(recipe=recipe, runs=frozenset(sorted(lesson.runs)[:MAX_RUNS]), machines=())


def _skills(store: Store, chooser: Chooser, run: RunRow, asked: Question) -> list[CopiedSkill]:
    """The approved skills that a run here may be told, and what has become of those that the machine has."""
    decided = store.skills.all("active", "trial", "rejected", "retired")
    here = {
        each.id: causes_here(store, chooser, each, run)
        for each in decided
        if each.status == "active" or is_on_trial(each)
    }
    with_room = trials_with_room(store, [s for s in decided if is_on_trial(s) and here[s.id] is not None])
    copied, held = [], set(asked.skills)
    for skill in decided:
        causes = here.get(skill.id)
        if is_on_trial(skill) and (waits(store, run, skill) if causes is None else skill not in with_room):
            continue  # it waits for room, and so changes nothing yet
        is_belief_here = skill.kind == "belief" and skill.id in here and skill.project == run.project
        if not (
            causes is not None or is_belief_here or skill.id in held or _may_be_met(chooser, skill, here)
        ):
            continue
        ids = None if causes is None else tuple(cause.id for cause in causes)
        chance = chooser.odds.of_causes(set(ids or ()))
        home = _project_of(store, skill)
        copied.append(CopiedSkill(skill, tuple(store.skills.causes_of(skill)), ids, chance, home))
    return copied


def _may_be_met(chooser: Chooser, skill: Skill, approved: dict[str, list[Cause] | None]) -> bool:
    """Any machine may meet another machine's cause. It is told the skill only after that failure."""
    cause = chooser.catalog.cause(skill.cause_id) if skill.id in approved else None
    return cause is not None and (cause.scope == "machine" or chooser.odds.was_met_here({cause.id}))


def _project_of(store: Store, skill: Skill) -> str:
    cause = store.causes.get(skill.cause_id)
    if skill.project or not cause or cause.scope != "project":
        return skill.project
    projects = store.history.where_met(cause.id, "project")
    return projects[0] if len(projects) == 1 else ""
