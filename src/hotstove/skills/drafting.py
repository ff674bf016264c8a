"""Gives each remedy that keeps being needed one draft, and keeps unreviewed drafts up to date."""

import os
import re
import time
from collections.abc import Iterable
from functools import cache

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.learning.catching_up import HURRIED_CALLS, catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.machine.projects import short_name, this_machine
from hotstove.settings import Settings, read_choices
from hotstove.skills.folders import Folders
from hotstove.skills.stamps import stamp_of
from hotstove.skills.writing import Evidence, name_for, write_skill
from hotstove.store.causes import Cause
from hotstove.store.history import Tally
from hotstove.store.skills import Skill
from hotstove.store.store import Store

SAMPLED_FAILURES = 40
RUNS_TO_REVISE = 2
TRIES = 3  # to store a draft while other processes change its skills
_ONLY_CHECKS = ("low", "only-checks")

Topic = list[tuple[Tally, list[Lesson]]]  # the causes that share their best remedy, each with its remedies


class _Threshold:
    """How many failures a draft takes. A project's `draft_after` counts only for causes that are its alone."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._usual = store, settings.draft_after
        self._of_project = cache(self._read)

    def of(self, causes: list[Cause]) -> int:
        if any(cause.scope == "machine" for cause in causes):
            return self._usual
        projects = {name for cause in causes for name in self._store.history.where_met(cause.id, "project")}
        return self._of_project(projects.pop()) if len(projects) == 1 else self._usual

    def _read(self, project: str) -> int:
        root = next(filter(os.path.isdir, self._store.runs.roots(project, this_machine())), "")
        own = (each for each in read_choices(root)[0] if each.by_project and not each.overruled_by)
        return next((each.value for each in own if each.key == "draft_after"), self._usual)


class _Plan(NamedTuple):
    """What a topic's drafts need. It is worked out, with its text, before the store is locked."""

    left: list[Skill]  # drafts that lose these causes, which have another remedy now and so another draft
    spare: list[Skill]
    old: Skill | None = None  # the draft that `fresh` replaces, if it is not new
    fresh: Skill | None = None
    evidence: Evidence | None = None  # of `fresh`


def draft_after_run(store: Store, settings: Settings, run_id: str) -> None:
    """Learns from the run, and drafts for its causes that have no skill yet. Consolidation sees to the others."""
    catch_up(store, [run_id])
    threshold = _Threshold(store, settings)

    def recurs(cause: Cause) -> bool:
        needed = threshold.of([cause])
        return len(store.causes.failures(cause.id, needed)) == needed

    causes = [
        each
        for each in store.causes.met_by(run_id)
        if not (each.ignored or skills_of(store, each.id))
        and (store.causes.may_have_a_remedy(each.id) or (each.scope != "run" and recurs(each)))
    ]
    if causes:
        catch_up(store, most_calls=HURRIED_CALLS)
        catalog = Catalog(store)
        _draft_topics(catalog, settings, _topics_with(catalog, {each.id for each in causes}))


def draft_skills(store: Store, settings: Settings, in_a_hurry: bool = False) -> list[Skill]:
    """Returns the drafts that are new."""
    catch_up(store, most_calls=HURRIED_CALLS if in_a_hurry else float("inf"))
    catalog = Catalog(store)
    return _draft_topics(catalog, settings, topics_of(catalog))


def _draft_topics(catalog: Catalog, settings: Settings, topics: list[Topic]) -> list[Skill]:
    folders, threshold = Folders(catalog.store, settings), _Threshold(catalog.store, settings)
    made = []
    for topic in topics:
        if sum(tally.failures for tally, _ in topic) >= threshold.of([tally.cause for tally, _ in topic]):
            made += _draft(catalog, folders, topic)
    return made


def topics_of(catalog: Catalog, tallies: list[Tally] | None = None) -> list[Topic]:
    """The topics among these causes, or among all."""
    with_attempts = catalog.store.causes.with_fix_attempts()
    topics: dict[str, Topic] = {}
    for tally in catalog.store.history.tallies() if tallies is None else tallies:
        cause = tally.cause
        lasting = cause.scope != "run"
        may_have_some = (lasting and tally.runs > 1) or cause.id in with_attempts
        remedies = catalog.remedies(cause) if may_have_some else []
        if not cause.ignored and (lasting or remedies):
            topics.setdefault(remedies[0].id if remedies else cause.id, []).append((tally, remedies))
    return list(topics.values())


