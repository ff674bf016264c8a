"""Removes old runs to save space. Unlike forgetting, it keeps what newer runs and people still rely on."""

from collections import defaultdict
from pathlib import Path

from hotstove.guard.lifecycle import DAY
from hotstove.lessons.catalog import Catalog
from hotstove.predictions.running import log_folder
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

KEPT_CALLS = 100_000  # the latest calls are never pruned, however old they are
RUN_LIFETIMES = 4  # a run's failures stay this many times as long as its calls
PRUNED_IN_A_CYCLE = 2000  # runs
RUNS_AS_EVIDENCE = 3  # that stay for each cause and lesson in use, in each project


def prune(store: Store, settings: Settings, now: float) -> int:
    """Removes the calls of old runs, and very old runs altogether. Returns how many runs it changed.

    A run that waits for the team's server stays whole.
    """
    kept = settings.keep_days * DAY
    cut_off = now - RUN_LIFETIMES * kept
    old = store.forgetting.old_runs(now - kept, KEPT_CALLS)
    if old and settings.server:
        from hotstove.team.sending import unsent_runs

        unsent = {each.run_id for each in unsent_runs(store, settings)}
        old = [each for each in old if each[0] not in unsent]
    expired = {run_id for run_id, at, _ in old if at < cut_off}
    if expired:
        expired -= _evidence_in_use(store, expired, cut_off)
    due = [(run_id, at) for run_id, at, has_calls in old if has_calls or run_id in expired][
        :PRUNED_IN_A_CYCLE
    ]
    for run_id, at in due:
        with store.transaction(run_id):
            row = store.runs.get(run_id)
            if row is None or row.last_at != at:
                continue  # the run has made a new call since it was listed
            if run_id in expired:
                store.forgetting.mark("pruned", run_id, at)
                store.forgetting.prune_run(run_id)
                if row.calls:
                    store.forgetting.note_pruned(at)
            else:
                _delete_calls(store, settings, row)
    for cause_id in store.forgetting.unused_causes() if due else ():
        with store.transaction("skills"):
            if not store.skills.of_cause(cause_id) and not store.causes.failures(cause_id, 1):
                store.forgetting.delete_cause(cause_id)
    for log in Path(log_folder()).glob("*.log"):
        if log.stat().st_mtime < now - kept:
            log.unlink(missing_ok=True)
    return len(due)


def _delete_calls(store: Store, settings: Settings, row: RunRow) -> None:
    store.forgetting.delete_calls(row.id)
    run = ActiveRun(store, row._replace(state="{}"), settings, live=False)
    run.state.decisions = max((each.number for each in store.decisions.of_run(row.id)), default=0)
    run.state.pruned_until = row.last_at
    if ActiveRun(store, row, settings, live=False).state.undated:
        run.state.undated = True
    run.save()


def _evidence_in_use(store: Store, expired: set[str], since: float) -> set[str]:
    """The latest runs behind each lesson, skill or warning that is still in use.

    A lesson that works leaves no new failures, so the runs that taught it may all be old.
    """
    catalog, in_use = Catalog(store), store.forgetting.causes_in_use(since)
    evidence: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)  # the time of each run
    for cause in store.causes.get_many(store.forgetting.causes_met_before(since)):
        lessons = [catalog.whole(each) for each in catalog.remedies(cause)]
        if not (
            cause.id in in_use
            or store.causes.approved_skills(cause.id)
            or any(each.approved or each.runs - expired for each in lessons)
        ):
            continue
        for seen in store.history.sightings(cause.id):
            machine = seen.machine if cause.scope == "machine" else ""
            evidence[cause.id, seen.project, machine][seen.run_id] = seen.last_at
        for attempt in store.causes.fix_attempts(cause.id):
            if attempt.worked and any(each.key == attempt.fix_key for each in lessons):
                evidence["fix", cause.id, attempt.project, attempt.fix_key][attempt.run_id] = attempt.at
    return {
        run_id
        for runs in evidence.values()
        for run_id in sorted(runs, key=runs.__getitem__)[-RUNS_AS_EVIDENCE:]
    }
