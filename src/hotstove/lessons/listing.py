"""Every lesson, for a person: to read, and to strike or approve."""

import time
from collections.abc import Iterable

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.errors import InputError
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.choosing import RUNS_TO_WARN, warning_of
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.proposals import propose_from_corrections
from hotstove.lessons.shared_names import shared_id, skill_lesson_id
from hotstove.lessons.taught import words_of
from hotstove.lessons.team_lessons import TeamLessons
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import plain
from hotstove.store.lessons import LessonReview
from hotstove.store.skills import Skill
from hotstove.store.store import Store
from hotstove.store.taught import TEAM, TaughtLesson

if TYPE_CHECKING:
    from hotstove.store.lessons import ReviewedStatus

STATUS_AFTER: "dict[str, ReviewedStatus]" = {"approve": "active", "reject": "rejected", "retire": "retired"}
_ORDER = ("active", "trial", "draft", "retired", "rejected")


def all_lessons(store: Store, project: str | None = None) -> list[Lesson]:
    """Those that agents are told first, and then by their number of runs."""
    catch_up(store)
    propose_from_corrections(store, project)
    catalog = Catalog(store)
    found = _observed(store, catalog, project)
    for skill in store.skills.all():
        lesson = _of_skill(catalog, skill)
        if lesson and (
            project in (None, *lesson.projects) or (not lesson.projects and skill.kind == "skill")
        ):
            found[lesson.id] = lesson
    for taught in sorted(store.taught.all(), key=lambda each: (each.source == TEAM, each.at)):
        if project is None or taught.project in (project, ""):
            found[taught.id] = lesson_of_taught(taught)
    _leave_to_shared_files(store, found)
    for row in store.team.copies(project):
        _add_the_teams(TeamLessons(catalog, row), found)
    return sorted(
        found.values(),
        key=lambda each: (
            _ORDER.index(each.status),
            each.kind != "rule",
            each.kind == "warning",
            -each.worked,
            -each.tried,
            each.id,
        ),
    )


def _observed(store: Store, catalog: Catalog, project: str | None) -> dict[str, Lesson]:
    """Recipes, fixes and warnings, by their ids."""
    found = {
        each.id: each
        for name in store.runs.projects()
        if project in (None, name)
        for each in catalog.recipes(name)
    }
    with_attempts, remedied = store.causes.with_fix_attempts(), _remedied_by(found.values())
    for tally in store.history.tallies(project):
        cause = tally.cause
        fixes = catalog.fixes(cause, project) if cause.id in with_attempts else []
        for fix in fixes:
            if project in (None, *fix.projects):
                struck = catalog.struck_recipe_with(fix, None)
                found.setdefault(fix.id, catalog.whole(fix._replace(status=struck.status) if struck else fix))
                remedied |= _remedied_by([found[fix.id]])
        told = tally.runs < RUNS_TO_WARN or cause.id in remedied or cause.id in _remedied_by(fixes)
        if not (told or cause.ignored) and (warning := warning_of(catalog, cause, project)):
            found[warning.id] = warning
    return found


def _remedied_by(lessons: Iterable[Lesson]) -> set[str]:
    return {name for each in lessons if each.status == "active" for name in each.cause_ids}


def _add_the_teams(team: TeamLessons, found: dict[str, Lesson]) -> None:
    """A lesson that this machine has learnt too is listed once, as the team's."""
    for name, lesson in found.items():
        if lesson.taught and lesson.taught.source == TEAM:
            found[name] = lesson._replace(team=team.server)
        elif lesson.kind in ("fix", "recipe", "warning") and not lesson.team and team.withdraws(lesson):
            found[name] = lesson._replace(status="retired", approved=False, team=team.server)
    found |= {each.id: each for each in team.lessons[::-1]}


def _leave_to_shared_files(store: Store, found: dict[str, Lesson]) -> None:
    """A shared lesson is listed once. An observed one that a teammate has taken out of the file counts as retired."""
    for project in {each.project for each in found.values() if each.project}:
        for name in store.taught.handed_over(project) & found.keys():
            if found[name].project == project and shared_id(project, name) in found:
                del found[name]
            elif found[name].project == project and found[name].kind not in ("skill", "belief"):
                found[name] = found[name]._replace(status="retired", approved=False)


