"""Divides lists into pages. A link names the row that its page follows, so a new row above shifts nothing."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Query = dict[str, object]


class Place(NamedTuple):
    """Where in a list a page starts. Each text is the key of a row."""

    offset: int = 0  # counts only without a key, or if the key's row has gone
    after: str = ""
    before: str = ""
    show: str = ""  # the page that has this row


class Page(NamedTuple):
    rows: list[Any]
    previous: Query | None  # what to put in that page's address; None if there is no such page
    next: Query | None


def page_of(rows: Sequence[Any], key: Callable[[Any], str], place: Place, size: int) -> Page:
    """A page of a list that is all in memory."""
    index = {key(row): number for number, row in enumerate(rows)}
    start = place.offset
    if place.after in index:
        start = index[place.after] + 1
    elif place.before in index:
        start = max(index[place.before] - size, 0)
    elif place.show in index:
        start = index[place.show] // size * size
    if start >= len(rows):  # the list has become shorter
        start = max(len(rows) - size, 0)
    shown, end = list(rows[start : start + size]), start + size
    return Page(
        shown,
        {"offset": max(start - size, 0), "before": key(shown[0])} if start else None,
        {"offset": end, "after": key(shown[-1])} if end < len(rows) else None,
    )


def page_from(
    fetch: Callable[[Place, int], list[Any]], key: Callable[[Any], str], place: Place, size: int
) -> Page:
    """A page of a list that is in the store. `fetch` gives that many rows from a place, the nearest first."""
    found = fetch(place, size + 1)
    rows, is_first, more = found[:size], not (place.offset or place.after), len(found) > size
    if place.before and more:
        rows, is_first = rows[::-1], False
    elif place.before or not (rows or is_first):
        return page_from(fetch, key, Place(), size)
    return Page(
        rows, None if is_first else {"before": key(rows[0])}, {"after": key(rows[-1])} if more else None
    )
