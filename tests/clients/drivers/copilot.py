"""GitHub Copilot CLI."""

from pathlib import Path

from clients.drivers import DUMMY_KEY, Driver, Launch, Setup
from clients.protocols import openai_chat
from clients.script import Call, Edit, Read, Shell, Subagent, Tool, Write


class Copilot(Driver):
    program = "copilot"
    protocol = openai_chat
    transcripts = ".copilot/session-state/*/events.jsonl"

    def prepare(self, setup: Setup) -> Launch:
        arguments = ["-p", setup.prompt, "--allow-all-tools", "--trust-folder", "--output-format", "json"]
        env = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": setup.model or "scripted",
            "COPILOT_PROVIDER_BASE_URL": f"{setup.url}/v1",
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
        }
        return Launch(arguments, env)

    def translate(self, call: Call, project: Path) -> Tool:
        match call:
            case Shell(command):
                return Tool("bash", {"command": command, "description": "Run a command"})
            case Read(path):
                return Tool("view", {"path": str(project / path)})
            case Edit(path, old, new):
                return Tool("edit", {"path": str(project / path), "old_str": old, "new_str": new})
            case Write(path, text):
                return Tool("create", {"path": str(project / path), "file_text": text})
            case Subagent(prompt):
                kind = {"name": "worker", "agent_type": "general-purpose", "mode": "sync"}
                return Tool("task", {"description": "Delegate", "prompt": prompt, **kind})
        return call
