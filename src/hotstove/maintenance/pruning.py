"""Removes old runs to save space. Unlike forgetting, it keeps what newer runs and people still rely on."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from hotstove._support.light_typing import Any
from hotstove.guard.lifecycle import DAY
from hotstove.lessons.catalog import Catalog
from hotstove.predictions.running import log_folder
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

KEPT_CALLS = 100_000  # the latest calls are never pruned, however old they are
RUN_LIFETIMES = 4  # a run's failures stay this many times as long as its calls
PRUNED_IN_A_CYCLE = 2000  # runs
RUNS_AS_EVIDENCE = 3  # that stay for each cause and lesson in use, in each project


def prune(store: Store, settings: Settings, now: float, seconds: float = math.inf) -> int:
    """Removes the calls of old runs, and very old runs altogether. Returns how many runs it changed.

    A run that waits for the team's server stays whole. Each of three steps stops after about `seconds`: choosing
    runs, deleting them, and deleting the causes that are left unused. The next cycle goes on from there.
    """
    kept = settings.keep_days * DAY
    cut_off = now - RUN_LIFETIMES * kept
    old = store.forgetting.old_runs(now - kept, KEPT_CALLS)
    if old and settings.server:
        from hotstove.team.sending import unsent_runs

        unsent = {each.run_id for each in unsent_runs(store, settings)}
        old = [each for each in old if each[0] not in unsent]
    expired = {run_id for run_id, at, _ in old if at < cut_off}
    # All are chosen first, because deleting a run changes the lessons that decide about the others.
    chosen = islice(_due(old, expired, _Evidence(store, expired, cut_off)), PRUNED_IN_A_CYCLE)
    due = list(_for_about(seconds, chosen))
    pruned = 0
    for run_id, at, whole in _for_about(seconds, due):
        with store.transaction(run_id):
            row = store.runs.get(run_id)
            if row is None or row.last_at != at:
                continue  # the run has made a new call since it was listed
            pruned += 1
            if whole:
                store.forgetting.mark("pruned", run_id, at)
                store.forgetting.prune_run(run_id)
                if row.calls:
                    store.forgetting.note_pruned(at)
            else:
                _delete_calls(store, settings, row)
    for cause_id in _for_about(seconds, store.forgetting.unused_causes() if due else ()):
        with store.transaction("skills"):
            if store.forgetting.unused_causes(only=cause_id):
                store.forgetting.delete_cause(cause_id)
    for log in Path(log_folder()).glob("*.log"):
        if log.stat().st_mtime < now - kept:
            log.unlink(missing_ok=True)
    return pruned


def _due(
    old: list[tuple[str, float, bool]], expired: set[str], evidence: "_Evidence"
) -> Iterator[tuple[str, float, bool]]:
    """Each run that has something to delete, with its end time and whether all of it goes."""
    for run_id, at, has_calls in old:
        whole = run_id in expired and not evidence.needs(run_id)
        if whole or has_calls:
            yield run_id, at, whole


def _for_about(seconds: float, items: Iterable[Any]) -> Iterator[Any]:
    """The items until that time has passed. It counts from the first, so that every cycle gets further."""
    deadline = math.inf
    for item in items:
        deadline = min(deadline, time.monotonic() + seconds)
        yield item
        if time.monotonic() >= deadline:
            return


def _delete_calls(store: Store, settings: Settings, row: RunRow) -> None:
    store.forgetting.delete_calls(row.id)
    run = ActiveRun(store, row._replace(state="{}"), settings, live=False)
    run.state.decisions = max((each.number for each in store.decisions.of_run(row.id)), default=0)
    run.state.pruned_until = row.last_at
    if ActiveRun(store, row, settings, live=False).state.undated:
        run.state.undated = True
    run.save()


class _Evidence:
    """The latest runs behind each lesson, skill or warning that is still in use.

    A lesson that works leaves no new failures, so the runs that taught it may all be old.
    """

    def __init__(self, store: Store, expired: set[str], since: float) -> None:
        self._store, self._expired, self._since = store, expired, since
        self._catalog = Catalog(store)
        self._runs_behind = cache(self._find_runs)

    def needs(self, run_id: str) -> bool:
        causes = self._store.causes
        mended = (self._catalog.cause(each.cause_id) for each in causes.fix_attempts_of_run(run_id))
        return any(run_id in self._runs_behind(each) for each in (*causes.met_by(run_id), *mended) if each)

    @cached_property
    def _in_use(self) -> set[str]:
        return self._store.forgetting.causes_in_use(self._since)

    def _find_runs(self, cause: Cause) -> set[str]:
        store, catalog = self._store, self._catalog
        lessons = [catalog.whole(each) for each in catalog.remedies(cause)]
        if not (
            cause.id in self._in_use
            or store.causes.approved_skills(cause.id)
            or any(each.approved or each.runs - self._expired for each in lessons)
        ):
            return set()
        evidence: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)  # the time of each run
        for seen in store.history.sightings(cause.id):
            machine = seen.machine if cause.scope == "machine" else ""
            evidence[seen.project, machine][seen.run_id] = seen.last_at
        for attempt in store.causes.fix_attempts(cause.id):
            if attempt.worked and any(each.key == attempt.fix_key for each in lessons):
                evidence["fix", attempt.project, attempt.fix_key][attempt.run_id] = attempt.at
        return {
            run_id
            for runs in evidence.values()
            for run_id in sorted(runs, key=runs.__getitem__)[-RUNS_AS_EVIDENCE:]
        }
