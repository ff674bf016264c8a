"""Brings the guard up to date with each recorded call."""

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.records import Action
from hotstove.calls.tools import BACKGROUND_ARGUMENTS
from hotstove.guard import breaker
from hotstove.guard.triggers import owners_of
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Failed
from hotstove.store.causes import Cause
from hotstove.store.runs import CallRow

if TYPE_CHECKING:
    from hotstove.guard.breaker import BreakerEvent


class GuardUpdater:
    """Learns from the calls of one run. It asks the store once which of their triggers have a memory."""

    def __init__(self, run: ActiveRun, calls: list[AnalysedCall]) -> None:
        self._run = run
        triggers = list({trigger for analysed in calls for trigger in analysed.triggers})
        self._remembered = run.store.memories.standing_triggers(triggers, owners_of(run.row))
        self._worked: set[str] = (
            set()
        )  # triggers that have worked since the last failure, and need no second update

    def learn(self, call: CallRow, analysed: AnalysedCall, cause: Cause | None) -> "BreakerEvent | None":
        """Updates scores, failure memories and the breaker, before `call` is stored. Returns the breaker's event."""
        run = self._run
        if cause and analysed.failed and analysed.failed.cause.scope == "run":
            cause = cause._replace(scope="run")  # a lesson may have widened the scope, but a hold never does
        if run.state.unscored or run.state.ignored_holds:
            self._score_change(call, analysed, cause)
        worked = cause is None and not analysed.stopped
        known = self._remembered.intersection(analysed.triggers) - (self._worked if worked else set())
        if known or (cause and cause.scope != "run"):
            run.store.lock("memories")  # other runs count in the same rows
        if known:
            self._revise(call, analysed, sorted(known), worked)
        self._worked = self._worked | known if worked else set() if cause else self._worked
        if analysed.failed and cause:
            self._remember(call, analysed, analysed.failed, cause)
        if analysed.did_its_work:
            run.state.last_success = run.state.last_success | {call.tool: call.seq}
        if _starts_a_background_job(analysed.action):
            run.state.has_background_job = True
        return breaker.count(run, call, analysed, cause)

    def _remember(self, call: CallRow, analysed: AnalysedCall, failed: Failed, cause: Cause) -> None:
        from hotstove.guard.lifecycle import notes_of
        from hotstove.guard.memories import remember

        memories = remember(self._run, call, analysed, failed, cause)
        self._remembered.update(each.trigger for each in memories)
        if any(notes_of(each).progressing for each in memories):
            self._run.state.streak = []

    def _score_change(self, call: CallRow, analysed: AnalysedCall, cause: Cause | None) -> None:
        """A call other than the held one shows that the agent has changed its action."""
        state = self._run.state
        holds = (state.first_held(memory_id) for memory_id in state.holds)
        if (
            any(hold and call.action in hold.actions for hold in holds)
            or "hotstove" in analysed.action.script
        ):
            return
        for number in state.unscored:
            self._run.store.decisions.set_score(call.run_id, number, 1.0)
        state.unscored = []
        if cause is None and any(effect.changes for effect in analysed.effects):
            state.ignored_holds = 0

    def _revise(self, call: CallRow, analysed: AnalysedCall, triggers: list[str], worked: bool) -> None:
        from hotstove.guard.lifting import Moment, why_met
        from hotstove.guard.memories import note_success

        run = self._run
        for memory in run.store.memories.triggered(triggers, owners_of(run.row)):
            if worked:
                note_success(run, call, analysed, memory)
            elif run.state.first_held(memory.id) and memory.retry_condition:
                moment = Moment(run, analysed.action, analysed.triggers[memory.trigger], analysed.report.at)
                if why_met(memory, moment):
                    run.state.end_hold(memory.id)  # it failed after a change, so the next hold is a first one


def _starts_a_background_job(action: Action) -> bool:
    asked = action.script and any(action.arguments.get(name) for name in BACKGROUND_ARGUMENTS)
    return bool(asked) or any(command.joint == "&" for command in action.commands)
