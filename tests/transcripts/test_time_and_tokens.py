"""Each call's seconds and tokens, from a transcript to the store."""

import json

import pytest
from transcripts import samples as s

from hotstove import Memory
from hotstove.errors import InputError
from hotstove.hosts.hook import respond
from hotstove.memory import store_of
from hotstove.transcripts import scanning
from hotstove.transcripts.scanning import Scan


def at(seconds, record):
    return record | {"timestamp": s.EPOCH + seconds}


def used(record, **usage):
    return record | {"message": record["message"] | {"usage": usage}}


def stored(memory, columns="seconds, tokens"):
    return [
        tuple(row)
        for row in store_of(memory).database.rows(f"SELECT {columns} FROM calls ORDER BY run_id, seq")
    ]


def scan(memory, path, records):
    path.write_text(s.jsonl(records))
    Scan(memory).read(path)
    return stored(memory)


def count(last, total):
    info = {"last_token_usage": {"total_tokens": last}, "total_token_usage": {"total_tokens": total}}
    return s.codex("event_msg", type="token_count", info=info)


def copilot(seconds, kind, **data):
    return at(seconds, {"type": kind, "data": data})


def opencode(*messages):
    return {"info": {"id": "ses_1"}, "messages": list(messages)}


def opencode_part(call_id, start, end):
    state = {"status": "completed", "output": "", "time": {"start": s.EPOCH + start, "end": s.EPOCH + end}}
    return {"type": "tool", "tool": "glob", "callID": call_id, "state": state}


def gemini(seconds, status, **tokens):
    message = s.gemini_call("a", status, output="Output: fine")
    return message | {"tokens": tokens, "toolCalls": [at(seconds, message["toolCalls"][0])]}


def hands(seconds, number, command, tokens):
    response = {"id": f"r{number}", "usage": {"total_tokens": tokens}}
    return at(seconds, s.hands_action(number, command=command)) | {
        "tool_call_metadata": {"model_response": response}
    }


