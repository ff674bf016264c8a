"""The server's connections to its store, and its consolidation timer."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from starlette.requests import Request

from hotstove.maintenance.consolidation import consolidate
from hotstove.memory import Memory, store_of
from hotstove.messages.fault_log import log_fault
from hotstove.settings import Settings
from hotstove.store.store import Store

CONNECTIONS = 8
WAIT = 10.0

_Answer = TypeVar("_Answer")


class Stores:
    """A pool of `Memory` objects for the server's requests.

    Callers are on other machines, so each has `live=False`: it never inspects this machine or runs a check.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._idle: deque[Memory] = deque()
        self._threads = ThreadPoolExecutor(CONNECTIONS, "request")
        self._stopping = threading.Event()

    async def use(self, work: Callable[[Memory], _Answer]) -> _Answer:
        """Run `work` in a thread, with a `Memory` that no other request is using."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, copy_context().run, self._use, work)

    async def use_store(self, work: Callable[[Store], _Answer]) -> _Answer:
        return await self.use(lambda memory: work(store_of(memory)))

    def _use(self, work: Callable[[Memory], _Answer]) -> _Answer:
        try:
            memory = self._idle.pop()
        except IndexError:
            memory = Memory(live=False, wait=WAIT)
        try:
            return work(memory)
        finally:
            self._idle.append(memory)

    def start_timer(self, seconds: float) -> None:
        def keep_up() -> None:
            while not self._stopping.wait(seconds):
                try:
                    self._use(lambda memory: consolidate(store_of(memory), self.settings))
                except Exception as error:
                    log_fault("consolidation", error)

        threading.Thread(target=keep_up, name="consolidation", daemon=True).start()

    def close(self) -> None:
        self._stopping.set()
        self._threads.shutdown(wait=False)
        while self._idle:
            self._idle.pop().close()


def stores_of(request: Request) -> Stores:
    stores: Stores = request.app.state.stores
    return stores
