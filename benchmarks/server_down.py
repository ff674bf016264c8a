"""How long the installed hook takes with no server set, with one that is down, and with one that never answers."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from hook import NO_RG, PLAIN, call
from processes import Case, compare


def case(line: str, event: str, command: str, **more: object) -> Case:
    def make(number: int) -> tuple[str, bytes]:
        ids = {"session_id": f"{event}-{command}-{number // 2}", "tool_use_id": f"call-{number}"}
        return line, json.dumps(call(event, command, cwd="/srv/project-0", **ids, **more)).encode()

    return make


def hook_line(home: Path, port: int | None) -> str:
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "HOTSTOVE_HOME": str(home)}
    home.mkdir()
    server = f'server = "http://127.0.0.1:{port}"\nagent_token = "t"\nsend_projects = ["*"]\n'
    if port:
        (home / "settings.toml").write_text(server)
    install = [sys.executable, "-m", "hotstove", "install", "claude-code"]
    subprocess.run(install, env=env, check=True, capture_output=True)
    hooks = json.loads((home / ".claude" / "settings.json").read_text())["hooks"]
    return str(hooks["PreToolUse"][0]["hooks"][0]["command"])


def first_try(home: Path, line: str, event: str) -> Case:
    """The hook forgets that the server was silent, so that it waits in full every time."""

    def make(number: int) -> tuple[str, bytes]:
        shutil.rmtree(home / "exchanges", ignore_errors=True)
        return case(line, event, PLAIN)(2 * number)

    return make


def main() -> None:
    rounds = int(sys.argv[1]) if sys.argv[1:] else 61
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket() as down,
        socket.create_server(("127.0.0.1", 0), backlog=1024) as hanging,
    ):
        down.bind(("127.0.0.1", 0))  # it does not listen, so it refuses each connection
        ports = {"no server": None, "down": down.getsockname()[1], "hanging": hanging.getsockname()[1]}
        calls, edges = {}, {}
        for name, port in ports.items():
            home = Path(folder, name)
            line = hook_line(home, port)
            calls[f"before a call, {name}"] = case(line, "PreToolUse", PLAIN)
            calls[f"after a call, {name}"] = case(line, "PostToolUse", PLAIN, tool_response={"stdout": "ok"})
            calls[f"after a failure, {name}"] = case(line, "PostToolUseFailure", "rg todo", error=NO_RG)
            edges[f"a run's start, {name}"] = first_try(home, line, "SessionStart")
            edges[f"a run's end, {name}"] = first_try(home, line, "SessionEnd")
        env = {"PATH": os.environ["PATH"], "HOME": folder}
        compare(calls, env, folder, rounds)
        compare(edges, env, folder, 5)
        if logs := list(Path(folder).glob("*/errors.log")):
            sys.exit(logs[0].read_text())


if __name__ == "__main__":
    main()
