"""Stores the events that were kept aside: each once, and those of a run in their order.

A file is removed only after its event is committed. Until then the run's state lists it, so that a process that
is killed in between, or two that work at once, store nothing twice.
"""

import time
from contextlib import closing, suppress
from functools import partial
from typing import NamedTuple

from hotstove.calls.digest import digest
from hotstove.calls.records import Action, Outcome
from hotstove.errors import StoreError
from hotstove.messages.fault_log import log_fault
from hotstove.pipeline.analysing import analyse_calls, same_place
from hotstove.pipeline.context import MemoryContext
from hotstove.pipeline.flow import record_late, record_stop
from hotstove.pipeline.keeping_aside import Event, KeptCall
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Report
from hotstove.store import aside
from hotstove.store.runs import RunRow

AT_A_TIME = 25  # events in one transaction
# How long a hook goes on taking in the events of its own run, and then those of others.
OWN_SECONDS = 1.0
OTHERS_SECONDS = 0.2


class _Read(NamedTuple):
    name: str
    event: Event
    call: AnalysedCall | None
    expected: RunRow  # for which the call was analysed


def take_in(context: MemoryContext, seconds: float = float("inf")) -> None:
    """Takes in what waits, for about that long. Raises StoreError if the store is still unavailable."""
    deadline, folder = time.monotonic() + seconds, context.store.aside_folder
    for names in aside.by_run(folder).values():
        _take_in_run(context, names, deadline)
    aside.tidy(folder)


def take_in_for_a_hook(context: MemoryContext, run_id: str) -> None:
    """Raises StoreError unless the run is then up to date. One that is not must hold no call, and keep its order."""
    store = context.store
    own = aside.by_run(store.aside_folder).get(digest(run_id), [])
    if not _take_in_run(context, own, time.monotonic() + OWN_SECONDS):
        raise StoreError("earlier events of this run still wait for the store.")
    if lock := store.database.try_lock("taking-in"):  # one hook at a time does this for the others
        with closing(lock):
            take_in(context, OTHERS_SECONDS)


def _take_in_run(context: MemoryContext, names: list[str], deadline: float) -> bool:
    """Returns false if the time was over before the last event."""
    folder = context.store.aside_folder
    for start in range(0, len(names), AT_A_TIME):
        if time.monotonic() > deadline:
            return False
        stored, batch = None, []
        for name in names[start : start + AT_A_TIME]:
            with _Dropped(), suppress(FileNotFoundError):  # another process was quicker
                event = Event(**aside.read(folder, name))
                stored = stored or _run_of(context, event)
                expected = stored.expected_row(None, event.call["cwd"] if event.call else "")
                batch.append(_Read(name, event, _analysed(expected, event), expected))
        if stored:
            _store(stored, batch)
        for name in names[start : start + AT_A_TIME]:
            aside.remove(folder, name)
    return True


def _run_of(context: MemoryContext, event: Event) -> StoredRun:
    own = context._replace(live=event.live)
    return StoredRun(own, event.run_id, event.project, event.machine, event.start or None)


def _store(stored: StoredRun, batch: list[_Read]) -> None:
    store = stored.store
    with store.transaction(stored.id):
        for name, event, call, expected in batch:
            with _Dropped(), store.transaction(stored.id):
                run = stored.load(None, call.report.cwd if call else "")
                if name in run.state.taken_in or not aside.waits(store.aside_folder, name):
                    continue
                call = call if same_place(run.row, expected) else _analysed(run.row, event)
                if _was_forgotten(run, event, call):
                    continue
                _apply(run, event, call)
                still_there = filter(partial(aside.waits, store.aside_folder), run.state.taken_in)
                run.state.taken_in = [*still_there, name]
                stored.save(run)


def _apply(run: ActiveRun, event: Event, call: AnalysedCall | None) -> None:
    if event.kind == "turn":
        run.person_spoke()
    elif event.kind == "background":
        run.went_to_background()
    elif event.kind == "values":
        run.state.host_data = run.state.host_data | event.detail
    elif call and event.kind == "stop":
        record_stop(run, call.report, event.detail, call.action)
    elif call and not (call.report.call_id and run.store.runs.find_call(run.row.id, call.report.call_id)):
        record_late(run, call)


def _analysed(row: RunRow, event: Event) -> AnalysedCall | None:
    if not event.call:
        return None
    call = KeptCall(**event.call)

    def as_it_was(action: Action) -> Action:
        if not call.whole:
            return action
        key, paths, was_parsed = call.whole
        return action._replace(key=key, paths=tuple(paths), commands=action.commands if was_parsed else ())

    report = Report(
        call.tool, call.arguments, call.cwd, Outcome(*call.outcome), event.at, call.call_id, call.turn
    )
    return analyse_calls(row, [report._replace(declared=as_it_was, seconds=call.seconds)])[0]


def _was_forgotten(run: ActiveRun, event: Event, call: AnalysedCall | None) -> bool:
    covers = run.store.forgetting.covers
    return (
        covers("run", run.row.id, event.at)
        or covers("project", run.row.project, event.at)
        or bool(call and call.failed and covers("cause", call.failed.cause.id, event.at))
    )


class _Dropped:
    """Logs a fault of one event, which must not keep the others waiting for good. A fault of the store is raised."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, Exception) or (isinstance(error, StoreError) and not error.is_of_the_data):
            return False
        log_fault("an event that was kept aside", error)
        return True
