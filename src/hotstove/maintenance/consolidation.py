"""The periodic upkeep: drafts skills, ends trials, updates skill files, and removes old memories and runs.

Each step commits in small pieces, so it blocks no call and is safe to kill.
"""

import time
from contextlib import closing
from pathlib import Path

from hotstove._support.light_typing import NamedTuple
from hotstove.guard.lifecycle import DAY, EXPIRY_SECONDS, PROVISIONAL_SECONDS
from hotstove.lessons.states import resolve_causes
from hotstove.predictions.running import log_folder
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.life import conclude_trials, update_effects
from hotstove.skills.syncing import Synced, sync_folders
from hotstove.store.skills import Skill
from hotstove.store.store import Store

KEPT_CALLS = 100_000  # the latest calls are never pruned, however old they are
RUN_LIFETIMES = 4  # a run's failures stay this many times as long as its calls
PRUNED_IN_A_CYCLE = 2000  # runs


class Cycle(NamedTuple):
    drafts: list[Skill]
    verdicts: list[Skill]
    flagged: list[Skill]
    resolved: int
    expired: int
    pruned: int
    files: Synced


def consolidate(store: Store, settings: Settings) -> Cycle | None:
    """Run one cycle and return what it did, or return None if another cycle is running."""
    lock = store.database.try_lock("consolidation")
    if lock is None:
        return None
    with closing(lock):
        drafts = draft_skills(store, settings)
        verdicts = conclude_trials(store, settings)
        resolved = resolve_causes(store)
        flagged = update_effects(store)
        files = sync_folders(store, settings)
        now = time.time()
        expired = store.forgetting.expire_memories(
            now - EXPIRY_SECONDS, now - 7 * DAY, now - PROVISIONAL_SECONDS
        )
        return Cycle(drafts, verdicts, flagged, resolved, expired, _prune(store, settings, now), files)


def _prune(store: Store, settings: Settings, now: float) -> int:
    kept = settings.keep_days * DAY
    old = store.forgetting.old_runs(now - kept, KEPT_CALLS)
    due = [(run_id, at) for run_id, at, has_calls in old if has_calls or at < now - RUN_LIFETIMES * kept]
    for run_id, at in due[:PRUNED_IN_A_CYCLE]:
        with store.transaction(run_id):
            row = store.runs.get(run_id)
            if row is None or row.last_at != at:
                continue  # the run has made a new call since it was listed
            if at < now - RUN_LIFETIMES * kept:
                store.forgetting.mark("run", run_id, now)
                store.forgetting.delete_run(run_id)
            else:
                store.forgetting.delete_calls(run_id)
                run = ActiveRun(store, row._replace(state="{}"), settings, live=False)
                run.state.decisions = max((each.number for each in store.decisions.of_run(run_id)), default=0)
                run.state.pruned_until = at
                run.save()
    for cause_id in store.forgetting.causes_without_failures() if due else ():
        with store.transaction("skills"):
            if not store.skills.of_cause(cause_id) and not store.causes.failures(cause_id, 1):
                store.forgetting.delete_cause(cause_id)
    for log in Path(log_folder()).glob("*.log"):
        if log.stat().st_mtime < now - kept:
            log.unlink(missing_ok=True)
    return len(due[:PRUNED_IN_A_CYCLE])