def _topics_with(catalog: Catalog, cause_ids: set[str]) -> list[Topic]:
    """The whole topics that have these causes. It looks only at the causes that could share their best remedies."""
    store = catalog.store

    def topics_among(names: set[str]) -> list[Topic]:
        tallies = [each for name in names for each in store.history.tallies(cause_id=name)]
        return topics_of(catalog, sorted(tallies, key=lambda each: (-each.runs, -each.cost, each.cause.id)))

    topics, related = topics_among(cause_ids), set(cause_ids)
    for best in (topic[0][1][0] for topic in topics if topic[0][1]):
        names = best.cause_ids if best.kind == "recipe" else store.causes.tried_with(best.key)
        related |= {cause.id for cause in map(catalog.cause, names) if cause}
    if related != cause_ids:
        topics = topics_among(related)
    return [topic for topic in topics if any(tally.cause.id in cause_ids for tally, _ in topic)]


def _draft(catalog: Catalog, folders: Folders, topic: Topic) -> list[Skill]:
    """Returns the topic's draft if it is new. If nothing has changed, it writes nothing and takes no lock."""
    store, cause_ids = catalog.store, [tally.cause.id for tally, _ in topic]
    for _ in range(TRIES):
        skills = _skills_among(store, cause_ids)
        plan = _plan(catalog, folders, topic, skills)
        if not any(plan):
            break
        with store.transaction("skills"):
            if _skills_among(store, cause_ids) == skills and _still_holds(store, plan, cause_ids):
                _carry_out(store, folders, plan, cause_ids)
                return [plan.fresh] if plan.fresh and not plan.old else []
    return []


def _skills_among(store: Store, cause_ids: list[str]) -> list[Skill]:
    return list({each.id: each for name in cause_ids for each in skills_of(store, name)}.values())


def _plan(catalog: Catalog, folders: Folders, topic: Topic, skills: list[Skill]) -> _Plan:
    store, cause_ids = catalog.store, [tally.cause.id for tally, _ in topic]
    left = [each for each in skills if _is_ours(each) and each.cause_id not in cause_ids]
    skills = [each for each in skills if each not in left]
    ours = [
        each
        for each in skills
        if _is_ours(each) and not folders.belongs_to_a_person(folders.draft_path(each), each.text)
    ]
    plan, old = _Plan(left, ours[1:]), next(iter(ours), None)
    is_first = not skills and not any(map(store.causes.approved_skills, cause_ids))
    if not (skill := _first_draft(cause_ids[0]) if is_first else old or _revision(store, skills, topic)):
        return plan
    evidence = evidence_of(catalog, topic)
    if not evidence.projects:
        return plan  # its failures have just been forgotten
    if old and not plan.spare and _is_up_to_date(store, folders, old, evidence):
        return plan
    # A draft is named after its remedy, so a new remedy also gives it a new name.
    fresh = _free_naming(store, folders, _namings(skill, evidence), plan.spare)
    return plan._replace(old=old, fresh=fresh, evidence=evidence)


def _is_up_to_date(store: Store, folders: Folders, draft: Skill, evidence: Evidence) -> bool:
    return (
        store.skills.stamp(draft.id) == stamp_of(draft, evidence)
        and {draft.cause_id, *(each.cause.id for each in evidence.tallies)}
        == set(store.skills.causes_of(draft))
        and folders.draft_path(draft).exists()
    )


def _still_holds(store: Store, plan: _Plan, cause_ids: list[str]) -> bool:
    """False if, while the draft was written, another took its name or some of its runs were forgotten."""
    if plan.fresh is None or plan.evidence is None:
        return True
    is_free = not _is_taken(store, plan.fresh, plan.spare) or plan.fresh.name.endswith(plan.fresh.id)
    return is_free and store.history.count_runs(cause_ids) >= plan.evidence.runs


def _carry_out(store: Store, folders: Folders, plan: _Plan, cause_ids: list[str]) -> None:
    for skill in plan.left:
        store.skills.set_other_causes(
            skill, [name for name in store.skills.causes_of(skill) if name not in cause_ids]
        )
    for skill in plan.spare:
        _discard(store, folders, skill)
    old, fresh = plan.old, plan.fresh
    if fresh is None or plan.evidence is None:
        return
    if old is None:
        _write(folders, fresh)
        store.skills.add(fresh)
    elif fresh != old or not folders.draft_path(old).exists():
        store.skills.replace(old, fresh)
        for file in folders.files(old, "draft") if fresh.name != old.name else ():
            folders.remove(file)
        _write(folders, fresh)
    store.skills.set_other_causes(fresh, cause_ids)
    store.skills.set_stamp(fresh.id, stamp_of(fresh, plan.evidence))


def skills_of(store: Store, cause_id: str) -> list[Skill]:
    """The cause's skills, without proposals that nobody approved. Those say nothing about hotstove's own draft."""
    return [
        each
        for each in store.skills.of_cause(cause_id)
        if each.status not in ("draft", "rejected") or each.fix_key or each.id == _first_id(each.cause_id)
    ]


