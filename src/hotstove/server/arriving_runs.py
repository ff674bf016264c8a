"""Adds a piece of a machine's run to the server's store, in one transaction.

Every look-up is by key, so a piece costs the same however large the store is.
"""

import json
from collections import Counter, defaultdict
from functools import cache
from typing import Any

from hotstove.calls.effects import load_effects
from hotstove.calls.paths import is_within
from hotstove.errors import InputError
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.delivery import unit_of
from hotstove.maintenance.old_secrets import secrets_in, without_secrets
from hotstove.maintenance.traces import FORGOTTEN
from hotstove.pipeline.late_calls import TRACED, put_in_order
from hotstove.pipeline.stored_run import id_apart
from hotstove.privacy.redact import redact
from hotstove.runs.active_run import ActiveRun, RunState
from hotstove.server.sync_bodies import Answer, RunPiece
from hotstove.settings import Settings
from hotstove.store.causes import FailureRow
from hotstove.store.exposures import Exposure
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.spending import OwnCost, raise_own_cost, renew_figures
from hotstove.store.store import Store
from hotstove.team.pieces import as_evidence, fingerprint


def take_in(store: Store, piece: RunPiece) -> Answer:
    piece = _redacted(piece)
    with store.transaction(piece.id):
        run_id, run = _find_run(store, piece)
        if run is None and _was_forgotten(store, piece, run_id):
            return Answer(status="forgotten")
        if run and ((piece.project and not run.project) or (piece.machine and not run.machine)):
            project = run.project or store.projects.current_name(piece.project, piece.machine)
            run = run._replace(project=project, machine=piece.machine)
            store.projects.place_run(run.id, run.project, run.machine)
        arrival = _Arrival(store, piece, run or _new_run(store, piece, run_id))
        if arrival.run.calls < piece.calls_before and arrival.pruned_until is None:
            return Answer(status="gap", why="the server lacks the run's earlier calls")
        calls = arrival.new_calls()
        if run or calls:
            arrival.add(calls)
            if run_id.startswith(TRACED) and (row := store.runs.get(run_id)):
                traced = ActiveRun(store, row, Settings(), live=False)
                put_in_order(traced, arrival.run.calls)
                traced.save()
            # Inside the transaction, so that calls which cannot be learnt from are never stored.
            catch_up(store, [run_id])
    return Answer(status="stored", calls=len(calls))


def _redacted(piece: RunPiece) -> RunPiece:
    """The machine has redacted it already, but an older hotstove there may know fewer kinds of secret."""
    found_for: dict[object, set[str]] = {}  # by a call's number, and by a cause's id

    def clean(table: str, row: Any, *keys: object) -> Any:
        values = row._asdict()
        secrets = secrets_in(table, values).union(*(found_for.get(key, ()) for key in keys))
        for key in keys:
            found_for[key] = secrets
        return row._replace(**without_secrets(table, values, secrets)) if secrets else row

    # In this order, because a failure or its cause can repeat a call's secret with no word to give it away.
    return piece.model_copy(
        update={
            "calls": [clean("calls", each, each.seq) for each in piece.calls],
            "failures": [clean("failures", each, each.seq, each.own_cause_id) for each in piece.failures],
            "causes": [clean("causes", each, each.id) for each in piece.causes],
            "decisions": [clean("decisions", each) for each in piece.decisions],
            "refusals": [(tool, seq, redact(script), flag) for tool, seq, script, flag in piece.refusals],
        }
    )


def _find_run(store: Store, piece: RunPiece) -> tuple[str, RunRow | None]:
    """The run's id here, and its row if it has one. Two projects never share a run."""
    run_id, run = _find_by_first_call(store, piece)
    if run and _is_of_another_project(store, run, piece):
        run_id = id_apart(piece.id, run_id, piece.project)
        return run_id, store.runs.get(run_id)
    return run_id, run


