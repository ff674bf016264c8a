"""Which events of each host, and of the library, open a connection to the server."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support import no_program

from hotstove import Memory
from hotstove.frameworks.adapter import Adapter, Call, running
from hotstove.hosts.hook import respond
from hotstove.messages.fault_log import recent_faults
from hotstove.team import exchange
from hotstove.team.connection import Server

pytestmark = pytest.mark.engines("sqlite")

UP, DOWN = "/api/v1/sync/up", "/api/v1/sync/down"
COMMAND = {"command": "rg todo"}


def events(start, before, after, end, tool="Bash", **result):
    call = {"tool_name": tool, "tool_input": COMMAND, "tool_use_id": "1"}
    return [
        {"hook_event_name": name, "session_id": "s", **more}
        for name, more in ((start, {}), (before, call), (after, call | result), (end, {}))
    ]


_CALL = {"sessionID": "s", "callID": "1", "tool": "bash", "args": COMMAND}
# Each host's start, before-call, after-call and end.
HOSTS = {
    "claude-code": events("SessionStart", "PreToolUse", "PostToolUseFailure", "SessionEnd", error="no rg"),
    "codex": events("SessionStart", "PreToolUse", "PostToolUse", "Stop"),
    "copilot": events("SessionStart", "PreToolUse", "PostToolUseFailure", "SessionEnd", error="no rg"),
    "cursor": events("sessionStart", "preToolUse", "postToolUseFailure", "sessionEnd", "Shell"),
    "gemini-cli": events("SessionStart", "BeforeTool", "AfterTool", "SessionEnd", "run_shell_command"),
    "opencode": [
        {"hook": "experimental.chat.system.transform", "input": {"sessionID": "s"}},
        {"hook": "tool.execute.before", "input": _CALL, "output": {"args": COMMAND}},
        {"hook": "tool.execute.after", "input": _CALL, "output": {"output": "", "metadata": {"exit": 1}}},
        {"hook": "event", "event": {"type": "session.idle", "properties": {"sessionID": "s"}}},
    ],
}


@pytest.fixture
def hanging(configure, project, monkeypatch):
    """The user's server, which takes connections and never answers."""
    monkeypatch.setattr(exchange, "START_SECONDS", 0.2)
    monkeypatch.setattr(exchange, "END_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        configure(f'server = "http://127.0.0.1:{port}"\nagent_token = "t"\nsend_projects = ["*"]')
        yield listener
    assert recent_faults(0) == []


@pytest.fixture
def asked(hanging, monkeypatch):
    """The paths of the requests so far."""
    paths, post = [], Server.post

    def watched(self, path, *more):
        paths.append(path)
        return post(self, path, *more)

    monkeypatch.setattr(Server, "post", watched)
    return paths


def send(host, *payloads, **more):
    for payload in payloads:
        reply = respond(host, json.dumps(payload | {"cwd": str(Path.cwd())} | more).encode())
    return reply


@pytest.mark.parametrize("host", HOSTS)
def test_a_start_fetches_and_an_end_sends(host, asked):
    start, before, after, end = HOSTS[host]
    assert "did not answer" not in repr(send(host, start))
    send(host, before, after)
    assert asked == [DOWN]
    send(host, end)
    assert asked == [DOWN, UP]


@pytest.mark.parametrize("host", HOSTS)
def test_the_hooks_of_a_call_open_no_connection_even_as_a_runs_first_events(host, hanging, project):
    script = """
import sys
from hotstove.hosts.hook import respond
seen = []
sys.addaudithook(lambda name, _: name.startswith(("socket.", "subprocess.")) and seen.append(name))
for event in sys.argv[2:]:
    respond(sys.argv[1], event.encode())
print(bool(seen), any(name.startswith("hotstove.team") for name in sys.modules))
"""

    def connects_and_imports(*payloads):
        texts = [json.dumps(each | {"cwd": str(project)}) for each in payloads]
        return subprocess.check_output([sys.executable, "-c", script, host, *texts], text=True).split()

    _, before, after, end = HOSTS[host]
    assert connects_and_imports(before, after) == ["False", "False"]
    hanging.close()
    assert connects_and_imports(end) == ["True", "True"]


def test_a_subagent_never_waits_and_its_calls_go_with_the_main_run(asked):
    start, before, after, end = HOSTS["codex"]
    start, stop = start | {"hook_event_name": "SubagentStart"}, end | {"hook_event_name": "SubagentStop"}
    send("codex", start, before, after, stop, agent_id="helper")
    send("opencode", *HOSTS["opencode"], subagent=True)
    adapter = Adapter(None, None, None)
    with running(Call("outer", "delegate", {})):
        adapter.briefing("inner")
        adapter.end("inner")
    adapter.memory.close()
    assert asked == []
    send("codex", end)
    assert asked == [UP]


def test_cursor_fetches_at_the_first_prompt_if_it_sent_no_start(asked):
    send("cursor", HOSTS["cursor"][0] | {"hook_event_name": "beforeSubmitPrompt"})
    assert asked == [DOWN]


def test_the_library_exchanges_and_leaves_a_silent_server_alone_for_a_while(asked, monkeypatch):
    def work(run_id):
        with Memory() as memory, memory.run(run_id) as run:
            run.briefing()
            run.record(**no_program("rg todo"))

    work("first")
    work("second")
    assert asked == [DOWN, UP]
    monkeypatch.setattr(exchange, "QUIET_SECONDS", 0)
    work("third")
    assert asked == [DOWN, UP, DOWN, UP]


def test_recorded_calls_wait_for_sync(asked, cli, monkeypatch):
    with Memory(live=False) as memory, memory.run("old", "shop") as run:
        run.briefing()
        run.record(**no_program("rg todo"))
    assert asked == []
    monkeypatch.setattr(exchange, "SYNC_SECONDS", 0.2)
    result = cli("sync", "--json", code=1)
    assert (result["waiting"], asked) == ({"runs": 1, "calls": 1}, [UP])
    assert "did not answer in time" in result["problems"][0]


def test_the_person_is_told_when_no_project_is_listed(asked, cli, monkeypatch):
    monkeypatch.setenv("HOTSTOVE_SEND_PROJECTS", ",")
    assert "send_projects" in send("claude-code", HOSTS["claude-code"][0])["systemMessage"]
    send("claude-code", *HOSTS["claude-code"][1:])
    assert "send_projects" in cli("sync", code=2).output
    assert asked == []


def test_sync_without_a_server_says_how_to_set_one(cli, project):
    assert "HOTSTOVE_SERVER" in cli("sync", code=2).output


def test_doctor_does_not_say_that_sending_worked_when_nothing_was_sent(asked, cli):
    send("claude-code", HOSTS["claude-code"][-1])
    assert UP not in asked
    team = [each["text"] for each in cli("doctor", "--json")["findings"] if each["subject"] == "Team"]
    assert team[0].startswith("sending to")
    assert team[0].endswith("has not happened yet.")
