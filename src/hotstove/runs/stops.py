"""Keeps how a call ended if it neither failed nor did its work, so that a timeline can show it.

A call that is reported with an outcome has this in its own row. Hooks and transcripts report none for a call that
was stopped, and it must not count as a call. So it is stored among the run's decisions, as one that holds nothing.
"""

import time

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.runs.active_run import ActiveRun
from hotstove.store.decisions import DecisionRow
from hotstove.store.runs import MADE_UP_ID

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop

NO_TIME = 0.0


def note_stop(run: ActiveRun, how: "Stop", text: str, call_id: str, at: float | None) -> bool:
    """Returns true if it is new. A hook and a transcript may both tell of it."""
    runs, run_id = run.store.runs, run.row.id
    if run.state.pruned_until is not None and (at or 0) <= run.state.pruned_until:
        return False
    if call_id and runs.find_call(run_id, call_id):
        return False
    after = run.row.calls if at is None else runs.calls_until(run_id, at)
    is_made_up = call_id.startswith(MADE_UP_ID)
    name = MADE_UP_ID * is_made_up + digest(run_id, call_id or f"{after} {text}", size=6)
    for known in run.store.decisions.of_run(run_id):
        is_alike = (known.kind, known.seq, known.call) == (how, after, text)
        # Some hosts give a call's id to their transcript, but not to their hooks.
        if known.id == name or (is_alike and known.id.startswith(MADE_UP_ID) != is_made_up):
            return False
    if at is None:
        at = time.time() if run.live else NO_TIME
    run.state.decisions += 1
    row = DecisionRow(run_id, run.state.decisions, name, at, after, how, "allow", "allow", text, "")
    run.store.decisions.add(row)
    return True
