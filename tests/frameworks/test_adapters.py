"""What every adapter promises, on the real frameworks."""

import asyncio
import json
import subprocess
import sys

import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove import Memory

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.usefixtures("project")]


def shell_tool(ran):
    def shell(command: str) -> str:
        """Run a command."""
        ran.append(command)
        program = command.split()[0]
        return (
            f"Error: bash: {program}: command not found" if program.startswith(("no-", "python")) else "done"
        )

    return shell


def with_openai_agents(tool, steps, thread=None, **options):
    import agents
    from agents.testing import ScriptedModel, assistant_message, function_call

    from hotstove.frameworks.openai_agents import guard

    agents.set_tracing_disabled(True)
    replies = [
        [function_call("shell", {"command": c}, call_id=f"{n}{c}") for c in step]
        for n, step in enumerate(steps)
    ]
    model = ScriptedModel([*replies, [assistant_message("Done.")]])
    agent = agents.Agent(name="a", tools=[agents.function_tool(tool)], model=model)
    asyncio.run(agents.Runner.run(guard(agent, run_id=thread and (lambda _: thread), **options), "Go."))
    return [item["output"] for item in model.last_call.input if item.get("type") == "function_call_output"]


def with_langchain(tool, steps, thread=None, **options):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    from hotstove.frameworks.langchain import Guard

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    replies = [
        AIMessage("", tool_calls=[{"name": "shell", "args": {"command": c}, "id": c} for c in step])
        for step in steps
    ]
    agent = create_agent(Scripted(messages=iter([*replies, "Done."])), [tool], middleware=[Guard(**options)])
    state = agent.invoke({"messages": ["Go."]}, {"configurable": {"thread_id": thread}} if thread else None)
    return [message.text for message in state["messages"] if message.type == "tool"]


def with_pydantic_ai(tool, steps, thread=None, **options):
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
    from pydantic_ai.models.function import FunctionModel

    from hotstove.frameworks.pydantic_ai import Guard

    script = iter(steps)

    def model(messages, info):
        return ModelResponse(
            parts=[ToolCallPart("shell", {"command": c}) for c in next(script, [])] or [TextPart("Done.")]
        )

    agent = Agent(FunctionModel(model), tools=[tool], capabilities=[Guard(**options)])
    messages = asyncio.run(agent.run("Go.", conversation_id=thread)).all_messages()
    return [
        part.content for message in messages for part in message.parts if isinstance(part, ToolReturnPart)
    ]


@pytest.fixture(params=[with_openai_agents, with_langchain, with_pydantic_ai])
def play(request):
    def run(*steps, **options):
        ran = []
        return request.param(shell_tool(ran), steps, **options), ran

    return run


def test_an_error_result_is_recorded_and_gets_its_advice(play, live):
    play_runs(live, 1, *PYTHON_THEN_PYTHON3, project=None, machine=None)
    (result,), _ = play(["python app.py"], memory=live)
    assert result.startswith("Error: bash")
    assert "use `python3` instead of `python`" in result


def test_a_parallel_batch_is_one_attempt(play):
    assert "in a row" not in "".join(play(["no-a", "no-a x", "no-a y", "no-a z"])[0])
    assert "in a row" in play(["no-e"], ["no-f"], ["no-e"])[0][-1]


async def agrees(decision, tool, input):
    return decision.action == "ask" and input == {"command": "rm -rf data"}


@pytest.mark.parametrize(("on_ask", "runs"), [(None, False), (agrees, True), (lambda *_: 1 / 0, False)])
def test_ask_goes_to_the_callback_and_is_denied_without_one(on_ask, runs, play):
    results, ran = play(["no-a"], ["no-b"], ["no-a"], ["rm -rf data"], on_ask=on_ask)
    assert ("rm -rf data" in ran) is runs
    assert ("held for the user" in results[-1]) is not runs


def test_a_thread_is_one_run(play, cli):
    for thread in ("one", "one", "two"):
        play(["ls"], thread=thread)
    assert [cli("status", "--json")[name] for name in ("runs", "calls")] == [2, 3]


def test_a_broken_store_never_reaches_the_agent(play, home):
    (home / "hotstove").mkdir()
    (home / "hotstove/hotstove.db").write_bytes(b"junk" * 2000)
    assert play(["no-a"], ["no-a"], ["no-a"])[1] == ["no-a"] * 3
    assert "not a SQLite database" in (home / "hotstove/errors.log").read_text()


def test_a_failure_learnt_in_a_framework_is_known_to_a_hook(play, project):
    for _ in range(2):
        play(["no-rg todo"])
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project), "tool_name": "Bash"}
    event["tool_input"] = {"command": "no-rg other"}
    hook = subprocess.run(
        [sys.executable, "-m", "hotstove", "hook", "claude-code"],
        input=json.dumps(event),
        capture_output=True,
        text=True,
    )
    assert (
        "failed in 2 earlier runs"
        in json.loads(hook.stdout)["hookSpecificOutput"]["permissionDecisionReason"]
    )


def test_the_openai_adapter_guards_the_tools_of_an_mcp_server_and_keeps_other_guardrails(cli, tmp_path):
    import agents
    from agents.mcp import MCPServerStdio
    from agents.testing import ScriptedModel, assistant_message, function_call

    from hotstove.frameworks.openai_agents import guard

    agents.set_tracing_disabled(True)
    (tmp_path / "server.py").write_text(
        "from mcp.server.mcpserver import MCPServer\nfrom mcp.server.mcpserver.exceptions import ToolError\n"
        "server = MCPServer('shop')\n@server.tool()\ndef ship() -> str:\n    raise ToolError('no carrier is set')\nserver.run()\n"
    )
    hidden = agents.tool_output_guardrail(
        lambda _: agents.ToolGuardrailFunctionOutput.reject_content("hidden")
    )
    own = agents.function_tool(shell_tool([]), tool_output_guardrails=[hidden])
    calls = [[function_call("ship", {}, call_id=str(number))] for number in range(3)]
    model = ScriptedModel(
        [*calls, [function_call("shell", {"command": "no-a"}, call_id="x")], [assistant_message("Done.")]]
    )

    async def run():
        async with MCPServerStdio(
            {"command": sys.executable, "args": [str(tmp_path / "server.py")]},
            client_session_timeout_seconds=60,
        ) as server:
            with Memory() as memory:
                await agents.Runner.run(
                    guard(agents.Agent(name="a", tools=[own], mcp_servers=[server], model=model), memory),
                    "Go.",
                )

    asyncio.run(run())
    results = [
        str(item["output"]) for item in model.last_call.input if item.get("type") == "function_call_output"
    ]
    assert "hotstove: held" in results[2]
    assert results[3] == "hidden"
