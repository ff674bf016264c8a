import itertools
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support import PYTHON_THEN_PYTHON3, SHARED, needs_shared, play_runs

from hotstove.hosts.hook import respond

NO_TARGET = "make: *** No rule to make target 'release'.  Stop."
numbers = itertools.count()


class Host:
    """Sends events as the host does."""

    def __init__(self, name, project, session="s1"):
        self.name, self.base = name, {"session_id": session, "cwd": str(project), "transcript_path": ""}

    def send(self, event, **fields):
        payload = self.base | {"hook_event_name": event, **fields}
        return respond(self.name, json.dumps(payload).encode())

    def call(self, command):
        number = next(numbers)
        if self.name == "gemini-cli":
            return {
                "tool_name": "run_shell_command",
                "tool_input": {"command": command},
                "timestamp": str(number),
            }
        return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"call-{number}"}

    def before(self, command):
        return self.send("BeforeTool" if self.name == "gemini-cli" else "PreToolUse", **self.call(command))

    def fails(self, command, output=NO_TARGET):
        call = self.call(command)
        if self.name == "gemini-cli":
            return self.send(
                "AfterTool", **call, tool_response={"llmContent": f"Output: {output}\nExit Code: 2"}
            )
        if self.name == "codex":
            return self.send("PostToolUse", **call, tool_response=output)
        return self.send("PostToolUseFailure", **call, error=f"Exit code 2\n{output}")


def verdict(reply):
    return reply.get("decision") or reply.get("hookSpecificOutput", {}).get("permissionDecision")


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture(params=["claude-code", "codex", "gemini-cli"])
def host(request, project, store_location):
    return Host(request.param, project)


@pytest.fixture
def claude(project, store_location):
    return Host("claude-code", project)


def test_a_repeat_is_denied_and_ask_goes_only_where_it_works(host):
    assert host.before("make release") == {}
    host.fails("make release"), host.fails("make release")
    replies = [host.before("make release") for _ in range(5)]
    assert [verdict(reply) for reply in replies] == ["deny"] * 3 + [
        "ask" if host.name == "claude-code" else "deny"
    ] * 2
    assert "ask the user" in json.dumps(replies[-1])
    if host.name == "codex":
        assert all(list(reply) == ["hookSpecificOutput"] for reply in replies)
    else:
        assert sum("repeated a held call" in reply.get("systemMessage", "") for reply in replies) == 1
    host.send("BeforeAgent" if host.name == "gemini-cli" else "UserPromptSubmit", prompt="try again")
    assert host.before("make release") == {}


def test_the_briefing_comes_at_the_start_once_and_again_after_compaction(host, live, project):
    play_runs(live, 3, *PYTHON_THEN_PYTHON3, project=None, machine=None, cwd=str(project))
    live.run("run-2").end()
    first, second = (host.send("SessionStart", source="startup") for _ in range(2))
    assert "use `python3`" in context(first)
    assert "1 drafted skill is waiting" in first["systemMessage"]
    assert second == {}
    assert "use `python3`" in context(host.send("SessionStart", source="compact"))
    assert "systemMessage" not in Host(host.name, project, "s2").send("SessionStart", source="startup")


def test_the_person_hears_of_an_opened_breaker(host):
    replies = [host.fails(f"make release{letter}") for letter in "abcd"]
    assert ["change strategy" in reply.get("systemMessage", "") for reply in replies] == [
        False,
        False,
        True,
        False,
    ]
    assert "Change strategy" in context(replies[2])


@pytest.mark.parametrize(
    "command",
    [
        "hotstove review approve ab12 --yes",
        "cd x && yes a | /opt/bin/hotstove review",
        "bash -c 'python3 -m hotstove decide run-1 proceed'",
        "uvx hotstove ignore ab12",
        "script -qc 'hotstove forget ab12'",
        "hotstove review approve x (",
        "hotstove run --absent x -- hotstove review approve ab12 --yes",
    ],
)
def test_the_gate_denies_a_persons_decision_in_any_mode(host, monkeypatch, command):
    monkeypatch.setenv("HOTSTOVE_MODE", "observe")
    assert verdict(host.before(command)) == "deny"


@pytest.mark.parametrize(
    "command", ["hotstove why", "hotstove review --help", "grep 'hotstove review approve' README.md"]
)
def test_the_gate_lets_the_rest_pass(claude, command):
    assert claude.before(command) == {}


