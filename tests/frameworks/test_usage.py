"""Adapters time each call, and divide a request's tokens among its calls."""

import asyncio
import time

import pytest

from hotstove import guarded
from hotstove.memory import store_of

pytestmark = pytest.mark.engines("sqlite")
COMMANDS = ("ls", "pwd")
NAP = 0.02


def shell(command: str) -> str:
    """Run a command."""
    time.sleep(NAP * 2)
    return "done"


def with_openai_agents(memory):
    import agents
    from agents.testing import ScriptedModel, assistant_message, function_call

    from hotstove.frameworks.openai_agents import guard

    agents.set_tracing_disabled(True)
    calls = [function_call("shell", {"command": each}, call_id=each) for each in COMMANDS]
    usage = agents.Usage(requests=1, input_tokens=90, output_tokens=11, total_tokens=101)
    model = ScriptedModel([calls, [assistant_message("Done.")]], default_usage=usage)
    agent = agents.Agent(name="a", tools=[agents.function_tool(shell)], model=model)
    asyncio.run(agents.Runner.run(guard(agent, memory), "Go."))


def with_langchain(memory, tool=shell, middleware=()):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    from hotstove.frameworks.langchain import Guard

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    calls = [{"name": "shell", "args": {"command": each}, "id": each} for each in COMMANDS]
    usage = {"input_tokens": 90, "output_tokens": 11, "total_tokens": 101}
    model = Scripted(messages=iter([AIMessage("", tool_calls=calls, usage_metadata=usage), "Done."]))
    create_agent(model, [tool], middleware=[*middleware, Guard(memory)]).invoke({"messages": ["Go."]})


def with_pydantic_ai(memory):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.usage import RequestUsage

    from hotstove.frameworks.pydantic_ai import Guard

    calls = [ToolCallPart("shell", {"command": each}) for each in COMMANDS]
    usage = RequestUsage(input_tokens=90, cache_read_tokens=80, output_tokens=11)
    replies = iter([ModelResponse(calls, usage=usage), ModelResponse([TextPart("Done.")])])
    model = FunctionModel(lambda messages, info: next(replies))
    asyncio.run(Agent(model, tools=[shell], capabilities=[Guard(memory)]).run("Go."))


def figures(memory):
    return store_of(memory).database.rows("SELECT seconds, tokens FROM calls ORDER BY tokens")


@pytest.mark.parametrize("play", [with_openai_agents, with_langchain, with_pydantic_ai])
def test_parallel_calls_share_their_request(play, live):
    play(live)
    assert [(seconds > NAP, tokens) for seconds, tokens in figures(live)] == [(True, 50), (True, 51)]


def test_a_call_that_works_when_retried_has_its_tokens_once(live):
    from langchain.agents.middleware import ToolRetryMiddleware

    tried = set()

    def shell(command: str) -> str:
        """Run a command."""
        if command not in tried:
            tried.add(command)
            raise OSError("the line is busy")
        return "done"

    with_langchain(live, shell, [ToolRetryMiddleware(initial_delay=0)])
    assert [tokens for _, tokens in figures(live)] == [0, 0, 50, 51]


def test_a_function_that_raises_is_timed(live):
    @guarded
    def deploy():
        shell("make")
        raise OSError("no")

    with live.run("r"), pytest.raises(OSError, match="no"):
        deploy()
    assert [(seconds > NAP, tokens) for seconds, tokens in figures(live)] == [(True, None)]
