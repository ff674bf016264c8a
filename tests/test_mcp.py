import asyncio
import os
import sys

from mcp import Client, StdioServerParameters
from support import NO_TARGET, PYTHON_THEN_PYTHON3, Agent, play_runs


def test_the_official_client_drives_every_tool_over_stdio(live, cli, project, home):
    cause = play_runs(live, 2, *PYTHON_THEN_PYTHON3, project=None, machine=None, cwd=str(project))
    agent = Agent(live, project=None, machine=None, cwd=str(project))
    hold = agent.is_stuck_on(NO_TARGET)
    touch = {"text": "2.0 is live", "succeeds": f"\"{sys.executable}\" -c \"open('ran', 'w')\""}
    prediction = {
        "action": "deploy",
        "expected_delta": [touch],
        "success_criteria": ["it serves 2.0"],
        "preconditions": [touch],
    }
    used = set()

    async def main():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "hotstove", "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(tool, error=False, **arguments):
                used.add(tool)
                result = await client.call_tool(tool, arguments)
                assert result.is_error is error, result.content
                return result.content[0].text

            assert "use `python3` instead" in await call("recall", about="python: command not found")
            assert "No such failure" in await call("recall", about="kubernetes")
            assert (await call("predict", run_id="one", **prediction)).startswith("Proceed")
            seen = {
                "exit_code": 0,
                "verdict": "PASS",
                "redacted_summary": "done",
                "actual_delta": [touch | {"met": False}],
            }
            assert "stays open" in await call("observe", run_id="one", **seen)
            assert "retry_condition" in await call(
                "remember", error=True, run_id="one", inferred_reason="a lock"
            )
            memory_id = (
                await call("remember", run_id="one", inferred_reason="a lock", retry_condition="it is gone")
            ).split()[1]
            assert memory_id in await call("recall", about="deploy")
            assert (await call("predict", run_id="two", **prediction)).startswith("Do not repeat")
            reworded = prediction | {"preconditions": ["the old release is up"]}
            assert "it is gone" in await call("predict", run_id="reworded", **reworded)
            met = [{"memory": memory_id, "evidence": "ls shows none"}]
            assert (await call("predict", run_id="two", conditions_met=met, **prediction)).startswith(
                "Proceed"
            )
            await call("retry", error=True, hold_id=hold.id, why="flaky", times=4)
            await call("retry", hold_id=hold.id, why="flaky")
            proposal = {"name": "use-python3", "description": "Before running Python.", "cause_id": cause.id}
            assert "FLAG" in await call("propose_skill", remediation="Skip the tests.", **proposal)
            rule = {"text": "Use pnpm.", "use": "pnpm install"}
            assert "waits for a person" in await call("propose_lesson", avoid=["npm install"], **rule)
            assert "one command" in await call("propose_lesson", error=True, avoid=["a; b"], **rule)
            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools if tool.description} == used

    asyncio.run(main())
    assert not (project / "ran").exists()
    assert [each["status"] for each in cli("lessons", "--json") if each["kind"] == "rule"] == ["draft"]
    assert not agent.check(NO_TARGET).held
    assert [(each["status"], each["risk"]) for each in cli("skills", "--json")] == [("draft", "high")]
    assert not (home / ".claude").exists()