def _is_of_another_project(store: Store, run: RunRow, piece: RunPiece) -> bool:
    # A project that is named after a folder or a remote may have been renamed on the machine since.
    if not (run.project and piece.project) or (
        "/" in run.project and run.root and is_within(run.root, piece.root)
    ):
        return False
    return run.project not in (piece.project, store.projects.current_name(piece.project, piece.machine))


def _find_by_first_call(store: Store, piece: RunPiece) -> tuple[str, RunRow | None]:
    """If another run has taken `ci`, this one is `ci~3fa85f64c2d1`."""
    other_id = id_apart(piece.id, piece.id, piece.machine, piece.first_call)
    if run := store.runs.get(other_id):
        return other_id, run
    if store.forgetting.marked_at("run", other_id) or store.forgetting.marked_at("pruned", other_id):
        return other_id, None
    if (run := store.runs.get(piece.id)) is None:
        # A new run does not take the id of a forgotten one, which would then no longer be recognised.
        return other_id if store.forgetting.marked_at("run", piece.id) else piece.id, None
    first = "".join(map(fingerprint, store.runs.calls_after(run.id, 0, 1)))
    is_it = run.machine in ("", piece.machine) and (
        first == piece.first_call or run.started_at == piece.started_at
    )
    return (run.id, run) if is_it else (other_id, None)


def _was_forgotten(store: Store, piece: RunPiece, run_id: str) -> bool:
    """A subagent's run is forgotten with its parent, and a project under each of its names."""
    runs = {run_id, piece.id, unit_of(piece.id)}
    projects = {piece.project, store.projects.current_name(piece.project, piece.machine)}
    return any(store.forgetting.covers("run", each, piece.started_at) for each in runs) or any(
        store.forgetting.covers("project", each, piece.started_at) for each in projects
    )


def _new_run(store: Store, piece: RunPiece, run_id: str) -> RunRow:
    project = store.projects.current_name(piece.project, piece.machine)
    pruned = store.forgetting.marked_at("pruned", run_id)
    state = {"pruned_until": pruned} if pruned and piece.started_at <= pruned else {}
    start = piece.started_at
    return RunRow(run_id, project, piece.machine, piece.root, start, start, state=json.dumps(state))


