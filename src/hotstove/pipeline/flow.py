"""A call's way through hotstove, from top to bottom: `check` before it runs, and `record` after.

Every entry point ends up here. A live call takes `check` and `record`. A scan takes `record_analysed`, which
gives no advice, and a replay takes `replay_turn`.

Parsing, redacting and diagnosing come before the transaction, so that other writers do not wait for them.
"""

import time
from collections.abc import Callable

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.places import leaves_the_sandbox, without_leaving
from hotstove.calls.records import Action
from hotstove.causes.answers import was_refused
from hotstove.guard import breaker
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.triggers import owners_of, triggers_of
from hotstove.guard.updating import GuardUpdater
from hotstove.lessons.taught import taught_for
from hotstove.pipeline.analysing import analyse_action, analyse_calls, same_place
from hotstove.pipeline.rows import call_row, store_call
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Report, describe
from hotstove.store.causes import Cause

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop
    from hotstove.guard.breaker import BreakerEvent


class Result(NamedTuple):
    """What hotstove made of a recorded call."""

    cause: Cause | None = None  # None unless the call failed
    advice: str = ""  # for the agent


class Recorded(NamedTuple):
    call: AnalysedCall
    cause: Cause | None
    breaker_event: "BreakerEvent | None"


def check(
    stored: StoredRun,
    tool: str,
    input: object,
    cwd: str,
    at: float | None,
    call_id: str | None,
    if_it_runs: Callable[[ActiveRun], None] | None = None,
) -> Decision:
    """Decides whether a call should run. `if_it_runs` may change the run in the same transaction."""
    expected = stored.expected_row(input, cwd)
    analysed = analyse_action(expected, tool, input, cwd)

    def judge(run: ActiveRun) -> tuple[ActiveRun, Decision]:
        action = analysed if same_place(run.row, expected) else analyse_action(run.row, tool, input, cwd)
        if declared := stored.context.tools.get(tool):
            action = declared.applied_to(action)
        decision = _check_action(run, action, time.time() if at is None and run.live else at, call_id)
        if if_it_runs and not decision.held:
            if_it_runs(run)
        stored.save(run)
        if decision == Decision():  # nothing was said, and a call can be recorded without its check
            run.store.database.commit_without_waiting()
        return run, decision

    run, decision = stored.change(judge, input, cwd)
    stored.context.report_flags(run.flags)
    return decision


def _check_action(run: ActiveRun, action: Action, now: float | None, call_id: str | None) -> Decision:
    state = run.state
    if call_id and call_id in state.checked:  # a second hook sees the same call
        return Decision(*state.checked[call_id])
    decision = _ask_the_guard(run, action, now)
    if not decision.held and state.reminders != [] and run.settings.mode != "observe":
        from hotstove.lessons.reminders import reminder_before

        if reminder := reminder_before(run, action):
            decision = Decision("advise", _lines(decision.reason, reminder), decision.id)
    if call_id:
        state.note_check(call_id, tuple(decision) if decision.held else ())
    if not decision.held:
        state.expect_call(action.key)
    run.tell(decision.reason)
    return decision


def _ask_the_guard(run: ActiveRun, action: Action, now: float | None) -> Decision:
    """Nearly every call matches no failure memory, so that case imports and does little."""
    if taught := [each for each in taught_for(run.store, run.row, run.live) if each.avoid]:
        from hotstove.guard.taught_holds import check_taught

        if decision := check_taught(run, action, taught, now):
            return decision
    if "hotstove" in action.script:
        from hotstove.guard.own_commands import check_own_command

        if decision := check_own_command(run, action, now):
            return decision
    triggers = triggers_of(action, run.row)
    found = run.store.memories.triggered(list(triggers), owners_of(run.row))
    memories = [each for each in found if each.status != "dropped"]
    if leaves_the_sandbox(action.arguments):  # the host asks the user about that, and it may well work there
        memories = [each for each in memories if each.origin != "automatic"]
        action = action._replace(arguments=without_leaving(action.arguments))
    if not memories and not breaker.keeps_failing(run):
        return Decision()
    from hotstove.guard.holding import Judge

    return Judge(run, action, triggers, now).judge(memories)


def record(stored: StoredRun, report: Report) -> Result:
    """Stores a call that has run, once for each call id, and returns its cause with advice."""
    store, expected = stored.store, stored.expected_row(report.input, report.cwd)
    calls = analyse_calls(expected, [report])

    def add(run: ActiveRun) -> Result:
        if report.call_id and (known := store.runs.find_call(stored.id, report.call_id)):
            if stored.gains_a_place:
                stored.save(run)
            return Result(store.causes.get(known.cause_id) if known.cause_id else None)
        (call,) = calls if same_place(run.row, expected) else analyse_calls(run.row, [report])
        if report.at is None and run.live:
            call = call._replace(report=report._replace(at=time.time()))
        recorded = _record_one(run, call, GuardUpdater(run, [call]))
        advice = _advice(run, recorded)
        run.tell(advice)
        stored.save(run)
        return Result(recorded.cause, advice)

    return stored.change(add, report.input, report.cwd)


