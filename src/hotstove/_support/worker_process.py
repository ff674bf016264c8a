"""A second Python process that calls the functions that it is sent, one after another.

`ProcessPoolExecutor` can wait for ever when its worker is killed, such as half way through sending a result. Here
each end of a pipe belongs to one process, so when either process ends, the other sees it at once.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from typing import IO, Any, TypeVar, cast

_Result = TypeVar("_Result")

# It finds modules where this process does, and so never in the working folder unless this process does too.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_READY = "the worker is ready"  # a `sitecustomize` may print before this


class WorkerProcess:
    """After any fault, in the work too, the process ends, and every open and later future gets an exception."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # the caller does failed work again, and so sees its error
        )
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._results = cast(IO[bytes], self._process.stdout)
        self._is_ready = False
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def submit(self, work: Callable[[], _Result]) -> Future[_Result]:
        self._sender.submit(_send, self._tasks, pickle.dumps(work))
        return self._receiver.submit(self._receive)

    def close(self) -> None:
        self._process.kill()
        self._sender.shutdown(cancel_futures=True)
        with suppress(OSError):  # part of a task was still to be sent
            self._tasks.close()
        self._receiver.shutdown(cancel_futures=True)
        self._results.close()
        self._process.wait()

    def _receive(self) -> Any:
        self._is_ready = self._is_ready or any(_READY.encode() in line for line in self._results)
        return pickle.loads(pickle.load(self._results))


def serve() -> None:
    """Runs in the second process, until the first one closes the pipe or ends."""
    gc.set_threshold(50_000)  # the work makes many objects but few reference cycles
    print(_READY, flush=True)
    # Buffered even under PYTHONUNBUFFERED, where a single write may send only part of its bytes.
    with open(sys.stdout.fileno(), "wb") as results, redirect_stdout(sys.stderr):
        while True:
            work = pickle.loads(pickle.load(sys.stdin.buffer))
            _send(results, pickle.dumps(work()))


def _send(pipe: IO[bytes], pickled: bytes) -> None:
    """Pickles the bytes once more, which adds their length. So the reader always takes a whole message."""
    pipe.write(pickle.dumps(pickled))
    pipe.flush()
