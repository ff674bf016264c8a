"""Analyses a transcript's calls ahead of storing them: outside the write lock, and perhaps in a worker.

The analysis depends on the run's project and root, which are settled only when the run is stored. So they are
foreseen here, and the few calls for which that was wrong are analysed again.
"""

from typing import Any, NamedTuple

from hotstove.errors import InputError
from hotstove.memory import Memory
from hotstove.pipeline.analysing import analyse_calls, same_place
from hotstove.runs.calls import AnalysedCall, Report
from hotstove.store.runs import RunRow
from hotstove.transcripts.converting import load_for, new_calls, report_of, run_of, with_safe_labels
from hotstove.transcripts.reader import Recent
from hotstove.transcripts.records import RecordedCall

# An `AnalysedCall` without its report, which is too large to send back from a worker.
Analysis = tuple[Any, ...]


class Plan(NamedTuple):
    """The calls that are likely to be new, and their run as it is likely to be."""

    run: RunRow
    reports: list[Report]


class Planner:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._unstored: Recent[RunRow] = Recent()  # runs whose first calls may still be waiting

    def plan(self, calls: list[RecordedCall]) -> Plan | None:
        """`calls` are of one run. None if they did not run, or include a bad one."""
        if calls[0].stopped:
            return None
        try:
            calls = list(map(with_safe_labels, calls))
            stored = run_of(self._memory, calls[0], read_only=True)
            row = load_for(stored, calls).row
            if row.calls:
                known = stored.store.runs.known_call_ids(row.id, [call.call_id for call in calls])
            else:
                known, earlier = set(), self._unstored.get(row.id)
                row = self._unstored[row.id] = earlier if earlier and earlier.root else row
            return Plan(row, list(map(report_of, new_calls(calls, known))))
        except (InputError, RecursionError):
            return None


def analyse_plans(plans: list[Plan | None]) -> list[list[Analysis]]:
    return [_analyse(plan) if plan else [] for plan in plans]


def _analyse(plan: Plan) -> list[Analysis]:
    try:
        return [call[1:] for call in analyse_calls(plan.run, plan.reports)]
    except (InputError, RecursionError):
        return []


class Ahead:
    """A plan, and what came of it."""

    def __init__(self, plan: Plan | None = None, analyses: list[Analysis] | None = None) -> None:
        self._expected = plan.run if plan else None
        pairs = zip(plan.reports, analyses, strict=True) if plan and analyses else ()
        self._calls = {report.call_id: AnalysedCall(report, *analysis) for report, analysis in pairs}

    def analysed(self, run: RunRow, calls: list[RecordedCall]) -> list[AnalysedCall]:
        """The same as `analyse_calls` gives."""
        was_foreseen = self._expected is not None and same_place(run, self._expected)
        if was_foreseen and all(call.call_id in self._calls for call in calls):
            return [self._calls[call.call_id] for call in calls]
        return analyse_calls(run, list(map(report_of, calls)))
