"""Notes the commands that a person refused to let an agent run. What the person said is never stored."""

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.paths import rebase
from hotstove.calls.records import Action
from hotstove.runs.active_run import ActiveRun

MAX_REFUSALS = 20  # in a run: every hook reads them with the run's state
MAX_SCRIPT = 400


class Refusal(NamedTuple):
    call_id: str
    after: int  # how many calls the run had made
    script: str
    is_a_call: bool  # its host reported it as an outcome, so it is also the run's call number `after`


def note_refusal(
    run: ActiveRun, action: Action, call_id: str, at: float | None, is_a_call: bool = False
) -> bool:
    """Returns true if it is new. `action` must have had its secrets removed."""
    noted, script = run.state.refusals, rebase(action.script, run.row.root)
    if not action.commands or len(script) > MAX_SCRIPT or len(noted) >= MAX_REFUSALS:
        return False
    if call_id and any(Refusal(*each).call_id == call_id for each in noted):
        return False
    # A transcript may tell of a refusal long after hooks have recorded the calls that followed it.
    after = run.row.calls if at is None or is_a_call else run.store.runs.calls_until(run.row.id, at)
    run.state.refusals = [*noted, Refusal(call_id, after, script, is_a_call)]
    return True
