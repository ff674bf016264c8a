"""What all adapters share: briefing a run, and checking and recording calls. Faults are logged, never raised."""

import asyncio
import inspect
import os
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from hotstove.calls.usage import share_of, tokens_in
from hotstove.guard.decisions import Decision
from hotstove.guard.declarations import Declaration
from hotstove.memory import Memory
from hotstove.messages.fault_log import log_fault
from hotstove.run import Run, declared_tools, has_call, without_network

WAIT = 2.0  # seconds to wait for another writer, when the adapter opens the memory itself
KEPT_BRIEFINGS = 1000

# Given the decision, the tool and its input, it says whether the call may run.
OnAsk = Callable[[Decision, str, Any], bool | Awaitable[bool]]
_Value = TypeVar("_Value")
_Other = TypeVar("_Other")

# Exceptions that pause or redirect a call, by package and class. They are named, since a framework may be absent.
_NO_FAILURES = {
    ("langgraph", "GraphBubbleUp"),
    ("pydantic_ai", "ApprovalRequired"),
    ("pydantic_ai", "CallDeferred"),
    ("pydantic_ai", "SkipToolExecution"),
}
_runs_in_a_call: ContextVar[tuple[str | Run, ...]] = ContextVar("hotstove runs in a call", default=())


@dataclass
class Call:
    run: str | Run
    tool: str
    input: Any
    id: str | None = None
    turn: str | None = None  # shared by the calls of one reply of the model
    tokens: int | None = None
    seconds: float | None = None  # set by `timed`


class Adapter:
    """The methods `abefore` and `aafter` are for coroutines: they do the same work in a thread."""

    def __init__(
        self,
        memory: Memory | None,
        project: str | None,
        on_ask: OnAsk | None,
        tools: dict[str, Declaration] | None = None,
    ) -> None:
        self._tools = tools or {}
        self._memory, self.project, self._on_ask = memory, project, on_ask
        # Frameworks ask before each request, and a briefing that changed would spoil the model's prompt cache.
        self._briefing = lru_cache(KEPT_BRIEFINGS)(lambda run_id: self._run(run_id).briefing().text)

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            self._memory = Memory(wait=WAIT)
        return self._memory

    def briefing(self, run_id: str) -> str:
        return safely(lambda: self._briefing(run_id), "")

    def user_turn(self, run_id: str) -> None:
        if run_id not in _runs_in_a_call.get():
            safely(lambda: self._run(run_id).user_turn(), None)

    def end(self, run_id: str) -> None:
        if run_id not in _runs_in_a_call.get():
            safely(lambda: self._run(run_id).end(), None)

    def before(self, call: Call) -> Decision:
        decision = self._check(call)
        if decision.action != "ask" or self._on_ask is None:
            return decision
        answer = self._ask(decision, call)
        if inspect.isawaitable(answer):
            answer = safely(lambda: asyncio.run(_awaited(answer)), False)
        return Decision() if answer else decision

    async def abefore(self, call: Call) -> Decision:
        return await self.aresolve(await asyncio.to_thread(self._check, call), call)

    async def aresolve(self, decision: Decision, call: Call) -> Decision:
        """Let `on_ask` answer an `ask`. If there is no callback, or it raises, the call stays held."""
        if decision.action != "ask" or self._on_ask is None:
            return decision
        answer = await asyncio.to_thread(self._ask, decision, call)
        try:
            return Decision() if await _awaited(answer) else decision
        except Exception as error:
            log_fault("on_ask", error)
            return decision

    def after(self, call: Call, result: object, failed: bool = False) -> str:
        """Record the call and return the advice. `result` may be an exception."""
        if any(
            (each.__module__.partition(".")[0], each.__name__) in _NO_FAILURES
            for each in type(result).__mro__
        ):
            return ""

        def record() -> str:
            exit_code = _exit_code(result)
            run = self._run(call.run)
            own_test = getattr(declared_tools(run).get(call.tool), "fails_if", None)
            ok = not (
                failed
                or isinstance(result, BaseException)
                or (not own_test and (exit_code or _is_error(result)))
            )
            output = result if ok else _error_text(result)
            ok = ok and not (own_test and own_test(result))
            # A retry reuses the call's id, and an id is recorded once. So all the failed tries count as one,
            # and a success after them is still recorded.
            call_id, tokens = call.id, call.tokens
            if call.id:
                call_id, other_id = (call.id, f"{call.id}-failed") if ok else (f"{call.id}-failed", call.id)
                if tokens and has_call(run, other_id):
                    tokens = 0  # the model was asked once, and the earlier try has its tokens
            return run.record(
                call.tool,
                call.input,
                ok=ok,
                exit_code=exit_code,
                output=output,
                call_id=call_id,
                turn=call.turn,
                seconds=call.seconds,
                tokens=tokens,
            ).advice

        return safely(record, "")

    async def aafter(self, call: Call, result: object, failed: bool = False) -> str:
        return await asyncio.to_thread(self.after, call, result, failed)

    def _run(self, run: str | Run) -> Run:
        run = self.memory.run(run, self.project, cwd=os.getcwd()) if isinstance(run, str) else run
        declared_tools(run).update(self._tools)
        return without_network(run) if _runs_in_a_call.get() else run

    def _check(self, call: Call) -> Decision:
        return safely(lambda: self._run(call.run).check(call.tool, call.input, call_id=call.id), Decision())

    def _ask(self, decision: Decision, call: Call) -> bool | Awaitable[bool]:
        return safely(
            lambda: self._on_ask is not None and self._on_ask(decision, call.tool, call.input), False
        )


