"""Compares what was predicted with what was observed, item by item."""

from typing import Literal, NamedTuple

from hotstove.predictions.checks import Checked
from hotstove.predictions.items import Item
from hotstove.predictions.phrases import same_text


class Comparison(NamedTuple):
    """One predicted or reported item, and how it turned out."""

    expected: str  # "" for a change that was not predicted
    actual: str
    met: bool | None  # None if it has not been checked yet
    by: Literal["check", "observer", "text"]


def compare(
    expected: list[Item], criteria: list[Item], actual: list[Item], checked: dict[str, Checked]
) -> list[Comparison]:
    """Return one comparison for each prediction and each surprise.

    `checked` maps an item's text to its check's result.
    """
    criteria = [item for item in criteria if not any(same_text(item.text, other.text) for other in expected)]
    reports, spare = _pair(expected, criteria, actual)
    results = [
        _compare_item(item, reports.get(index), checked, is_criterion=index >= len(expected))
        for index, item in enumerate(expected + criteria)
    ]
    results += [_surprise(item, checked.get(item.text)) for item in spare]
    return [each for each in results if each]


def _compare_item(
    item: Item, report: Item | None, checked: dict[str, Checked], is_criterion: bool
) -> Comparison | None:
    """Trust a check first, then the observer's `met`, and last the wording of the report."""
    found = checked.get(item.text) or (checked.get(report.text) if report else None)
    if found and found.met is not None:
        return Comparison(item.text, found.seen, found.met, "check")
    if report and report.met is not None:
        only_names_it = same_text(report.text, item.text) or report.text.isdecimal()
        said = report.actual or ("" if only_names_it else report.text)
        seen = said or (item.text if report.met else f"not so: {item.text}")
        return Comparison(item.text, seen, report.met, "observer")
    if is_criterion:
        return None  # the observer's verdict already answers a criterion in plain words
    if report is None:
        return Comparison(item.text, "nothing was reported", False, "text")
    return Comparison(item.text, report.text, same_text(report.text, item.text), "text")


def _surprise(report: Item, found: Checked | None) -> Comparison | None:
    """A change that nobody predicted is a miss, unless its check passed or the observer marked it `met`."""
    if found:
        return None if found.met else Comparison("", found.seen, False, "check")
    return None if report.met else Comparison("", report.text, False, "observer")


def _pair(
    expected: list[Item], criteria: list[Item], actual: list[Item]
) -> tuple[dict[int, Item], list[Item]]:
    """Match each report to a predicted item by its text, check or number, and match the rest in order.

    Return the reports by the index of their item, and the reports that are left over.
    """
    reports: dict[int, Item] = {}
    left = []
    for report in actual:
        for index, item in enumerate(expected + criteria):
            numbered = report.met is not None and report.text == str(index + 1)
            same = same_text(report.text, item.text) or (report.check and report.check == item.check)
            if (same or numbered) and index not in reports:
                reports[index] = report
                break
        else:
            left.append(report)
    unreported = [index for index in range(len(expected)) if index not in reports]
    if len(left) > len(unreported):  # match reports with `met` first: they are more likely about a prediction
        left.sort(key=lambda report: report.met is None)
    return reports | dict(zip(unreported, left, strict=False)), left[len(unreported) :]
