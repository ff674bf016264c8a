"""Learns from the calls that were recorded since the last time.

Recording only stores a call's details. Learning comes later, when someone needs a lesson, so that a hook stays
quick and a failure can be judged by what followed it.
"""

from hotstove.learning.details import Detail
from hotstove.learning.fixes import RECOVERY_WINDOW, find_fixes
from hotstove.learning.old_calls import cannot_be_learnt_again, rebuilt_detail
from hotstove.learning.timeline import WINDOW, Timeline
from hotstove.learning.tries import Try, tries_of
from hotstove.learning.ways import find_ways
from hotstove.runs.active_run import RunState
from hotstove.store.runs import RunRow
from hotstove.store.spending import add_up_failures
from hotstove.store.store import Store

CALLS_AT_A_TIME = 400
CALLS_BEFORE = 120  # earlier calls that are read again, for the set-up in them


def catch_up(store: Store, run_ids: list[str] | None = None) -> None:
    """Learns from these runs, or from all that have new calls. Each piece is a short transaction of its own."""
    for run_id in store.goals.unlearnt() if run_ids is None else run_ids:
        while (run := store.runs.get(run_id)) and (done := store.goals.calls_learnt(run_id)) < run.calls:
            _learn(store, run, done, min(run.calls, done + CALLS_AT_A_TIME))


def _learn(store: Store, run: RunRow, done: int, last: int) -> None:
    """A failure among the last calls that were learnt may have been mended since, so those are learnt again."""
    since = max(0, done - WINDOW)
    first = max(0, since - CALLS_BEFORE)
    tries = read_tries(store, run, first, last)
    timeline = Timeline(tries)
    fixes = find_fixes(run, timeline)
    ways = [row for row in find_ways(run, timeline) if row.seq > since]
    with store.transaction("lessons"):
        if store.goals.calls_learnt(run.id) != done or not (now := store.runs.get(run.id)):
            return  # another process was quicker, or the run was forgotten
        if RunState.load(now.state).reorderings != RunState.load(run.state).reorderings:
            return  # a late call has changed the order of what was read
        for old in store.causes.fix_attempts_of_run(run.id) if tries else ():
            if (old.seq > since or not old.detail) and not cannot_be_learnt_again(old):
                store.causes.delete_fix_attempt(old)
        for attempt in fixes.attempts:
            if attempt.seq > since:
                store.causes.add_fix_attempt(attempt)
        for failure, calls in fixes.recoveries:
            store.causes.mark_recovered(failure, calls)
        add_up_failures(store.database, run.id, first - RECOVERY_WINDOW, last)
        store.goals.replace(run.id, since, ways, last)
        store.causes.promote_recurring(sorted({each.cause_id for each in fixes.attempts}))


def read_tries(store: Store, run: RunRow, after: int, last: int) -> list[Try]:
    rows = store.causes.failures_of_run(run.id, after, last)
    causes = {cause.id: cause for cause in store.causes.get_many(sorted({row.own_cause_id for row in rows}))}
    failures = {row.seq: (row, causes[row.own_cause_id]) for row in rows if row.own_cause_id in causes}
    tries = []
    for call in store.runs.calls_after(run.id, after, last - after):
        failure = failures.get(call.seq)
        if call.detail is None:
            detail = rebuilt_detail(call, failure, run.root)
        else:
            detail = Detail.load(call.detail) if call.detail else None
        tries += tries_of(call, detail, failure, run.root)
    return tries
