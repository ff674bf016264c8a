"""Shares a long job's pure work with a second process, and hands the results back in order.

There is only one worker. This process does all the storing, which is half of a scan, so a second worker would add
50 MB and little speed.
"""

import os
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

    from hotstove._support.worker_process import WorkerProcess

BACKLOG = 3  # when the worker has that many tasks, this process does the next one
WORTH_STARTING = 2000  # calls; a smaller job is over before the worker is ready
MAX_AHEAD = 2400  # calls that wait for their turn, which bounds the memory

_Result = TypeVar("_Result")


class _Task(NamedTuple):
    work: Callable[[], Any]  # gives the result if the worker does not
    then: Callable[[Any], object]
    size: int
    future: "Future[Any] | None"


def has_a_spare_core() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores > 1


class Worker:
    """Use it in a `with` block, at whose end all tasks are done. Without `may_start`, each is done at once.

    The worker only saves time. If it cannot be started, or it fails, this process does the work itself.
    """

    def __init__(self, may_start: bool = False) -> None:
        self._may_start = may_start
        self._process: WorkerProcess | None = None
        self._waiting: deque[_Task] = deque()
        self._added = self._ahead = 0
        self.tasks_done = 0  # in the other process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.finish()
        finally:
            if self._process:
                self._process.close()

    def add(self, work: Callable[[], _Result], then: Callable[[_Result], object], size: int) -> None:
        """Has `work` done anywhere, so it must change nothing. `then` gets the result here, after all earlier tasks.

        `size` is about the number of calls that the work is for.
        """
        is_worth_it = self._may_start and self._added >= WORTH_STARTING and self._backlog() < BACKLOG
        self._added += size
        if is_worth_it and (future := self._submit(work)):
            self._queue(_Task(work, then, size, future))
        else:
            result = work()
            self._queue(_Task(lambda: result, then, size, None))

    def then(self, step: Callable[[], object]) -> None:
        """Takes a step in this process, after all earlier tasks."""
        self._queue(_Task(step, lambda _: None, 1, None))

    def finish(self) -> None:
        while self._waiting:
            self._finish_one()

    def _backlog(self) -> int:
        return sum(not task.future.done() for task in self._waiting if task.future)

    def _queue(self, task: _Task) -> None:
        self._waiting.append(task)
        self._ahead += task.size
        while self._waiting and (self._ahead > MAX_AHEAD or self._waiting[0].future is None):
            self._finish_one()

    def _finish_one(self) -> None:
        work, then, size, future = self._waiting.popleft()
        self._ahead -= size
        if future is None:
            then(work())
        elif future.exception():
            self._may_start = False
            then(work())
        else:
            self.tasks_done += 1
            then(future.result())

    def _submit(self, work: Callable[[], _Result]) -> "Future[_Result] | None":
        from hotstove._support.worker_process import WorkerProcess

        try:
            self._process = self._process or WorkerProcess()
            return self._process.submit(work)
        except Exception:  # a sandbox allows no process or thread, or the work cannot be pickled
            self._may_start = False
            return None
