"""Makes failure memories from recorded failures, and drops those that a success contradicts."""

import json

from hotstove.calls.digest import digest
from hotstove.causes.kinds import headline, kind_of
from hotstove.guard import lifecycle
from hotstove.guard.conditions import Condition, condition_for
from hotstove.guard.extras import extras_of, may_avoid_the_cause
from hotstove.guard.lifting import Moment, own_steps, signature, steps_since, take_snapshot, why_met
from hotstove.guard.triggers import is_piped, need_behind
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Failed
from hotstove.store.causes import Cause
from hotstove.store.memories import FailureMemory
from hotstove.store.runs import CallRow, RunRow

# These conditions are met by waiting, or depend on what the same run did. They say nothing to another run.
_WITHIN_A_RUN = ("pause", "time", "limit", "file-read", "tool")


def remember(
    run: ActiveRun, call: CallRow, analysed: AnalysedCall, failed: Failed, cause: Cause
) -> list[FailureMemory]:
    """Saves and returns the memories of a failed call: one for its run, and shared ones where they apply."""
    if not kind_of(cause.kind).holds:
        return []
    action = analysed.action
    need = need_behind(action, failed.diagnosis, run.row)
    direct = need is not None and (need in analysed.triggers or cause.kind != "missing-path")
    condition = condition_for(action, failed.diagnosis, run.row.root, direct)
    memories = []
    for owner, trigger in _owners_and_triggers(run.row, analysed, cause, condition, need):
        moment = Moment(run, action, analysed.triggers[trigger], analysed.report.at)
        memory = _fresh(run, call, failed, cause, condition, trigger, owner)
        notes = _notes(moment, analysed, condition, memory.is_shared)
        old = run.store.memories.get(memory.id)
        progressing = failed.changed_files or (old is not None and _has_new_output(old, memory, failed))
        notes = notes._replace(output=failed.output_key, progressing=progressing or None)
        memory = lifecycle.first_failure(memory, notes)
        if old:
            memory = _merged(old, memory, moment)
        run.store.memories.save(memory)
        memories.append(memory)
    return memories


def _has_new_output(old: FailureMemory, new: FailureMemory, failed: Failed) -> bool:
    """Whether the very same call, in the same run, now prints something else about the same cause."""
    if old.is_shared or (old.action_tried, old.cause_id) != (new.action_tried, new.cause_id):
        return False
    return lifecycle.notes_of(old).output not in (None, failed.output_key)


def _owners_and_triggers(
    row: RunRow, analysed: AnalysedCall, cause: Cause, condition: Condition, need: str | None
) -> list[tuple[str, str]]:
    """Work in progress, such as a red test, is remembered only for its run. Other failures are shared too."""
    same_action = f"action {analysed.action.key}"
    trigger = need if need and need in analysed.triggers else same_action
    wanted = [(f"run:{row.id}", trigger)]
    if (
        cause.scope == "run"
        or condition.kind in _WITHIN_A_RUN
        or not (row.project or cause.scope == "machine")
    ):
        return wanted
    project = f"project:{row.project}"
    # Only a program or an installer is the same on the whole machine. Projects may differ in a tool's version.
    whole_machine = cause.scope == "machine" and trigger.startswith(("program", "installer"))
    wanted.append((f"machine:{row.machine}" if whole_machine else project, trigger))
    if trigger == need and is_piped(analysed.action, analysed.triggers[trigger]):
        wanted.append((project, same_action))  # other runs hold a piped call only for a failure of its own
    return wanted


def _notes(moment: Moment, analysed: AnalysedCall, condition: Condition, shared: bool) -> lifecycle.Notes:
    run, action = moment.run, moment.action
    useless = None
    if shared:
        steps = [step for _, step in steps_since(run, 0)] + own_steps(action, moment.position)
        useless = sorted({signature(step, run.row.root) for step in steps} - {""})
    return lifecycle.Notes(
        directory=action.directory,
        folder=run.folder_name,
        hosts=[run.host],
        hidden=analysed.report.outcome.ok or None,
        extras=extras_of(action, run.row.root),
        snapshot=take_snapshot(condition, action, run.row.root) if run.live else None,
        useless_steps=useless,
    )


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
        inferred_reason=headline(cause.kind, cause.subject, cause.place),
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


def _merged(old: FailureMemory, new: FailureMemory, moment: Moment) -> FailureMemory:
    """Failures add up only while they have one cause and, within a run, while nothing changes."""
    if (
        old.cause_id != new.cause_id
        or old.status == "dropped"
        or (
            not old.is_shared
            and (why_met(old, moment) or may_avoid_the_cause(moment.run, moment.action, old))
        )
    ):
        return lifecycle.restarted(old, new)
    return lifecycle.failed_again(old, new)


def note_success(run: ActiveRun, call: CallRow, analysed: AnalysedCall, memory: FailureMemory) -> None:
    """Updates a memory whose call has now succeeded."""
    if may_avoid_the_cause(run, analysed.action, memory):
        return  # that `npm test` works says nothing about `timeout 60 npm test`
    if not memory.is_shared:
        run.store.memories.delete(memory.id)
        run.state.end_hold(memory.id)
    elif memory.status == "active" and memory.origin == "automatic":
        moment = Moment(run, analysed.action, analysed.triggers[memory.trigger], None)
        if memory.run_id == run.row.id or why_met(memory, moment):
            changed = lifecycle.mended(memory)
        else:
            changed = lifecycle.contradicted(memory, run.folder_name, call.at)
        if changed != memory:
            run.store.memories.save(changed)
