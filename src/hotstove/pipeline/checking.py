"""Checks a call before it runs. Nearly every call matches no memory, so that case loads and does little."""

from hotstove.calls.records import Action
from hotstove.guard import breaker
from hotstove.guard.decisions import Decision
from hotstove.guard.triggers import owners_of, triggers_of
from hotstove.runs.active_run import ActiveRun

REMEMBERED_CHECKS = 16


def check_call(run: ActiveRun, action: Action, now: float | None, call_id: str | None) -> Decision:
    state = run.state
    if call_id and call_id in state.checked:  # a second hook sees the same call
        return Decision(*state.checked[call_id])
    decision = _decision(run, action, now)
    if not decision.held and run.state.reminders != [] and run.settings.mode != "observe":
        decision = _with_reminder(run, action, decision)
    if call_id:
        again = tuple(decision) if decision.held else ()
        state.checked = dict([*state.checked.items(), (call_id, again)][-REMEMBERED_CHECKS:])
    if not decision.held:
        state.expect_call(action.key)
    return decision


def _with_reminder(run: ActiveRun, action: Action, decision: Decision) -> Decision:
    from hotstove.lessons.reminders import reminder_before

    text = reminder_before(run, action)
    return (
        Decision("advise", "\n".join(filter(None, (decision.reason, text))), decision.id)
        if text
        else decision
    )


def _decision(run: ActiveRun, action: Action, now: float | None) -> Decision:
    if "hotstove" in action.script:
        from hotstove.guard.own_commands import check_own_command

        if decision := check_own_command(run, action, now):
            return decision
    triggers = triggers_of(action, run.row)
    memories = [
        each
        for each in run.store.memories.triggered(list(triggers), owners_of(run.row))
        if each.status != "dropped"
    ]
    if not memories and not breaker.is_open(run):
        return Decision()
    from hotstove.guard.holding import Judge

    return Judge(run, action, triggers, now).judge(memories)
