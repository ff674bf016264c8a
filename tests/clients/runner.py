"""Run one real client, headless and cut off from this machine's settings, through one script."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pytest

from clients.drivers import Driver, Setup
from clients.drivers.claude_code import ClaudeCode
from clients.drivers.codex import Codex
from clients.drivers.copilot import Copilot
from clients.drivers.gemini_cli import GeminiCli
from clients.drivers.opencode import OpenCode, OpenCode2
from clients.install import program
from clients.model import Conversation, Request, ScriptedModel
from clients.script import Step
from clients.server import serve

DRIVERS: dict[str, Driver] = {
    "claude-code": ClaudeCode(),
    "codex": Codex(),
    "copilot": Copilot(),
    "gemini-cli": GeminiCli(),
    "opencode": OpenCode(),
}


class OtherVersion(str):
    """A host's name, as hotstove knows it, that makes `run_agent` start another version of its client."""

    driver: Driver


OPENCODE_2 = OtherVersion("opencode")
OPENCODE_2.driver = OpenCode2()
WITH_OPENCODE_2 = pytest.param(OPENCODE_2, id="opencode-2")
HOSTS = (*DRIVERS, WITH_OPENCODE_2)  # for `parametrize`


def driver_of(host: str) -> Driver:
    return host.driver if isinstance(host, OtherVersion) else DRIVERS[host]


class ClientError(Exception):
    """The client failed, ran out of time, or stopped before the end of the script."""


class Session(NamedTuple):
    """What one run of a client left behind. Request N asks for step N, so request 0 holds any briefing."""

    main: Conversation
    subagents: list[Conversation]
    received: list[Request]
    transcripts: list[Path]
    stdout: str
    stderr: str

    def text(self, request: int = -1) -> str:
        """All text that the model received in one of the main agent's requests."""
        return self.main.text(request)

    def result(self, step: int) -> str:
        """A step's tool result. Some hosts send a hook's context beside it: find that in `text(step + 1)`."""
        return self.main.result(step)


def run_agent(
    host: str,
    script: Sequence[Step],
    *,
    home: Path,
    project: Path,
    prompt: str = "Do the task.",
    env: Mapping[str, str] | None = None,
    model: str | None = None,
    arguments: Sequence[str] = (),
    timeout: float = 120,
) -> Session:
    """Play `script` to a client that works in `project`.

    Nothing is inherited from this process's environment: `env` adds to a bare one, and may replace its
    PATH. Runs may share a `home`, whose settings and hooks apply. `arguments` go on the command line.
    """
    driver = driver_of(host)
    home, project = home.resolve(), project.resolve()
    project.mkdir(parents=True, exist_ok=True)
    environment = _bare_environment(home) | dict(env or {})
    earlier = set(home.glob(driver.transcripts))
    scripted = ScriptedModel(driver, script, project)
    with serve(scripted) as url:
        launch = driver.prepare(Setup(home, project, url, prompt, model, environment["PATH"]))
        command = [str(program(driver.program)), *launch.arguments, *arguments]
        status, stdout, stderr = _run(command, project, launch.env | environment, timeout)

    played = len(scripted.main.requests)
    if status != 0 or played < len(script):
        ending = f"was stopped at {timeout} s" if status is None else f"exited with {status}"
        raise ClientError(f"{host} {ending}, {played} of {len(script)} steps in\n{stdout[-2000:]}\n{stderr}")
    transcripts = sorted(set(home.glob(driver.transcripts)) - earlier)
    subagents = list(scripted.subagents.values())
    return Session(scripted.main, subagents, scripted.received, transcripts, stdout, stderr)


def run_command(host: str, arguments: Sequence[str], *, home: Path, project: Path) -> str:
    """Run one of the client's own commands, such as `plugin install`, cut off like a session. Return its output."""
    driver, environment = DRIVERS[host], _bare_environment(home.resolve())
    with serve(ScriptedModel(driver, [], project)) as url:
        launch = driver.prepare(Setup(home.resolve(), project, url, "", None, environment["PATH"]))
        command = [str(program(driver.program)), *arguments]
        status, stdout, stderr = _run(command, project, launch.env | environment, 120)
    if status != 0:
        raise ClientError(f"{host} {' '.join(arguments)} exited with {status}\n{stdout}\n{stderr}")
    return stdout + stderr


def _bare_environment(home: Path) -> dict[str, str]:
    folders = {
        "HOME": home,
        "TMPDIR": home / ".tmp",
        "XDG_CACHE_HOME": home / ".cache",
        "XDG_CONFIG_HOME": home / ".config",
        "XDG_DATA_HOME": home / ".local/share",
        "XDG_STATE_HOME": home / ".local/state",
    }
    # Node's own folder may hold globally installed clients, so only node itself goes on PATH.
    node = home / ".node/node"
    for folder in [*folders.values(), node.parent]:
        folder.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        node.symlink_to(shutil.which("node") or "/usr/bin/node")
    return {name: str(folder) for name, folder in folders.items()} | {
        "PATH": f"{node.parent}:/usr/bin:/bin",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "DO_NOT_TRACK": "1",
        "npm_config_offline": "true",
        "npm_config_update_notifier": "false",
    }


def _run(command: list[str], cwd: Path, env: dict[str, str], timeout: float) -> tuple[int | None, str, str]:
    # Files, because a pipe stays open for as long as any grandchild lives.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        client = subprocess.Popen(
            command,
            cwd=cwd,
            env=env | {"PWD": str(cwd)},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
        try:
            status = client.wait(timeout)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            _end_group(client)
        stdout.seek(0)
        stderr.seek(0)
        return status, stdout.read().decode(errors="replace"), stderr.read().decode(errors="replace")


def _end_group(client: subprocess.Popen[bytes]) -> None:
    # Clients give their shells groups of their own, so they get a moment to end those themselves.
    with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
        os.killpg(client.pid, signal.SIGTERM)
        client.wait(3)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(client.pid, signal.SIGKILL)
    client.wait()