CACHED = {"input_tokens": 1, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10}
OPENAI = {"prompt_tokens": 90, "completion_tokens": 11, "prompt_tokens_details": {"cached_tokens": 80}}
OPENCODE = {"input": 1, "output": 2, "reasoning": 4, "cache": {"read": 8, "write": 16}}
CASES = {
    "plain": ([s.plain(seconds=1.5, tokens=90), s.plain(seconds=0), s.plain()], [(1.5, 90), (0, None), (None, None)]),
    "Claude Code repeats a request's usage, and runs its calls in turn": (
        [
            used(s.claude_use("a", message_id="m"), **CACHED, output_tokens=1),
            at(49, s.claude_result("a")),
            used(s.claude_use("b", message_id="m"), **CACHED, output_tokens=10),
            at(51, s.claude_result("b")),
        ],
        [(49, 51), (2, 50)],
    ),
    "a refused call takes no share": (
        [
            used(s.claude_use("a", message_id="m"), input_tokens=9),
            used(s.claude_use("b", message_id="m"), input_tokens=9),
            at(60, s.claude_result("a", "The user doesn't want to proceed with this tool use.", error=True)),
            at(61, s.claude_result("b")),
        ],
        [(1, 9)],
    ),
    "waiting for a person is not a call's time, and zeros are unknown": (
        [
            used(s.claude_use("a"), input_tokens=0, output_tokens=0),
            at(60, s.claude_result("a", permissionDecision={"decision": "accept", "source": "user_temporary"})),
            at(60, s.claude_use("b")),
            at(9000, s.claude_result("b")),
            at(9000, s.claude_use("c")),
            at(9100, s.claude_result("c", toolUseResult={"durationMs": 250})),
        ],
        [(None, None), (None, None), (0.25, None)],
    ),
    "Codex counts after the replies, repeats itself, and polls": (
        [
            s.codex_meta(),
            s.codex_call("a", cmd="make"),
            s.codex_call("b", cmd="ls"),
            s.codex_reply("a", "", "running with session ID 7"),
            s.codex_reply("b", "", "exited with code 0"),
            count(100, 100),
            s.codex_call("p", "write_stdin", session_id=7),
            count(100, 100),
            at(49, s.codex_reply("p", "", "exited with code 2")),
            count(200, 300),
            count(999, 1299),  # a compaction
        ],
        [(0.1, 50), (49, 250)],
    ),
    "Codex has both a record and an event": (
        [
            s.codex_meta(),
            s.codex_custom("x", "exec", "script"),
            s.codex("token_usage_record", usage={"total_tokens": 7}),
            s.codex_item("CommandExecution", "a", exit_code=0, duration={"secs": 2, "nanos": 500_000_000}),
            s.codex_item("CommandExecution", "b", exit_code=0),
            s.codex_reply("x", "Script completed\nOutput:\n"),
            count(7, 7),
        ],
        [(2.5, 4), (None, 3)],
    ),
    "a command of a Codex script ends while a later script polls it": (
        [
            s.codex_meta(),
            *(s.codex_custom("x", "exec", "script"), s.codex_reply("x", ""), count(5, 5)),
            at(9, s.codex_custom("y", "exec", 'await tools.write_stdin({"session_id": 7})')),
            s.codex("event_msg", type="item_completed", started_at_ms=s.EPOCH * 1000 + 50,
                    item={"type": "CommandExecution", "id": "a", "process_id": "7"}),
            count(6, 11),
        ],
        [(None, 11)],
    ),
    "an early Codex counts first": (
        [
            s.codex_meta(),
            *(count(5, 5), s.codex_call("a", cmd="ls"), s.codex_reply("a", "", "exited with code 0")),
            *(count(6, 11), s.codex_call("b", cmd="ls"), s.codex_reply("b", "", "exited with code 0")),
            count(7, 18),
        ],
        [(0.1, 5), (0.1, 6)],
    ),
    "Gemini CLI": (
        [s.gemini_header(), gemini(0, "scheduled", total=5), gemini(3, "success", input=9, cached=8, thoughts=2)],
        [(3, 11)],
    ),
    "Copilot": (
        [
            copilot(0, "session.start", sessionId="s"),
            copilot(0, "assistant.message", apiCallId="r"),
            copilot(0, "tool.execution_start", toolCallId="a", toolName="fetch"),
            copilot(0, "permission.requested", requestId="q", permissionRequest={"toolCallId": "a"}),
            copilot(90, "permission.completed", requestId="q"),
            copilot(92, "tool.execution_complete", toolCallId="a", success=True),
            copilot(92, "session.usage_record", usage={"apiCallId": "r", "inputTokens": 9, "outputTokens": 1, "cacheReadTokens": 8}),
        ],
        [(2, 10)],
    ),
    "OpenCode 1": (
        [
            opencode(
                {
                    "info": {"id": "m", "role": "assistant", "tokens": {"total": 40}},
                    "parts": [
                        *(opencode_part("a", 0, 2), {"type": "step-finish", "tokens": OPENCODE}),
                        *(opencode_part("b", 5, 6), {"type": "step-finish", "tokens": {"total": 40}}),
                    ],
                }
            )
        ],
        [(2, 31), (1, 40)],
    ),
    "OpenCode 2": (
        [
            opencode(
                {
                    "id": "m",
                    "type": "assistant",
                    "tokens": OPENCODE,
                    "content": [
                        {"type": "tool", "id": "a", "name": "glob", "state": {"status": "completed"}, "time": {"ran": s.EPOCH, "completed": s.EPOCH + 4}}
                    ],
                }
            )
        ],
        [(4, 31)],
    ),
    "Cline": (
        [
            s.chat("user", "<task>go</task><environment_details></environment_details>"),
            s.chat("assistant", "<list_files><path>.</path></list_files>", metrics={"tokens": {"prompt": 9, "completion": 1, "cached": 8}}),
            s.chat("user", "[list_files for '.'] Result:\na"),
        ],
        [(None, 10)],
    ),
    "ATIF": ([s.atif(s.atif_step(1, {"a": {}, "b": {}}, {"a": "x", "b": "y"}, metrics=OPENAI))], [(None, 51), (None, 50)]),
    "OpenAI chat": ([at(1, s.chat_calls("a")) | {"usage": OPENAI}, at(4, s.chat_result("a", "x"))], [(3, 101)]),
    "OpenHands": (
        [
            hands(0, 1, "make", 10),
            at(30, s.hands_result(1, suffix="The command has no new output after 30 seconds")),
            hands(35, 3, "", 20),
            at(40, s.hands_result(3, exit_code=2)),
        ],
        [(35, 30)],
    ),
    "SWE-agent": ([{"trajectory": [{"action": "ls", "observation": "a", "execution_time": 0.25}]}], [(0.25, None)]),
    "figures that make no sense": (
        [
            used(s.claude_use("a", message_id="m"), input_tokens=10**30, output_tokens="7", cache_read_input_tokens=-1),
            at(-5, s.claude_result("a", toolUseResult={"durationMs": float("nan")})),
        ],
        [(None, None)],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_one_scan(memory, tmp_path, case):
    records, expected = CASES[case]
    assert scan(memory, tmp_path / "t.jsonl", records) == expected


@pytest.mark.parametrize("case", CASES)
def test_a_scan_after_every_line_ends_alike(memory, tmp_path, monkeypatch, case):
    monkeypatch.setattr(scanning, "BATCH", 1)
    records, expected = CASES[case]
    for end in range(1, len(records) + 1):
        scan(memory, tmp_path / "t.jsonl", records[:end])
    assert stored(memory) == expected


@pytest.mark.parametrize("key", ["seconds", "tokens"])
@pytest.mark.parametrize("value", [-1, "1,234", "n/a", True, [], float("inf"), float("nan"), 10**400])
def test_a_bad_figure_in_the_plain_format_is_named(tmp_path, key, value):
    calls, ((line, reason),) = s.read_bytes(tmp_path, s.jsonl([s.plain(**{key: value}), s.plain()]))
    assert (len(calls), line) == (1, 1)
    assert reason.startswith(f"`{key}` must be a number")


def test_figures_that_are_written_as_text_count_unless_they_are_ambiguous(memory, tmp_path):
    records = [s.plain(seconds="49.5", tokens="12000"), s.plain(tokens="12.000")]
    assert scan(memory, tmp_path / "t.jsonl", records) == [(49.5, 12000)]


def test_only_a_scanned_call_without_a_time_is_untimed(live, tmp_path):
    live.run("a").record("bash", {"command": "ls"}, ok=True, seconds=2, tokens=7)
    scan(live, tmp_path / "t.jsonl", [s.plain(at=s.TIME), s.plain()])
    assert stored(live, "seconds, tokens, timed") == [(2, 7, 1), (None, None, 1), (None, None, 0)]


@pytest.mark.parametrize(
    "figure", [{"seconds": -1}, {"seconds": float("nan")}, {"tokens": 1.5}, {"tokens": True}]
)
def test_the_library_names_a_bad_figure(live, figure):
    with pytest.raises(InputError, match=next(iter(figure))):
        live.run("a").record("bash", {"command": "ls"}, ok=True, **figure)
    assert stored(live) == []


def test_an_export_carries_the_figures(cli, tmp_path, monkeypatch):
    (tmp_path / "t.jsonl").write_text(s.jsonl([s.plain(seconds=1.5, tokens=2**33), s.plain(at=s.TIME)]))
    cli("scan", tmp_path / "t.jsonl")
    cli("export", tmp_path / "all.jsonl")
    monkeypatch.setenv("HOTSTOVE_HOME", str(tmp_path / "other"))
    monkeypatch.delenv("HOTSTOVE_DB", raising=False)
    cli("import", tmp_path / "all.jsonl")
    with Memory() as other:
        assert stored(other, "seconds, tokens, timed") == [(1.5, 2**33, 0), (None, None, 1)]


def hook(host, event, **fields):
    assert isinstance(
        respond(host, json.dumps({"hook_event_name": event, "session_id": "s", **fields}).encode()), dict
    )


def test_claude_codes_hook_gives_seconds_and_its_last_event_adds_tokens(live, tmp_path):
    path = tmp_path / "t.jsonl"
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "a"}
    hook("claude-code", "PostToolUseFailure", **call, error="Exit code 2", duration_ms=1500)
    assert stored(live, "seconds, tokens, timed") == [(1.5, None, 1)]
    records = [
        used(s.claude_use("a", message_id="m"), **CACHED),
        at(90, s.claude_result("a", "Exit code 2", True)),
    ]
    path.write_text(s.jsonl(records))
    hook("claude-code", "SessionEnd", transcript_path=str(path))
    assert stored(live) == [(1.5, 91)]
    assert scan(live, path, records) == [(1.5, 91)]
    assert store_of(live).database.rows("SELECT seconds, tokens FROM failures") == [(1.5, 91)]


@pytest.mark.parametrize("folder", ["", "packages/api"])
def test_a_hook_without_durations_or_ids_times_the_call_and_a_scan_adds_tokens(
    live, project, folder, tmp_path, monkeypatch
):
    (cwd := project / folder).mkdir(parents=True, exist_ok=True)  # the transcript does not name it
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "make"}, "cwd": str(cwd)}
    for seconds, event in ((0, "BeforeTool"), (4, "AfterTool")):
        monkeypatch.setattr("time.time", lambda seconds=seconds: s.EPOCH + seconds)
        hook(
            "gemini-cli", event, **call, timestamp=str(seconds), tool_response={"llmContent": "Output: fine"}
        )
    assert stored(live) == [(4, None)]
    assert scan(live, tmp_path / "t.jsonl", [s.gemini_header(), gemini(3, "success", total=5)]) == [(3, 5)]


def test_cursors_hook_gives_seconds(live):
    call = {"tool_name": "Shell", "tool_input": {"command": "ls"}, "tool_use_id": "a", "conversation_id": "s"}
    hook("cursor", "postToolUse", **call, cursor_version="2", tool_output='{"exitCode": 0}', duration=250)
    assert stored(live) == [(0.25, None)]
