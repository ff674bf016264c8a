"""Stores one call, and all that follows from it."""

import time

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.effects import dump_effects
from hotstove.calls.records import Outcome
from hotstove.guard.updating import GuardUpdater
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Failed
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.runs import CallRow

# For this many calls after a failure, even a read may be its remedy, and is stored in detail.
DETAIL_WINDOW = 20


class Recorded(NamedTuple):
    cause: Cause | None
    breaker: str  # its event, if the call led to one


def record_calls(run: ActiveRun, calls: list[AnalysedCall]) -> list[Recorded]:
    updater = GuardUpdater(run, calls)
    return [_record(run, analysed, updater) for analysed in calls]


def _record(run: ActiveRun, analysed: AnalysedCall, updater: GuardUpdater) -> Recorded:
    store, state = run.store, run.state
    report, action, failed, effects, text, _ = analysed
    if report.user_turn:
        run.person_spoke()
    cause = store.causes.add(failed.cause) if failed else None
    call = CallRow(
        run_id=run.row.id,
        seq=run.row.calls + 1,
        call_id=report.call_id,
        at=time.time() if report.at is None else report.at,
        attempt=state.place_call(action.key, report.turn),
        tool=action.tool,
        action=action.key,
        text=text,
        effects=dump_effects(effects),
        cause_id=cause.id if cause else None,
        detail=_detail(run, analysed),
    )
    # A lesson may have widened the cause's scope, but a hold never does.
    event = updater.learn(
        call,
        analysed,
        cause._replace(scope="run") if cause and failed and failed.cause.scope == "run" else cause,
    )
    store.runs.add_call(call)
    run.count_call(call.tool, failed is not None, call.at)
    if failed and cause:
        store.causes.add_failure(_failure_row(run, call, report.outcome, failed, cause))
        if failed.cause.scope != "run" or cause.kind == "unknown":
            state.detailed_until = call.seq + DETAIL_WINDOW
    return Recorded(cause, event)


def _detail(run: ActiveRun, analysed: AnalysedCall) -> str:
    after_failure = run.row.calls < run.state.detailed_until
    if not (analysed.failed or after_failure or (analysed.effects and analysed.action.family == "shell")):
        return ""
    from hotstove.learning.details import detail_of

    diagnosis = analysed.failed.diagnosis if analysed.failed else None
    detail = detail_of(analysed.action, analysed.report.outcome, diagnosis, after_failure, run.live)
    return detail.dump() if detail else ""


def _failure_row(run: ActiveRun, call: CallRow, outcome: Outcome, failed: Failed, cause: Cause) -> FailureRow:
    return FailureRow(
        run_id=call.run_id,
        seq=call.seq,
        cause_id=cause.id,
        own_cause_id=failed.cause.id,
        project=run.row.project,
        machine=run.row.machine,
        at=call.at,
        attempt=call.attempt,
        tool=call.tool,
        text=call.text,
        exit_code=outcome.exit_code,
        hidden=int(outcome.ok),
        line=failed.diagnosis.line,
        rule=failed.diagnosis.rule,
        cost=1,
        recovered=0,
        excerpt=failed.excerpt,
    )