@contextmanager
def running(call: Call) -> Iterator[None]:
    """Wrap the tool's work. A subagent that it starts in the same run is not the user, and does not end the run."""
    token = _runs_in_a_call.set((*_runs_in_a_call.get(), call.run))
    try:
        with timed(call):
            yield
    finally:
        _runs_in_a_call.reset(token)


@contextmanager
def timed(call: Call) -> Iterator[None]:
    began = time.perf_counter()
    try:
        yield
    finally:
        call.seconds = time.perf_counter() - began


def tokens_for(call_id: object, issued: list[Any], total: object) -> int | None:
    """The call's share of a request's `total`. `issued` has the ids of all the request's calls."""
    tokens = tokens_in({"total": total})
    return share_of(tokens, issued.index(call_id), len(issued)) if tokens and call_id in issued else None


def safely(work: Callable[[], _Value], otherwise: _Other) -> _Value | _Other:
    try:
        return work()
    except Exception as error:
        log_fault("an adapter", error)
        return otherwise


def joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


def note_on(error: BaseException, advice: str) -> None:
    if advice:
        error.add_note(advice)


async def _awaited(answer: Any) -> bool:
    return bool(await answer if inspect.isawaitable(answer) else answer)


def _field(result: object, name: str) -> Any:
    return result.get(name) if isinstance(result, Mapping) else getattr(result, name, None)


def _exit_code(result: object) -> int | None:
    return next(
        (code for name in ("exit_code", "returncode") if type(code := _field(result, name)) is int), None
    )


def _is_error(result: object) -> bool:
    if isinstance(result, str):
        return result.startswith(
            ("Error:", "ERROR:", "Error executing tool", "Traceback (most recent call last)")
        )
    return isinstance(result, Mapping) and any(result.get(name) for name in ("error", "isError", "is_error"))


def _error_text(result: object) -> object:
    """Return what the process printed, if the result has that. Otherwise return its error text, or itself."""
    parts = [_field(result, name) for name in ("stdout", "stderr")]
    printed = [
        each.decode(errors="replace") if isinstance(each, bytes) else each
        for each in parts
        if each and isinstance(each, str | bytes)
    ]
    if printed:
        return "\n".join(printed)
    if isinstance(result, Mapping):
        return next(
            (text for name in ("error", "output") if isinstance(text := result.get(name), str) and text),
            result,
        )
    return result
