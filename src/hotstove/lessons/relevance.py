"""Estimates which known causes a new run is likely to meet.

A cause's chance is the share of the project's recent runs that met it, newer runs weighing more. A project
with few runs leans on the machine's record.
"""

from collections import Counter
from collections.abc import Set
from functools import cache

from hotstove._support.light_typing import NamedTuple
from hotstove.lessons.lesson import Lesson
from hotstove.store.causes import Cause
from hotstove.store.history import RecentRun
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

RECENT_RUNS = 150
LEARNT_AFTER = 2  # runs
FADE = 0.97  # the weight of a run, against that of the run after it
PRIOR_RUNS = 4  # how many of the project's own runs the machine's record is worth
_NONE: frozenset[str] = frozenset()


class Chance(NamedTuple):
    probability: float = 0.0
    runs: int = 0  # recent ones that met it


class Odds:
    def __init__(self, store: Store, run: RunRow) -> None:
        self._run = run
        recent = _recent_runs(store, run)
        self._on_machine = [each for each in recent if each.machine == run.machine]
        self._in_project = [each for each in recent if each.project == run.project]
        self._met_by: dict[str, list[RecentRun]] = {}
        for each in recent:
            for cause_id in each.met:
                self._met_by.setdefault(cause_id, []).append(each)
        self.causes = store.causes.get_many(sorted(self._met_by))
        self.still_told = next((each.warned for each in self._in_project if each.warned), set())
        self._twins: dict[tuple[str, str, str], set[str]] = {}  # causes that differ only in their project
        for cause in self.causes:
            self._twins.setdefault((cause.kind, cause.subject, cause.place), set()).add(cause.id)
        self.of_cause = cache(self._of_cause)

    def was_met_here(self, causes: Set[str]) -> bool:
        return any(
            each.project == self._run.project for name in causes for each in self._met_by.get(name, ())
        )

    def concerning(self, causes: tuple[Cause, ...], threshold: float) -> list[str]:
        """The ids of the causes that a line stands for. A habit may have mended dozens, of which this run is
        likely to meet only some, so those count, or else the commonest one."""
        rates = {cause.id: _rate(self._in_project, {cause.id}, set()) for cause in causes}
        likeliest = max(causes, key=lambda cause: self.of_cause(cause)[::-1], default=None)
        return [cause.id for cause in causes if rates[cause.id] >= threshold or cause is likeliest]

    def of_causes(self, causes: Set[str]) -> float:
        """The chance that a run of this project meets any of them."""
        return _rate(self._in_project, causes, self._learnt(causes))

    def of_lesson(self, lesson: Lesson, needed_by: Set[str] = _NONE) -> float:
        """`needed_by` are runs that needed the lesson although they did not fail."""
        causes = lesson.cause_ids
        own = [
            each
            for each in self._in_project
            if lesson.scope != "machine" or each.machine == self._run.machine
        ]
        return _rate(own, causes, self._learnt(causes), hits=needed_by, followers=lesson.runs)

    def _learnt(self, causes: Set[str]) -> set[str]:
        """The projects in which several runs met one of the causes."""
        met = {each.id: each.project for name in causes for each in self._met_by.get(name, ())}
        return {project for project, runs in Counter(met.values()).items() if runs >= LEARNT_AFTER}

    def _of_cause(self, cause: Cause) -> Chance:
        machine, alike = (
            self._run.machine,
            self._twins.get((cause.kind, cause.subject, cause.place), {cause.id}),
        )
        counts = (lambda each: each.machine == machine) if cause.scope == "machine" else (lambda each: True)
        here = [
            each
            for each in self._met_by.get(cause.id, ())
            if each.project == self._run.project and counts(each)
        ]
        on_machine = [
            each for name in alike for each in self._met_by.get(name, ()) if each.machine == machine
        ]
        widely = cause.scope == "machine" or len({each.project for each in on_machine}) > 1
        if not here and (len(alike) > 1 or not widely or not on_machine):
            return Chance()
        learnt = self._learnt(alike)
        prior = _rate(self._on_machine, alike, learnt, prior_runs=1) if widely else 0.0
        own = list(filter(counts, self._in_project))
        runs = {
            each.id
            for each in self._met_by.get(cause.id, ())
            if each in here or (widely and each.machine == machine)
        }
        return Chance(_rate(own, {cause.id}, learnt, prior), len(runs))


def _recent_runs(store: Store, run: RunRow) -> list[RecentRun]:
    """With the older runs behind any lesson that is still told: one that works leaves no new failures."""
    recent = store.history.recent_runs(run.project, run.machine, RECENT_RUNS)
    runs = {each.id: each for each in recent if each.id != run.id}
    latest = next((each for each in runs.values() if each.project == run.project and each.warned), None)
    for cause_id in sorted(latest.warned) if latest and len(recent) >= RECENT_RUNS else ():
        if sum(cause_id in each.met for each in recent) < LEARNT_AFTER:
            for old in store.history.runs_that_met(cause_id, run.project):
                runs.setdefault(old.id, old).met.add(cause_id)
    return list(runs.values())


def _rate(
    runs: list[RecentRun],
    causes: Set[str],
    learnt: set[str],
    prior: float = 0.0,
    prior_runs: int = PRIOR_RUNS,
    hits: Set[str] = _NONE,
    followers: Set[str] = _NONE,
) -> float:
    """A run that was told and did not fail is no sign that the cause has gone, if it followed the lesson or if
    several runs of its project had failed before."""
    met, total, weight = prior * prior_runs, float(prior_runs), 1.0
    for run in runs:
        if run.id in hits or not causes.isdisjoint(run.met):
            met += weight
        elif (run.project in learnt or run.id in followers) and not causes.isdisjoint(run.warned):
            continue
        total += weight
        weight *= FADE
    return met / total
