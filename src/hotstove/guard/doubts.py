"""The last questions before a hold: is there a sign that this call will work, although its memory still stands?"""

import re

from hotstove.calls.effects import load_effects
from hotstove.calls.records import Action
from hotstove.guard.conditions import Condition
from hotstove.guard.extras import may_avoid_the_cause
from hotstove.guard.lifecycle import notes_of
from hotstove.lessons.advice import Remedies
from hotstove.messages.wording import code
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import describe
from hotstove.store.memories import FailureMemory

EARLIER_CALLS = 50


def why_it_may_work(run: ActiveRun, action: Action, memory: FailureMemory, remedies: Remedies) -> str:
    """Returns the sign, or "". A memory that someone wrote is lifted only in the way that they wrote."""
    if memory.origin != "automatic" or not memory.retry_condition:
        return ""
    if may_avoid_the_cause(run, action, memory):
        return "the call has changed in a way that may avoid the cause"
    text = describe(action, run.row.root)
    if memory.is_shared:
        if checked := _checked_for(run, memory):
            return f"this run has checked for {code(checked)} itself"
    elif run.row.project and run.store.runs.passed_in_another_run(run.row, action.key, text, memory.at):
        return "the call has worked in another run since"
    # A remedy that has itself failed for this cause is no remedy here.
    has_failed = text == memory.action_tried and notes_of(memory).folder == run.folder_name
    if not has_failed and remedies.is_followed(memory.cause_id):
        return "the call follows a known remedy"
    return ""


def _checked_for(run: ActiveRun, memory: FailureMemory) -> str:
    """The program or path that other runs lacked, if this run has named it in a call such as `which rg`.

    The agent has read the answer, so it knows more than those runs did.
    """
    condition = Condition.load(memory.retry_condition)
    if condition.kind not in ("program", "path-exists") or memory.run_id == run.row.id:
        return ""
    name = re.compile(rf"(?<![\w./-]){re.escape(condition.target)}(?![\w.-])")
    held = run.state.first_held(memory.id)
    calls = run.store.runs.calls_after(run.row.id, max(0, run.row.calls - EARLIER_CALLS))
    # After a hold, a call that names it may be the held call itself, which some hosts report as if it had run.
    named = any(
        name.search(call.text)
        for call in calls
        if not call.cause_id and not (held and call.action in held.actions)
        if not any(effect.place for effect in load_effects(call.effects))  # it looked in another place
    )
    return condition.target if named else ""
