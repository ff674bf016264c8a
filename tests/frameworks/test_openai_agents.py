"""The adapter for the OpenAI Agents SDK, on the real SDK."""

import asyncio
import contextlib
import sys

import agents
import pytest
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call

from hotstove.frameworks.openai_agents import guard

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.usefixtures("project")]


class Spans(agents.TracingProcessor):
    def __init__(self):
        self.ended = []

    def on_span_end(self, span):
        self.ended.append(span.export())

    on_span_start = on_trace_start = on_trace_end = shutdown = force_flush = lambda *_: None


@pytest.fixture(autouse=True)
def spans():
    """Traces stay in this process."""
    agents.set_trace_processors([kept := Spans()])
    agents.set_tracing_disabled(False)
    yield kept.ended
    agents.set_tracing_disabled(True)


def calling(*tools):
    calls = [[function_call(tool, {}, call_id=f"c{number}")] for number, tool in enumerate(tools)]
    return ScriptedModel([*calls, [assistant_message("Done.")]])


def results(agent, **options):
    run = asyncio.run(agents.Runner.run(agent, "Go.", **options))
    return [str(item.output) for item in run.new_items if item.type == "tool_call_output_item"]


def counts(cli):
    status = cli("status", "--json")
    return status["calls"], status["failures"]


@agents.function_tool
def ship() -> str:
    raise ValueError("no carrier for Ada Lovelace")


@pytest.mark.parametrize(
    "option", [{"previous_response_id": "r"}, {"conversation_id": "c"}, {"auto_previous_response_id": True}]
)
def test_a_conversation_that_the_server_keeps_is_guarded(option):
    agent = guard(agents.Agent("a", tools=[ship], model=calling("ship", "ship", "ship")))
    assert "hotstove: held" in results(agent, **option)[2]


def test_the_agents_own_hooks_still_run():
    class Hooks(agents.AgentHooks):
        seen = ()

        async def on_start(self, context, agent):
            self.seen += ("start",)

        async def on_end(self, context, agent, output):
            self.seen += (output,)

    agent = guard(guard(agents.Agent("a", hooks=Hooks(), model=calling())))
    results(agent)
    assert agent.hooks.seen == ("start", "Done.")


def test_an_exception_is_recorded_but_stays_out_of_traces(spans, cli):
    results(guard(agents.Agent("a", tools=[ship], model=calling("ship"))))
    assert "Error running tool" in str(spans)
    assert "Lovelace" not in str(spans)
    assert counts(cli) == (1, 1)


def test_the_runs_error_formatter_still_applies():
    config = agents.RunConfig(tool_error_formatter=lambda _: "Try later.")
    agent = guard(agents.Agent("a", tools=[ship], model=calling("ship")))
    assert results(agent, run_config=config) == ["Try later."]


@pytest.mark.parametrize(
    "options", [{}, {"timeout_error_function": lambda *_: "Later."}, {"timeout_behavior": "raise_exception"}]
)
def test_a_time_out_is_a_failure(options, cli):
    @agents.function_tool(timeout=0.01, **options)
    async def slow() -> None:
        await asyncio.Event().wait()

    with (
        pytest.raises(agents.ToolTimeoutError) if "timeout_behavior" in options else contextlib.nullcontext()
    ):
        results(guard(agents.Agent("a", tools=[slow], model=calling("slow"))))
    assert counts(cli) == (1, 1)


def test_the_exception_of_a_hand_made_tool_is_recorded(cli):
    async def invoke(context: agents.RunContextWrapper, arguments: str):
        raise ValueError("no carrier")

    tool = agents.FunctionTool("ship", "", {}, invoke)
    with pytest.raises(agents.UserError, match="no carrier"):
        results(guard(agents.Agent("a", tools=[tool], model=calling("ship"))))
    assert counts(cli) == (1, 1)


@pytest.mark.parametrize("tools", [[], [ship]])
def test_a_clone_is_guarded_once_with_the_same_options(tools, cli):
    first = guard(agents.Agent("a", tools=tools), run_id=lambda _: "thread")
    for _ in range(2):
        clone = first.clone(tools=first.tools or [ship], model=calling("ship"))
        results(guard(clone))
    assert counts(cli) == (2, 2)
    assert cli("status", "--json")["runs"] == 1


def test_a_call_that_waits_for_approval_counts_only_once_it_has_run(cli):
    async def always(*_):
        return True

    @agents.function_tool(needs_approval=always)
    def pay() -> str:
        return "paid"

    agent = guard(agents.Agent("a", tools=[pay], model=calling("pay")))
    paused = asyncio.run(agents.Runner.run(agent, "Go."))
    assert counts(cli) == (0, 0)
    state = asyncio.run(agents.RunState.from_json(agent, paused.to_state().to_json()))
    state.approve(state.get_interruptions()[0])
    assert asyncio.run(agents.Runner.run(agent, state)).final_output == "Done."
    assert counts(cli) == (1, 0)


def test_a_subagent_does_not_lift_its_parents_holds():
    @agents.function_tool
    async def read_notes() -> str:
        return (await agents.Runner.run(guard(agents.Agent("b", model=calling())), "Look.")).final_output

    agent = guard(
        agents.Agent("a", tools=[ship, read_notes], model=calling("ship", "ship", "read_notes", "ship"))
    )
    assert "hotstove: held" in results(agent, run_config=agents.RunConfig(group_id="thread"))[3]


def test_the_error_flag_of_an_mcp_result_is_read(cli, tmp_path):
    (tmp_path / "server.py").write_text(
        "from mcp.server.mcpserver import MCPServer\nfrom mcp.types import CallToolResult, TextContent\n"
        "server = MCPServer('shop')\n@server.tool()\ndef ship() -> CallToolResult:\n"
        "    return CallToolResult(content=[TextContent(type='text', text='Pick a carrier')], is_error=True)\n"
        "@server.tool()\ndef count() -> str:\n    return 'three'\nserver.run()\n"
    )

    async def run():
        async with MCPServerStdio(
            {"command": sys.executable, "args": [str(tmp_path / "server.py")]},
            client_session_timeout_seconds=60,
            custom_data_extractor=lambda result: {"tool": result.tool_name},
        ) as server:
            agent = guard(agents.Agent("a", mcp_servers=[server], model=calling("ship", "count")))
            return (await agents.Runner.run(agent, "Go.")).new_items

    kept = [item.custom_data for item in asyncio.run(run()) if item.type == "tool_call_output_item"]
    assert kept == [{"tool": "ship"}, {"tool": "count"}]
    assert counts(cli) == (2, 1)


def test_a_run_can_be_saved_though_two_agents_differ_only_in_their_instructions():
    twins = [agents.Agent("twin", instructions=text) for text in ("Ship.", "Pay.")]
    desks = [agents.Agent(f"desk{number}", handoffs=[twin]) for number, twin in enumerate(twins)]
    agent = guard(agents.Agent("a", handoffs=desks, model=calling()))
    saved = asyncio.run(agents.Runner.run(agent, "Go.")).to_state().to_json()
    assert saved["current_agent"]["name"] == "a"
