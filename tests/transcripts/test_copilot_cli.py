"""Copilot CLI 1.0.102 wrote `copilot_events.jsonl` against a scripted model. Its paths were changed, and its
prompts, hook records and telemetry removed."""

import json
from pathlib import Path

from hotstove.transcripts.reading import read_with_refusals

RECORDED = Path(__file__).with_name("copilot_events.jsonl")


def read(path):
    skips = []
    return list(read_with_refusals(path, skips.append)), skips


def test_a_recorded_session():
    calls, skips = read(RECORDED)
    assert not skips
    assert [(call.input.get("command", call.tool), call.ok, call.exit_code) for call in calls] == [
        ("nopex a", False, 127),
        ("view", False, None),
        ("write", True, None),
        ("edit", False, None),
        ("seq 9000; ls nope", False, 2),
        ("true", True, 0),
        ("nopey", False, 127),
        ("task", True, None),
        ("sleep 1; nopez", False, 127),
    ]
    assert calls[0].output == "/bin/bash: line 1: nopex: command not found"
    assert calls[4].output.startswith("1\n2\n")  # without "Output too large", which is not the cause
    assert [call.user_turn for call in calls] == [True] + [False] * 8
    assert calls[3].turn != calls[4].turn == calls[5].turn
    assert calls[6].run.startswith(f"{calls[0].run}/")
    assert {call.cwd for call in calls} == {"/home/ada/shop"}


def test_calls_that_never_ran_and_vs_codes_commands_are_not_counted(tmp_path):
    endings = [
        ("bash", {"success": False, "error": {"code": "denied", "message": "Denied by preToolUse hook: no"}}),
        (
            "bash",
            {"success": False, "error": {"code": "rejected", "message": "The user rejected this tool call."}},
        ),
        ("run_in_terminal", {"success": True}),
    ]
    records = []
    for number, (tool, ending) in enumerate(endings):
        call = {"toolCallId": str(number), "toolName": tool, "arguments": {"command": "make"}}
        records += [("tool.execution_start", call), ("tool.execution_complete", call | ending)]
    path = tmp_path / "events.jsonl"
    path.write_text("".join(json.dumps({"type": kind, "data": data}) + "\n" for kind, data in records))
    calls, (skip,) = read(path)
    assert [(call.call_id, call.stopped == "refused") for call in calls] == [("1", True)]
    assert "VS Code does not save" in skip.reason
