"""Blames the sandbox for a failure whose error does not show it.

`Could not resolve host` may be a real network problem. If the same call then works outside the sandbox, it was not.
"""

from hotstove.calls.places import leaves_the_sandbox, without_leaving
from hotstove.causes.kinds import kind_of
from hotstove.causes.records import Diagnosis
from hotstove.causes.sandbox import LOOKALIKES, blocked_thing
from hotstove.pipeline.analysing import analyse_action, cause_of
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall
from hotstove.store.causes import Cause

CALLS_BETWEEN = 5


def blame_earlier_failures(run: ActiveRun, worked: AnalysedCall) -> None:
    """`worked` ran outside the sandbox. Its failures inside, with no change since, get the kind `sandbox`."""
    store, action = run.store, worked.action
    inside = analyse_action(run.row, action.tool, without_leaving(action.arguments), worked.report.cwd)
    recent = store.runs.calls_after(run.row.id, max(0, run.row.calls - CALLS_BETWEEN), CALLS_BETWEEN)
    for call in reversed(recent):
        if call.action != inside.key:
            if call.effects and not call.cause_id:
                return  # this step may have been the remedy
        elif (old := store.causes.get(call.cause_id or "")) and _may_be_the_sandbox(old):
            new = _sandbox_cause(run, blocked_thing(action, old.kind, old.subject))
            store.causes.reassign(call.run_id, call.seq, store.causes.add(new).id)


def with_a_known_block_blamed(run: ActiveRun, analysed: AnalysedCall) -> AnalysedCall:
    """Once the sandbox is known to block an address or a path here, the next such failure is blamed on it."""
    failed = analysed.failed
    if not failed or failed.cause.kind not in LOOKALIKES or failed.cause.place:
        return analysed
    if analysed.action.family != "shell" or leaves_the_sandbox(analysed.action.arguments):
        return analysed
    cause = _sandbox_cause(run, failed.cause.subject)
    latest = run.store.causes.failures(cause.id, 1)
    then = run.store.runs.get(latest[0].run_id) if latest else None
    if (
        then is None
        or then.machine != run.row.machine
        or ActiveRun(run.store, then, run.settings, False).host != run.host
    ):
        return analysed
    diagnosis = failed.diagnosis._replace(kind="sandbox", scope="project", need="")
    return analysed._replace(failed=failed._replace(cause=cause, diagnosis=diagnosis))


def _may_be_the_sandbox(cause: Cause) -> bool:
    """A server's error or a red test may go away on any second try."""
    is_lasting = cause.scope != "run" and not kind_of(cause.kind).transient
    could_be = cause.kind in LOOKALIKES or cause.kind == "unknown" or is_lasting
    return could_be and cause.kind != "sandbox" and not cause.place


def _sandbox_cause(run: ActiveRun, subject: str) -> Cause:
    return cause_of(run.row, Diagnosis("sandbox", subject, "project", "", "", local=True))
