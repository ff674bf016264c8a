import json

import pytest
from transcripts.samples import (
    SAMPLES,
    calls_of,
    gemini_call,
    gemini_header,
    gemini_user,
    jsonl,
    outcomes,
    read_bytes,
)

OLDER = "Command: make\nDirectory: (root)\nOutput: a\nError: (none)\nExit Code: 2\nSignal: (none)\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Output: a\nb\nExit Code: 3\nProcess Group PGID: 1", (False, 3, "a\nb")),
        ("Output: (empty)\nProcess Group PGID: 1", (True, 0, "")),
        ("Output: Exit Code: 1\nError: mine\nProcess Group PGID: 1", (True, 0, "Exit Code: 1\nError: mine")),
        ("Output: a\nSignal: 9\nProcess Group PGID: 1", (False, None, "a")),
        (OLDER + "Background PIDs: (none)\nProcess Group PGID: 1", (False, 2, "a")),
    ],
)
def test_a_commands_outcome_is_in_its_text(tmp_path, text, expected):
    wrapped = f"<untrusted_context>\n{text}\n</untrusted_context>\n\n<hook_context>x</hook_context>"
    assert outcomes(calls_of(tmp_path, gemini_header(), gemini_call("a", output=wrapped))) == [
        ("a", *expected)
    ]


def test_only_calls_that_ran_are_read_and_each_once(tmp_path):
    failed = gemini_call("d", "error", "read_file", error="File not found")
    calls = calls_of(
        tmp_path,
        gemini_header(),
        gemini_call("a", "scheduled"),
        gemini_call("b", "cancelled"),
        gemini_call("c", "error", error="Tool execution blocked: no"),
        failed,
        failed,
        {"$set": {"messages": [failed]}},
    )
    assert outcomes(calls) == [("d", False, None, "File not found")]


@pytest.mark.parametrize(
    ("text", "is_person"),
    [
        ("<hook_context>a</hook_context>\n\ngo\n<hook_context>b</hook_context>", True),
        ("<hook_context>a</hook_context>", False),
        ("<session_context>a</session_context>", False),
    ],
)
def test_only_people_take_turns(tmp_path, text, is_person):
    (call,) = calls_of(tmp_path, gemini_header(), gemini_user("u", text), gemini_call("a"))
    assert call.user_turn is is_person


@pytest.mark.parametrize("indent", [None, 2])
def test_the_whole_file_form_gives_the_same_calls(tmp_path, indent):
    header, *messages = SAMPLES["gemini-cli"]
    document = json.dumps({**header, "messages": messages}, indent=indent)
    assert read_bytes(tmp_path, document, "t.json") == (calls_of(tmp_path, header, *messages), [])


def test_a_subagents_parent_and_directory_come_from_its_place(tmp_path):
    parent = "00000000-0000-4000-8000-000000000000"
    folder = tmp_path / "chats" / parent
    folder.mkdir(parents=True)
    (tmp_path / ".project_root").write_text("/shop\n")
    records = gemini_header(kind="subagent"), gemini_user("u", "task"), gemini_call("a")
    (call,), _ = read_bytes(folder, jsonl(records))
    assert (call.run, call.cwd, call.user_turn) == (f"gemini-cli:{parent}/s", "/shop", False)


@pytest.mark.parametrize(
    "text",
    [
        "Command is running in background. PID: 7. Initial output:\nstarting",
        "<untrusted_context>\nCommand moved to background (PID: 7). Output hidden.\n</untrusted_context>",
        "<untrusted_context>\nOutput: long\n... [Tool output truncated to conserve memory]",
    ],
)
def test_a_command_whose_end_is_unknown_is_no_success(tmp_path, text):
    assert calls_of(tmp_path, gemini_header(), gemini_call("a", output=text)) == []


@pytest.mark.parametrize("folder", [".gemini", ".cache/.gemini"])
def test_scan_finds_chats_of_sandboxed_sessions_too(folder, home, cli):
    chats = home / folder / "tmp/shop/chats"
    chats.mkdir(parents=True)
    (chats / "session.jsonl").write_text(jsonl([gemini_header(), gemini_call("a")]))
    assert cli("scan", "--json")["calls"] == 1
