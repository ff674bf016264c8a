import json

import pytest
from transcripts.samples import (
    SAMPLES,
    TIME,
    calls_of,
    codex,
    codex_call,
    codex_custom,
    codex_item,
    codex_meta,
    codex_reply,
    jsonl,
    outcomes,
    read_bytes,
)

from hotstove.transcripts import source
from hotstove.transcripts.source import zstd

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x\n+y\n*** End Patch"
MISMATCH = "apply_patch verification failed: Failed to find expected lines"
SCRIPT_FAILED = "Script failed\nWall time 0.0 seconds\nOutput:\n\nScript error:\n"


def test_an_event_and_a_reply_are_one_call(tmp_path):
    item = codex_item("CommandExecution", "a", status="failed", exit_code=3, aggregated_output="boom")
    request = codex_call("a", cmd="make", workdir="api", yield_time_ms=1)
    reply = codex_reply("a", "replaced by a hook")
    (call,) = calls_of(tmp_path, codex_meta(), codex_item("UserMessage", "u"), request, item, reply, item)
    assert call[:8] == ("codex:s", "a", "Bash", {"command": "make"}, False, "boom", 3, "/shop/api")
    assert (call.user_turn, call.start) == (True, "/shop")


def test_polls_are_folded_into_their_command(tmp_path):
    assert calls_of(tmp_path, *SAMPLES["codex"][:4]) == []
    assert outcomes(calls_of(tmp_path, *SAMPLES["codex"])) == [("a", False, 2, "caféno"), ("b", True, 0, "")]


def test_requests_before_any_reply_share_a_turn(tmp_path):
    a, b, c = (codex_call(name, cmd="ls") for name in "abc")
    replies = [codex_reply(name, "", "exited with code 0") for name in "abc"]
    calls = calls_of(tmp_path, codex_meta(), a, b, *replies[:2], c, replies[2])
    assert [call.turn for call in calls] == ["a", "a", "c"]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (json.dumps({"output": "boom", "metadata": {"exit_code": 1}}), [("a", False, 1, "boom")]),
        ("Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1", [("a", True, 0, "Exit code: 1")]),
        ("failed in sandbox", [("a", False, None, "failed in sandbox")]),
        ("Command blocked by PreToolUse hook: no", []),
        ("exec command rejected by user", []),
        ("Wall time: 2.0 seconds\naborted by user", []),
    ],
)
def test_older_replies(tmp_path, reply, expected):
    request = codex_call("a", "shell", command=["bash", "-lc", "make all"])
    calls = calls_of(tmp_path, codex_meta(), request, codex_reply("a", reply))
    assert outcomes(calls) == expected
    assert all(call.input == {"command": "make all"} for call in calls)


def test_rollouts_without_envelopes(tmp_path):
    items = codex_call("a", cmd="ls"), codex_reply("a", "", "exited with code 0")
    header = {"id": "old", "timestamp": TIME, "instructions": None}
    (call,) = calls_of(tmp_path, header, *(item["payload"] for item in items))
    assert call.run == "codex:old"


@pytest.mark.parametrize(
    ("request_", "reply"),
    [
        (codex_custom("a", "apply_patch", PATCH), MISMATCH),
        (
            codex_custom("a", "exec", f"await tools.apply_patch({json.dumps(PATCH)})"),
            SCRIPT_FAILED + MISMATCH,
        ),
        (codex_custom("a", "exec", f"await tools.apply_patch(`{PATCH}`)"), SCRIPT_FAILED + MISMATCH),
    ],
)
def test_a_patch_mismatch_has_no_event(tmp_path, request_, reply):
    (call,) = calls_of(tmp_path, codex_meta(), request_, codex_reply("a", reply))
    assert call[2:6] == ("apply_patch", {"command": PATCH}, False, MISMATCH)