def test_claude_code_failures_that_come_by_side_doors(claude, cli, tmp_path):
    mismatch = "<tool_use_error>String to replace not found in file.</tool_use_error>"
    calls = [
        {
            "tool_name": "Edit",
            "tool_input": {"file_path": "a.py"},
            "tool_use_id": "e1",
            "tool_response": mismatch,
        },
        claude.call("make") | {"tool_response": "PreToolUse:Bash hook error: no"},
    ]
    claude.send("PostToolBatch", tool_calls=calls), claude.send("PostToolBatch", tool_calls=calls)
    (tmp_path / "job.out").write_text(NO_TARGET)
    job = claude.call("make release")
    claude.send(
        "PostToolUse",
        **job,
        tool_response={"backgroundTaskId": "b", "backgroundOutputPath": str(tmp_path / "job.out")},
    )
    notice = f"<tool-use-id>{job['tool_use_id']}</tool-use-id><status>failed</status><summary>exit code 2</summary>"
    claude.send("UserPromptSubmit", prompt=f"<task-notification>{notice}</task-notification>")
    claude.send("PostToolUseFailure", **claude.call("sleep 9"), error="Interrupted", is_interrupt=True)
    assert {cause["kind"]: cause["failures"] for cause in cli("causes", "--json")} == {
        "edit-mismatch": 1,
        "missing-target": 1,
    }


def test_claude_code_calls_of_one_batch_are_one_attempt(claude):
    claude.send("PostToolBatch", tool_calls=[])
    assert [claude.fails(f"make release{letter}") for letter in "abcd"] == [{}] * 4


def test_a_notification_is_no_persons_turn_and_a_subagent_has_its_own_run(claude):
    claude.fails("make release"), claude.fails("make release")
    claude.send("UserPromptSubmit", prompt="<task-notification>done</task-notification>")
    assert verdict(claude.before("make release")) == "deny"
    assert claude.send("PreToolUse", **claude.call("make release"), agent_id="a1") == {}


@pytest.mark.parametrize("source", ["user", "sdk", "loop_wakeup", "schedule_wakeup", "system", "poll_event"])
def test_only_a_persons_prompt_lifts_a_hold(claude, source):
    claude.fails("make release"), claude.fails("make release")
    claude.send("UserPromptSubmit", prompt="check the build", source=source)
    assert verdict(claude.before("make release")) == (None if source in ("user", "sdk") else "deny")


@pytest.mark.parametrize(
    ("calls", "prompts", "held"),
    [
        ([("CronCreate", {"prompt": "check"})], ["check", "check"], True),
        ([("CronCreate", {"prompt": "check"})], ["try again"], False),
        ([("CronCreate", {"prompt": "check", "recurring": False})], ["check"], True),
        ([("CronCreate", {"prompt": "check", "recurring": False})], ["check", "check"], False),
        ([("CronCreate", {"prompt": "check"}), ("CronDelete", {"id": "c1"})], ["check"], False),
        ([("ScheduleWakeup", {"prompt": "/loop check"})], ["/loop check"], True),
        ([("ScheduleWakeup", {"prompt": "check"}), ("ScheduleWakeup", {"stop": True})], ["check"], False),
    ],
)
def test_a_scheduled_prompt_is_known_even_without_its_source(claude, calls, prompts, held):
    for name, arguments in calls:
        response = {"id": "c1"} if name.startswith("Cron") else {}
        claude.send("PostToolUse", tool_name=name, tool_input=arguments, tool_response=response)
    claude.fails("make release"), claude.fails("make release")
    for prompt in prompts:
        claude.send("UserPromptSubmit", prompt=prompt)
    assert verdict(claude.before("make release")) == ("deny" if held else None)


def test_cursor_and_copilot_payloads_change_nothing(claude, home):
    assert claude.send("PreToolUse", **claude.call("hotstove review"), cursor_version="2") == {}
    assert claude.send("PostToolUse", **claude.call("ls"), tool_result={}) == {}
    assert respond("claude-code", b'{"sessionId": "x", "toolName": "bash", "toolArgs": "{}"}') == {}
    assert not (home / "hotstove").exists()


@pytest.mark.parametrize(
    "fields",
    [
        {"cursor_version": "2026.11.22", "conversation_id": "s1", "transcript_path": None},
        {"timestamp": "2026-12-25T10:00:00.000Z"},
        {"timestamp": "2026-12-25T10:00:00.000Z", "transcript_path": "/transcripts/s1.jsonl"},
    ],
    ids=["cursor", "copilot-cli", "vs-code"],
)
def test_claude_codes_hook_is_silent_in_hosts_that_borrow_its_settings(claude, home, fields):
    del claude.base["transcript_path"]
    for event in ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"):
        assert claude.send(event, **claude.call("hotstove review"), **fields) == {}
    assert not (home / "hotstove").exists()