def _first_id(cause_id: str) -> str:
    """The id of the first draft that hotstove writes for the cause."""
    return digest("skill", cause_id, size=5)


def _is_ours(skill: Skill) -> bool:
    return skill.status == "draft" and not skill.edited


def evidence_of(catalog: Catalog, topic: Topic) -> Evidence:
    store, (tally, remedies) = catalog.store, topic[0]
    cause_ids = [each.cause.id for each, _ in topic]
    return Evidence(
        [each for each, _ in topic],
        [catalog.whole(each) for each in remedies if _serves_beside(each, remedies[0])],
        [row for name in cause_ids[:5] for row in store.causes.failures(name, SAMPLED_FAILURES)],
        list(remedies[0].projects)
        if remedies and remedies[0].scope == "project"
        else store.history.where_met(tally.cause.id, "project"),
        store.history.where_met(tally.cause.id, "machine"),
        store.history.count_runs(cause_ids),
    )


def _with_text(skill: Skill, evidence: Evidence) -> Skill:
    best = evidence.remedies[0] if evidence.remedies else None
    risk, reason = (best.risk, best.risk_reason) if best else _ONLY_CHECKS
    return skill._replace(
        text=write_skill(skill.name, evidence),
        risk=risk,
        risk_reason=reason,
        fix_key=best.key if best else "",
    )


def _namings(skill: Skill, evidence: Evidence) -> Iterable[Skill]:
    base = name_for(evidence)
    project = "-".join(dict.fromkeys(re.findall(r"[a-z0-9]+", short_name(evidence.projects[0]).lower())))
    names = [base, f"{base}-in-{project[:12].strip('-')}".removesuffix("-in-"), f"{base}-{skill.id}"]
    return (_with_text(skill._replace(name=name), evidence) for name in names)


def _first_draft(cause_id: str) -> Skill:
    """As yet without a name or a text."""
    return Skill(_first_id(cause_id), cause_id, "", "draft", "", 0, "", "", "", time.time())


def new_draft(store: Store, settings: Settings, evidence: Evidence) -> Skill:
    skill = add_draft(store, settings, _namings(_first_draft(evidence.tallies[0].cause.id), evidence))
    store.skills.set_other_causes(skill, [each.cause.id for each in evidence.tallies])
    return skill


def _revision(store: Store, skills: list[Skill], topic: Topic) -> Skill | None:
    """A new draft without its text, where the best remedy is now one that no skill of these causes has offered."""
    last = next((each for each in reversed(skills) if each.status in ("active", "retired")), None)
    last = last or next((each for each in reversed(skills) if each.status == "rejected"), None)
    best = next(iter(topic[0][1]), None)
    if last is None or best is None or any(each.status in ("draft", "trial") for each in skills):
        return None
    if best.worked < RUNS_TO_REVISE or any(
        each.fix_key == best.key or best.text[1:] in each.text for each in skills
    ):
        return None
    revision = _first_draft(last.cause_id)._replace(
        id=digest("revision", last.id, best.key, size=5), revises=last.id if last.status == "active" else ""
    )
    return None if store.skills.get(revision.id) else revision


def add_draft(store: Store, settings: Settings, namings: Iterable[Skill]) -> Skill:
    """Stores one draft, under the first of its names that is free."""
    folders = Folders(store, settings)
    skill = _free_naming(store, folders, namings)
    _write(folders, skill)
    store.skills.add(skill)
    return skill


def _is_taken(store: Store, skill: Skill, going: Iterable[Skill]) -> bool:
    """The name of a draft that is about to be discarded is free."""
    return store.skills.name_is_taken(skill) and all(each.name != skill.name for each in going)


def _free_naming(
    store: Store, folders: Folders, namings: Iterable[Skill], going: Iterable[Skill] = ()
) -> Skill:
    for skill in namings:
        taken = _is_taken(store, skill, going)
        if not taken and not folders.belongs_to_a_person(folders.draft_path(skill), skill.text):
            break
    return skill


def _write(folders: Folders, skill: Skill) -> None:
    if not folders.belongs_to_a_person(folders.draft_path(skill), skill.text):
        folders.write(skill, folders.draft_path(skill), "draft")


def _discard(store: Store, folders: Folders, skill: Skill) -> None:
    for file in folders.files(skill, "draft"):
        folders.remove(file)
    store.forgetting.delete_skill(skill.id)


def _serves_beside(other: Lesson, best: Lesson) -> bool:
    """A project's draft leaves out what only worked in other projects."""
    return "machine" in (best.scope, other.scope) or not set(best.projects).isdisjoint(other.projects)
