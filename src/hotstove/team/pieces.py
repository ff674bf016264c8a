"""A piece of a run, as it goes to the server. Everything that leaves the machine about a run is chosen here.

Rows go by column name. Failure memories, predictions and what a person decided about a cause stay behind.
"""

import json

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.runs.active_run import RunState
from hotstove.store.causes import Cause
from hotstove.store.decisions import DecisionRow
from hotstove.store.exposures import Exposure
from hotstove.store.runs import CallRow
from hotstove.store.sent import Progress, SentRuns
from hotstove.store.spending import own_cost_of
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.runs import Channel

PATH = "/api/v1/sync/up"
MAX_RUNS = 50  # in a request
MAX_ROWS = 400  # calls in a piece, and decisions
MAX_TOLD = 2000  # mentions in a piece, and exposures
USUAL_BYTES = 1_000_000  # of a piece, unless one call alone is larger


class Mention(NamedTuple):
    run_id: str
    cause_id: str
    channel: "Channel"
    seq: int


class Piece(NamedTuple):
    body: dict[str, Any]
    size: int  # bytes
    before: Progress
    after: Progress  # once the server has confirmed the piece


def fingerprint(call: CallRow) -> str:
    return digest(repr(call.at), call.action)


def as_evidence(cause: Cause) -> Cause:
    return cause._replace(ignored=0, merged_into="", resolved_after=None)


def next_piece(store: Store, run_id: str, server: str) -> Piece | None:
    """None if the run has been forgotten."""
    limit = MAX_ROWS
    with store.tables.snapshot():
        while (piece := _piece(store, run_id, server, limit)) and piece.size > USUAL_BYTES and limit > 1:
            limit //= 2
    return piece


def _piece(store: Store, run_id: str, server: str, limit: int) -> Piece | None:
    if not (run := store.runs.get(run_id)):
        return None
    sent = SentRuns(store.database)
    before, state = sent.progress(run_id, server), RunState.load(run.state)
    calls = store.runs.calls_after(run_id, before.seq, limit)
    last = calls[-1].seq if len(calls) == limit else run.calls
    failures = store.causes.failures_of_run(run_id, before.seq, last) if calls else []
    causes = store.causes.get_many(sorted({each.own_cause_id for each in failures}))
    decisions = sent.rows("decisions", DecisionRow, run_id, "number", before.decision, limit)
    is_last = last >= run.calls and len(decisions) < limit
    after = before._replace(
        first_call=before.first_call or "".join(map(fingerprint, calls[:1])),
        calls=before.calls + len(calls),
        seq=last,
        decision=decisions[-1]["number"] if decisions else before.decision,
        notes=sent.count_notes(run_id) if is_last else -1,
        refusal="",
    )
    body = {
        **{name: getattr(run, name) for name in ("id", "project", "machine", "root", "started_at")},
        "first_call": after.first_call,
        "calls_before": before.calls,
        **own_cost_of(store.database, run_id)._asdict(),
        "undated": state.undated,
        "refusals": state.refusals,
        "calls": [each._asdict() for each in calls],
        "failures": [each._asdict() for each in failures],
        "causes": [as_evidence(each)._asdict() for each in causes],
        # The breaker's notices quote failed calls without naming their cause, so `forget` could not keep them out.
        "decisions": [each for each in decisions if each["kind"] != "breaker"],
        "mentions": sent.rows("mentions", Mention, run_id, "cause_id", "", MAX_TOLD) if is_last else [],
        "exposures": sent.rows("exposures", Exposure, run_id, "skill_id", "", MAX_TOLD) if is_last else [],
    }
    return Piece(body, len(json.dumps(body)), before, after)
