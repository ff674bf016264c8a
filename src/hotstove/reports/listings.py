"""Turns causes, skills and lessons into the JSON that commands and routes return."""

from hotstove._support.light_typing import Any
from hotstove.calls.digest import digest
from hotstove.causes.kinds import headline
from hotstove.errors import InputError, NotFound
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import fact_of, line_of, remedy_of
from hotstove.lessons.states import state_of
from hotstove.reports.costs import effect_figures, figures, review_queue
from hotstove.reports.endings import to_end_it
from hotstove.reports.evidence import Surroundings
from hotstove.risk.reasons import in_words
from hotstove.settings import Settings
from hotstove.skills.effect import effect_of, note_following
from hotstove.skills.folders import Folders
from hotstove.skills.proving import prove
from hotstove.skills.review import Reviewer
from hotstove.store.causes import Cause
from hotstove.store.history import Tally
from hotstove.store.latest import Latest
from hotstove.store.skills import Skill
from hotstove.store.store import Store

Json = dict[str, Any]

EXAMPLES = 5
RUNS_LEARNT_FOR_A_LISTING = 25  # the latest; a page must not wait for more


def find_cause(store: Store, reference: str) -> Cause:
    """Find a cause by its id, or by the start of its id."""
    causes = store.causes.matching(reference) if reference else []
    if len(causes) == 1:
        return causes[0]
    if causes:
        raise InputError(f"`{reference}` could be any of {', '.join(cause.id for cause in causes)}")
    raise NotFound(f"no cause has the id `{reference}`. `hotstove causes` lists them.")


def learn_latest(store: Store) -> None:
    """Do this before counting what causes cost, since learning finds the calls that were spent recovering."""
    catch_up(store, store.goals.unlearnt()[-RUNS_LEARNT_FOR_A_LISTING:])


def list_causes(store: Store, tallies: list[Tally]) -> list[Json]:
    learn_latest(store)
    return list_learnt_causes(store, tallies, with_endings=True)


def list_learnt_causes(store: Store, tallies: list[Tally], with_endings: bool) -> list[Json]:
    """For a caller that has called `learn_latest`. Endings take most of the time, so leave out those not shown."""
    catalog, tried = Catalog(store), store.causes.with_fix_attempts()
    around = Surroundings(store) if with_endings else None
    return [
        _cause(
            around,
            each,
            catalog.remedies(each.cause)
            if each.cause.id in tried or (each.runs > 1 and each.cause.scope != "run")
            else [],
        )
        for each in tallies
    ]


def show_cause(store: Store, cause: Cause, project: str | None = None) -> Json:
    """The cause with its fixes, the rules that grouped it, and examples that differ.

    With `project`, the counts, the cost and the examples are that project's.
    """
    learn_latest(store)
    tally = next(iter(store.history.tallies(project, cause.id)), Tally(cause, 0, 0, 0, 0, "", 0, 0))
    catalog = Catalog(store)
    fixes = catalog.remedies(cause)
    failures = store.causes.failures(cause.id, 200)
    met = failures if project is None else Latest(store.database, 0, "", "").failures(cause.id, project, 200)
    distinct = {(row.tool, row.line, row.text.partition(" ")[0]): row for row in reversed(met)}
    return _cause(Surroundings(store), tally, fixes) | {
        "grouping": {
            "key": cause.grouping_key,
            "version": cause.grouping_version,
            "rules": sorted({row.rule for row in failures}),
        },
        "fixes": [
            _fix(fix)
            | {
                "failed_call": fix.failed_call,
                "next_call": fix.worked_call,
                "worked_in_all": whole.worked,
                "tried_in_all": whole.tried,
            }
            for fix, whole in zip(fixes, map(catalog.whole, fixes), strict=True)
        ],
        "examples": [
            {
                "run": row.run_id,
                "at": row.at,
                "timed": bool(row.timed),
                "tool": row.tool,
                "call": row.text,
                "exit_code": row.exit_code,
                "reported_ok": bool(row.hidden),
                "error": row.line,
                "output": row.excerpt,
            }
            for row in sorted(distinct.values(), key=lambda row: -row.at)[:EXAMPLES]
        ],
        "merged_into": cause.merged_into or None,
        "merged": store.causes.merged_into(cause.id),
        "skills": [skill.id for skill in store.skills.of_cause(cause.id)],
    }


