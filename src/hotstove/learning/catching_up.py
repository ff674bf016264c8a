"""Learns from the calls that were recorded since the last time.

Recording only stores a call's details. Learning comes later, when someone needs a lesson, so that a hook stays
quick and a failure can be judged by what followed it.
"""

from collections.abc import Iterable

from hotstove._support.light_typing import NamedTuple
from hotstove.learning.fixes import RECOVERY_WINDOW, find_fixes
from hotstove.learning.old_calls import cannot_be_learnt_again
from hotstove.learning.reading import CALLS_BEFORE, read_calls, tries_in
from hotstove.learning.timeline import WINDOW, Timeline
from hotstove.learning.ways import find_ways
from hotstove.runs.active_run import RunState
from hotstove.store.causes import Cause, FailureRow, FixAttempt
from hotstove.store.goals import GoalTry
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.spending import add_up_failures
from hotstove.store.store import Store

CALLS_AT_A_TIME = 400
HURRIED_CALLS = 2000  # the most to learn from while an agent waits. After an upgrade, every call is due.


class Piece(NamedTuple):
    """The stored calls from which calls `done + 1` to `last` of a run are learnt."""

    run: RunRow
    done: int
    last: int
    calls: list[CallRow]
    failures: dict[int, tuple[FailureRow, Cause]]


class Learnt(NamedTuple):
    attempts: list[FixAttempt]
    recoveries: list[tuple[FailureRow, list[int]]]
    ways: list[GoalTry]
    has_tries: bool


def catch_up(store: Store, run_ids: Iterable[str] | None = None, most_calls: float = float("inf")) -> None:
    """Learns from these runs, or from all that have new calls. Each piece is a short transaction of its own.

    It stops once it has learnt from `most_calls`, and a later caller goes on from there.
    """
    for run_id in store.goals.unlearnt() if run_ids is None else run_ids:
        while progress := store.goals.progress(run_id):
            run, done = progress
            if done >= run.calls:
                break
            piece = read_piece(store, run, done)
            learnt = learn(piece)
            with store.transaction("lessons"):
                is_stored = store_learnt(store, piece, learnt)
                store.database.commit_without_waiting()  # what a crash undoes is learnt again
            if (most_calls := most_calls - (piece.last - done)) <= 0:
                return
            if is_stored and piece.last == run.calls:
                break  # a run that goes on has more calls by now, and they can wait for the next caller


def read_piece(store: Store, run: RunRow, done: int) -> Piece:
    last = min(run.calls, done + CALLS_AT_A_TIME)
    return Piece(run, done, last, *read_calls(store, run, _first(done), last))


def learn(piece: Piece) -> Learnt:
    """It needs no store, so a worker process can do it."""
    timeline = Timeline(tries_in(piece.run, piece.calls, piece.failures))
    fixes = find_fixes(piece.run, timeline)
    ways = [row for row in find_ways(piece.run, timeline) if row.seq > _since(piece.done)]
    return Learnt(fixes.attempts, fixes.recoveries, ways, bool(timeline.tries))


def store_learnt(store: Store, piece: Piece, learnt: Learnt) -> bool:
    """Call it in a transaction. If the piece is out of date, it stores nothing and returns false."""
    run, since = piece.run, _since(piece.done)
    if _is_out_of_date(store, piece):
        return False
    for old in store.causes.fix_attempts_of_run(run.id) if learnt.has_tries else ():
        if (old.seq > since or not old.detail) and not cannot_be_learnt_again(old):
            store.causes.delete_fix_attempt(old)
    for attempt in learnt.attempts:
        if attempt.seq > since:
            store.causes.add_fix_attempt(attempt)
    for failure, calls in learnt.recoveries:
        store.causes.mark_recovered(failure, calls)
    add_up_failures(store.database, run.id, _first(piece.done) - RECOVERY_WINDOW, piece.last)
    store.causes.promote_recurring(sorted({each.cause_id for each in learnt.attempts}))
    store.goals.replace(run.id, since, learnt.ways, piece.last)
    return True


def _is_out_of_date(store: Store, piece: Piece) -> bool:
    run = piece.run
    now, done = store.goals.progress(run.id) or (None, 0)
    if now is None or done != piece.done:
        return True  # another process was quicker, or the run was forgotten
    if (
        now.state != run.state
        and RunState.load(now.state).reorderings != RunState.load(run.state).reorderings
    ):
        return True  # a late call has changed the order of what was read
    causes = {cause for _, cause in piece.failures.values()}
    # What was learnt from another run may have widened a cause's scope.
    return causes != set(store.causes.get_many(sorted(cause.id for cause in causes)))


def _since(done: int) -> int:
    """A failure among the last calls that were learnt may have been mended since, so those are learnt again."""
    return max(0, done - WINDOW)


def _first(done: int) -> int:
    return max(0, _since(done) - CALLS_BEFORE)
