"""The OpenAI Agents SDK."""

import asyncio
import copy
import inspect
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from hotstove._support.fields import as_arguments
from hotstove.errors import needs_extra
from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, safely
from hotstove.memory import Memory

with needs_extra("openai-agents", "the adapter for the OpenAI Agents SDK"):
    import agents
    from agents import Agent, FunctionTool, RunContextWrapper, ToolGuardrailFunctionOutput
    from agents.tool import (
        maybe_invoke_function_tool_failure_error_function,
        set_function_tool_failure_error_function,
    )

__all__ = ["guard"]

_Agent = TypeVar("_Agent", bound=Agent[Any])
RunId = Callable[[RunContextWrapper[Any]], str]


def guard(
    agent: _Agent,
    memory: Memory | None = None,
    *,
    project: str | None = None,
    on_ask: OnAsk | None = None,
    run_id: RunId | None = None,
) -> _Agent:
    """Brief and guard the agent, and those that it hands off to. They are changed in place; returns `agent`.

    A run is one `Runner.run`, or all those that share a trace's `group_id` or a result of `run_id`.
    """
    _Adapter(Adapter(memory, project, on_ask), run_id).adapt(agent)
    return agent


@dataclass
class _Invocation:
    run: str
    id: str
    started: bool = False
    advice: dict[str, str] = field(default_factory=dict)  # by call, until its result comes
    raised: set[str] = field(default_factory=set)


class _Adapter:
    def __init__(self, adapter: Adapter, run_id: RunId | None) -> None:
        self._adapter, self._run_id = adapter, run_id

    def adapt(self, agent: Agent[Any]) -> None:
        if any(each.name == "hotstove" for each in agent.output_guardrails):
            return
        own_instructions, own_mcp_tools = agent.instructions, agent.get_mcp_tools

        async def instructions(context: RunContextWrapper[Any], speaker: Agent[Any]) -> str:
            own = own_instructions(context, speaker) if callable(own_instructions) else own_instructions
            return joined(await own if inspect.isawaitable(own) else own, await self._briefing(context))

        async def mcp_tools(run_context: RunContextWrapper[Any]) -> list[Any]:
            return [self._guarded(tool) for tool in await own_mcp_tools(run_context)]

        agent.instructions = instructions
        agent.tools = [self._guarded(tool) for tool in agent.tools]
        vars(agent)["get_mcp_tools"] = mcp_tools
        agent.output_guardrails = [*agent.output_guardrails, agents.OutputGuardrail(self._end, "hotstove")]
        for other in agent.handoffs:
            if isinstance(other, Agent):
                self.adapt(other)

    def _guarded(self, tool: Any) -> Any:
        if not isinstance(tool, FunctionTool):
            return tool

        async def on_error(context: Any, error: Exception) -> Any:
            """The SDK turns an exception into a stock sentence before any guardrail sees it."""
            call, invocation = self._call(context), self._invocation(context)
            invocation.raised.add(context.tool_call_id)
            advice = await self._adapter.aafter(call, error)
            invocation.advice[context.tool_call_id] = joined(
                invocation.advice.get(context.tool_call_id), advice
            )
            return await maybe_invoke_function_tool_failure_error_function(
                function_tool=tool, context=context, error=error
            )

        # Ours come last, since a guardrail that rejects a call or its output skips those after it.
        guarded = set_function_tool_failure_error_function(copy.copy(tool), on_error)
        guarded.tool_input_guardrails = [
            *(tool.tool_input_guardrails or ()),
            agents.ToolInputGuardrail(self._before, "hotstove"),
        ]
        guarded.tool_output_guardrails = [
            *(tool.tool_output_guardrails or ()),
            agents.ToolOutputGuardrail(self._after, "hotstove"),
        ]
        return guarded

    async def _briefing(self, context: RunContextWrapper[Any]) -> str:
        invocation = self._invocation(context)
        if not invocation.started:
            invocation.started = True
            await asyncio.to_thread(self._adapter.user_turn, invocation.run)
        return await asyncio.to_thread(self._adapter.briefing, invocation.run)

    async def _before(self, data: agents.ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        decision = await self._adapter.abefore(self._call(data.context))
        if decision.held:
            return ToolGuardrailFunctionOutput.reject_content(decision.reason)
        self._invocation(data.context).advice[data.context.tool_call_id] = decision.reason
        return ToolGuardrailFunctionOutput.allow()

    async def _after(self, data: agents.ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
        invocation, call_id = self._invocation(data.context), data.context.tool_call_id
        output = data.output
        if isinstance(output, dict) and output.get("type") == "text":  # from an MCP server
            output = output.get("text")
        advice = (
            ""
            if call_id in invocation.raised
            else await self._adapter.aafter(self._call(data.context), output)
        )
        invocation.raised.discard(call_id)
        advice = joined(invocation.advice.pop(call_id, ""), advice)
        if advice and isinstance(output, str):  # appending would turn any other result into text
            return ToolGuardrailFunctionOutput.reject_content(joined(output, advice))
        return ToolGuardrailFunctionOutput.allow()

    async def _end(self, context: RunContextWrapper[Any], *_: object) -> agents.GuardrailFunctionOutput:
        await asyncio.to_thread(self._adapter.end, self._invocation(context).run)
        return agents.GuardrailFunctionOutput(None, tripwire_triggered=False)

    def _call(self, context: Any) -> Call:
        invocation = self._invocation(context)
        arguments = safely(lambda: as_arguments(context.tool_arguments), None)
        turn = f"{invocation.id}-{context.usage.requests}" if context.usage.requests else None
        return Call(
            invocation.run, context.tool_name, arguments, f"{invocation.id}-{context.tool_call_id}", turn
        )

    def _invocation(self, context: RunContextWrapper[Any]) -> _Invocation:
        """The SDK gives a run no id, but all its contexts share one `usage`."""
        shared = vars(context.usage)
        if "_hotstove" not in shared:
            own, choose = uuid.uuid4().hex, self._run_id
            thread = safely(
                lambda: choose(context) if choose else getattr(agents.get_current_trace(), "group_id", None),
                None,
            )
            shared["_hotstove"] = _Invocation(f"openai-agents:{thread or own}", own[:8])
        invocation: _Invocation = shared["_hotstove"]
        return invocation
