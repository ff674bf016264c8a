"""The periodic upkeep: drafts skills, ends trials, updates skill files, and removes old memories and runs.

Each step commits in small pieces, so it blocks no call and is safe to kill.
"""

import math
import time
from contextlib import closing

from hotstove._support.light_typing import NamedTuple
from hotstove.guard.lifecycle import DAY, EXPIRY_SECONDS, PROVISIONAL_SECONDS
from hotstove.lessons.proposals import propose_from_corrections
from hotstove.lessons.states import resolve_causes
from hotstove.machine.projects import this_machine
from hotstove.maintenance.old_secrets import redact_old_rows
from hotstove.maintenance.pruning import prune
from hotstove.pipeline.projects import unite_projects
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.life import conclude_trials, update_effects
from hotstove.skills.syncing import Synced, sync_folders
from hotstove.store.skills import Skill
from hotstove.store.store import Store

HURRIED_SECONDS = 0.5  # for each step of pruning


class Cycle(NamedTuple):
    drafts: list[Skill]
    verdicts: list[Skill]
    flagged: list[Skill]
    resolved: int
    expired: int
    pruned: int
    files: Synced


def consolidate(
    store: Store, settings: Settings, now: float | None = None, in_a_hurry: bool = False
) -> Cycle | None:
    """Run one cycle and return what it did, or return None if another cycle is running.

    `now` is the time by which memories and runs count as old. The default is the present time. At a run's
    end someone is waiting, so `in_a_hurry` leaves much learning and pruning to later cycles.
    """
    lock = store.database.try_lock("consolidation")
    if lock is None:
        return None
    with closing(lock):
        redact_old_rows(store, settings, seconds=0.5)
        unite_projects(store, this_machine())
        drafts = draft_skills(store, settings, in_a_hurry)
        propose_from_corrections(store)
        verdicts = conclude_trials(store, settings)
        resolved = resolve_causes(store)
        flagged = update_effects(store)
        files = sync_folders(store, settings)
        now = time.time() if now is None else now
        expired = store.forgetting.expire_memories(
            now - EXPIRY_SECONDS, now - 7 * DAY, now - PROVISIONAL_SECONDS
        )
        pruned = prune(store, settings, now, HURRIED_SECONDS if in_a_hurry else math.inf)
        return Cycle(drafts, verdicts, flagged, resolved, expired, pruned, files)
