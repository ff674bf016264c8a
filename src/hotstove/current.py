"""The run that `guarded` functions belong to, for each thread and task."""

from contextvars import ContextVar

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.messages.fault_log import log_fault

if TYPE_CHECKING:
    from hotstove.run import Run

_entered: ContextVar[tuple["Run", ...]] = ContextVar("hotstove runs", default=())


def current_run() -> "Run | None":
    return next(reversed(_entered.get()), None)


def enter(run: "Run") -> None:
    _entered.set((*_entered.get(), run))


def leave() -> None:
    _entered.set(_entered.get()[:-1])


def end_quietly(run: "Run") -> None:
    try:
        run.end()
    except Exception as error:
        log_fault("the end of a run", error)
