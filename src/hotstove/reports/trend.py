"""Failures per 100 calls over time, for the pages and the command line.

`trend_of(store, project).summary` is one sentence, such as "Failures per 100 calls fell from 40 (2 Mar to 8 Mar
2026, 200 calls) to 5 (23 Mar to 29 Mar 2026, 3,200 calls)."
"""

import time
from math import ceil, inf
from typing import NamedTuple

from hotstove.messages.wording import count
from hotstove.skills.statistics import drop_in_rate
from hotstove.store.runs import HOUR, NO_HOUR
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

SLOTS = 36  # at most
FEW_CALLS = 20  # a slot with fewer has a rate that says little
COMPARED_CALLS = 50  # at least, at each end
_Z = 3  # more than the usual 1.96, since failures come in bunches
_MARKS_ACROSS = 14  # as many as fit on a phone
_DAY, _WEEK = 24, 168  # in hours
_A_MONDAY = 4 * _DAY


class Axis(NamedTuple):
    """Equal slots of time. They begin at a full hour, at midnight or on a Monday, in UTC."""

    start: int  # in hours since 1970
    width: int  # in hours
    slots: int
    days: range  # since 1970, from the first call's to the last call's

    def values(self, by_hour: dict[int, int]) -> list[int]:
        """The sum for each slot. What has no time, or lies outside, is left out."""
        sums = [0] * self.slots
        for hour, number in by_hour.items():
            if hour != NO_HOUR and 0 <= (slot := (hour - self.start) // self.width) < self.slots:
                sums[slot] += number
        return sums

    def position(self, at: float) -> float:
        """Where the time lies, in slots from the start."""
        return (at / HOUR - self.start) / self.width

    @property
    def unit(self) -> str:
        """A slot's length: "hour", "6 hours", "day", "2 weeks"."""
        size, name = (
            (_WEEK, "week") if self.width >= _WEEK else (_DAY, "day") if self.width >= _DAY else (1, "hour")
        )
        return count(self.width // size, name).removeprefix("1 ")

    def label(self, slot: int) -> str:
        """When the slot begins, in few letters."""
        hour = self.start + slot * self.width
        if self.width < _DAY:
            return f"{_day(hour, year=False)} {hour % _DAY:02}:00"
        return _day(hour, year=self.width * self.slots > 52 * _WEEK)

    def period(self, first: int, last: int) -> str:
        """The time from the start of one slot to the end of another, but no day before or after all calls."""
        start = max(self.start + first * self.width, self.days.start * _DAY)
        end = min(self.start + (last + 1) * self.width, self.days.stop * _DAY)
        one_day, until = start // _DAY == (end - 1) // _DAY, f"{(end - 1) % _DAY + 1:02}:00"
        if self.width < _DAY:
            return f"{_day(start)} {start % _DAY:02}:00 to {until if one_day else f'{_day(end - 1)} {until}'}"
        same_year = _day(start)[-4:] == _day(end - 1)[-4:]
        return _day(start) if one_day else f"{_day(start, year=not same_year)} to {_day(end - 1)}"


def axis_of(calls: dict[int, int], most: int = SLOTS) -> Axis:
    """Divide the hours that have calls into short slots, but longer ones where most would have few calls."""
    hours = calls.keys() - {NO_HOUR}
    if not hours:
        return Axis(0, 1, 0, range(0))
    first, last = min(hours), max(hours)
    longest = _WEEK * max(4, ceil((last - first + 1) / _WEEK / (most - 1)))
    for width in (1, 3, 6, 12, _DAY, 2 * _DAY, _WEEK, 2 * _WEEK, 4 * _WEEK, longest):
        axis = _spanning(first, last, width)
        if axis.slots <= most:
            used = sorted(filter(None, axis.values(calls)))
            if axis.slots <= most // 3 or used[len(used) // 2] >= FEW_CALLS:
                break
    return axis


def _spanning(first: int, last: int, width: int) -> Axis:
    start = first - ((first - _A_MONDAY) % _WEEK if width >= _WEEK else first % min(width, _DAY))
    return Axis(start, width, (last - start) // width + 1, range(first // _DAY, last // _DAY + 1))


class Slot(NamedTuple):
    period: str
    calls: int
    failures: int
    repeats: int  # failures for a cause that an earlier run had met

    @property
    def rate(self) -> float:
        return 100 * self.failures / (self.calls or 1)

    @property
    def repeat_rate(self) -> float:
        return 100 * self.repeats / (self.calls or 1)

    @property
    def has_few_calls(self) -> bool:
        return self.calls < FEW_CALLS


class Mark(NamedTuple):
    """A time at which agents began to be told something."""

    at: float
    text: str


class Trend(NamedTuple):
    axis: Axis
    slots: list[Slot]
    marks: list[Mark]  # the earliest first; some may lie outside the axis
    total: Slot  # with the calls that are left out of the slots
    untimed: int  # calls left out, because they came without a time
    too_old: int  # calls left out, because other runs of their time were pruned

    @property
    def ends(self) -> tuple[Slot, Slot] | None:
        """The first and the last quarter of the slots in use, each widened until it has enough calls to compare."""
        used = [number for number, slot in enumerate(self.slots) if slot.calls]
        first, last = self._enough(used), self._enough(used[::-1])
        return (self._sum(first), self._sum(last)) if first and last and max(first) < min(last) else None

    @property
    def summary(self) -> str:
        if not self.slots:
            return f"There is no trend, since no {'recent ' if self.too_old else ''}call has a time."
        if not (ends := self.ends):
            return "There is no trend yet: it needs more calls, over a longer time."
        before, after = (
            f"{as_rate(each.rate)} ({each.period}, {count(each.calls, 'call')})" for each in ends
        )
        old, new = ((min(each.failures, each.calls), each.calls) for each in ends)
        _, least, most = drop_in_rate(old, new, _Z)
        if least <= 0 <= most:
            return f"Failures per 100 calls show no clear change: {before}, then {after}."
        return f"Failures per 100 calls {'fell' if least > 0 else 'rose'} from {before} to {after}."

    @property
    def left_out(self) -> str:
        """Which calls the trend does not count, or ""."""
        parts = [
            f"{count(calls, 'call')} {which}"
            for calls, which in (
                (self.untimed, "without a time"),
                (self.too_old, "from a time whose other runs were pruned"),
            )
            if calls
        ]
        return f"Left out of the trend: {', and '.join(parts)}." if parts else ""

    @property
    def marks_by_slot(self) -> list[list[Mark]]:
        """The marks since the axis began, with those that would overlap on a chart together."""
        groups: list[list[Mark]] = []
        last = -inf
        for mark in self.marks:
            if (position := min(self.axis.position(mark.at), self.axis.slots)) >= 0:
                if position - last > max(self.axis.slots, 6) / _MARKS_ACROSS:
                    groups, last = [*groups, []], position
                groups[-1].append(mark)
        return groups

    def _enough(self, used: list[int]) -> list[int]:
        for length in range(max(len(used) // 4, 1), len(used)):
            if sum(self.slots[number].calls for number in used[:length]) >= COMPARED_CALLS:
                return used[:length]
        return []

    def _sum(self, numbers: list[int]) -> Slot:
        counts = zip(*(self.slots[number][1:] for number in numbers), strict=True)
        return Slot(self.axis.period(min(numbers), max(numbers)), *map(sum, counts))


def trend_of(
    store: Store, project: str | None, weekly: bool = False, calls: dict[int, int] | None = None
) -> Trend:
    """The trend of one project or, with None, of all. With `weekly`, each slot is a week, however many there are.

    A caller that has `over_time.calls` already may pass them as `calls`.
    """
    counted = (calls or store.over_time.calls(project), *store.over_time.failures(project))
    pruned = store.forgetting.pruned_until()
    since = 0 if pruned is None else int(pruned // HOUR) + 1
    shown = [{hour: number for hour, number in each.items() if hour >= since} for each in counted]
    axis = _spanning(min(shown[0]), max(shown[0]), _WEEK) if weekly and shown[0] else axis_of(shown[0])
    slots = [
        Slot(axis.period(number, number), *counts)
        for number, counts in enumerate(zip(*map(axis.values, shown), strict=True))
    ]
    total, untimed = Slot("", *(sum(each.values()) for each in counted)), counted[0].get(NO_HOUR, 0)
    too_old = total.calls - untimed - sum(shown[0].values())
    return Trend(axis, slots, _marks(store, project, pruned is not None), total, untimed, too_old)


def weeks_of(store: Store, project: str | None) -> list[dict[str, str | int]]:
    """The weeks that have calls, each named by its Monday. A run counts in the week in which it began."""
    axis, slots, *_ = trend_of(store, project, weekly=True)
    runs = axis.values(store.over_time.runs(project))
    return [
        {
            "week": time.strftime("%Y-%m-%d", time.gmtime(max(axis.start + number * _WEEK, 0) * HOUR)),
            "runs": runs[number],
            "calls": slot.calls,
            "failures": slot.failures,
            "repeats": slot.repeats,
        }
        for number, slot in enumerate(slots)
        if slot.calls
    ]


def as_rate(rate: float) -> str:
    """40, 5.2 or 0.04."""
    return f"{rate:.0f}" if rate >= 10 else f"{float(f'{rate:.2g}'):g}"


def _marks(store: Store, project: str | None, has_pruned: bool) -> list[Mark]:
    marks = [Mark(at, f"Skill approved: {name}") for at, name in store.over_time.approved_skills(project)]
    machines = store.runs.machines(project) if project is not None else []
    for lesson in store.taught.all():
        if project is None or (lesson.project == project if lesson.project else lesson.machine in machines):
            marks += [Mark(at, f"Lesson taught: {lesson.text}") for at in _in_force_from(store, lesson)]
    if (at := store.over_time.first_briefing(project)) is not None:
        marks.append(Mark(at, "First briefing still on record" if has_pruned else "First briefing"))
    earliest = {mark.text: mark for mark in sorted(marks, reverse=True)}
    return sorted(earliest.values())


def _in_force_from(store: Store, lesson: TaughtLesson) -> list[float]:
    """The times at which a person taught or approved it. For a shared file, `at` is only when that was last read."""
    history = store.lessons.history(lesson.id)
    if approvals := [each.at for each in history if each.decision == "approve"]:
        return approvals
    if lesson.status in ("draft", "rejected"):
        return []
    if lesson.file:
        return [each.at for each in history if each.decision in ("teach", "share")]
    return [lesson.at] if lesson.status == "active" or lesson.origin == "taught" else []


def _day(hour: int, year: bool = True) -> str:
    return time.strftime("%d %b %Y" if year else "%d %b", time.gmtime(max(hour, 0) * HOUR)).lstrip("0")
