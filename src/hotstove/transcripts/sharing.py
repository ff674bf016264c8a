"""Divides the tokens of each model request among the calls that it issued.

A file may give a request's tokens after its calls, and one call's outcome long after another's. So a share can
change while the file is read, or once it has grown, and a scan corrects what it has stored.
"""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from hotstove.calls.usage import share_of, tokens_in
from hotstove.transcripts.records import RecordedCall

MAX_REQUESTS = 20_000  # the latest of a file
MAX_SHARES = 1000  # of one request; any further call gets none


class Figures(NamedTuple):
    """A call's time and tokens, as a transcript gives them."""

    run: str
    call_id: str
    seconds: float | None
    tokens: int | None


@dataclass(slots=True)
class _Request:
    tokens: int | None = None
    # The ids of its calls in each run, each with its position and with all the requests that it has a share in.
    calls: dict[str, dict[str, tuple[int, list["_Request"]]]] = field(default_factory=dict)


class Requests:
    """A reader notes each request's usage under a name, and lists that name in its calls' `requests`."""

    def __init__(self) -> None:
        self._named: OrderedDict[str, _Request] = OrderedDict()
        self._changed: dict[int, _Request] = {}
        self._scopes = count()

    def new_scope(self) -> int:
        """A number to start names with, where two runs of a file could use the same names."""
        return next(self._scopes)

    def note(self, name: str, usage: object) -> None:
        """Hosts repeat a request's usage, at first perhaps with a part of its output, so the last note counts."""
        if name and (tokens := tokens_in(usage)):
            request = self._request(name)
            if request.calls and tokens != request.tokens:
                self._changed[id(request)] = request
            request.tokens = tokens

    def share(self, batch: list[RecordedCall]) -> list[RecordedCall]:
        """Returns the calls with their tokens, as far as the file has shown them."""
        sharing = [call for call in batch if call.requests and not call.stopped]
        for call in sharing:
            named = map(self._request, dict.fromkeys(call.requests))
            requests = [each for each in named if len(each.calls.get(call.run, ())) < MAX_SHARES]
            for request in requests:
                calls = request.calls.setdefault(call.run, {})
                calls.setdefault(call.call_id, (len(calls), requests))
                if request.tokens:
                    self._changed[id(request)] = request
        if not sharing:
            return batch
        tokens = {each[:2]: each.tokens for each in self._shares()}
        return [call._replace(tokens=tokens.get(call[:2], call.tokens)) for call in batch]

    def changes(self) -> list[Figures]:
        """The shares that have changed since this was last asked."""
        found, self._changed = list(self._shares()), {}
        return found

    def _shares(self) -> Iterator[Figures]:
        done = set()
        for request in self._changed.values():
            for run, calls in request.calls.items():
                for call_id, (_, requests) in calls.items():
                    if (run, call_id) in done:
                        continue
                    done.add((run, call_id))
                    parts = [
                        share_of(each.tokens, each.calls[run][call_id][0], len(each.calls[run]))
                        for each in requests
                        if each.tokens
                    ]
                    yield Figures(run, call_id, None, sum(parts))

    def _request(self, name: str) -> _Request:
        if name not in self._named:
            self._named[name] = _Request()
            if len(self._named) > MAX_REQUESTS:
                self._named.popitem(last=False)
        return self._named[name]
