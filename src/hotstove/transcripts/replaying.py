"""Shows what the guard would have done on transcripts, in a store of its own that is then thrown away."""

from collections.abc import Callable
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from hotstove.errors import InputError
from hotstove.guard.decisions import Decision
from hotstove.memory import Memory, store_of
from hotstove.pipeline.flow import replay_turn
from hotstove.runs.calls import AnalysedCall
from hotstove.transcripts.converting import report_of, run_of, with_projects, with_safe_labels
from hotstove.transcripts.reading import read_transcript
from hotstove.transcripts.records import RecordedCall, Skip
from hotstove.transcripts.scanning import BATCH, Skips

MAX_LISTED = 1000


class Held(NamedTuple):
    run: str
    call: str
    action: str
    reason: str
    right: bool  # the call did fail, though a pipe may have hidden that from the host


class Replay:
    def __init__(self) -> None:
        self.calls = self.failures = self.held = self.wrong = 0
        self.holds: list[Held] = []
        self.skips = Skips()
        self._memory = Memory(":memory:", live=False)
        self._store = store_of(self._memory)

    @property
    def runs(self) -> int:
        return self._store.runs.count()

    def read(self, path: Path, advance: Callable[[int], None] | None = None) -> None:
        calls = with_projects(read_transcript(path, self.skips.add, advance))
        for _, together in groupby(calls, key=lambda call: (call.run, call.project, call.turn or object())):
            while turn := list(islice(together, BATCH)):
                try:
                    self._play(turn)
                except (InputError, RecursionError) as error:
                    self.skips.add(Skip(path, None, f"call {turn[0].call_id} of {turn[0].run[:80]}: {error}"))

    def close(self) -> None:
        self._memory.close()

    def _play(self, turn: list[RecordedCall]) -> None:
        turn = list(map(with_safe_labels, turn))
        stored, first = run_of(self._memory, turn[0]), report_of(turn[0])
        with self._store.transaction():
            run = stored.load(first.input, first.cwd)
            known = self._store.runs.known_call_ids(stored.id, [call.call_id for call in turn])
            run.settings = run.settings._replace(mode="enforce")
            if any(call.user_turn for call in turn):
                run.person_spoke()
            reports = [
                report_of(call)._replace(user_turn=False) for call in turn if call.call_id not in known
            ]
            for analysed, decision in replay_turn(run, reports):
                self._count(stored.id, analysed, decision)
            stored.save(run)

    def _count(self, run_id: str, call: AnalysedCall, decision: Decision) -> None:
        failed = call.failed is not None
        self.calls, self.failures = self.calls + 1, self.failures + failed
        if decision.held:
            self.held, self.wrong = self.held + 1, self.wrong + (not failed)
            if len(self.holds) < MAX_LISTED:
                self.holds.append(Held(run_id, call.text, decision.action, decision.reason, failed))
