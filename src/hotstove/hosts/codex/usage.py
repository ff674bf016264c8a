"""Finds which of a rollout's items belong to which of the model's requests. Only their order shows it."""

from collections import deque

from hotstove._support.fields import as_mapping
from hotstove.transcripts.reader import Record
from hotstove.transcripts.sharing import Requests

MAX_RECENT = 200


class CurrentRequest:
    """A request's usage follows its items. In early versions it came before them."""

    def __init__(self) -> None:
        self._number = 0
        self._has_items = self._is_counted = self._has_records = False
        self._usage_comes_first: bool | None = None
        self._total: object = None
        self._first_items: deque[tuple[float, str]] = deque(maxlen=MAX_RECENT)  # each with its request's name

    @property
    def name(self) -> str:
        return str(self._number)

    def name_at(self, moment: float | None) -> str:
        """The request whose calls were running then. A command of a script may end several requests later."""
        earlier = (name for at, name in reversed(self._first_items) if moment is not None and at <= moment)
        return next(earlier, self.name)

    def begin(self) -> None:
        self._number, self._has_items, self._is_counted = self._number + 1, False, False

    def add_item(self, at: float | None) -> None:
        if self._is_counted and not self._usage_comes_first:
            self.begin()
        if not self._has_items and at is not None:
            self._first_items.append((at, self.name))
        self._has_items = True

    def add_record(self, record: Record, requests: Requests) -> None:
        self._has_records, self._usage_comes_first = True, False
        self._count(record.get("usage"), requests)

    def add_event(self, event: Record, requests: Requests, is_fork: bool) -> None:
        """A `token_count` event repeats a record, if the version writes those, and may repeat the last event."""
        info = as_mapping(event.get("info"))
        total = info.get("total_token_usage")
        if self._has_records or not info or (total and total == self._total):
            return
        self._total = total
        if self._usage_comes_first is None:
            self._usage_comes_first = not (self._has_items or is_fork)
        if self._usage_comes_first:
            self.begin()
        self._count(info.get("last_token_usage"), requests)

    def _count(self, usage: object, requests: Requests) -> None:
        # Any other usage is of a request without items, such as a compaction.
        if not self._is_counted and (self._has_items or self._usage_comes_first):
            requests.note(self.name, usage)
            self._is_counted = True