def lesson_of_skill(store: Store, reference: str) -> Lesson | None:
    """The lesson that stands for the skill with this id or name."""
    skills = [
        each for each in store.skills.all("active", "trial", "draft") if reference in (each.id, each.name)
    ]
    return find_lesson(store, skill_lesson_id(skills[0].id)) if skills else None


def lesson_of_taught(taught: TaughtLesson) -> Lesson:
    return Lesson(
        id=taught.id,
        kind="rule",
        key="",
        text=words_of(taught),
        causes=(),
        scope="project" if taught.project else "machine",
        origin=taught.origin,
        status=taught.status,
        approved=taught.status == "active",
        risk=taught.risk,
        risk_reason=taught.risk_reason,
        worked=len(taught.runs),
        tried=len(taught.runs),
        runs=frozenset(taught.runs),
        projects=(taught.project,) if taught.project else (),
        last_at=taught.at,
        taught=taught,
    )


def _of_skill(catalog: Catalog, skill: Skill) -> Lesson | None:
    """A draft that hotstove wrote only repeats an observed lesson, so it counts once a person has approved it."""
    observed = skill.kind == "skill" and (bool(skill.fix_key) or not skill.edited)
    if observed and skill.status in ("draft", "rejected"):
        return None
    causes = tuple(filter(None, map(catalog.cause, catalog.store.skills.causes_of(skill))))
    projects = [name for cause in causes for name in catalog.store.history.where_met(cause.id, "project")]
    if copied := catalog.store.team.skills().get(skill.id):
        projects = [copied.project] if copied.project else []
    return Lesson(
        id=skill_lesson_id(skill.id),
        kind="belief" if skill.kind == "belief" else "skill",
        key=skill.id,
        text=skill.remedy or f"See `hotstove skills {skill.id}`.",
        causes=causes,
        scope="project" if skill.project or (causes and causes[0].scope != "machine") else "machine",
        origin="observed" if observed else "proposed",
        status=skill.status,
        approved=skill.status in ("active", "trial"),
        risk=skill.risk,
        risk_reason=skill.risk_reason,
        projects=(skill.project,) if skill.project else tuple(dict.fromkeys(projects)),
        last_at=skill.decided_at or skill.created_at,
        team=copied.server if copied else "",
    )


def find_lesson(store: Store, reference: str) -> Lesson | None:
    """By its id, or by the start of it. A shared lesson is also found by the `id` that it has in the file."""
    lessons = all_lessons(store) if reference else []
    found = [each for each in lessons if each.id.startswith(reference)] or [
        each for each in lessons if each.project and each.id == shared_id(each.project, reference)
    ]
    if len(found) > 1:
        raise InputError(f"`{reference}` could be any of {', '.join(each.id for each in found[:5])}")
    return found[0] if found else None


def check_may_approve(store: Store, lesson: Lesson) -> None:
    """Here a person can strike a team's lesson for this machine, and undo that. The rest is decided on the server."""
    review = store.lessons.all().get(lesson.id)
    if lesson.team and not (review and review.status != "active"):
        raise InputError(f"the lesson {lesson.id} is the team's. Decide on it at {lesson.team}/lessons")


def decide_on(
    store: Store, lesson: Lesson, status: "ReviewedStatus", note: str, reviewer: str | None = None
) -> Lesson:
    """For a lesson that is not a skill. A later decision replaces an earlier one."""
    if status == "active":
        check_may_approve(store, lesson)
    review = LessonReview(lesson.id, status, lesson.version, time.time(), redact(plain(note)))
    # An observed lesson is still given as advice after it was shared, so a decision on its copy covers it too.
    for name in store.taught.handed_over(lesson.project or ""):
        if shared_id(lesson.project or "", name) == lesson.id:
            store.lessons.save(review._replace(lesson_id=name))
    with store.transaction("lessons"):
        store.lessons.save(review._replace(at=time.time()))
        decision = next(name for name, after in STATUS_AFTER.items() if after == status)
        store.lessons.add_to_history(lesson.id, decision, reviewer)
    if status == "active":
        store.taught.take_back(lesson.id)
    else:
        store.taught.forget_stamps()
    return lesson._replace(status=status, approved=status == "active")
