"""The adapter for LangChain, on the real framework."""

import asyncio

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain.tools import ToolRuntime
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

from hotstove.frameworks.functions import guarded
from hotstove.frameworks.langchain import Guard

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.usefixtures("project")]

THREAD = {"configurable": {"thread_id": "thread"}}


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def calling(*tools):
    calls = [
        AIMessage("", tool_calls=[{"name": tool, "args": {}, "id": f"c{n}"}]) for n, tool in enumerate(tools)
    ]
    return Scripted(messages=iter([*calls, "Done."]))


@pytest.fixture(params=["sync", "async"])
def results(request):
    def run(agent):
        task = {"messages": ["Go."]}
        state = (
            agent.invoke(task, THREAD)
            if request.param == "sync"
            else asyncio.run(agent.ainvoke(task, THREAD))
        )
        return [message.text for message in state["messages"] if message.type == "tool"]

    return run


@pytest.mark.parametrize("order", [1, -1])
def test_a_tool_that_works_when_retried_is_never_held(order, results):
    tries = []

    def ship() -> str:
        """Ship."""
        tries.append(1)
        if len(tries) % 4:
            raise ValueError("no carrier is set")
        return "shipped"

    middleware = [ToolRetryMiddleware(max_retries=3, initial_delay=0), Guard()][::order]
    found = results(create_agent(calling(*["ship"] * 5), [ship], middleware=middleware))
    assert [text.split("\n")[0] for text in found] == ["shipped"] * 5


def test_a_tool_that_fails_every_retry_is_held(results):
    def ship() -> str:
        """Ship."""
        raise ValueError("no carrier is set")

    middleware = [ToolRetryMiddleware(initial_delay=0), Guard()]
    found = results(create_agent(calling(*["ship"] * 3), [ship], middleware=middleware))
    assert ["hotstove: held" in text for text in found] == [False, False, True]


@pytest.mark.parametrize("in_a_list", [False, True])
def test_an_error_inside_a_command_is_a_failure(in_a_list, results):
    def ship(runtime: ToolRuntime):
        """Ship."""
        reply = ToolMessage("no carrier is set", tool_call_id=runtime.tool_call_id, status="error")
        command = Command(update={"messages": [reply]})
        return [command] if in_a_list else command

    assert "hotstove: held" in results(create_agent(calling(*["ship"] * 3), [ship], middleware=[Guard()]))[2]


def test_a_subagent_does_not_lift_its_parents_holds_but_the_user_does(results):
    def ship() -> str:
        """Ship."""
        return "Error: no carrier is set"

    def read_notes() -> str:
        """Ask a subagent."""
        return (
            create_agent(calling(), middleware=[Guard()]).invoke({"messages": ["Look."]})["messages"][-1].text
        )

    model = calling("ship", "ship", "read_notes", "ship")
    assert "hotstove: held" in results(create_agent(model, [ship, read_notes], middleware=[Guard()]))[3]
    assert "hotstove: held" not in results(create_agent(calling("ship"), [ship], middleware=[Guard()]))[0]


@pytest.mark.parametrize("decorated", [False, True])
def test_an_interrupt_is_not_recorded(decorated, cli):
    def pay() -> str:
        """Pay."""
        return interrupt("May I?")

    tool, middleware = (guarded(pay), []) if decorated else (pay, [Guard()])
    agent = create_agent(calling("pay"), [tool], middleware=middleware, checkpointer=InMemorySaver())
    agent.invoke({"messages": ["Go."]}, THREAD)
    agent.invoke(Command(resume="paid"), THREAD)
    assert [cli("status", "--json")[name] for name in ("calls", "failures")] == [1, 0]