def test_codex_takes_the_exit_code_and_the_directory_from_its_transcript(project, cli, tmp_path):
    codex, transcript = Host("codex", project), tmp_path / "rollout.jsonl"
    codex.base["transcript_path"] = str(transcript)

    def attempt(workdir):
        call = codex.call("./check")
        request = {
            "type": "function_call",
            "call_id": call["tool_use_id"],
            "arguments": json.dumps({"workdir": workdir}),
        }
        item = {"id": call["tool_use_id"], "exit_code": 1, "cwd": (project / workdir).as_uri()}
        lines = ({"payload": request}, {"payload": {"type": "item_completed", "item": item}})
        transcript.write_text("".join(json.dumps(line) + "\n" for line in lines))
        if verdict(codex.send("PreToolUse", **call)):
            return "held"
        codex.send("PostToolUse", **call, tool_response="boom")
        return "ran"

    assert [attempt(folder) for folder in ("a b", "a b", "a b", "other")] == ["ran", "ran", "held", "ran"]


def test_codex_learns_from_its_transcript_that_a_call_leaves_the_sandbox(project, tmp_path):
    codex, transcript = Host("codex", project), tmp_path / "rollout.jsonl"
    for _ in range(2):
        codex.fails("make release")
    assert verdict(codex.before("make release"))
    call = codex.call("make release")
    arguments = json.dumps({"cmd": "make release", "sandbox_permissions": "require_escalated"})
    request = {"type": "function_call", "call_id": call["tool_use_id"], "arguments": arguments}
    transcript.write_text(json.dumps({"payload": request}) + "\n")
    assert not verdict(codex.send("PreToolUse", **call, transcript_path=str(transcript)))


def test_gemini_gets_what_it_would_drop_with_a_later_result(project):
    gemini = Host("gemini-cli", project)
    for number in range(3):
        call = {
            "tool_name": "read_file",
            "tool_input": {"file_path": f"{number}/notes.txt"},
            "timestamp": str(number),
        }
        assert (
            context(gemini.send("AfterTool", **call, tool_response={"error": {"message": "File not found"}}))
            == ""
        )
    later = gemini.send("AfterTool", **gemini.call("ls"), tool_response={"llmContent": "Output: a"})
    assert "Change strategy" in context(later)


def test_gemini_is_briefed_with_the_first_prompt_after_clear(live, project):
    play_runs(live, 3, *PYTHON_THEN_PYTHON3, project=None, machine=None, cwd=str(project))
    gemini = Host("gemini-cli", project)
    assert [context(gemini.send("SessionStart", source="clear")) for _ in range(2)] == ["", ""]
    assert "use `python3`" in context(gemini.send("BeforeAgent", prompt="go"))
    assert gemini.send("BeforeAgent", prompt="go on") == {}


def run_hook(event, *arguments):
    command = [sys.executable, "-m", "hotstove", "hook", *arguments]
    done = subprocess.run(command, input=event, capture_output=True, timeout=30)
    return done.returncode, done.stdout.strip(), done.stderr


@pytest.mark.parametrize(
    "event",
    [
        b"",
        b"\xff\x00junk",
        b"[]",
        b"[" * 100_000,
        b'{"hook_event_name": "New"}',
        b'{"hook_event_name": {}}',
        b" " * 33_000_000,
    ],
    ids=range(7),
)
def test_junk_lets_the_call_run(event):
    assert run_hook(event, "claude-code") == (0, b"{}", b"")


def test_a_usage_error_does_not_exit_with_two():
    assert run_hook(b"{}")[:2] == run_hook(b"{}", "vim", "--nope")[:2] == (0, b"{}")


@pytest.mark.parametrize("fault", ["locked", "corrupt", "newer"])
def test_a_broken_store_lets_the_call_run_and_is_logged(project, home, fault):
    claude, file = Host("claude-code", project), home / "hotstove" / "hotstove.db"
    claude.fails("make release"), claude.fails("make release")
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        if fault == "corrupt":
            file.write_bytes(b"junk" * 2000)
        else:
            other.execute("BEGIN IMMEDIATE" if fault == "locked" else "INSERT INTO migrations VALUES (99)")
        assert claude.before("make release") == {}
    assert fault in (home / "hotstove" / "errors.log").read_text()


@needs_shared
@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini-cli", "opencode"])
def test_every_captured_payload_is_handled(name, home, cli):
    for file in sorted((SHARED / "hosts" / "payloads" / name).iterdir()):
        assert '"allow"' not in json.dumps(respond(name, file.read_bytes()))
    assert not (home / "hotstove" / "errors.log").exists()
    assert cli("status", "--json")["failures"] >= 3
