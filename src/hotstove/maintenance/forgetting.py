"""Forgets a run, a cause or a project, so that no later scan brings it back."""

import time
from pathlib import Path

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.predictions.running import log_path
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.folders import Folders
from hotstove.store.skills import Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.forgetting import Forgettable


class Forgotten(NamedTuple):
    runs: int
    causes: int
    kept_files: list[str]  # files of deleted skills that stay, because a person edited them


def forget_for_good(store: Store, settings: Settings, kind: "Forgettable", name: str) -> Forgotten:
    runs = {"run": store.runs.family(name), "project": store.forgetting.runs_of(name)}.get(kind, [])
    kept = []
    with store.transaction():
        store.forgetting.mark(kind, name, time.time())
        idle = set(store.forgetting.causes_without_failures())
        for merged in store.causes.merged_into(name) if kind == "cause" else ():
            store.forgetting.mark(kind, merged, time.time())
        for run_id in runs:
            store.forgetting.mark("run", run_id, time.time())
            store.forgetting.delete_run(run_id)
        causes = [name] if kind == "cause" else set(store.forgetting.causes_without_failures()) - idle
        for cause_id in causes:
            for run_id in store.forgetting.delete_cause(cause_id):
                _close_breaker(store, settings, run_id)
            for skill in store.skills.of_cause(cause_id):
                kept += _delete_skill(store, settings, skill)
        if kind == "project":
            store.forgetting.delete_former_names(name, time.time())
            store.forgetting.delete_taught(name)
        for belief in store.skills.all() if kind == "project" else ():
            if belief.project == name:
                kept += _delete_skill(store, settings, belief)
    for run_id in runs:
        Path(log_path(run_id)).unlink(missing_ok=True)
    draft_skills(store, settings)  # a draft may quote a call that is now forgotten
    store.database.erase_deleted()
    return Forgotten(len(runs), len(causes), kept)


def _close_breaker(store: Store, settings: Settings, run_id: str) -> None:
    if row := store.runs.get(run_id):
        run = ActiveRun(store, row, settings, live=False)
        run.state.streak = []
        run.save()


def _delete_skill(store: Store, settings: Settings, skill: Skill) -> list[str]:
    folders = Folders(store, settings)
    files = folders.files(skill, "draft") + folders.files(skill, "published")
    kept = [file.path for file in files if not folders.remove(file)]
    store.forgetting.delete_skill(skill.id)
    return kept
