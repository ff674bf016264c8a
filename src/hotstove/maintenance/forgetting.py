"""Forgets a run, a cause or a project, so that no later scan brings it back."""

import time
from pathlib import Path

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.lessons.agents_md import AGENTS_MD
from hotstove.lessons.shared_names import SHARED_FILE
from hotstove.machine.projects import this_machine
from hotstove.maintenance.stored_text import rewrite_skill_files
from hotstove.maintenance.traces import Traces
from hotstove.messages.wording import count
from hotstove.predictions.running import log_path
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.folders import Folders
from hotstove.store.skills import Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.forgetting import Forgettable

RUNS_AT_A_TIME = 10


class Forgotten(NamedTuple):
    runs: int
    causes: int
    kept_files: list[str]  # files of deleted skills that stay, because a person edited them
    notes: list[str]  # which skills went too, what remains, and how to remove that


def forget_for_good(store: Store, settings: Settings, kind: "Forgettable", name: str) -> Forgotten:
    """It deletes a few runs at a time, each with the causes that only they had, so that hooks can write between."""
    runs = {"run": store.runs.family(name), "project": store.forgetting.runs_of(name)}.get(kind, [])
    kept: list[str] = []
    notes, met_in = [], set()
    rows = [row for row in map(store.runs.get, runs) if row]
    places = {each for row in rows for each in (row.project, row.root) if kind == "project" and "/" in each}
    traces = Traces(store, runs, name if kind == "cause" else "", places)
    projects = {row.project for row in rows} or set(store.history.where_met(name, "project"))
    roots = [root for each in projects for root in store.runs.roots(each, this_machine())]
    with store.transaction():
        store.forgetting.mark(kind, name, time.time())
        if kind == "cause":
            for merged in store.causes.merged_into(name):
                store.forgetting.mark(kind, merged, time.time())
            met_in = _delete_cause(store, settings, name, kept)
        elif kind == "project":
            store.forgetting.delete_former_names(name, time.time())
            store.forgetting.delete_taught(name)
            copied = {each.skill_id for each in store.team.skills().values() if each.project == name}
            for skill in store.skills.all():
                if skill.project == name or skill.id in copied:
                    kept += _delete_skill(store, settings, skill)
    causes = [name] if kind == "cause" else []
    for start in range(0, len(runs), RUNS_AT_A_TIME):
        some = runs[start : start + RUNS_AT_A_TIME]
        with store.transaction():
            for run_id in some:
                store.forgetting.mark("run", run_id, time.time())
            for cause_id in store.forgetting.delete_runs(some):
                _delete_cause(store, settings, cause_id, kept)
                causes.append(cause_id)
    for skill in traces.remedies_that_are_gone():
        with store.transaction("skills"):
            kept += _delete_skill(store, settings, skill)
        notes.append(f"Removed the skill {skill.name}, because its remedy came only from what is forgotten.")
    for run_id in runs:
        Path(log_path(run_id)).unlink(missing_ok=True)
    draft_skills(store, settings)  # a draft may quote a call that is now forgotten
    notes += traces.remove()
    rewrite_skill_files(store, settings)
    files = [each.path for each in Folders(store, settings).all_files()]
    notes += traces.in_files(
        [*files, *(str(Path(root, each)) for root in roots for each in (SHARED_FILE, AGENTS_MD))]
    )
    if kind == "cause" and met_in:
        notes.append(
            f"The other calls of its {count(len(met_in), 'run')} stay, such as those that mended it. "
            f"To remove a run: `hotstove forget --run {min(met_in)}`"
        )
    if kind == "project":
        notes += [
            f"The lessons in {source} stay, with their copy in the store, until you delete that file."
            for source, project in store.taught.sources().items()
            if project == name
        ]
    store.database.erase_deleted()
    return Forgotten(len(runs), len(causes), kept, notes)


def _delete_cause(store: Store, settings: Settings, cause_id: str, kept: list[str]) -> set[str]:
    """Returns the runs that had it, and adds to `kept` the files of its skills that stay."""
    met_in = store.forgetting.delete_cause(cause_id)
    for run_id in met_in:
        _close_breaker(store, settings, run_id)
    for skill in store.skills.of_cause(cause_id):
        kept += _delete_skill(store, settings, skill)
    return met_in


def _close_breaker(store: Store, settings: Settings, run_id: str) -> None:
    if row := store.runs.get(run_id):
        run = ActiveRun(store, row, settings, live=False)
        run.state.streak = []
        run.save()


def _delete_skill(store: Store, settings: Settings, skill: Skill) -> list[str]:
    folders = Folders(store, settings)
    files = folders.all_files(skill.id)
    kept = [file.path for file in files if not folders.remove(file)]
    store.forgetting.delete_skill(skill.id)
    return kept
