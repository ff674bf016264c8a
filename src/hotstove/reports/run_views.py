"""Gathers what the list of runs and a run's timeline show."""

from typing import Any

from hotstove.causes.kinds import headline
from hotstove.errors import NotFound
from hotstove.guard.decisions import hold_id_in
from hotstove.predictions.listing import packets_of
from hotstove.reports.mendings import mendings
from hotstove.reports.paging import Page, Place, page_from
from hotstove.reports.score import summary
from hotstove.reports.views import PAGE, View
from hotstove.runs.active_run import RunState
from hotstove.store.causes import FailureRow
from hotstove.store.decisions import STOPS, DecisionRow
from hotstove.store.latest import Key, Latest
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.store import Store

TIMELINE_PAGE = 200


def runs(store: Store, project: str | None, place: Place) -> View:
    page = page_from(
        lambda start, limit: Latest(store.database, *start[:3]).runs(project, limit),
        lambda row: str(Key(row[0].last_at, row[0].id)),
        place,
        PAGE,
    )
    return {"page": page, "undated": {run.id for run, _, _ in page.rows if RunState.load(run.state).undated}}


def run(store: Store, run_id: str, offset: int, call: int = 0) -> View:
    """Calls, decisions and packets, in the order in which they happened.

    The page starts after call number `offset`. With `call`, it is the page that has that call.
    """
    row = store.runs.get(run_id)
    if row is None:
        raise NotFound("no run has this id. It may have been forgotten or pruned.")
    if call or offset >= row.calls:
        offset = max(min(call or row.calls, row.calls) - 1, 0) // TIMELINE_PAGE * TIMELINE_PAGE
    rows, failures = _calls(store, row, offset)
    more, rows = len(rows) > TIMELINE_PAGE, rows[:TIMELINE_PAGE]
    last = rows[-1].seq if more else row.calls

    def is_here(calls_before: int) -> bool:
        """What came between two calls is on the page of the earlier one."""
        return (not offset or calls_before > offset) and (not more or calls_before <= last)

    decisions = store.decisions.of_run(run_id)
    shown = [each for each in decisions if is_here(each.seq)]
    events: list[tuple[float, float, str, Any]] = [(each.seq, each.at, "call", each) for each in rows]
    events += [
        (each.seq + 0.5, each.at, "stop" if each.kind in STOPS else "decision", each) for each in shown
    ]
    for packet in packets_of(store, run_id):
        if is_here(before := store.runs.calls_until(run_id, packet["at"])):
            events.append((before + 0.5, packet["at"], "packet", packet))
    cause_ids = {failure.cause_id for failure in failures.values()}
    cause_ids.update(decision.cause_id for decision in shown)
    causes = store.causes.get_many(sorted(cause_ids))
    state = RunState.load(row.state)
    return {
        "run": row,
        "events": [event[2:] for event in sorted(events, key=lambda event: event[:2])],
        "failures": failures,
        "headlines": {each.id: headline(each.kind, each.subject, each.place) for each in causes},
        "lessons": _lessons_behind(store, shown),
        "mendings": mendings(store, row, offset, last),
        "held": sum(each.action in ("ask", "deny") for each in decisions),
        "score": summary(decisions),
        "pruned": state.pruned_until is not None,
        "undated": state.undated,
        "asked_for": call,
        "numbers": {each.seq for each in rows},
        "page": Page(
            rows,
            {"offset": max(offset - TIMELINE_PAGE, 0)} if offset else None,
            {"offset": last} if more else None,
        ),
    }


def _calls(
    store: Store, run: RunRow, offset: int
) -> tuple[list[CallRow | FailureRow], dict[int, FailureRow]]:
    """More than a page of calls if there are that many, and their failures. Of pruned calls, only failures are left."""
    calls = store.runs.calls_after(run.id, offset, TIMELINE_PAGE + 1)
    last = calls[-1].seq if len(calls) > TIMELINE_PAGE else run.calls
    failures = {each.seq: each for each in store.causes.failures_of_run(run.id, offset, last)}
    rows: dict[int, CallRow | FailureRow] = {**failures, **{each.seq: each for each in calls}}
    return [rows[seq] for seq in sorted(rows)], failures


def _lessons_behind(store: Store, decisions: list[DecisionRow]) -> dict[str, str]:
    """The id of the taught lesson for each hold's id, which is made from it."""
    taught = [each for each in decisions if each.kind == "taught"]
    lessons = store.taught.all() if taught else []
    return {hold_id_in(taught[0].run_id, each.id): each.id for each in lessons}
