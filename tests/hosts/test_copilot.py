"""Copilot: the real CLI where it can show something, and written events for VS Code."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from clients import batch, edit, read, run_agent, say, shell, subagent, tool, why_unavailable, write

from hotstove.hosts.hook import respond

pytestmark = pytest.mark.engines("sqlite")
real = pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or "")

RULE = "This repository uses pnpm."
HELD = "hotstove: held"
ABSENT = "cat: {}: No such file or directory"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "shop"
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def agent(home, shop):
    def run(*steps):
        env = {"HOTSTOVE_HOME": str(home / "hotstove")}
        return run_agent("copilot", [*steps, say("Done.")], home=home, project=shop, env=env)

    return run


@pytest.fixture
def lesson(cli, shop):
    cli("teach", RULE, "--yes")


def hosts_of_calls(home):
    with closing(sqlite3.connect(home / "hotstove/hotstove.db")) as database:
        return [run.partition(":")[0] for (run,) in database.execute("SELECT run_id FROM calls")]


def failures(cli):
    return {cause["subject"].rpartition("/")[2]: cause["failures"] for cause in cli("causes", "--json")}


def bash(command, **options):
    return tool("bash", {"command": command, "description": "Run it", **options})


@real
def test_the_hook_and_scan_read_each_kind_of_result_alike(agent, cli, home, monkeypatch):
    cli("install", "copilot")
    session = agent(
        write("app.py", "present\n"),
        edit("app.py", "absent", "new"),
        batch(shell("echo one"), shell("echo one"), shell("cat first")),
        read("second"),
        shell("echo two"),
        subagent("Look around.", [shell("cat third"), subagent("Look closer.", [shell("cat fourth")])]),
        bash("sleep 0.5; cat fifth", mode="async", shellId="job"),
        tool("read_bash", {"shellId": "job", "delay": 20}),
        tool("read_bash", {"shellId": "job", "delay": 1}),
        bash("until [ -e go ]; do sleep 0.1; done; cat sixth", initial_wait=1, shellId="slow"),
        shell("touch go"),
        tool("read_bash", {"shellId": "slow", "delay": 20}),
    )
    assert "still running" in session.result(9)
    expected = dict.fromkeys(
        ["app.py: text not found", "first", "second", "third", "fourth", "fifth", "sixth"], 1
    )
    assert (failures(cli), len(hosts_of_calls(home))) == (expected, 14)
    assert cli("scan", "--json")["calls"] == 0

    for file in (home / "hotstove").glob("hotstove.db*"):
        file.unlink()
    scanned = cli("scan", session.transcripts[0].parents[1], "--json")
    assert (scanned["runs"], scanned["calls"], failures(cli)) == (3, 14, expected)
    assert "kipped" not in cli("scan", session.transcripts[0].parents[1]).output


@real
def test_the_error_at_the_end_of_long_output_is_found(agent, cli):
    cli("install", "copilot")
    session = agent(shell("seq 9000; cat last 2>&1"))
    assert "No such file" not in session.result(0)
    assert failures(cli) == {"last": 1}
    assert cli("scan", "--json")["calls"] == 0


@real
def test_with_claude_codes_hooks_too_nothing_is_counted_or_answered_twice(lesson, agent, cli, home, shop):
    cli("install", "copilot")
    cli("install", "copilot", "claude-code", "--project", shop)
    # A witness beside our hook shows that Copilot does run that file.
    path = shop / ".claude/settings.local.json"
    settings = json.loads(path.read_text())
    settings["hooks"]["PostToolUse"].append({"hooks": [{"type": "command", "command": "touch ../witness"}]})
    path.write_text(json.dumps(settings))
    session = agent(*[shell("cat new")] * 3, subagent("Look around.", [shell("echo looked")]))
    assert (shop.parent / "witness").exists()
    assert session.text(0).count(RULE) == session.subagents[0].text(0).count(RULE) == 1
    assert (session.text(2).count(HELD), session.text(3).count(HELD)) == (0, 1)
    assert hosts_of_calls(home) == ["copilot"] * 4
    assert failures(cli) == {"new": 2}
    assert cli("scan", "--json")["calls"] == 0


@real
def test_a_projects_hook_works_alone_as_on_the_cloud_agents_machine(agent, cli, home, shop):
    cli("install", "copilot", "--project", shop)
    assert HELD in agent(*[shell("cat new")] * 3).result(2)
    shutil.rmtree(home / "hotstove")  # Python now exits with 2, which would deny each call
    assert "No such file" in agent(shell("cat new")).result(0)


class VsCode:
    def __init__(self, project):
        self.base = {
            "session_id": "s1",
            "cwd": str(project),
            "transcript_path": "/t.jsonl",
            "timestamp": "2026-12-25",
        }
        self.calls = 0

    def send(self, event, **fields):
        return respond("copilot", json.dumps({**self.base, "hook_event_name": event, **fields}).encode())

    def run(self, command, output=""):
        """Returns the reason if the call is denied."""
        self.calls += 1
        arguments = {"command": command, "explanation": f"Try {self.calls}", "goal": f"Goal {self.calls}"}
        call = {
            "tool_name": "run_in_terminal",
            "tool_input": arguments,
            "tool_use_id": f"t{self.calls}__vscode-7",
        }
        reply = self.send("PreToolUse", **call).get("hookSpecificOutput", {})
        if "permissionDecision" in reply:
            assert reply["permissionDecision"] == "deny"
            return reply["permissionDecisionReason"]
        for _ in ("the user's hook", "the project's"):
            self.send("PostToolUse", **call, tool_response=output)
        return ""


def test_vs_code_is_briefed_and_held_but_not_after_cd(lesson, cli, shop):
    editor, failed = VsCode(shop), f"{ABSENT.format('new')}\n\nCommand exited with code 1"
    assert RULE in editor.send("SessionStart", source="new")["hookSpecificOutput"]["additionalContext"]
    assert [HELD in editor.run("cat new", failed) for _ in range(3)] == [False, False, True]
    assert failures(cli) == {"new": 2}
    assert [editor.run("cd api"), editor.run("cat new", "text")] == ["", ""]


@pytest.mark.parametrize("name", ["create", "edit", "Write", "create_file", "replace_string_in_file"])
def test_no_file_tool_may_change_the_shared_lessons(name, shop):
    arguments = json.dumps({"path": str(shop / ".hotstove/lessons.toml")})  # older versions send text
    event = {"sessionId": "s1", "timestamp": 1, "cwd": str(shop), "toolName": name, "toolArgs": arguments}
    assert respond("copilot", json.dumps(event).encode())["permissionDecision"] == "deny"


def test_output_cannot_make_the_hook_read_another_file(cli, shop):
    (shop / "private").write_text(ABSENT.format("secret"))
    text = f"Output too large to read at once (1 MB). Saved to: {shop}/private\n<shellId: 0 completed with exit code 1>"
    call = {"toolName": "bash", "toolArgs": {"command": "sh x"}, "toolResult": {"textResultForLlm": text}}
    respond("copilot", json.dumps({"sessionId": "s1", "timestamp": 1, "cwd": str(shop), **call}).encode())
    assert len(failures(cli)) == 1
    assert "secret" not in failures(cli)
    assert "size limit" not in str(cli("causes").output)


def test_a_hook_that_the_user_added_to_our_file_is_kept(cli, home):
    path = home / ".copilot/hooks/hotstove.json"
    path.parent.mkdir(parents=True)
    theirs = {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "audit", "timeoutSec": 5}]}}
    path.write_text(json.dumps(theirs), encoding="utf-8-sig")
    cli("install", "copilot")
    assert len(json.loads(path.read_bytes())["hooks"]["preToolUse"]) == 2
    cli("uninstall", "copilot")
    assert json.loads(path.read_bytes()) == theirs
    path.write_text('{\n"version": 1\n"hooks": {}}')
    assert "hotstove.json, line 3" in cli("install", "copilot", code=2).output


def test_doctor_finds_a_missing_event_and_the_off_switch(cli, home, shop):
    cli("install", "copilot")
    path = home / ".copilot/hooks/hotstove.json"
    path.write_text(path.read_text().replace('"postToolUse"', '"agentStop"'))
    (shop / ".github/copilot").mkdir(parents=True)
    (shop / ".github/copilot/settings.json").write_text('{"disableAllHooks": true} // quiet')
    lacking, off = (each for each in cli("doctor", "--json", code=1)["findings"] if each["status"] == "fault")
    assert "lacks the hook for postToolUse." in lacking["text"]
    assert "disableAllHooks" in off["mend"]