def record_late(run: ActiveRun, call: AnalysedCall) -> None:
    """Stores a call that was kept aside while the store was unavailable. The caller saves the run.

    Its cause may have been removed since. So it can release a hold, but it never counts towards one.
    """
    turn = run.state.turn
    _record_one(run, call, GuardUpdater(run, [call]), is_late=True)
    if call.report.at is not None and call.report.at < run.row.last_at:
        run.state.turn = turn  # later calls were stored first, and their turn goes on
    run.state.streak = []


def record_stop(run: ActiveRun, report: Report, how: "Stop", action: Action | None = None) -> bool:
    """Notes a call that was stopped, and so has no outcome. Returns true if the caller must save the run.

    Pass `action` if the call is analysed already.
    """
    from hotstove.runs.refusals import note_refusal
    from hotstove.runs.stops import note_stop

    action = action or analyse_action(run.row, report.tool, report.input, report.cwd)
    call_id = report.call_id or ""
    is_new = note_stop(run, how, describe(action, run.row.root), call_id, report.at)
    return (how == "refused" and note_refusal(run, action, call_id, report.at)) or is_new


def record_calls(
    run: ActiveRun, reports: list[Report], only_if: Callable[[AnalysedCall], bool] | None = None
) -> list[Recorded]:
    """Analyses and stores the calls of a loaded run, or those that `only_if` accepts. The caller saves the run."""
    return record_analysed(run, analyse_calls(run.row, reports), only_if)


def record_analysed(
    run: ActiveRun, calls: list[AnalysedCall], only_if: Callable[[AnalysedCall], bool] | None = None
) -> list[Recorded]:
    """As `record_calls`, for calls that were analysed before the run was locked."""
    calls = list(filter(only_if, calls))
    updater = GuardUpdater(run, calls)
    return [_record_one(run, analysed, updater) for analysed in calls]


def _record_one(
    run: ActiveRun, analysed: AnalysedCall, updater: GuardUpdater, is_late: bool = False
) -> Recorded:
    if analysed.report.user_turn:
        run.person_spoke()
    analysed = _with_the_sandbox_in_mind(run, analysed)
    cause = run.store.causes.add(analysed.failed.cause) if analysed.failed else None
    attempt = run.state.attempt_of(analysed.action.key, analysed.report.turn)
    call = call_row(run, analysed, attempt, cause)
    breaker_event = None
    if is_late and cause:
        _forget_own_memories(run, analysed)
    else:
        breaker_event = updater.learn(call, analysed, cause)
    store_call(run, call, analysed, cause)
    if analysed.stopped and was_refused(analysed.report.outcome.output):
        from hotstove.runs.refusals import note_refusal

        note_refusal(run, analysed.action, call.call_id or "", call.at, is_a_call=True)
    return Recorded(analysed, cause, breaker_event)


def _forget_own_memories(run: ActiveRun, analysed: AnalysedCall) -> None:
    """The call may now fail in another way than the run remembers."""
    for memory in run.store.memories.triggered(list(analysed.triggers), owners_of(run.row)):
        if memory.origin == "automatic" and not memory.is_shared:
            run.store.memories.delete(memory.id)
            run.state.end_hold(memory.id)


def _with_the_sandbox_in_mind(run: ActiveRun, analysed: AnalysedCall) -> AnalysedCall:
    if analysed.failed:
        from hotstove.pipeline.sandboxed import with_a_known_block_blamed

        return with_a_known_block_blamed(run, analysed)
    if leaves_the_sandbox(analysed.action.arguments) and analysed.did_its_work:
        from hotstove.pipeline.sandboxed import blame_earlier_failures

        blame_earlier_failures(run, analysed)
    return analysed


def _advice(run: ActiveRun, recorded: Recorded) -> str:
    """What is known to help with the cause, and what the breaker has to say."""
    call, cause, breaker_event = recorded
    remedy = warning = ""
    if cause and not cause.ignored and run.settings.mode != "observe":
        from hotstove.lessons.reminders import advice_after

        remedy = advice_after(run, call.action, cause)
    if breaker_event:
        from hotstove.guard.reasons import breaker_notice

        notice = Decision("advise", breaker_notice(run, breaker_event), hold_id(run, "breaker"))
        warning = decide(run, "breaker", notice, call.text, call.report.at).reason
    return _lines(remedy, warning)


def replay_turn(run: ActiveRun, reports: list[Report]) -> list[tuple[AnalysedCall, Decision]]:
    """Checks calls that were issued together, then records those that were not held, as only they would have run."""
    checked = []

    def would_run(call: AnalysedCall) -> bool:
        decision = _check_action(run, call.action, call.report.at, None)
        checked.append((call, decision))
        return not decision.held

    record_calls(run, reports, only_if=would_run)
    return checked


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
