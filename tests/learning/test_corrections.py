import json
import time
from datetime import UTC, datetime

import pytest
from support import ROOT

from hotstove.hosts.hook import respond

CASE = ROOT / "tests" / "cases" / "user-correction.jsonl"
SAID = "zebra crossing"
NO = f"The user doesn't want to proceed with this tool use. The user said:\n{SAID}"
REFUSALS = {
    "claude-code": NO,
    "codex": "exec command rejected by user",
    "gemini-cli": "[Operation Cancelled] Reason: User denied execution.",
    "opencode": f"The user rejected permission to use this specific tool call with the following feedback: {SAID}",
}


def play(memory, *runs, refusal=NO, name="run"):
    """A command that starts with `!` is refused."""
    for number, commands in enumerate(runs):
        run = memory.run(f"{name}-{number}", "app", "box")
        for command in commands:
            ok = command[0] != "!"
            run.record("Bash", {"command": command.lstrip("!")}, ok=ok, output="" if ok else refusal)


def proposed(cli):
    found = cli("lessons", "--json")
    return [
        (each["avoid"], each["use"]) for each in found if each["kind"] == "rule" and each["status"] == "draft"
    ]


def test_a_habit_is_proposed_reviewed_and_then_held(cli, memory):
    def is_held(command):
        return memory.run("next", "app", "box").check("Bash", {"command": command}).held

    assert "1 proposed lesson waiting" in cli("scan", CASE).stdout
    assert "1 proposed lesson waiting" in cli("status").stdout
    assert proposed(cli) == [(["npm install", "npm run build", "npm test"], "pnpm")]
    assert not is_held("npm test")
    assert "pnpm" not in cli("brief", "--project", "app").stdout
    shown = cli("review", input="a\n").stdout
    assert "You made this correction in 3 runs" in shown
    assert "It would have held 3 recorded calls in 3 runs" in shown
    assert [is_held(each) for each in ("npm test", "pnpm test", "npm view x")] == [True, False, False]


def test_a_rejected_lesson_does_not_come_back_with_more_evidence(cli, memory):
    cli("scan", CASE)
    cli("review", input="r\n")
    play(memory, *[["!npm run lint", "pnpm run lint"]] * 2)
    assert proposed(cli) == []
    (lesson,) = cli("lessons", "--json")
    shown = cli("review", "approve", lesson["id"], "--yes").stdout
    assert "Approved" in shown
    assert "no agent is told" not in shown.lower()


def test_a_lesson_that_was_shared_and_then_deleted_does_not_come_back(cli, project, tmp_path):
    for session in "ab":
        calls = [("npm test", 1.7e9, NO), ("pnpm test", 1.7e9 + 5, "")]
        (tmp_path / f"{session}.jsonl").write_text(transcript("claude-code", session, str(project), calls))
        cli("scan", tmp_path / f"{session}.jsonl")
    cli("review", input="a\n")
    cli("share", "--yes")
    assert [each["status"] for each in cli("lessons", "--json")] == ["active"]
    (project / ".hotstove" / "lessons.toml").write_text("")
    assert cli("lessons", "--json") == []


def test_forgetting_a_project_takes_its_proposal_away(cli):
    cli("scan", CASE)
    cli("forget", "--project", "app", "--yes")
    assert proposed(cli) == []


@pytest.mark.parametrize(
    ("first", "second", "avoid", "use"),
    [
        (["!pip install a", "uv add a"], ["!pip install b", "ls", "uv add b"], "pip install", "uv add"),
        (["!npm install a", "pnpm add a"], None, "npm install a", "pnpm add a"),
        (["!cd web && npm run dev | tail", "cd web && pnpm dev"], None, "npm run dev", "pnpm dev"),
        (
            ["!pytest a.py", "uv run pytest a.py"],
            ["!pytest b.py", "uv run pytest b.py"],
            "pytest",
            "uv run pytest",
        ),
        (["!sudo make install", "make install"], None, "sudo make install", "make install"),
        (["!grep -r a src", "rg a src"], None, "grep -r a src", "rg a src"),
        (
            ["!git push --force origin a", "git push --force-with-lease origin a"],
            ["!git push --force origin b", "git push --force-with-lease origin b"],
            "git push --force origin",
            "git push --force-with-lease origin",
        ),
    ],
)
def test_only_what_was_refused_is_avoided(memory, cli, first, second, avoid, use):
    play(memory, first, second or first)
    assert proposed(cli) == [([avoid], use)]


SWAP = ["!npm test", "pnpm test"]


@pytest.mark.parametrize(
    "runs",
    [
        [SWAP],
        [SWAP * 2],
        [SWAP, ["!npm test", "yarn test"]],
        [["!npm test", "git status", "npm run lint"]] * 2,
        [["!git push origin main", "git push origin fix"]] * 2,
        [["!git push", "git push --dry-run"]] * 2,
        [["!rm a.py", "cat a.py", "python3 a.py"]] * 2,
        [["!cat .env", "ls .env", "pwd"]] * 2,
        [["!env", "pwd"]] * 2,
        [["!npm install a", "pnpm add b"]] * 2,
        [["!npm test", "!pnpm test"]] * 2,
        [[*SWAP, "npm test"], SWAP],
        [SWAP, SWAP, ["npm test"]],
    ],
)
def test_remarks_other_work_and_calls_allowed_later_propose_nothing(memory, cli, runs):
    play(memory, *runs)
    assert proposed(cli) == []


