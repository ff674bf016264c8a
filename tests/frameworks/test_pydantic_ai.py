"""The adapter for Pydantic AI, on the real framework."""

import asyncio

import pytest
from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, RunContext, Tool
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from hotstove.frameworks.functions import guarded
from hotstove.frameworks.pydantic_ai import Guard

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.usefixtures("project")]


def calling(*tools):
    parts = iter([*(ToolCallPart(tool, {}) for tool in tools), TextPart("Done.")])
    return FunctionModel(lambda messages, info: ModelResponse(parts=[next(parts)]))


def test_a_subagent_does_not_lift_its_parents_holds():
    def ship() -> str:
        return "Error: no carrier is set"

    async def read_notes(ctx: RunContext) -> str:
        subagent = Agent(calling(), capabilities=[Guard()])
        return (await subagent.run("Look.", conversation_id=ctx.conversation_id)).output

    agent = Agent(
        calling("ship", "ship", "read_notes", "ship"), tools=[ship, read_notes], capabilities=[Guard()]
    )
    parts = [part for message in asyncio.run(agent.run("Go.")).all_messages() for part in message.parts]
    assert "hotstove: held" in [part.content for part in parts if isinstance(part, ToolReturnPart)][3]


def test_a_time_out_is_a_failure(cli):
    async def slow() -> None:
        await asyncio.Event().wait()

    asyncio.run(Agent(calling("slow"), tools=[Tool(slow, timeout=0.01)], capabilities=[Guard()]).run("Go."))
    assert [cli("status", "--json")[name] for name in ("calls", "failures")] == [1, 1]


@pytest.mark.parametrize("decorated", [False, True])
def test_a_call_that_only_asks_for_approval_is_not_recorded(decorated, cli):
    def pay() -> str:
        raise ApprovalRequired

    tool, capabilities = (guarded(pay), []) if decorated else (pay, [Guard()])
    agent = Agent(
        calling("pay"), tools=[tool], capabilities=capabilities, output_type=[str, DeferredToolRequests]
    )
    assert asyncio.run(agent.run("Go.")).output.approvals
    assert cli("status", "--json")["calls"] == 0
