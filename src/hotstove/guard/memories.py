"""Makes failure memories from recorded failures, and drops those that a success contradicts."""

import json

from hotstove.calls.digest import digest
from hotstove.causes.kinds import headline
from hotstove.guard.conditions import Condition, condition_for
from hotstove.guard.lifting import Moment, look, own_steps, signature, steps_since, why_met
from hotstove.guard.triggers import is_piped, need_behind
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Failed
from hotstove.store.causes import Cause
from hotstove.store.memories import FailureMemory
from hotstove.store.runs import CallRow

# A shared memory holds twice as many runs as it has failed in, up to this many. Then it lets one through.
PROBE_AFTER = 12
MAX_EVIDENCE = 5
MAX_USELESS_STEPS = 300
# These pass by themselves, or hang on what the same run did before. Another run starts afresh.
_WITHIN_A_RUN = ("pause", "time", "limit", "file-read", "tool")


def remember(
    run: ActiveRun, call: CallRow, analysed: AnalysedCall, failed: Failed, cause: Cause
) -> list[FailureMemory]:
    """A failure is remembered for its run and, unless it is work in progress, for its cause's scope."""
    action, row = analysed.action, run.row
    need = need_behind(action, failed.diagnosis, row)
    direct = need is not None and (need in analysed.triggers or cause.kind != "missing-path")
    condition = condition_for(action, failed.diagnosis, row.root, direct)
    owners = [f"run:{row.id}"]
    if (
        cause.scope != "run"
        and condition.kind not in _WITHIN_A_RUN
        and (row.project or cause.scope == "machine")
    ):
        owners.append(f"machine:{row.machine}" if cause.scope == "machine" else f"project:{row.project}")
    trigger = need if need and need in analysed.triggers else f"action {action.key}"
    if cause.scope == "machine" and not trigger.startswith(("program", "installer")) and len(owners) > 1:
        owners[1] = f"project:{row.project}"  # another project may well have another version of the tool
    wanted = [(owner, trigger) for owner in owners]
    if owners[1:] and trigger == need and is_piped(action, analysed.triggers[trigger]):
        wanted.append((f"project:{row.project}", f"action {action.key}"))
    memories = []
    for owner, trigger in wanted:
        fresh = _fresh(run, call, failed, cause, condition, trigger, owner)
        state: dict[str, object] = {
            "directory": action.directory,
            "hosts": [run.host],
            "folder": run.folder_name,
        }
        if analysed.report.outcome.ok:
            state["hidden"] = True
        if run.live:
            state["look"] = look(condition, action, row.root)
        if not owner.startswith("run:"):
            steps = [step for _, step in steps_since(run, 0)] + own_steps(action, analysed.triggers[trigger])
            state["despite"] = sorted({signature(step, row.root) for step in steps} - {""})
        memory = fresh._replace(state_before=json.dumps(state))
        if old := run.store.memories.get(fresh.id):
            memory = _renewed(
                old, memory, Moment(run, action, analysed.triggers[trigger], analysed.report.at)
            )
        run.store.memories.save(memory)
        memories.append(memory)
    return memories


def _fresh(
    run: ActiveRun,
    call: CallRow,
    failed: Failed,
    cause: Cause,
    condition: Condition,
    trigger: str,
    owner: str,
) -> FailureMemory:
    return FailureMemory(
        id=digest(owner, trigger),
        trigger=trigger,
        owner=owner,
        origin="automatic",
        status="active",
        cause_id=cause.id,
        state_before="{}",
        action_tried=call.text,
        predicted="it succeeds",
        actual=failed.diagnosis.line,
        inferred_reason=headline(cause.kind, cause.subject),
        avoid_rule="",
        retry_condition=condition.dump(),
        evidence_refs=json.dumps([f"{run.row.id}#{call.seq}"]),
        run_id=run.row.id,
        seq=call.seq,
        attempt=call.attempt,
        at=call.at,
        failures=1,
        runs=1,
    )


def _renewed(old: FailureMemory, new: FailureMemory, moment: Moment) -> FailureMemory:
    """Failures add up only while they have one cause and, within a run, while nothing changes."""
    before, state = json.loads(old.state_before), json.loads(new.state_before)
    state["worked_in"] = [name for name in before.get("worked_in", []) if name != state["folder"]]
    new = new._replace(contradictions=old.contradictions, state_before=json.dumps(state))
    if old.cause_id != new.cause_id or old.status == "dropped":
        return new
    same_run = old.run_id == new.run_id
    if old.owner.startswith("run:") and why_met(old, moment):
        return new
    for name in ("hosts", "despite"):
        if name in state:
            state[name] = list(dict.fromkeys(state[name] + before.get(name, [])))[:MAX_USELESS_STEPS]
    state |= {name: True for name in ("hidden", "comes_back") if name in before}
    if before.get("mended") and not same_run:
        state["comes_back"] = True
    evidence = json.loads(old.evidence_refs)
    seen_in_run = same_run or any(ref.rpartition("#")[0] == new.run_id for ref in evidence)
    if not old.owner.startswith("run:"):
        evidence = [ref for ref in evidence if ref.rpartition("#")[0] != new.run_id]
    return new._replace(
        state_before=json.dumps(state),
        evidence_refs=json.dumps((evidence + json.loads(new.evidence_refs))[-MAX_EVIDENCE:]),
        failures=old.failures + (not same_run or old.attempt != new.attempt),
        runs=old.runs + (not seen_in_run),
    )


def contradict(run: ActiveRun, call: CallRow, analysed: AnalysedCall, memory: FailureMemory) -> None:
    """What failed has worked.

    Where this run first met the condition, a shared memory is only due for a probe: the next run may
    start in a fresh sandbox, and need the lesson again.
    """
    if memory.owner.startswith("run:"):
        run.store.memories.delete(memory.id)
        run.state.end_hold(memory.id)
        return
    if memory.status != "active" or memory.origin != "automatic":
        return
    moment = Moment(run, analysed.action, analysed.triggers[memory.trigger], None)
    state = json.loads(memory.state_before)
    if memory.run_id == run.row.id or why_met(memory, moment):
        if not state.keys() & {"mended", "comes_back"}:
            mended = json.dumps(state | {"mended": True})
            run.store.memories.save(memory._replace(state_before=mended, held_runs=PROBE_AFTER))
        return
    state["worked_in"] = [*state.get("worked_in", [])[-MAX_EVIDENCE:], run.folder_name]
    dropped = memory._replace(status="dropped", at=call.at, contradictions=memory.contradictions + 1)
    run.store.memories.save(dropped._replace(state_before=json.dumps(state)))
