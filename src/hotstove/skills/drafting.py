"""Gives each remedy that keeps being needed one draft, and keeps unreviewed drafts up to date."""

import os
import re
import time
from collections.abc import Iterable
from functools import cache

from hotstove.calls.digest import digest
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.machine.projects import short_name, this_machine
from hotstove.settings import Settings, read_choices
from hotstove.skills.folders import Folders
from hotstove.skills.writing import Evidence, name_for, write_skill
from hotstove.store.causes import Cause
from hotstove.store.history import Tally
from hotstove.store.skills import Skill
from hotstove.store.store import Store

SAMPLED_FAILURES = 40
RUNS_TO_REVISE = 2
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


def draft_after_run(store: Store, settings: Settings, run_id: str) -> None:
    """Learns from the run, and drafts if it met a cause that has no skill yet."""
    catch_up(store, [run_id])
    causes = [each for each in store.causes.met_by(run_id) if not (each.ignored or skills_of(store, each.id))]
    threshold = _Threshold(store, settings)
    recurring = (
        each
        for each in causes
        if each.scope != "run"
        and len(store.causes.failures(each.id, threshold.of([each]))) == threshold.of([each])
    )
    if any(recurring) or any(store.causes.may_have_a_remedy(each.id) for each in causes):
        draft_skills(store, settings)


def draft_skills(store: Store, settings: Settings) -> list[Skill]:
    """Returns the drafts that are new."""
    catch_up(store)
    catalog, folders = Catalog(store), Folders(store, settings)
    made, threshold = [], _Threshold(store, settings)
    for topic in topics_of(catalog):
        if sum(tally.failures for tally, _ in topic) >= threshold.of([tally.cause for tally, _ in topic]):
            with store.transaction("skills"):
                made += _draft(catalog, folders, settings, topic)
    return made


def topics_of(catalog: Catalog) -> list[Topic]:
    with_attempts = catalog.store.causes.with_fix_attempts()
    topics: dict[str, Topic] = {}
    for tally in catalog.store.history.tallies():
        cause = tally.cause
        lasting = cause.scope != "run"
        remedies = (
            catalog.remedies(cause) if cause.id in with_attempts or (lasting and tally.runs > 1) else []
        )
        if not cause.ignored and (lasting or remedies):
            topics.setdefault(remedies[0].id if remedies else cause.id, []).append((tally, remedies))
    return list(topics.values())


def _draft(catalog: Catalog, folders: Folders, settings: Settings, topic: Topic) -> list[Skill]:
    store = catalog.store
    cause_ids = [tally.cause.id for tally, _ in topic]
    skills = list({each.id: each for name in cause_ids for each in skills_of(store, name)}.values())
    for skill in [each for each in skills if _is_ours(each) and each.cause_id not in cause_ids]:
        skills.remove(skill)  # the cause has another remedy now, and so another draft
        store.skills.set_other_causes(
            skill, [name for name in store.skills.causes_of(skill) if name not in cause_ids]
        )
    if not skills and not any(map(store.causes.approved_skills, cause_ids)):
        return [new_draft(store, settings, evidence_of(catalog, topic))]
    ours = [
        each
        for each in skills
        if _is_ours(each) and not folders.belongs_to_a_person(folders.draft_path(each), each.text)
    ]
    for skill in ours[1:]:
        _discard(store, folders, skill)
    for skill in ours[:1]:
        _refresh(store, folders, skill, evidence_of(catalog, topic))
    return _revision(catalog, folders, skills, topic)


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
        [catalog.whole(each) for each in remedies],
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


def new_draft(store: Store, settings: Settings, evidence: Evidence) -> Skill:
    cause_id = evidence.tallies[0].cause.id
    blank = Skill(_first_id(cause_id), cause_id, "", "draft", "", 0, "", "", "", time.time())
    skill = add_draft(store, settings, _namings(blank, evidence))
    store.skills.set_other_causes(skill, [each.cause.id for each in evidence.tallies])
    return skill


def _revision(catalog: Catalog, folders: Folders, skills: list[Skill], topic: Topic) -> list[Skill]:
    """A new draft, where the best remedy is now one that no skill of these causes has offered."""
    last = next((each for each in reversed(skills) if each.status in ("active", "retired")), None)
    last = last or next((each for each in reversed(skills) if each.status == "rejected"), None)
    best = next(iter(topic[0][1]), None)
    if last is None or best is None or any(each.status in ("draft", "trial") for each in skills):
        return []
    if best.worked < RUNS_TO_REVISE or any(
        each.fix_key == best.key or best.text[1:] in each.text for each in skills
    ):
        return []
    evidence, revises = evidence_of(catalog, topic), last.id if last.status == "active" else ""
    blank = Skill(
        digest("revision", last.id, best.key, size=5),
        last.cause_id,
        "",
        "draft",
        "",
        0,
        "",
        "",
        "",
        time.time(),
        revises=revises,
    )
    revision = _free_naming(catalog.store, folders, _namings(blank, evidence))
    if not catalog.store.skills.add(revision):
        return []
    catalog.store.skills.set_other_causes(revision, [each.cause.id for each in evidence.tallies])
    _write(folders, revision)
    return [revision]


def add_draft(store: Store, settings: Settings, namings: Iterable[Skill]) -> Skill:
    """Stores one draft, under the first of its names that is free."""
    folders = Folders(store, settings)
    skill = _free_naming(store, folders, namings)
    _write(folders, skill)
    store.skills.add(skill)
    return skill


def _free_naming(store: Store, folders: Folders, namings: Iterable[Skill]) -> Skill:
    for skill in namings:
        taken = any(
            other.name == skill.name and other.id != skill.id for other in store.skills.matching(skill.name)
        )
        if not taken and not folders.belongs_to_a_person(folders.draft_path(skill), skill.text):
            break
    return skill


def _write(folders: Folders, skill: Skill) -> None:
    if not folders.belongs_to_a_person(folders.draft_path(skill), skill.text):
        folders.write(skill, folders.draft_path(skill), "draft")


def _refresh(store: Store, folders: Folders, skill: Skill, evidence: Evidence) -> None:
    """A draft is named after its remedy, so a new remedy also gives it a new name."""
    fresh = _free_naming(store, folders, _namings(skill, evidence))
    store.skills.set_other_causes(skill, [each.cause.id for each in evidence.tallies])
    if fresh != skill or not folders.draft_path(skill).exists():
        store.skills.replace(skill, fresh)
        for file in folders.files(skill, "draft") if fresh.name != skill.name else ():
            folders.remove(file)
        _write(folders, fresh)


def _discard(store: Store, folders: Folders, skill: Skill) -> None:
    for file in folders.files(skill, "draft"):
        folders.remove(file)
    store.forgetting.delete_skill(skill.id)