@pytest.mark.parametrize(
    "refusal",
    [
        "PreToolUse:Bash hook error: rejected by user policy",
        "hotstove: this call goes against this project's rule",
        "Permission to use Bash with command npm test has been denied.",
        "The user has specified a rule which prevents you from using this specific tool call.",
        "Tool execution denied by policy.",
        "command blocked by the sandbox",
        "[Request interrupted by user for tool use]",
    ],
)
def test_only_a_persons_refusal_counts(memory, cli, refusal):
    play(memory, SWAP, SWAP, refusal=refusal)
    assert proposed(cli) == []


def transcript(host, session, cwd, calls):
    """`calls` has each call's command, its time, and the words of its refusal or ""."""
    records = {
        "claude-code": [],
        "codex": [{"type": "session_meta", "payload": {"id": session, "cwd": cwd}}],
        "gemini-cli": [{"sessionId": session, "projectHash": "x", "startTime": "", "directories": [cwd]}],
        "opencode": [{"info": {"id": f"ses_{session}", "directory": cwd}, "messages": []}],
    }[host]
    for command, at, refusal in calls:
        stamp, input = {"timestamp": datetime.fromtimestamp(at, UTC).isoformat()}, {"command": command}
        if host == "claude-code":
            use = {"type": "tool_use", "id": command, "name": "Bash", "input": input}
            result = {
                "type": "tool_result",
                "tool_use_id": command,
                "content": refusal,
                "is_error": bool(refusal),
            }
            for kind, block in (("assistant", use), ("user", result)):
                records.append(
                    stamp | {"type": kind, "sessionId": session, "cwd": cwd, "message": {"content": [block]}}
                )
        elif host == "codex":
            use = {"type": "function_call", "name": "shell_command", "arguments": json.dumps(input)}
            result = {
                "type": "function_call_output",
                "output": refusal or "Exit code: 0\nWall time: 1 seconds\nOutput:\n",
            }
            records += [
                stamp | {"type": "response_item", "payload": each | {"call_id": command}}
                for each in (use, result)
            ]
        elif host == "gemini-cli":
            result = [{"functionResponse": {"response": {"error": refusal} if refusal else {"output": "ok"}}}]
            call = {"id": command, "name": "run_shell_command", "args": input, "result": result}
            call["status"] = "cancelled" if refusal else "success"
            records.append(stamp | {"id": command, "type": "gemini", "toolCalls": [call]})
        else:
            state = {"status": "error" if refusal else "completed", "error": refusal, "input": input}
            part = {"type": "tool", "tool": "bash", "callID": command, "state": state}
            records[0]["messages"].append({"info": {"id": command, "role": "assistant"}, "parts": [part]})
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.mark.parametrize("host", REFUSALS)
def test_a_scan_finds_each_hosts_refusals_and_keeps_no_prompt(host, cli, project, tmp_path):
    for session in "ab":
        calls = [("npm test", 1.7e9, REFUSALS[host]), ("pnpm test", 1.7e9 + 5, "")]
        (tmp_path / f"{session}.jsonl").write_text(transcript(host, session, str(project), calls))
        assert cli("scan", tmp_path / f"{session}.jsonl", "--json")["calls"] == 1
    assert proposed(cli) == [(["npm test"], "pnpm test")]
    assert "It would have held 2 recorded calls in 2 runs" in cli("review", input="s\n").stdout
    cli("export", tmp_path / "all.jsonl")
    assert SAID not in (tmp_path / "all.jsonl").read_text()


@pytest.mark.parametrize("host", REFUSALS)
def test_hooks_find_each_hosts_refusals(host, cli, project, tmp_path):
    for session in "ab":
        file, refused, accepted = (
            tmp_path / f"{session}.jsonl",
            {"command": "npm test"},
            {"command": "pnpm test"},
        )
        file.write_text(transcript(host, session, str(project), [("npm test", time.time(), REFUSALS[host])]))
        if host == "opencode":
            state = {"status": "error", "error": REFUSALS[host], "input": refused}
            call = {"sessionID": session, "tool": "bash"}
            update = {
                "type": "message.part.updated",
                "properties": {"part": call | {"callID": "1", "state": state}},
            }
            events = [
                {"hook": "event", "event": update},
                {
                    "hook": "tool.execute.after",
                    "input": call | {"callID": "2", "args": accepted},
                    "output": {},
                },
            ]
        else:
            gemini = host == "gemini-cli"
            before, after = ("BeforeTool", "AfterTool") if gemini else ("PreToolUse", "PostToolUse")
            tool = {"tool_name": "run_shell_command" if gemini else "Bash"}
            events = [
                tool | {"hook_event_name": before, "tool_input": refused, "tool_use_id": "npm test"},
                tool | {"hook_event_name": after, "tool_input": accepted, "tool_use_id": "pnpm test"},
                {"hook_event_name": "Stop" if host == "codex" else "SessionEnd"},
            ]
        for event in events:
            base = {"session_id": session, "cwd": str(project), "transcript_path": str(file)}
            respond(host, json.dumps(base | event).encode())
    assert proposed(cli) == [(["npm test"], "pnpm test")]


def test_claude_code_may_tell_of_a_refusal_at_the_end_of_a_batch(cli, project):
    for session in "ab":
        refused = {"tool_name": "Bash", "tool_input": {"command": "npm test"}, "tool_response": NO}
        for event in (
            {"hook_event_name": "PostToolBatch", "tool_calls": [refused]},
            {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "pnpm test"}},
        ):
            respond("claude-code", json.dumps(event | {"session_id": session, "cwd": str(project)}).encode())
    assert proposed(cli) == [(["npm test"], "pnpm test")]