def ordered_skills(reviewer: Reviewer, project: str | None) -> list[Skill]:
    """Return the approved skills, then the drafts in review order, then the retired and rejected ones."""
    skills = reviewer.store.skills
    found = (
        skills.all("active")
        + skills.all("trial")
        + review_queue(reviewer)
        + skills.all("retired", "rejected")
    )
    if project is None:
        return found
    met = {tally.cause.id for tally in reviewer.store.history.tallies(project)}
    copied = {name for name, each in reviewer.store.team.skills().items() if each.project in (project, "")}
    return [
        each
        for each in found
        if not met.isdisjoint(skills.causes_of(each)) or each.project == project or each.id in copied
    ]


def list_skills(store: Store, settings: Settings, project: str | None = None) -> list[Json]:
    reviewer = Reviewer(store, settings)
    return [show_skill(store, reviewer.folders, skill) for skill in ordered_skills(reviewer, project)]


def skill_in_full(reviewer: Reviewer, reference: str) -> Json:
    store, skill = reviewer.store, reviewer.current(reviewer.find(reference))
    reviews = [each._asdict() for each in store.skills.reviews(skill.id)]
    return show_skill(store, reviewer.folders, skill) | {
        "text": skill.text,
        "proof": show_proof(store, skill),
        "reviews": reviews,
    }


def version_of(skill: Skill) -> str:
    return digest(skill.text)


def show_skill(store: Store, folders: Folders, skill: Skill) -> Json:
    return {
        "id": skill.id,
        "name": skill.name,
        "status": skill.status,
        "risk": skill.risk,
        "risk_reason": in_words(skill.risk_reason),
        "path": folders.path_of(skill),
        "effect": _effect(store, skill),
        "cause": skill.cause_id or None,
        "kind": skill.kind,
        "has_remedy": skill.has_remedy,
        "revises": skill.revises or None,
        "team": store.team.server_of(skill.id) or None,
        "flag": skill.flag or None,
        "version": version_of(skill),
    }


def show_proof(store: Store, skill: Skill) -> Json:
    proof = prove(store, skill)
    return proof._asdict() | {"backtest": proof.backtest._asdict()}


def _effect(store: Store, skill: Skill) -> Json | None:
    if skill.status in ("trial", "active"):
        note_following(store, skill)
    effect = effect_of(store, skill)
    if effect is None:
        return None
    parts = effect_figures(effect) | {"trial": effect.trial._asdict() if effect.trial else None}
    return effect._asdict() | parts | {"basis": "observational", "summary": effect.summary}


def _cause(around: Surroundings | None, tally: Tally, fixes: list[Lesson]) -> Json:
    cause = tally.cause
    return {
        "id": cause.id,
        "kind": cause.kind,
        "subject": cause.subject,
        "summary": headline(cause.kind, cause.subject, cause.place),
        "scope": cause.scope,
        "ignored": bool(cause.ignored),
        "state": state_of(tally),
        "project": tally.project if tally.projects == 1 else None,
        "failures": tally.failures,
        "runs": tally.runs,
        **figures(tally.spent),
        "fix": _fix(fixes[0]) if fixes else None,
        "to_end_it": to_end_it(around, tally, fixes) if around else None,
    }


def show_lesson(lesson: Lesson) -> Json:
    return {
        "id": lesson.id,
        "text": line_of(lesson),
        "origin": lesson.origin,
        "status": lesson.status,
        "scope": lesson.scope,
        "project": lesson.project,
        "risk": lesson.risk,
        "risk_reason": lesson.reason,
        "kind": lesson.kind,
        "approved": lesson.approved,
        "team": lesson.team or None,
        "skill": lesson.key if lesson.kind in ("skill", "belief") else None,
        "worked": lesson.worked,
        "tried": lesson.tried,
        "runs": sorted(lesson.runs),
        "last_at": lesson.last_at,
        "causes": [{"id": cause.id, "summary": fact_of(cause)} for cause in lesson.causes],
        "avoid": list(lesson.taught.avoid) if lesson.taught else [],
        "use": (lesson.taught.instead or None) if lesson.taught else None,
        "failed_call": lesson.failed_call or None,
        "worked_call": lesson.worked_call or None,
    }


def history_of(store: Store, lesson: Lesson) -> list[Json]:
    """Who decided what about the lesson, or about the skill that it stands for. The earliest comes first."""
    is_a_skill = lesson.kind in ("skill", "belief")
    steps = store.skills.reviews(lesson.key) if is_a_skill else store.lessons.history(lesson.id)
    return [{"at": each.at, "decision": each.decision, "reviewer": each.reviewer} for each in steps]


def _fix(fix: Lesson) -> Json:
    return {
        "lesson": fix.id,
        "text": remedy_of(fix) if "reword" in fix.key else fix.text,
        "worked": fix.worked,
        "tried": fix.tried,
        "risk": fix.risk,
        "reason": fix.reason,
    }