def test_a_script_gives_its_inner_calls(tmp_path):
    command = {"command": ["pwsh.exe", "-Command", "dir"], "cwd": "file:///C:/my%20shop", "exit_code": 0}
    calls = calls_of(
        tmp_path,
        codex_meta(),
        codex_custom("x", "exec", f"await tools.apply_patch({json.dumps(PATCH)})"),
        codex_item("FileChange", "1", changes={"/shop/a.py": {"type": "update"}}),
        codex_item("FileChange", "2", changes={"/shop/b": {"type": "add", "content": "hi\n"}}),
        codex_item("CommandExecution", "3", **command),
        codex_item("CommandExecution", "4", status="declined"),
        codex_item("CommandExecution", "5", source="user_shell"),
        codex_reply("x", SCRIPT_FAILED + "Command blocked by PreToolUse hook: no"),
    )
    rebuilt = "*** Begin Patch\n*** Add File: /shop/b\n+hi\n*** End Patch"
    assert [call.input["command"] for call in calls] == [PATCH, rebuilt, "dir"]
    assert calls[-1].cwd == "C:/my shop"


def test_an_mcp_error_in_an_older_event(tmp_path):
    result = {"Ok": {"isError": True, "content": [{"text": "no"}]}}
    end = codex("event_msg", type="mcp_tool_call_end", call_id="a", result=result)
    (call,) = calls_of(tmp_path, codex_meta(), codex_call("a", "get", "mcp__db"), end, codex_reply("a", "no"))
    assert call[2:6] == ("mcp__db__get", {}, False, "no")


def test_a_subagent_leaves_its_parents_history_alone(tmp_path):
    records = [
        codex_meta(id="child", session_id="s", subagent_history_start_ordinal=3),
        codex_meta(),
        codex_item("CommandExecution", "copied"),
        codex_item("UserMessage", "task"),
        codex_item("CommandExecution", "own"),
    ]
    (call,) = calls_of(tmp_path, *({**record, "ordinal": n} for n, record in enumerate(records)))
    assert (call.run, call.call_id, call.user_turn) == ("codex:s/child", "own", False)


def test_a_fork_skips_turns_older_than_itself(tmp_path):
    before, fork, after = (f"0190000{n}-0000-7000-8000-000000000000" for n in range(3))
    calls = calls_of(
        tmp_path,
        codex_meta(id=fork, forked_from_id="s"),
        codex_meta(),
        codex("turn_context", turn_id=before),
        codex_item("CommandExecution", "copied"),
        codex("turn_context", turn_id=after),
        codex_item("CommandExecution", "own"),
    )
    assert [(call.run, call.call_id) for call in calls] == [(f"codex:{fork}", "own")]


def test_a_rollout_that_is_compressed_after_a_scan_counts_once(home, cli):
    rollout = home / ".codex/sessions/2026/01/02/rollout-1.jsonl"
    rollout.parent.mkdir(parents=True)
    rollout.write_text(jsonl(SAMPLES["codex"]))
    assert cli("scan", "--json")["calls"] > 0
    rollout.unlink()
    later = codex_call("later"), codex_reply("later", "Exit code: 0\nWall time: 0 seconds\nOutput:\n")
    for records, new in ((SAMPLES["codex"], 0), ([*SAMPLES["codex"], *later], 1)):
        rollout.with_suffix(".jsonl.zst").write_bytes(zstd.compress(jsonl(records).encode()))
        assert cli("scan", "--json")["calls"] == new


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        (zstd.compress(b"\n" * 1000)[:-3], "the zstd data is cut short"),
        (b"\x28\xb5\x2f\xfd" + b"\xff" * 20, "the zstd data is damaged: "),
        (zstd.compress(b"x" * 1_000_000), "the zstd data expands more than 250 times"),
    ],
    ids=["cut", "damaged", "bomb"],
)
def test_a_bad_compressed_rollout_gives_the_calls_before_the_fault(tmp_path, monkeypatch, rest, reason):
    monkeypatch.setattr(source, "MAX_LINE", 2000)
    calls, [(_, said)] = read_bytes(tmp_path, zstd.compress(jsonl(SAMPLES["codex"]).encode()) + rest)
    assert calls == calls_of(tmp_path, *SAMPLES["codex"])
    assert said.startswith(reason)
