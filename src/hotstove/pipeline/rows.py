"""The rows that are stored for a call and for its failure."""

import time

from hotstove.calls.effects import dump_effects
from hotstove.calls.records import Outcome
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Failed
from hotstove.store.causes import Cause, FailureRow
from hotstove.store.runs import CallRow

# For this many calls after a failure, even a read may be its remedy, and is stored in detail.
DETAIL_WINDOW = 20


def call_row(run: ActiveRun, analysed: AnalysedCall, attempt: int, cause: Cause | None) -> CallRow:
    report = analysed.report
    return CallRow(
        run_id=run.row.id,
        seq=run.row.calls + 1,
        call_id=report.call_id,
        at=time.time() if report.at is None else report.at,
        attempt=attempt,
        tool=analysed.action.tool,
        action=analysed.action.key,
        text=analysed.text,
        effects=dump_effects(analysed.effects),
        cause_id=cause.id if cause else None,
        detail=_detail(run, analysed),
        seconds=report.seconds,
        tokens=report.tokens,
        timed=int(report.at is not None),
        ending=analysed.ending,
    )


def store_call(run: ActiveRun, call: CallRow, analysed: AnalysedCall, cause: Cause | None) -> None:
    """Stores the call and, if it failed, the failure. Both count towards the run's totals."""
    failed = analysed.failed
    run.store.runs.add_call(call)
    run.count_call(call.tool, failed is not None, call.at, call.timed)
    if failed and cause:
        run.store.causes.add_failure(_failure_row(run, call, analysed.report.outcome, failed, cause))
        if failed.cause.scope != "run" or cause.kind == "unknown":
            run.state.detailed_until = max(run.state.detailed_until, call.seq + DETAIL_WINDOW)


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
        timed=call.timed,
        seconds=call.seconds,
        tokens=call.tokens,
        calls_with_seconds=int(call.seconds is not None),
        calls_with_tokens=int(call.tokens is not None),
    )
