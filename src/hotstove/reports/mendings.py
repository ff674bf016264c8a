"""Which calls of a run fixed which of its failures."""

from typing import NamedTuple

from hotstove.learning.catching_up import catch_up
from hotstove.learning.fixes import find_fixes
from hotstove.learning.reading import CALLS_BEFORE, read_tries
from hotstove.learning.records import RETRY
from hotstove.learning.steps import has_read, step_key
from hotstove.learning.timeline import WINDOW, Timeline
from hotstove.lessons.catalog import Catalog
from hotstove.store.causes import FixAttempt
from hotstove.store.runs import RunRow
from hotstove.store.store import Store


class Mending(NamedTuple):
    failed: tuple[int, ...]  # the numbers of the calls that failed in the same way
    fixed_by: tuple[int, ...]  # the steps, and the next try if it was changed
    next_try: int  # the call that got past the failure
    text: str


def mendings(store: Store, run: RunRow, after: int, last: int) -> list[Mending]:
    """Those near the calls from `after` to `last`. A success that merely followed a failure is not its fix."""
    since = max(0, after - WINDOW)
    if not store.causes.failures_of_run(run.id, since, last):
        return []
    catch_up(store, [run.id])
    timeline = Timeline(read_tries(store, run, max(0, since - CALLS_BEFORE), last + WINDOW))
    catalog, known = Catalog(store), {}

    def is_known(attempt: FixAttempt) -> bool:
        """Whether the cause's page would list it."""
        if attempt.cause_id not in known:
            cause = catalog.cause(attempt.cause_id)
            fixes = catalog.fixes(cause) if cause else []
            known[attempt.cause_id] = {each.key for each in fixes if each.status in ("active", "draft")}
        return attempt.fix_key in known[attempt.cause_id]

    found = []
    for attempt, failed, remedy in find_fixes(run, timeline).mended:
        if attempt.fix_key == RETRY or not is_known(attempt):
            continue
        next_try = remedy.later.call.seq
        marks = {mark for each in remedy.steps for mark in each.uses}
        steps = {
            f"step:{step_key(each)}": each.call.seq for each in timeline.new_steps(failed[0], remedy.later)
        }
        fixed_by = {seq for mark, seq in steps.items() if mark in marks} | (
            {next_try} if remedy.own else set()
        )
        if any(each.key == "read" for each in remedy.steps):
            reads = [each for each in timeline.between(failed[-1], remedy.later) if has_read(each, failed[0])]
            fixed_by.update(each.call.seq for each in reads[:1])
        failures = tuple(dict.fromkeys(each.call.seq for each in failed))
        found.append(Mending(failures, tuple(sorted(fixed_by)), next_try, attempt.text))
    return found