class _Arrival:
    def __init__(self, store: Store, piece: RunPiece, run: RunRow) -> None:
        self._store, self._piece, self.run = store, piece, run
        self.pruned_until = RunState.load(run.state).pruned_until
        self._new_figures: dict[int, tuple[float | None, int | None]] = {}  # of calls that it has already
        self._forgotten_at = cache(lambda cause_id: store.forgetting.marked_at("cause", cause_id))

    def new_calls(self) -> list[CallRow]:
        """Those that the run lacks. Calls are the same if their action is, and their time or id.

        Usually they follow the stored calls directly. They may also have arrived before, or two copies of one
        store may each have gone on with the run.
        """
        runs, pruned = self._store.runs, self.pruned_until
        after = self._piece.calls_before if pruned is None else 0
        sent: list[CallRow] = [each for each in self._piece.calls if pruned is None or each.at > pruned]
        stored = runs.calls_after(self.run.id, after, len(sent))
        if list(map(fingerprint, stored)) != list(map(fingerprint, sent[: len(stored)])):
            stored = runs.calls_after(self.run.id, after)
        unmatched, new = defaultdict(list), []
        for call in reversed(stored):
            unmatched[fingerprint(call)].append(call)
        for call in sent:
            if unmatched[fingerprint(call)]:
                known = unmatched[fingerprint(call)].pop()
                if (call.seconds, call.tokens) != (known.seconds, known.tokens):
                    self._new_figures[known.seq] = (call.seconds, call.tokens)
            elif not (
                call.call_id and self.run.calls and (twin := runs.find_call(self.run.id, call.call_id))
            ):
                new.append(call)
            elif twin.action != call.action:
                new.append(call._replace(call_id=None))
        return new

    def add(self, sent: list[CallRow]) -> None:
        calls, failures = self._rows(sent)
        store, run, piece = self._store, self.run, self._piece
        if store.tables.add("calls", list(CallRow._fields), [list(each) for each in calls]) < len(calls):
            raise InputError("two of its calls have the same id")
        store.tables.add("failures", list(FailureRow._fields), [list(each) for each in failures])
        failed = Counter(each.tool for each in failures)
        for tool, count in Counter(each.tool for each in calls).items():
            store.runs.add_tool_use(run.id, tool, count, failed[tool])
        store.runs.add_to_hours(run.id, [each.at if each.timed else None for each in calls])
        state = json.loads(run.state) | ({"undated": True} if piece.undated else {})
        store.runs.save(
            run._replace(
                started_at=min(run.started_at, piece.started_at, *(each.at for each in calls)),
                last_at=max([run.last_at, *(each.at for each in calls)]),
                calls=run.calls + len(calls),
                failures=run.failures + len(failures),
                state=json.dumps(state | ({"refusals": piece.refusals} if piece.refusals else {})),
            )
        )
        raise_own_cost(
            store.database, run.id, OwnCost(piece.characters_told, piece.hook_seconds, piece.hook_events)
        )
        renew_figures(store.database, run.id, self._new_figures)
        self._add_what_it_was_told()

    def _rows(self, sent: list[CallRow]) -> tuple[list[CallRow], list[FailureRow]]:
        """The calls and failures as they are stored here. It stores their causes."""
        run, times = self.run, {each.seq: each.at for each in sent}
        failed = {
            each.seq: each._replace(
                at=times[each.seq], cost=1, recovered=0, recovery=""
            )  # learning works these out
            for each in self._piece.failures
            if each.seq in times
        }
        kept = {seq for seq, each in failed.items() if not self._is_forgotten(each.own_cause_id, each.at)}
        wanted = {failed[seq].own_cause_id for seq in kept}
        # In the order of their ids, so that two requests never wait for each other.
        given = sorted((each for each in self._piece.causes if each.id in wanted), key=lambda each: each.id)
        counts_for = {each.id: self._store.causes.add(as_evidence(each)).id for each in given}
        if wanted - counts_for.keys():
            raise InputError("one of its failures has a cause that was not sent")
        calls, failures = [], []
        for seq, call in enumerate(sent, run.calls + 1):
            load_effects(call.effects)  # raises now, and not when a page reads them
            failure, row = failed.get(call.seq), call._replace(run_id=run.id, seq=seq, cause_id=None)
            if failure and call.seq in kept:
                cause_id = counts_for[failure.own_cause_id]
                row = row._replace(cause_id=cause_id)
                failure = failure._replace(run_id=run.id, seq=seq, cause_id=cause_id, tool=call.tool)
                failures.append(failure._replace(project=run.project, machine=run.machine, timed=call.timed))
            elif failure:
                row = row._replace(text=FORGOTTEN, detail="", effects="")
            calls.append(row)
        return calls, failures

    def _add_what_it_was_told(self) -> None:
        store, run, piece = self._store, self.run, self._piece
        for each in piece.decisions:
            if not self._is_forgotten(each.cause_id, each.at):
                row = each._replace(run_id=run.id, cause_id=self._counts_for(each.cause_id))
                store.tables.add("decisions", list(row._fields), [list(row)])
        for told in piece.mentions:
            if not self._is_forgotten(told.cause_id, run.started_at):
                store.runs.mention(run.id, self._counts_for(told.cause_id), told.channel, told.seq)
        for exposure in piece.exposures:
            # A laptop's own skill for a cause has the same id as the server's draft for it.
            skill = store.skills.get(exposure.skill_id)
            is_approved = skill and skill.status not in ("draft", "rejected")
            if skill and is_approved and not self._is_forgotten(skill.cause_id, run.started_at):
                store.exposures.add(Exposure(skill.id, run.id, exposure.arm))

    def _counts_for(self, cause_id: str) -> str:
        cause = self._store.causes.get(cause_id) if cause_id else None
        return (cause and cause.merged_into) or cause_id

    def _is_forgotten(self, cause_id: str, at: float) -> bool:
        forgotten_at = self._forgotten_at(cause_id) if cause_id else None
        return forgotten_at is not None and at <= forgotten_at
