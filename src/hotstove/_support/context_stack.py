"""A stack of which each thread and task has its own. Import it late: a hook has no need of `contextvars`."""

from contextvars import ContextVar

_stack: ContextVar[tuple[object, ...]] = ContextVar("hotstove stack", default=())


def push(value: object) -> None:
    _stack.set((*_stack.get(), value))


def pop() -> None:
    _stack.set(_stack.get()[:-1])


def top() -> object:
    return next(reversed(_stack.get()), None)
