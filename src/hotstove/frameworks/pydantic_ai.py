"""Pydantic AI."""

import asyncio
from dataclasses import replace
from typing import Any

from hotstove.errors import needs_extra
from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, note_on, running, safely, tokens_for
from hotstove.memory import Memory

with needs_extra("pydantic-ai", "the adapter for Pydantic AI"):
    from pydantic_ai import RunContext, ToolReturn, exceptions
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.messages import ModelResponse, ToolCallPart

__all__ = ["Guard"]


class Guard(AbstractCapability[Any]):
    """A capability for `Agent`. A run is a conversation."""

    def __init__(
        self, memory: Memory | None = None, *, project: str | None = None, on_ask: OnAsk | None = None
    ) -> None:
        super().__init__()
        self._adapter = Adapter(memory, project, on_ask)

    def get_instructions(self) -> Any:
        async def briefing(ctx: RunContext[Any]) -> str:
            return await asyncio.to_thread(self._adapter.briefing, _run_of(ctx))

        return briefing

    async def before_run(self, ctx: RunContext[Any]) -> None:
        await asyncio.to_thread(self._adapter.user_turn, _run_of(ctx))

    async def after_run(self, ctx: RunContext[Any], *, result: Any) -> Any:
        await asyncio.to_thread(self._adapter.end, _run_of(ctx))
        return result

    async def on_tool_validate_error(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: Any, args: Any, error: Exception
    ) -> Any:
        await self._adapter.aafter(_call_of(ctx, call), error)
        raise error

    async def wrap_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: Any, args: Any, handler: Any
    ) -> Any:
        decision = await self._adapter.abefore(ours := _call_of(ctx, call))
        if decision.held:
            raise exceptions.ToolFailed(
                decision.reason
            )  # `ModelRetry` would spend the retries, and end the run
        try:
            with running(ours):
                result = await handler(args)
        except (exceptions.ToolRetryError, exceptions.ToolFailedError) as error:
            part: Any = (
                error.tool_retry if isinstance(error, exceptions.ToolRetryError) else error.tool_failed
            )
            advice = joined(decision.reason, await self._adapter.aafter(ours, part.content, failed=True))
            if isinstance(part.content, str):
                part.content = joined(part.content, advice)
            raise
        except Exception as error:
            note_on(error, joined(decision.reason, await self._adapter.aafter(ours, error)))
            raise
        value = result.return_value if isinstance(result, ToolReturn) else result
        return _with_advice(result, joined(decision.reason, await self._adapter.aafter(ours, value)))


def _run_of(ctx: RunContext[Any]) -> str:
    return f"pydantic-ai:{ctx.conversation_id or ctx.run_id}"


def _call_of(ctx: RunContext[Any], call: ToolCallPart) -> Call:
    turn = f"{ctx.run_id}-{ctx.run_step}"
    return Call(
        _run_of(ctx),
        call.tool_name,
        safely(call.args_as_dict, None),
        f"{turn}-{call.tool_call_id}",
        turn,
        safely(lambda: _tokens(ctx, call), None),
    )


def _tokens(ctx: RunContext[Any], call: ToolCallPart) -> int | None:
    reply = next((each for each in reversed(ctx.messages) if isinstance(each, ModelResponse)), None)
    if reply is None:
        return None
    return tokens_for(
        call.tool_call_id, [each.tool_call_id for each in reply.tool_calls], reply.usage.total_tokens
    )


def _with_advice(result: Any, advice: str) -> Any:
    if not advice:
        return result
    if isinstance(result, str):
        return joined(result, advice)
    if not isinstance(result, ToolReturn):
        return ToolReturn(result, content=advice)
    return result if result.content else replace(result, content=advice)
