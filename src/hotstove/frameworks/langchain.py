"""LangChain and LangGraph."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from hotstove._support.fields import as_arguments
from hotstove.errors import needs_extra
from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, note_on, running, safely, tokens_for
from hotstove.memory import Memory

with needs_extra("langchain", "the adapter for LangChain and LangGraph"):
    from langchain.agents.middleware import AgentMiddleware, ModelRequest
    from langchain_core.messages import SystemMessage, ToolMessage
    from langgraph.config import get_config
    from langgraph.prebuilt.tool_node import ToolCallRequest
    from langgraph.types import Command

__all__ = ["Guard"]


class Guard(AgentMiddleware[Any, Any]):
    """Middleware for `create_agent`. A run is a thread or, without one, one invocation.

    In a graph of your own, give `wrap_tool_call` and `awrap_tool_call` to the `ToolNode`, and put
    `briefing(state)` in the prompt.
    """

    def __init__(
        self, memory: Memory | None = None, *, project: str | None = None, on_ask: OnAsk | None = None
    ) -> None:
        self._adapter = Adapter(memory, project, on_ask)

    def briefing(self, state: Any) -> str:
        return self._adapter.briefing(_run_of(state))

    def before_agent(self, state: Any, runtime: Any) -> None:
        self._adapter.user_turn(_run_of(state))

    async def abefore_agent(self, state: Any, runtime: Any) -> None:
        await asyncio.to_thread(self.before_agent, state, runtime)

    def after_agent(self, state: Any, runtime: Any) -> None:
        self._adapter.end(_run_of(state))

    async def aafter_agent(self, state: Any, runtime: Any) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Any]) -> Any:
        return handler(self._briefed(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[Any]]
    ) -> Any:
        return await handler(await asyncio.to_thread(self._briefed, request))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        decision = self._adapter.before(call := _call_of(request))
        if decision.held:
            return _refusal(request, decision.reason)
        try:
            with running(call):
                result = handler(request)
        except Exception as error:
            note_on(error, joined(decision.reason, self._adapter.after(call, error)))
            raise
        reply = _reply_in(result, request.tool_call["id"])
        _advise(reply, joined(decision.reason, self._adapter.after(call, *_outcome(reply))))
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Any]]
    ) -> Any:
        decision = await self._adapter.abefore(call := _call_of(request))
        if decision.held:
            return _refusal(request, decision.reason)
        try:
            with running(call):
                result = await handler(request)
        except Exception as error:
            note_on(error, joined(decision.reason, await self._adapter.aafter(call, error)))
            raise
        reply = _reply_in(result, request.tool_call["id"])
        _advise(reply, joined(decision.reason, await self._adapter.aafter(call, *_outcome(reply))))
        return result

    def _briefed(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        if not (briefing := self.briefing(request.state)):
            return request
        return request.override(
            system_message=_with_text(request.system_message or SystemMessage(""), briefing)
        )


def _messages(state: Any) -> list[Any]:
    found = state.get("messages") if isinstance(state, Mapping) else getattr(state, "messages", state)
    if isinstance(found, ToolMessage):
        return [found]
    return found if isinstance(found, list) else []


def _run_of(state: Any) -> str:
    thread = safely(lambda: get_config().get("configurable", {}).get("thread_id"), None)
    first = next((getattr(each, "id", None) for each in _messages(state)), None)
    return f"langchain:{thread or first or id(state)}"


def _call_of(request: ToolCallRequest) -> Call:
    call = request.tool_call
    reply = next(
        (each for each in reversed(_messages(request.state)) if getattr(each, "tool_calls", None)), None
    )
    turn = reply.id if reply else None
    total = (getattr(reply, "usage_metadata", None) or {}).get("total_tokens")
    tokens = (
        tokens_for(call["id"], [each["id"] for each in reply.tool_calls], total) if reply and total else None
    )
    return Call(
        _run_of(request.state),
        call["name"],
        call["args"],
        call["id"] and f"{turn}-{call['id']}",
        turn,
        tokens,
    )


def _refusal(request: ToolCallRequest, reason: str) -> ToolMessage:
    return ToolMessage(
        reason, tool_call_id=request.tool_call["id"], name=request.tool_call["name"], status="error"
    )


def _reply_in(result: Any, call_id: str | None) -> ToolMessage | None:
    """Find the message that answers the call. A tool may return it alone, in a `Command`, or in a list of those."""
    if isinstance(result, ToolMessage):
        return result
    for each in result if isinstance(result, list) else [result]:
        for message in _messages(each.update) if isinstance(each, Command) else [each]:
            if isinstance(message, ToolMessage) and message.tool_call_id == call_id:
                return message
    return None


def _outcome(reply: ToolMessage | None) -> tuple[object, bool]:
    """A tool's dictionary arrives as JSON text."""
    if reply is None:
        return None, False
    text = str(reply.text)
    decoded = safely(lambda: as_arguments(text), text)
    return text if decoded == {"input": text} else decoded, reply.status == "error"


def _advise(reply: ToolMessage | None, advice: str) -> None:
    if reply and advice:
        reply.content = _with_text(reply, advice).content


def _with_text(message: Any, text: str) -> Any:
    content = message.content
    more = joined(content, text) if isinstance(content, str) else [*content, {"type": "text", "text": text}]
    return message.model_copy(update={"content": more})
