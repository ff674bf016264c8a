"""Feeds transcripts to a memory, so that nothing is counted twice."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from hotstove._support.worker import Worker
from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.machine.projects import this_machine
from hotstove.memory import Memory, store_of
from hotstove.pipeline.arguments import (
    as_seconds,
    as_tokens,
)
from hotstove.pipeline.flow import record_analysed, record_stop
from hotstove.pipeline.late_calls import TRACED, record_by_time
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall
from hotstove.store.runs import RunRow
from hotstove.transcripts.ahead import Ahead, Analysis, Plan, Planner, analyse_plans
from hotstove.transcripts.converting import (
    load_for,
    new_calls,
    report_of,
    run_of,
    with_projects,
    with_safe_labels,
)
from hotstove.transcripts.correcting import correct
from hotstove.transcripts.formats import hooks_lack_ids
from hotstove.transcripts.reading import read_with_refusals
from hotstove.transcripts.records import RecordedCall, Skip
from hotstove.transcripts.sharing import Figures, Requests
from hotstove.transcripts.source import log_of

# Calls in one transaction: enough to make commits cheap, and few enough that a hook never waits long.
BATCH = 300
MAX_BATCH_TEXT = 8_000_000  # characters; long calls make short batches
LONG_CALL = 5000  # characters
MAX_NAMED_SKIPS = 200


@dataclass
class Skips:
    """What could not be read. All are counted, and the first are named."""

    count: int = 0
    named: list[Skip] = field(default_factory=list)

    def add(self, skip: Skip) -> None:
        self.count += 1
        if len(self.named) < MAX_NAMED_SKIPS:
            self.named.append(skip)


class Scan:
    """Records the calls of transcripts. `runs`, `calls` and `failures` count only what was new to the store.

    With a `worker`, calls are stored some time after they are read, and all are once it has finished.
    """

    def __init__(self, memory: Memory, worker: Worker | None = None) -> None:
        self.runs = self.calls = self.failures = 0
        self.skips = Skips()
        self._memory = memory
        self._store = store_of(memory)
        self._worker = worker or Worker()
        self._planner = Planner(memory)
        self._machine = this_machine()
        self._skipped_before = 0  # the count when the file at hand began
        self._marked_at = cache(self._store.forgetting.marked_at)
        self._written_at = 0.0  # of the file at hand, for calls that have no time
        self._seen_again: list[Figures] = []  # of the batch's calls that may have been stored before

    @cached_property
    def _stamps(self) -> dict[str, str]:
        return self._store.runs.transcript_stamps(self._machine)

    def read(self, path: Path, advance: Callable[[int], None] | None = None) -> None:
        name, stamp = digest(ascii(str(path.absolute()))), _stamp(path)  # the path itself is private
        if stamp and self._stamps.get(name) == stamp:
            return
        requests, in_turn = Requests(), self._worker.then
        in_turn(partial(self._begin_file, stamp))
        calls = read_with_refusals(
            path, lambda skip: in_turn(partial(self.skips.add, skip)), advance, requests
        )
        self.add(path, calls, requests)
        in_turn(partial(self._end_file, name, stamp))

    def _begin_file(self, stamp: str) -> None:
        self._skipped_before = self.skips.count
        self._written_at = int(stamp.partition(":")[2] or 0) / 1e9

    def _end_file(self, name: str, stamp: str) -> None:
        if stamp and self.skips.count == self._skipped_before:
            self._store.runs.stamp_transcript(self._machine, name, stamp)

    def read_after_hooks(self, path: Path) -> None:
        """Adds what hooks do not see: refusals, and the tokens of the calls that they have recorded."""
        requests = Requests()
        for batch in map(requests.share, _batches(read_with_refusals(path, self.skips.add, None, requests))):
            self.add(path, (call for call in batch if call.stopped))
        correct(self._store, requests.changes())

    def add(self, source: Path, found: Iterable[RecordedCall], requests: Requests | None = None) -> None:
        requests = requests or Requests()
        for batch in map(requests.share, _batches(with_projects(found))):
            groups = [list(calls) for _, calls in groupby(batch, key=attrgetter("run", "project", "stopped"))]
            plans = list(map(self._planner.plan, groups))
            store = partial(self._store_batch, source, groups, plans, requests.changes())
            if any(plan and plan.reports for plan in plans):
                self._worker.add(partial(analyse_plans, plans), store, _size(batch))
            else:  # such as when a file is read again
                self._worker.finish()
                store(analyse_plans(plans))
        self._worker.then(partial(correct, self._store, requests.changes()))

    def _store_batch(
        self,
        source: Path,
        groups: list[list[RecordedCall]],
        plans: list[Plan | None],
        figures: list[Figures],
        analyses: list[list[Analysis]],
    ) -> None:
        self._marked_at.cache_clear()
        ready = list(map(Ahead, plans, analyses))
        with self._store.transaction() as turn:
            for calls, ahead in zip(groups, ready, strict=True):
                if turn.give_way():
                    self._marked_at.cache_clear()
                self._record(source, calls, ahead)
            correct(self._store, [*figures, *self._seen_again])
            self._seen_again = []

    def _record(self, path: Path, calls: list[RecordedCall], ahead: Ahead) -> None:
        try:
            if calls[0].stopped:
                self._record_stops(calls)
            else:
                self._record_together(calls, ahead)
        except (InputError, RecursionError) as error:
            if len(calls) == 1:
                self.skips.add(Skip(path, None, f"call {calls[0].call_id} of {calls[0].run[:80]}: {error}"))
            for call in calls if len(calls) > 1 else ():
                self._record(path, [call], Ahead())

    def _record_stops(self, calls: list[RecordedCall]) -> None:
        for call in map(with_safe_labels, calls):
            assert call.stopped
            stored, report = run_of(self._memory, call), report_of(call)
            with self._store.transaction(stored.id):
                run = stored.load(report.input, report.cwd)
                if self._is_forgotten(run.row, report.at, "") or not record_stop(run, report, call.stopped):
                    continue
                if not run.row.calls and report.at is not None:
                    run.row = run.row._replace(started_at=report.at, last_at=report.at)
                stored.save(run)

    def _record_together(self, calls: list[RecordedCall], ahead: Ahead) -> None:
        """`calls` are of one run."""
        calls = list(map(with_safe_labels, calls))
        stored = run_of(self._memory, calls[0])
        with self._store.transaction(stored.id):
            run = load_for(stored, calls)
            if stored.gains_a_place:
                stored.save(run)
            known = self._store.runs.known_call_ids(stored.id, [call.call_id for call in calls])
            seen = calls if hooks_lack_ids(run.host) else [call for call in calls if call.call_id in known]
            if stored.id.startswith(TRACED):
                seen = []  # a batch that comes again may hold only some of the calls that share a request
            self._seen_again += [
                Figures(stored.id, call.call_id, as_seconds(call.seconds), as_tokens(call.tokens))
                for call in seen
                if (call.seconds, call.tokens) != (None, None)
            ]
            if not (new := new_calls(calls, known)):
                return
            before = run.row
            if all(call.at is None for call in calls) and not before.calls:
                run.state.undated = True
            record = record_by_time if stored.id.startswith(TRACED) else record_analysed
            if not record(run, ahead.analysed(run.row, new), partial(self._is_wanted, run)):
                return
            stored.save(run)
        self.runs += before.calls == 0
        self.calls += run.row.calls - before.calls
        self.failures += run.row.failures - before.failures

    def _is_wanted(self, run: ActiveRun, analysed: AnalysedCall) -> bool:
        """False for a call that a hook has recorded already, or that was pruned or forgotten on purpose."""
        if hooks_lack_ids(run.host) and self._was_seen_live(run.row.id, analysed):
            return False
        if run.state.pruned_until is not None and (analysed.report.at or 0) <= run.state.pruned_until:
            return False
        cause_id = analysed.failed.cause.id if analysed.failed else ""
        return not self._is_forgotten(run.row, analysed.report.at, cause_id)

    def _was_seen_live(self, run_id: str, analysed: AnalysedCall) -> bool:
        """Some hosts give their hooks no call id, or no subagent id either, so calls are matched by action."""
        session, call_id = run_id.partition("/")[0], analysed.report.call_id or ""
        if session != run_id and self._store.runs.find_call(session, call_id):
            return True
        runs = dict.fromkeys((run_id, session))
        # An action includes its folder, which the hook knew even if the transcript does not say it.
        text = None if analysed.report.cwd else analysed.text
        return any(self._store.runs.name_call(each, call_id, analysed.action.key, text) for each in runs)

    def _is_forgotten(self, run: RunRow, made_at: float | None, cause_id: str) -> bool:
        """A forgotten run never comes back. A pruned run, or a forgotten project or cause, does, but only with later calls."""
        at = self._written_at if made_at is None else made_at
        pruned = self._marked_at("pruned", run.id)
        if self._marked_at("run", run.id) is not None or (pruned is not None and (made_at or 0) <= pruned):
            return True
        marks = (self._marked_at("project", run.project), self._marked_at("cause", cause_id))
        return any(mark is not None and at <= mark for mark in marks)


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    if not path.is_file():
        return ""
    try:
        log = log_of(path).stat()
    except OSError:
        return f"{status.st_size}:{status.st_mtime_ns}"
    # A database's own file does not change until its log is folded into it.
    return f"{status.st_size}+{log.st_size}:{max(status.st_mtime_ns, log.st_mtime_ns)}"


def _batches(calls: Iterable[RecordedCall]) -> Iterator[list[RecordedCall]]:
    batch: list[RecordedCall] = []
    size = 0
    for call in calls:
        batch.append(call)
        size += _characters(call)
        if len(batch) == BATCH or size > MAX_BATCH_TEXT:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _characters(call: RecordedCall) -> int:
    return len(call.output) + sum(len(each) for each in call.input.values() if isinstance(each, str))


def _size(batch: list[RecordedCall]) -> int:
    """In usual calls, since a long one takes the time and the memory of many."""
    return max(len(batch), sum(map(_characters, batch)) // LONG_CALL)
