"""The OpenAI Agents SDK."""

import asyncio
import copy
import inspect
import time
import uuid
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

from hotstove._support.fields import as_arguments
from hotstove.calls.digest import digest
from hotstove.errors import needs_extra
from hotstove.frameworks.adapter import Adapter, Call, OnAsk, joined, running, safely, tokens_for
from hotstove.memory import Memory

with needs_extra("openai-agents", "the adapter for the OpenAI Agents SDK"):
    import agents
    from agents import Agent, FunctionTool, RunContextWrapper, ToolGuardrailFunctionOutput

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
    An agent that is guarded already, or a clone of one, keeps its options unless you give any.
    """
    if isinstance(agent.hooks, _Hooks) and all(each is None for each in (memory, project, on_ask, run_id)):
        agent.hooks.hotstove.adapt(agent)
    else:
        _Adapter(Adapter(memory, project, on_ask), run_id).adapt(agent)
    return agent


@dataclass
class _Invocation:
    run: str
    id: str
    started: bool = False
    tokens: dict[str, int | None] = field(default_factory=dict)  # by the id of a call that has yet to run


@dataclass
class _Execution:
    """One call of a tool, from our input guardrail to our output guardrail."""

    adapter: Adapter
    call: Call
    sdk_id: str
    started: float
    advice: str = ""
    recorded: bool = False
    failed: bool = False  # though it has a result

    async def record(self, result: object) -> None:
        if not self.recorded:
            self.recorded = True
            self.advice = joined(self.advice, await self.adapter.aafter(self.call, result, self.failed))


# The SDK gives each call a task of its own, and starts the tool from there.
_execution: ContextVar[_Execution | None] = ContextVar("hotstove execution", default=None)


class _Hooks(agents.AgentHooks[Any]):
    """The agent's own hooks, and the run's end. An output guardrail would rule out `previous_response_id`."""

    def __init__(self, adapter: "_Adapter", own: Any) -> None:
        self.hotstove, self._hotstove_own = adapter, own
        for name in dir(agents.AgentHooks):
            if own is not None and name.startswith("on_") and name not in ("on_end", "on_llm_end"):
                setattr(self, name, getattr(own, name))

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_hotstove_own"), name)

    async def on_llm_end(self, context: Any, agent: Any, response: Any) -> None:
        safely(lambda: self.hotstove.note_usage(context, response), None)
        if own := getattr(self._hotstove_own, "on_llm_end", None):
            await own(context, agent, response)

    async def on_end(self, context: Any, agent: Any, output: Any) -> None:
        await self.hotstove.end(context)
        if self._hotstove_own is not None:
            await self._hotstove_own.on_end(context, agent, output)


class _Adapter:
    def __init__(self, adapter: Adapter, run_id: RunId | None) -> None:
        self._adapter, self._run_id = adapter, run_id

    def adapt(self, agent: Agent[Any]) -> None:
        """Wrap each part afresh, since a clone has some parts that are ours and some that are new."""
        own_instructions, own_mcp_tools = _own(agent.instructions), _own(agent.get_mcp_tools)

        async def instructions(context: RunContextWrapper[Any], speaker: Agent[Any]) -> str:
            own = own_instructions(context, speaker) if callable(own_instructions) else own_instructions
            return joined(await own if inspect.isawaitable(own) else own, await self._briefing(context))

        async def mcp_tools(run_context: RunContextWrapper[Any]) -> list[Any]:
            for server in agent.mcp_servers:
                _watch_error_flag(server)
            return [self._guarded(tool) for tool in await own_mcp_tools(run_context)]

        # In a saved run the SDK tells agents of one name apart by their instructions, and a function by its name.
        instructions.__qualname__ = digest(
            getattr(own_instructions, "__qualname__", type(own_instructions).__qualname__)
            if callable(own_instructions)
            else str(own_instructions)
        )
        agent.instructions = _in_place_of(own_instructions, instructions)
        agent.tools = [self._guarded(tool) for tool in agent.tools]
        vars(agent)["get_mcp_tools"] = _in_place_of(own_mcp_tools, mcp_tools)
        agent.hooks = _Hooks(self, _own(agent.hooks))
        for other in agent.handoffs:
            if isinstance(other, Agent) and "get_mcp_tools" not in vars(other):
                (other.hooks.hotstove if isinstance(other.hooks, _Hooks) else self).adapt(other)

    async def end(self, context: RunContextWrapper[Any]) -> None:
        await asyncio.to_thread(self._adapter.end, self._invocation(context).run)

    def note_usage(self, context: RunContextWrapper[Any], response: Any) -> None:
        issued = [each.call_id for each in response.output if getattr(each, "type", "") == "function_call"]
        shares = {each: tokens_for(each, issued, response.usage.total_tokens) for each in issued}
        self._invocation(context).tokens.update(shares)

    def _guarded(self, tool: Any) -> Any:
        if not isinstance(tool, FunctionTool):
            return tool
        guarded = copy.copy(tool)
        # The SDK turns an exception into a stock sentence before any guardrail sees it, so we look from inside its
        # handler. An error function of ours would make the SDK write the exception's text to traces.
        handler: Any = guarded.on_invoke_tool
        if hasattr(handler, "_invoke_tool_impl"):
            handler._invoke_tool_impl = _watched(_own(handler._invoke_tool_impl), guarded)
        else:
            guarded.on_invoke_tool = _watched(_own(handler), guarded)
        # Ours come last, since a guardrail that rejects a call or its output skips those after it.
        guarded.tool_input_guardrails = [
            *(each for each in tool.tool_input_guardrails or () if each.name != "hotstove"),
            agents.ToolInputGuardrail(self._before, "hotstove"),
        ]
        guarded.tool_output_guardrails = [
            *(each for each in tool.tool_output_guardrails or () if each.name != "hotstove"),
            agents.ToolOutputGuardrail(_after, "hotstove"),
        ]
        return guarded

    async def _briefing(self, context: RunContextWrapper[Any]) -> str:
        invocation = self._invocation(context)
        if not invocation.started:
            invocation.started = True
            await asyncio.to_thread(self._adapter.user_turn, invocation.run)
        return await asyncio.to_thread(self._adapter.briefing, invocation.run)

    async def _before(self, data: agents.ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
        decision = await self._adapter.abefore(call := self._call(data.context))
        if decision.held:
            return ToolGuardrailFunctionOutput.reject_content(decision.reason)
        _execution.set(
            _Execution(self._adapter, call, data.context.tool_call_id, time.monotonic(), decision.reason)
        )
        return ToolGuardrailFunctionOutput.allow()

    def _call(self, context: Any) -> Call:
        invocation = self._invocation(context)
        arguments = safely(lambda: as_arguments(context.tool_arguments), None)
        turn = f"{invocation.id}-{context.usage.requests}" if context.usage.requests else None
        call_id = f"{turn or invocation.id}-{context.tool_call_id}"  # a nested agent's model may repeat an id
        tokens = invocation.tokens.pop(context.tool_call_id, None)
        return Call(invocation.run, context.tool_name, arguments, call_id, turn, tokens)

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


def _watched(invoke: Any, tool: FunctionTool) -> Any:
    """Record an exception or a time-out at once, since either may end the run before our output guardrail."""

    @wraps(invoke)  # the SDK reads its attributes and its annotations
    async def watched(context: Any, arguments: str) -> Any:
        if (execution := _execution_of(context)) is None:
            return await invoke(context, arguments)
        try:
            with running(execution.call):
                return await invoke(context, arguments)
        except asyncio.CancelledError:
            execution.failed = True
            # The margin is for coarse clocks, by which a timer may fire early.
            if tool.timeout_seconds and time.monotonic() - execution.started >= tool.timeout_seconds * 0.9:
                await execution.record(TimeoutError(f"timed out after {tool.timeout_seconds:g} seconds"))
            raise
        except Exception as error:
            await execution.record(error)
            raise

    return _in_place_of(invoke, watched)


def _watch_error_flag(server: Any) -> None:
    """The SDK shows an MCP result's error flag only to the server's `custom_data_extractor`."""
    own = _own(getattr(server, "custom_data_extractor", None))

    def extractor(result: Any) -> Any:
        if execution := _execution_of(result.run_context):
            execution.failed = bool(result.is_error)
        return own(result) if own else None

    server.custom_data_extractor = _in_place_of(own, extractor)


async def _after(data: agents.ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
    if (execution := _execution_of(data.context)) is None:
        return ToolGuardrailFunctionOutput.allow()
    output = data.output
    parts = output if isinstance(output, list) else [output]
    if parts and all(isinstance(each, dict) and each.get("type") == "text" for each in parts):  # as from MCP
        output = "\n".join(str(each.get("text", "")) for each in parts)
    await execution.record(output)
    if execution.advice and isinstance(output, str):  # appending would turn any other result into text
        return ToolGuardrailFunctionOutput.reject_content(joined(output, execution.advice))
    return ToolGuardrailFunctionOutput.allow()


def _execution_of(context: Any) -> _Execution | None:
    """A call that we did not check, in a nested agent, must not be taken for the call that started that agent."""
    execution = _execution.get()
    is_ours = execution and getattr(context, "tool_call_id", execution.sdk_id) == execution.sdk_id
    return execution if is_ours else None


def _in_place_of(own: Any, ours: Any) -> Any:
    ours._hotstove_own = own
    return ours


def _own(part: Any) -> Any:
    """Return what the user gave, if `part` is our wrapper of it."""
    return getattr(part, "_hotstove_own", part)
