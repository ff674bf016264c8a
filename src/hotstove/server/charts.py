"""The arithmetic that templates/charts.html needs."""

from math import floor, log10

from hotstove.reports.trend import Axis

LEAST_WIDTH = 6  # in slots, so that a single bar does not fill its chart


def width(axis: Axis) -> int:
    return max(axis.slots, LEAST_WIDTH)


def round_top(highest: float, whole: bool = False) -> float:
    """The top of a scale: a round number that is at least `highest`, and whose half is round too."""
    size = 10.0 ** floor(log10(max(highest, 1)))
    tops = (size * factor for factor in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10))
    return next(top for top in tops if top >= highest and (top.is_integer() or not whole))


def tick(value: float) -> str:
    """0.5, 800 or 12k."""
    size, letter = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{value / size:g}{letter}"
