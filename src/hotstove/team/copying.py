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
SECONDS_FOR_REMEDIES = 0.25  # after that, those of the rarer causes are left out
SECONDS_OF_A_VERSION = 3600  # runs of other projects on other machines change a copy too, but seldom


class Place(NamedTuple):
    """Whom a copy is for."""

    project: str
    machine: str
    unreviewed_fixes: bool


class State(NamedTuple):
    """Two hashes that change when a copy would."""

    decisions: str
    runs: str


class Held(NamedTuple):
    """What the machine has of its own, and asks the server about."""

    skills: list[str]  # ids
    causes: list[str]  # ids of those that it has met in the project
    marks: list[str]  # hashes of its runs


class _ForAnyRun(Chooser):
    def is_kept_back(self, cause: Cause) -> bool:
        """The machine works out each run's arm in a trial."""
        return False


def state_of(store: Store, place: Place) -> State:
    runs = store.team.signs_of_runs(place.project, place.machine)
    age = time.time() // SECONDS_OF_A_VERSION
    return State(digest(repr(store.team.signs_of_decisions())), digest(repr((runs, age))))


def with_answers(store: Store, copy: TeamCopy, place: Place, held: Held, is_current: bool) -> TeamCopy:
    """Adds what has become of the machine's own skills, causes and runs. Unlike `make_copy`, this is quick."""
    unlisted = set(held.skills) - {each.skill.id for each in copy.skills}
    skills = [
        _copied(store, each, None, 0)
        for each in store.skills.all("active", "trial", "rejected", "retired")
        if each.id in unlisted and (not is_on_trial(each) or store.exposures.has_trial_begun(each.id))
    ]
    ignored = (each for each in store.causes.get_many(held.causes) if each.ignored)
    marks = [digest("project", place.project), *(digest("cause", each) for each in held.causes), *held.marks]
    return copy._replace(
        skills=(*copy.skills, *skills),
        causes=tuple(dict.fromkeys((*copy.causes, *ignored))),
        # The machine takes these times to say which of its failures the lessons were worked out from.
        last_failures=copy.last_failures | store.team.last_failures(held.causes if is_current else []),
        forgotten=store.team.forgotten(marks),
    )


def make_copy(store: Store, settings: Settings, asked: Place) -> TeamCopy:
    """Only lessons that may be told are in it, so nothing unreviewed of high risk leaves the server."""
    run = RunRow("", asked.project, asked.machine, "", 0, 0)
    settings = settings._replace(unreviewed_fixes=asked.unreviewed_fixes)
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
    skills = _skills(store, chooser, run)
    needed = {*remedies, *(name for each in skills for name in each.causes)}
    cause_ids = sorted(needed | {cause.id for each in places for cause in each.causes})
    rules = store.taught.for_run(asked.project, asked.machine, "")
    withdrawn = [each for each in rules if each.status in ("rejected", "retired")][:MAX_WITHDRAWN_RULES]
    return TeamCopy(
        lessons=tuple(places),
        likely=likely,
        remedies=remedies,
        struck=frozenset(
            struck | {name for name, each in store.lessons.all().items() if each.status != "active"}
        ),
        causes=tuple(store.causes.get_many(sorted(needed))),
        last_failures=store.team.last_failures(cause_ids),
        forgotten={},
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


def _skills(store: Store, chooser: Chooser, run: RunRow) -> list[CopiedSkill]:
    """The approved skills and beliefs that a run here may be told."""
    approved = [
        each for each in store.skills.all("active", "trial") if each.status == "active" or is_on_trial(each)
    ]
    here = {each.id: causes_here(store, chooser, each, run) for each in approved}
    trials = [each for each in approved if is_on_trial(each) and here[each.id] is not None]
    with_room, copied = trials_with_room(store, trials), []
    for skill in approved:
        causes = here[skill.id]
        if is_on_trial(skill) and (waits(store, run, skill) if causes is None else skill not in with_room):
            continue  # it waits for room, and so changes nothing yet
        if causes is not None:
            ids = tuple(cause.id for cause in causes)
            copied.append(_copied(store, skill, ids, chooser.odds.of_causes(set(ids))))
        elif skill.project == run.project or _may_be_met(store, chooser, skill, run):
            copied.append(_copied(store, skill, None, 0))
    return copied


def _may_be_met(store: Store, chooser: Chooser, skill: Skill, run: RunRow) -> bool:
    """Any machine may meet another machine's cause. It is told the skill only after that failure."""
    causes = filter(None, map(chooser.catalog.cause, store.skills.causes_of(skill)))
    return any(
        each.scope == "machine" or store.exposures.concerns(each.id, "project", run.project)
        for each in causes
    )


def _copied(store: Store, skill: Skill, here: tuple[str, ...] | None, chance: float) -> CopiedSkill:
    return CopiedSkill(skill, tuple(store.skills.causes_of(skill)), here, chance, _project_of(store, skill))


def _project_of(store: Store, skill: Skill) -> str:
    cause = store.causes.get(skill.cause_id)
    if skill.project or not cause or cause.scope != "project":
        return skill.project
    projects = store.history.where_met(cause.id, "project")
    return projects[0] if len(projects) == 1 else ""
