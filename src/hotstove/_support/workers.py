"""Shares a long job's pure work among worker processes, and hands the results back in order."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# One process does all the storing, which is half of a scan. So a second worker would add 50 MB and little speed.
MAX_WORKERS = 1
BACKLOG = 3  # tasks for each worker; when they all have that many, this process does the next one
WORTH_STARTING = 2000  # calls; a smaller job is over before the workers are ready
MAX_AHEAD = 2400  # calls that wait for their turn, which bounds the memory

_Result = TypeVar("_Result")


class _Task(NamedTuple):
    work: Callable[[], Any]  # gives the result if no worker does
    then: Callable[[Any], object]
    size: int
    future: "Future[Any] | None"


def useful_workers() -> int:
    """How many workers this machine has cores for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(MAX_WORKERS, cores - 1)


class Workers:
    """Use it in a `with` block, at whose end all tasks are done. With a `count` of 0, each is done at once.

    Workers only save time. If they cannot be started, or one fails, this process does the work itself.
    """

    def __init__(self, count: int = 0) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None
        self._waiting: deque[_Task] = deque()
        self._added = self._ahead = 0
        self.tasks_done = 0  # by workers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.finish()
        finally:
            if self._pool:
                self._pool.shutdown(cancel_futures=True)

    def add(self, work: Callable[[], _Result], then: Callable[[_Result], object], size: int) -> None:
        """Has `work` done anywhere, so it must change nothing. `then` gets the result here, after all earlier tasks.

        `size` is about the number of calls that the work is for.
        """
        is_worth_it = self._added >= WORTH_STARTING and self._backlog() < BACKLOG * self._count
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
        if future is None or future.exception():
            then(work())
        else:
            self.tasks_done += 1
            then(future.result())

    def _submit(self, work: Callable[[], _Result]) -> "Future[_Result] | None":
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        try:
            with _starting_cleanly():
                self._pool = self._pool or ProcessPoolExecutor(
                    self._count, get_context("spawn"), _set_up_worker
                )
            with _starting_cleanly():  # again, since making the pool lets Ctrl-C through
                return self._pool.submit(work)
        except (OSError, ImportError, RuntimeError):  # such as in a sandbox, or after a worker was killed
            self._count = 0
            return None


@contextmanager
def _starting_cleanly() -> Iterator[None]:
    """A process that is started within this block runs only our code, and does not hear Ctrl-C.

    Otherwise it would run the main program again, and prefer a `random.py` in the working folder to Python's own.
    """
    main, safe_path = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH")
    sys.modules["__main__"], os.environ["PYTHONSAFEPATH"] = ModuleType("__main__"), "1"
    if sys.platform != "win32":
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        if safe_path is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = safe_path
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _set_up_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends as soon as the parent does, even by a kill."""
    import gc
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # the work makes many objects but few reference cycles
    Thread(target=end_with_the_parent, daemon=True).start()
