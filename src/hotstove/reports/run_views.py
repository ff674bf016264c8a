"""Gathers what the list of runs and a run's timeline show."""

from typing import Any

from hotstove.causes.kinds import headline
from hotstove.errors import NotFound
from hotstove.predictions.listing import packets_of
from hotstove.reports.score import summary
from hotstove.reports.views import PAGE, View
from hotstove.store.store import Store

TIMELINE_PAGE = 200


def runs(store: Store, project: str | None, offset: int) -> View:
    found = store.overview.latest_runs(project, PAGE + 1, offset)
    return {"runs": found[:PAGE], "more": len(found) > PAGE}


def run(store: Store, run_id: str, offset: int) -> View:
    """Calls, decisions and packets, in the order in which they happened."""
    row = store.runs.get(run_id)
    if row is None:
        raise NotFound("no run has this id. It may have been forgotten or pruned.")
    last = offset + TIMELINE_PAGE
    calls = store.runs.calls_after(run_id, offset, TIMELINE_PAGE)
    failures = {each.seq: each for each in store.causes.failures_of_run(run_id, offset, last)}
    known = {
        each.id: headline(each.kind, each.subject, each.place)
        for each in store.causes.get_many([f.cause_id for f in failures.values()])
    }
    decisions = store.decisions.of_run(run_id)
    # Once a run's calls are pruned, the timeline shows its failures instead.
    events: list[tuple[float, float, str, Any]] = [
        (each.seq, each.at, "call", each) for each in calls or failures.values()
    ]
    events += [(each.seq + 0.5, each.at, "decision", each) for each in decisions if offset <= each.seq < last]
    for packet in packets_of(store, run_id) if not offset else ():
        events.append((sum(call.at < packet["at"] for call in calls) + 0.5, packet["at"], "packet", packet))
    return {
        "run": row,
        "events": [event[2:] for event in sorted(events, key=lambda event: event[:2])],
        "failures": failures,
        "headlines": known,
        "held": sum(each.action in ("ask", "deny") for each in decisions),
        "score": summary(decisions),
        "pruned": bool(row.calls and not calls and not offset),
        "more": row.calls >= last,
    }
