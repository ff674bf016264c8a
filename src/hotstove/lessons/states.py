"""The life of a cause: new, ongoing, resolved, regressed or ignored. People can also merge causes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.errors import InputError
from hotstove.lessons.delivery import is_on_trial
from hotstove.store.causes import Cause
from hotstove.store.history import Tally
from hotstove.store.store import Store

if TYPE_CHECKING:
    from typing import Literal

    CauseState = Literal["new", "ongoing", "resolved", "regressed", "ignored"]

QUIET_RUNS = 10
QUIET_GAPS = 3  # times its usual number of runs between failures
QUIET_SECONDS = 30 * 86400  # for a cause of one run, which has no usual gap


def state_of(tally: Tally) -> "CauseState":
    cause = tally.cause
    if cause.ignored:
        return "ignored"
    if cause.resolved_after is not None:
        return "regressed" if tally.last_at > cause.resolved_after else "resolved"
    return "ongoing" if tally.runs > 1 else "new"


def resolve_causes(store: Store) -> int:
    """A cause is resolved once its action has worked, or it has stayed away for much longer than it used to."""
    starts: dict[str | None, list[float]] = defaultdict(list)
    for project, at in store.history.run_starts():
        starts[project].append(at)
        starts[None].append(at)
    contradicted = store.memories.contradicted_causes()
    resolved = 0
    for tally in store.history.tallies(lasting=True):
        if state_of(tally) in ("resolved", "ignored"):
            continue
        if tally.cause.id in contradicted or _has_stayed_away(
            tally, starts[tally.project if tally.projects == 1 else None]
        ):
            store.causes.set_resolved(tally.cause.id, tally.last_at)
            resolved += 1
    return resolved


def _has_stayed_away(tally: Tally, starts: list[float]) -> bool:
    last = bisect_right(starts, tally.last_at)
    since = len(starts) - last
    if tally.runs == 1:
        return since >= QUIET_RUNS and starts[-1] - tally.last_at > QUIET_SECONDS
    usual_gap = (last - bisect_left(starts, tally.first_at)) / (tally.runs - 1)
    return since >= max(QUIET_RUNS, QUIET_GAPS * usual_gap)


def merge(store: Store, cause: Cause, into: Cause | None) -> None:
    """With None, undoes the cause's merge. Each failure keeps its own key, so nothing is lost either way."""
    with store.transaction():
        if into is None and not cause.merged_into:
            raise InputError(f"the cause {cause.id} is not merged into another")
        if into and (cause.id == into.id or cause.merged_into or into.merged_into):
            merged = into if into.merged_into else cause
            raise InputError(f"the cause {merged.id} is already merged into {merged.merged_into or 'itself'}")
        if into and store.causes.merged_into(cause.id):
            raise InputError(f"other causes are merged into {cause.id}. Merge {into.id} into it instead.")
        ids = (cause.id, into.id if into else cause.merged_into)
        if any(is_on_trial(skill) for each in ids for skill in store.skills.of_cause(each)):
            raise InputError(
                "a skill of one of these causes is on trial, and this would change what it counts"
            )
        store.causes.move(cause, into.id if into else "")
