"""OpenCode."""

import json
from pathlib import Path

from clients.drivers import DUMMY_KEY, Driver, Launch, Setup
from clients.protocols import anthropic
from clients.script import Call, Edit, Read, Shell, Subagent, Tool, Write

ONLINE_FEATURES = ("AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH")


class OpenCode(Driver):
    program = "opencode"
    protocol = anthropic
    # One database holds every run, so only the first run in a home reports it as new.
    transcripts = ".local/share/opencode/opencode.db"

    def prepare(self, setup: Setup) -> Launch:
        model = setup.model or "scripted"
        provider = {
            "options": {"baseURL": f"{setup.url}/v1", "apiKey": DUMMY_KEY},
            "models": {model: {"name": model}},
        }
        settings = {
            "provider": {"anthropic": provider},
            "enabled_providers": ["anthropic"],
            "model": f"anthropic/{model}",
            "small_model": f"anthropic/{model}",
            "share": "disabled",
        }
        env = {f"OPENCODE_DISABLE_{name}": "true" for name in ONLINE_FEATURES}
        env["OPENCODE_CONFIG_CONTENT"] = json.dumps(settings)
        return Launch(["run", setup.prompt, "--format", "json"], env)

    def translate(self, call: Call, project: Path) -> Tool:
        match call:
            case Shell(command):
                return Tool("bash", {"command": command, "description": "Run a command"})
            case Read(path):
                return Tool("read", {"filePath": str(project / path)})
            case Edit(path, old, new):
                return Tool("edit", {"filePath": str(project / path), "oldString": old, "newString": new})
            case Write(path, text):
                return Tool("write", {"filePath": str(project / path), "content": text})
            case Subagent(prompt):
                task = {"description": "Delegated task", "prompt": prompt}
                return Tool("task", {**task, "subagent_type": "general"})
        return call


class OpenCode2(OpenCode):
    program = "opencode2"

    def prepare(self, setup: Setup) -> Launch:
        arguments, env = super().prepare(setup)
        # Without the flag it starts a server in the background, which outlives the run.
        return Launch([*arguments, "--standalone"], env)

    def translate(self, call: Call, project: Path) -> Tool:
        match call:
            case Shell(command):
                return Tool("shell", {"command": command})
            case Read(path):
                return Tool("read", {"path": str(project / path)})
            case Edit(path, old, new):
                return Tool("edit", {"path": str(project / path), "oldString": old, "newString": new})
            case Write(path, text):
                return Tool("write", {"path": str(project / path), "content": text})
            case Subagent(prompt):
                return Tool(
                    "subagent", {"description": "Delegated task", "prompt": prompt, "agent": "general"}
                )
        return call
