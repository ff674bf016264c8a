"""Gathers what each page shows."""

from math import ceil
from typing import Any, NamedTuple

from hotstove.causes.kinds import headline
from hotstove.lessons.states import state_of
from hotstove.reports import listings
from hotstove.reports.score import summary
from hotstove.store.history import DAY, Tally
from hotstove.store.store import Store

View = dict[str, Any]

PAGE = 25
SLOTS = 36
SPARK_SLOTS = 18
_STATES = {"open": ("new", "ongoing", "regressed")}


class Axis(NamedTuple):
    """A chart's time axis, divided into equal slots."""

    start: float
    width: float
    slots: int

    def values(self, by_slot: dict[int, int]) -> list[int]:
        counts = [0] * self.slots
        for slot, number in by_slot.items():
            counts[min(max(slot, 0), self.slots - 1)] += number
        return counts


def axis_of(first: float | None, last: float | None, slots: int) -> Axis:
    """Divide the period into slots. If it lasts a week or more, each slot is a whole number of days."""
    first, last = first or 0.0, last or 0.0
    if last - first < 7 * DAY:
        return Axis(first, max(last - first, 1e-3) / slots * 1.0001, slots)
    start = first // DAY * DAY
    width = float(ceil((last - start + 1) / DAY / slots) * DAY)
    return Axis(start, width, int((last - start) // width) + 1)


def overview(store: Store, project: str | None) -> View:
    totals = store.overview.totals(project)
    axis = axis_of(totals.first_at, totals.last_at, SLOTS)
    slots = store.overview.failures_over_time(project, axis.start, axis.width)
    tallies = [each for each in store.history.tallies(project, lasting=True) if not each.cause.ignored]
    costliest = sorted(tallies, key=lambda each: (each.runs == 1, -each.cost))[:10]
    return {
        "totals": totals,
        "axis": axis,
        "failures": axis.values({slot: failures for slot, failures, _ in slots}),
        "repeats": axis.values({slot: repeats for slot, _, repeats in slots}),
        "spent": sum(each.cost for each in tallies if each.runs > 1),
        "held": store.decisions.count_holds(project)["held"],
        "score": summary(store.decisions.scored(project)),
        "causes": _rows(store, costliest, totals.first_at, totals.last_at),
    }


def causes(store: Store, project: str | None, state: str, words: str, offset: int) -> View:
    tallies = store.history.tallies(project, lasting=state != "all")
    found = [
        each
        for each in tallies
        if (state == "all" or state_of(each) in _STATES.get(state, (state,)))
        and (
            not words
            or words.casefold()
            in f"{each.cause.kind} {headline(each.cause.kind, each.cause.subject, each.cause.place)}".casefold()
        )
    ]
    span = (
        min((each.first_at for each in tallies), default=0),
        max((each.last_at for each in tallies), default=0),
    )
    return {
        "causes": _rows(store, found[offset : offset + PAGE], *span),
        "total": len(found),
        "more": offset + PAGE < len(found),
    }


def cause(store: Store, reference: str, offset: int) -> View:
    found = listings.find_cause(store, reference)
    totals = store.overview.totals(None)
    axis = axis_of(totals.first_at, totals.last_at, SLOTS)
    occurrences = store.causes.failures(found.id, PAGE + 1, offset)
    return {
        "cause": listings.show_cause(store, found),
        "axis": axis,
        "failures": axis.values(store.overview.cause_over_time(found.id, axis.start, axis.width)),
        "occurrences": occurrences[:PAGE],
        "more": len(occurrences) > PAGE,
        "skills": store.skills.of_cause(found.id),
    }


def _rows(store: Store, tallies: list[Tally], first: float | None, last: float | None) -> list[View]:
    axis = axis_of(first, last, SPARK_SLOTS)
    return [
        shown
        | {
            "last_at": tally.last_at,
            "spark": axis.values(store.overview.cause_over_time(tally.cause.id, axis.start, axis.width)),
        }
        for tally, shown in zip(tallies, listings.list_causes(store, tallies), strict=True)
    ]
