"""Keeps the calls of an OpenTelemetry run in the order of their own times, since batches arrive in any order.

New calls are stored at the end of the run, like all others. Then they are moved to their places.
"""

import json
from collections.abc import Callable

from hotstove.guard import lifecycle
from hotstove.guard.triggers import owners_of, triggers_of
from hotstove.learning.catching_up import CALLS_AT_A_TIME
from hotstove.learning.details import Detail
from hotstove.learning.fixes import RECOVERY_WINDOW
from hotstove.learning.timeline import WINDOW
from hotstove.pipeline.analysing import analyse_action
from hotstove.pipeline.flow import Recorded, record_analysed
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall
from hotstove.runs.refusals import Refusal
from hotstove.store.call_order import CallOrder
from hotstove.store.memories import FailureMemory
from hotstove.store.runs import CallRow
from hotstove.store.spending import add_up_failures

TRACED = "otlp:"  # how the ids of these runs start
MAX_OVERTAKEN = 1000  # a late call goes back past this many calls at most, which bounds the work for a batch
_ROUNDING = 1e-6  # seconds; a time is no more exact than this


def overlaps(earlier_end: float, end: float, seconds: float | None) -> bool:
    """Whether a call began before the previous one had ended. The two then count as issued together."""
    return end - (seconds or 0) < earlier_end - _ROUNDING


def record_by_time(
    run: ActiveRun, calls: list[AnalysedCall], only_if: Callable[[AnalysedCall], bool]
) -> list[Recorded]:
    """As `record_analysed`, for calls that may have ended before some of those that are stored."""
    had, newer = run.row.calls, []
    if had and any(each.report.at is not None and each.report.at < run.row.last_at for each in calls):
        run.store.lock("memories")
        newer = _memories(run)
    # The failure that a call mends may still be on its way, so each call keeps what learning needs.
    run.state.detailed_until = had + len(calls)
    recorded = record_analysed(run, calls, only_if)
    for memory in newer:  # what happened before a failure says nothing about it
        times = [each.call.report.at for each in recorded if memory.trigger in each.call.triggers]
        if times and all(at is not None and at < memory.at for at in times):
            run.store.memories.save(memory)
    put_in_order(run, had)
    return recorded


def put_in_order(run: ActiveRun, had: int) -> None:
    """Moves the calls after call `had` to their places. The caller saves the run."""
    store, order = run.store, CallOrder(run.store.database, run.row.id)
    if not (new := store.runs.calls_after(run.row.id, had)):
        return
    first = order.first_since(min(each.at for each in new), max(0, had - MAX_OVERTAKEN))
    calls = store.runs.calls_after(run.row.id, first - 2)
    previous = calls.pop(0) if calls[0].seq < first else None
    placed = []
    for seq, call in enumerate(sorted(calls, key=lambda each: (each.at, -(each.seconds or 0))), first):
        attempt = previous.attempt + (not overlaps(previous.at, call.at, call.seconds)) if previous else 1
        previous = call._replace(seq=seq, attempt=attempt)
        placed.append((call, previous))
    run.state.attempt = placed[-1][1].attempt
    if not (moves := [(old, now) for old, now in placed if old != now]):
        return
    store.lock("memories")
    order.move(moves)
    _bring_the_guard_along(run, placed)
    if (changed := moves[0][1].seq) <= had:
        store.lock("lessons")
        run.state.reorderings += 1
        order.read_again((changed - 1) // CALLS_AT_A_TIME * CALLS_AT_A_TIME, WINDOW)


def correct_tokens(stored: StoredRun, call_id: str, tokens: int | None) -> None:
    """For a stored call whose request, or another call of that request, has come in a later batch."""
    store = stored.store
    with store.transaction(stored.id):
        if call := store.runs.find_call(stored.load().row.id, call_id):
            store.lock("lessons")
            CallOrder(store.database, call.run_id).set_tokens(call.seq, tokens)
            add_up_failures(store.database, call.run_id, call.seq - RECOVERY_WINDOW - 1)


def _memories(run: ActiveRun) -> list[FailureMemory]:
    return run.store.memories.last_failed_in(run.row.id, owners_of(run.row))


def _bring_the_guard_along(run: ActiveRun, placed: list[tuple[CallRow, CallRow]]) -> None:
    """Renumbers what names a call. A failure that has worked since must not hold a call for arriving last."""
    state, now = run.state, {old.seq: new for old, new in placed}

    def number(seq: int) -> int:
        return now[seq].seq if seq in now else seq

    state.streak = []
    state.last_success = {tool: number(seq) for tool, seq in state.last_success.items()}
    state.refusals = [each._replace(after=number(each.after)) for each in map(Refusal._make, state.refusals)]
    if not (moved := [each for each in _memories(run) if each.seq in now]):
        return
    worked = {trigger: new.seq for _, new in placed for trigger in _triggers_that_worked(run, new)}
    for memory in moved:
        call = now[memory.seq]
        cited = {f"{run.row.id}#{memory.seq}": f"{run.row.id}#{call.seq}"}
        evidence = json.dumps([cited.get(each, each) for each in json.loads(memory.evidence_refs)])
        changed = memory._replace(seq=call.seq, attempt=call.attempt, evidence_refs=evidence)
        if worked.get(memory.trigger, 0) <= call.seq:
            run.store.memories.save(changed)
        elif memory.is_shared:
            run.store.memories.save(lifecycle.mended(changed))
        else:
            run.store.memories.delete(memory.id)


def _triggers_that_worked(run: ActiveRun, call: CallRow) -> list[str]:
    detail = Detail.load(call.detail) if call.detail else None
    if call.cause_id or (detail and not detail.ok):
        return []
    arguments = (
        {} if not detail else {"command": detail.script or call.text} if detail.ran else detail.arguments
    )
    return [f"action {call.action}", *triggers_of(analyse_action(run.row, call.tool, arguments, ""), run.row)]
