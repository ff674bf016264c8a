"""The Claude Agent SDK. It has no fake model, so this borrows the scripted one of the tests, on loopback."""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

import shop
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, create_sdk_mcp_server, tool

from hotstove.frameworks.claude_agent_sdk import guard

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests"))
import clients
from clients.drivers import Setup
from clients.model import Conversation, ScriptedModel
from clients.runner import DRIVERS
from clients.server import serve

TOOL = "mcp__shop__read_report"


@tool("read_report", "Read a report.", {"name": str})
async def read_report(arguments: dict) -> dict:
    try:
        return {"content": [{"type": "text", "text": shop.load(arguments["name"])}]}
    except OSError as error:
        return {"content": [{"type": "text", "text": str(error)}], "is_error": True}


async def run(steps: list[list[str]], folder: Path) -> Conversation:
    script = [clients.batch(*(clients.tool(TOOL, {"name": name}) for name in step)) for step in steps]
    model = ScriptedModel(DRIVERS["claude-code"], script, folder)
    with serve(model) as url:
        offline = DRIVERS["claude-code"].prepare(Setup(Path.home(), folder, url, "", None, "")).env
        servers = {"shop": create_sdk_mcp_server("shop", tools=[read_report])}
        options = guard(
            ClaudeAgentOptions(mcp_servers=servers, allowed_tools=[TOOL], cwd=folder, env=offline)
        )
        async with ClaudeSDKClient(options) as client:
            await client.query("Go.")
            async for _ in client.receive_response():
                pass
    return model.main


with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
    # The client inherits this process's environment, and must see none of your settings or keys.
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    os.environ.clear()
    os.environ.update(kept, HOME=home, USERPROFILE=home)
    shop.use_a_throwaway_store()
    first, _, last = (asyncio.run(run(steps, Path(project))) for steps in shop.RUNS)

results = [text for step in range(len(shop.STUBBORN)) for text in first.results(step)]
briefings = (
    "".join(each.text(0).partition("hotstove: what")[1:]).partition("\n\n")[0] for each in (first, last)
)
shop.check(results, *briefings)
