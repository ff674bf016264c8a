"""Keeps the lessons that the server last worked out for each project and machine.

In a large store that work can take longer than a starting run waits. So it goes on after the request, and
meanwhile the last result serves, unless a person has decided something since.
"""

import asyncio
import time
from typing import NamedTuple
from weakref import WeakKeyDictionary

from hotstove.lessons.team_copy import TeamCopy
from hotstove.server.stores import Stores
from hotstove.team.copying import Place, State, make_copy

MAX_KEPT = 200


class Made(NamedTuple):
    state: State  # of the store, just before the copy was made
    copy: TeamCopy


class Copies:
    def __init__(self) -> None:
        self._latest: dict[Place, Made] = {}  # the oldest first
        self._work: dict[Place, asyncio.Task[Made]] = {}

    async def get(self, stores: Stores, place: Place, state: State, wait: float) -> Made:
        """A copy for this state of the store or, after `wait` seconds, one that lacks only the newest runs."""
        deadline, made = time.monotonic() + wait, self._latest.get(place)
        while made is None or made.state != state:
            if place not in self._work:
                self._work[place] = asyncio.create_task(self._make(stores, place, state))
            work, serves = self._work[place], made is not None and made.state.decisions == state.decisions
            await asyncio.wait([work], timeout=max(0, deadline - time.monotonic()) if serves else None)
            if made and not work.done():
                break
            made = work.result()
        return made

    async def _make(self, stores: Stores, place: Place, state: State) -> Made:
        try:
            made = Made(state, await stores.use_store(lambda store: make_copy(store, stores.settings, place)))
        finally:
            del self._work[place]
        self._latest.pop(place, None)
        self._latest[place] = made
        if len(self._latest) > MAX_KEPT:
            del self._latest[next(iter(self._latest))]
        return made


_COPIES: WeakKeyDictionary[Stores, Copies] = WeakKeyDictionary()


def copies_of(stores: Stores) -> Copies:
    return _COPIES.setdefault(stores, Copies())
