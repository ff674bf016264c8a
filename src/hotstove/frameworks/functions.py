"""`guarded`: the guard around a plain function, for a hand-written loop."""

import atexit
import inspect
import os
import threading
import time
import uuid
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast, overload

from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, note_on, safely, timed
from hotstove.guard.decisions import Decision
from hotstove.guard.declarations import declaration
from hotstove.memory import Memory
from hotstove.run import current_run

_Function = TypeVar("_Function", bound=Callable[..., Any])


@overload
def guarded(function: _Function, /) -> _Function: ...
@overload
def guarded(
    *,
    name: str | None = None,
    reads: bool = False,
    fails_if: Callable[[Any], object] | None = None,
    retry_when: str | dict[str, Any] | None = None,
    memory: Memory | None = None,
    on_ask: OnAsk | None = None,
) -> Callable[[_Function], _Function]: ...
def guarded(
    function: _Function | None = None,
    /,
    *,
    name: str | None = None,
    reads: bool = False,
    fails_if: Callable[[Any], object] | None = None,
    retry_when: str | dict[str, Any] | None = None,
    memory: Memory | None = None,
    on_ask: OnAsk | None = None,
) -> Any:
    """Checks and records each call. A held call does not run, and returns the reason as text.

    The call belongs to the run whose `with` block it is in, else to one run for the whole process in
    `memory`. Advice is appended to a text result, and added as a note to an exception.
    """
    declared = declaration(reads, fails_if, retry_when)  # bad arguments raise now, not at the first call

    def decorate(function: _Function) -> _Function:
        tool, signature = name or function.__name__, inspect.signature(function)
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{tool} is a generator, and so has no result to record")
        adapter = Adapter(memory, None, on_ask, {tool: declared} if any(declared) else {})

        def call_of(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
            return Call(
                current_run() or _process_run.id(adapter),
                tool,
                safely(lambda: _input(signature, args, kwargs), kwargs),
            )

        @wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            decision = adapter.before(call := call_of(args, kwargs))
            if decision.held:
                return decision.reason
            try:
                with timed(call):
                    result = function(*args, **kwargs)
            except Exception as error:
                note_on(error, joined(decision.reason, adapter.after(call, error)))
                raise
            return _with_advice(result, decision, adapter.after(call, result))

        @wraps(function)
        async def arun(*args: Any, **kwargs: Any) -> Any:
            decision = await adapter.abefore(call := call_of(args, kwargs))
            if decision.held:
                return decision.reason
            try:
                with timed(call):
                    result = await function(*args, **kwargs)
            except Exception as error:
                note_on(error, joined(decision.reason, await adapter.aafter(call, error)))
                raise
            return _with_advice(result, decision, await adapter.aafter(call, result))

        return cast("_Function", arun if inspect.iscoroutinefunction(function) else run)

    return decorate if function is None else decorate(function)


class _ProcessRun:
    """The run of the calls that no `with` block covers. It ends with the process, or else after a day."""

    def __init__(self) -> None:
        self._id, self._pid, self._until = "", 0, 0.0
        self._adapter: Adapter | None = None
        atexit.register(self._end)

    def id(self, adapter: Adapter) -> str:
        if self._pid != os.getpid() or time.time() > self._until:
            if self._adapter and self._pid == os.getpid():
                threading.Thread(target=self._adapter.end, args=(self._id,), daemon=True).start()
            self._id, self._pid, self._until = f"python:{uuid.uuid4().hex}", os.getpid(), time.time() + 86400
        self._adapter = adapter
        return self._id

    def _end(self) -> None:
        if self._adapter and self._pid == os.getpid():
            self._adapter.end(self._id)


_process_run = _ProcessRun()


def _input(signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError:  # the call itself will raise it
        return kwargs | ({"args": list(args)} if args else {})
    bound.apply_defaults()
    named: dict[str, Any] = {}
    for name, value in bound.arguments.items():
        named |= value if signature.parameters[name].kind is inspect.Parameter.VAR_KEYWORD else {name: value}
    return {name: value for name, value in named.items() if name not in ("self", "cls")}


def _with_advice(result: Any, decision: Decision, advice: str) -> Any:
    return joined(result, decision.reason, advice) if advice and isinstance(result, str) else result
