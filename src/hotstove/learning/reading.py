"""Reads a run's stored calls as tries."""

from hotstove.learning.details import Detail
from hotstove.learning.old_calls import rebuilt_detail
from hotstove.learning.tries import Try, tries_of
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.store import Store

CALLS_BEFORE = 120  # earlier calls that are read again, for the set-up in them


def read_tries(store: Store, run: RunRow, after: int, last: int) -> list[Try]:
    return tries_in(run, *read_calls(store, run, after, last))


def read_calls(
    store: Store, run: RunRow, after: int, last: int
) -> tuple[list[CallRow], dict[int, tuple[FailureRow, Cause]]]:
    rows = store.causes.failures_of_run(run.id, after, last)
    causes = {cause.id: cause for cause in store.causes.get_many(sorted({row.own_cause_id for row in rows}))}
    failures = {row.seq: (row, causes[row.own_cause_id]) for row in rows if row.own_cause_id in causes}
    return store.runs.calls_after(run.id, after, last - after), failures


def tries_in(run: RunRow, calls: list[CallRow], failures: dict[int, tuple[FailureRow, Cause]]) -> list[Try]:
    tries = []
    for call in calls:
        failure = failures.get(call.seq)
        if call.detail is None:
            detail = rebuilt_detail(call, failure, run.root)
        else:
            detail = Detail.load(call.detail) if call.detail else None
        tries += tries_of(call, detail, failure, run.root)
    return tries
