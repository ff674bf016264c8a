"""The life of a cause: new, ongoing, resolved, regressed or ignored. People can also merge causes."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.errors import InputError
from hotstove.lessons.delivery import is_on_trial, unit_of
from hotstove.store.causes import Cause
from hotstove.store.history import RunSpan, Sighting, Tally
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
    """Marks the causes that are over wherever they were met, and returns how many.

    A cause is over in a project once its action has worked, or it has stayed away much longer than it used to.
    """
    runs_of = cache(store.history.run_spans)
    contradicted = store.memories.contradicted_causes()
    resolved = 0
    for tally in store.history.tallies(lasting=True):
        cause = tally.cause
        if state_of(tally) in ("resolved", "ignored"):
            continue
        if all(
            (cause.id in contradicted and _has_worked(store, cause, seen, runs_of))
            or _has_stayed_away(store, cause, seen, runs_of(seen[0].project))
            for seen in _sightings_by_project(store, cause)
        ):
            store.causes.set_resolved(cause.id, tally.last_at)
            resolved += 1
    return resolved


def disproved_causes(store: Store) -> set[str]:
    """The causes whose failing action has since worked wherever they were met."""
    runs_of = cache(store.history.run_spans)
    return {
        cause.id
        for cause in store.causes.get_many(sorted(store.memories.contradicted_causes()))
        if all(_has_worked(store, cause, seen, runs_of) for seen in _sightings_by_project(store, cause))
    }


def _sightings_by_project(store: Store, cause: Cause) -> list[list[Sighting]]:
    """One list for each project that met the cause. A machine's cause has one for each machine of a project."""
    groups = defaultdict(list)
    for each in store.history.sightings(cause.id):
        groups[each.project, each.machine if cause.scope == "machine" else ""].append(each)
    return list(groups.values())


def _has_worked(
    store: Store, cause: Cause, seen: list[Sighting], runs_of: Callable[[str], list[RunSpan]]
) -> bool:
    """A success in an undated run does not count, since it may have come before the failures."""
    at = store.history.disproved_at(cause.id, seen[0].project, seen[0].machine)
    return at is not None and not any(
        run.undated and run.started_at <= at <= run.last_at for run in runs_of(seen[0].project)
    )


def _has_stayed_away(store: Store, cause: Cause, seen: list[Sighting], runs: list[RunSpan]) -> bool:
    """Only runs that could have met the cause count: those that are known to be later, and used its tool."""
    if len(runs) <= QUIET_RUNS:
        return False
    failed, last_failure = len({each.run_id for each in seen}), max(each.last_at for each in seen)
    # Most causes are settled here, without a look at each of the project's runs.
    if runs[-QUIET_RUNS].started_at <= last_failure or (
        failed == 1 and runs[-1].started_at - last_failure <= QUIET_SECONDS
    ):
        return False
    tools, met = {each.tool for each in seen}, store.exposures.recurrences(cause.id)
    able = [
        run
        for run in runs
        if not tools.isdisjoint(run.tools) and (cause.scope != "machine" or run.machine == seen[0].machine)
    ]
    # A run whose call was held has no failure, but it met the cause all the same.
    last_at = max(last_failure, *(run.started_at for run in able if run.id in met), 0)
    later = [run for run in able if run.started_at > last_at and not run.undated]
    quiet = len({unit_of(run.id) for run in later})
    if failed == 1:
        return quiet >= QUIET_RUNS and later[-1].started_at - last_at > QUIET_SECONDS
    first_at = min(each.first_at for each in seen)
    usual_gap = sum(first_at <= run.started_at <= last_at for run in able) / (failed - 1)
    return quiet >= max(QUIET_RUNS, QUIET_GAPS * usual_gap)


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
