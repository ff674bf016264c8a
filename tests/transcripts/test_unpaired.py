import json

import pytest

from hotstove.transcripts.reading import read_transcript


def use(n):
    return {
        "role": "assistant",
        "id": f"m{n}",
        "content": [{"type": "tool_use", "id": f"c{n}", "name": "Read"}],
    }


def lines(make):
    return lambda numbers: [record for n in numbers for record in make(n)]


# Each makes a file with one call in each turn, and no results.
FORMATS = {
    "chat": lines(lambda n: [use(n)]),
    "claude-code": lines(lambda n: [{"type": "assistant", "sessionId": "s", "message": use(n)}]),
    "codex": lines(
        lambda n: [
            {"type": "response_item", "payload": {"type": "reasoning"}},
            {
                "type": "response_item",
                "payload": {"type": "function_call", "call_id": f"c{n}", "name": "shell"},
            },
        ]
    ),
    "copilot": lambda numbers: (
        [
            {"type": "session.start", "data": {}},
            *lines(
                lambda n: [
                    {"type": "assistant.message", "data": {}},
                    {"type": "tool.execution_start", "data": {"toolCallId": f"c{n}", "toolName": "view"}},
                ]
            )(numbers),
        ]
    ),
    "gemini-cli": lines(lambda n: [{"type": "gemini", "id": f"m{n}", "toolCalls": [{"name": "read_file"}]}]),
    "opencode": lambda numbers: [
        {
            "info": {"id": "ses_1"},
            "messages": [
                {"info": {"id": f"m{n}"}, "parts": [{"type": "tool", "tool": "read", "callID": f"c{n}"}]}
                for n in numbers
            ],
        }
    ],
    "atif": lambda numbers: [
        {
            "schema_version": "ATIF-v1.4",
            "steps": [
                {
                    "step_id": n,
                    "source": "agent",
                    "tool_calls": [{"tool_call_id": n, "function_name": "read"}],
                }
                for n in numbers
            ],
        }
    ],
    "openhands": lines(lambda n: [{"id": n, "source": "agent", "action": "run", "args": {"command": "ls"}}]),
    "mini-swe-agent": lambda numbers: [
        {
            "trajectory_format": "mini-swe-agent-1",
            "messages": [{"role": "assistant", "content": f"```bash\nls {n}\n```"} for n in numbers],
        }
    ],
}


def reasons(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    skips = []
    assert not list(read_transcript(path, skips.append))
    return [skip.reason for skip in skips]


@pytest.mark.parametrize("name", FORMATS)
def test_calls_without_results_are_reported_except_the_last(name, tmp_path):
    path = tmp_path / "run.jsonl"
    assert reasons(path, FORMATS[name]([1])) == []
    assert reasons(path, FORMATS[name]([1, 2, 3])) == ["2 calls could not be paired with a result"]


def test_a_result_that_names_no_known_call_is_reported(tmp_path):
    records = [use(1), {"role": "tool", "tool_call_id": "other", "content": "a"}]
    assert reasons(tmp_path / "run.jsonl", records) == ["1 call could not be paired with a result"]


@pytest.mark.engines("sqlite")
def test_no_scan_of_such_a_file_says_that_it_has_no_new_calls(cli, tmp_path):
    reasons(path := tmp_path / "run.jsonl", [use(1), use(2)])
    for _ in range(2):
        assert cli("scan", str(path), "--json")["skipped"] == 1
    assert "No new calls" not in cli("scan", str(path)).output


RESUMPTIONS = {
    "claude-code": {"type": "user", "sessionId": "s", "isMeta": True, "message": {"content": "Continue"}},
    "codex": {"type": "event_msg", "payload": {"type": "user_message", "message": "Go on"}},
    "copilot": {"type": "session.resume", "data": {}},
    "gemini-cli": {"type": "user", "id": "u1", "content": "Go on"},
}


@pytest.mark.parametrize("name", RESUMPTIONS)
def test_a_call_that_was_cut_off_is_not_reported_once_the_session_is_resumed(name, tmp_path):
    path, calls, resumed = tmp_path / "run.jsonl", FORMATS[name], RESUMPTIONS[name]
    assert reasons(path, [*calls([1]), resumed, *calls([2])]) == []
    assert reasons(path, [*calls([1, 2]), resumed, *calls([3])]) == [
        "1 call could not be paired with a result"
    ]
