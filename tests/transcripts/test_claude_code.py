import pytest
from transcripts.samples import EPOCH, calls_of, claude, claude_result, claude_use, outcomes

from hotstove.transcripts.records import RecordedCall


def notification(status, summary):
    return (
        f"<task-notification>\n<task-id>t1</task-id>\n<status>{status}</status>\n"
        f"<summary>{summary}</summary>\n</task-notification>"
    )


def test_a_call_has_the_directory_it_was_issued_in(tmp_path):
    calls = calls_of(
        tmp_path,
        claude("user", "go"),
        claude_use("a", cwd="/shop/api", message_id="m"),
        claude_result("a", "Exit code 2\nboom", error=True, cwd="/elsewhere"),
    )
    expected = RecordedCall("claude-code:s", "a", "Bash", {"command": "make"}, False, "boom", 2, "/shop/api")
    assert calls == [expected._replace(at=EPOCH, turn="m", user_turn=True, start="/shop", requests=("m",))]


@pytest.mark.parametrize(
    ("content", "error", "exit_code", "output"),
    [
        ("<tool_use_error>No match</tool_use_error>", True, None, "No match"),
        ("Exit code 1", True, 1, ""),
        ("Exit code 1\nis just text", False, None, "Exit code 1\nis just text"),
        ("Exit code 1\nPermission to use x", True, 1, "Permission to use x"),
        ("a\n\n<system-reminder>\nhook\n</system-reminder>\n", False, None, "a"),
        (
            [{"type": "text", "text": "a"}, {"type": "image"}, {"type": "text", "text": "b"}],
            False,
            None,
            "a\nb",
        ),
    ],
)
def test_output_is_unwrapped(tmp_path, content, error, exit_code, output):
    calls = calls_of(tmp_path, claude_use("a"), claude_result("a", content, error))
    assert outcomes(calls) == [("a", not error, exit_code, output)]


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("The user doesn't want to proceed with this tool use.", {}),
        ("Exit code 137\n[Request interrupted by user for tool use]", {}),
        ("PreToolUse:Bash hook error: no", {}),
        ("<tool_use_error>Cancelled: parallel tool call Bash(x) errored</tool_use_error>", {}),
        ("any reason", {"toolDenialKind": "user-rejected"}),
    ],
)
def test_a_call_that_never_ran_passes_the_persons_turn_on(tmp_path, content, fields):
    stopped = claude_use("a"), claude_result("a", content, True, **fields)
    calls = calls_of(tmp_path, claude("user", "go"), *stopped, claude_use("b"), claude_result("b"))
    assert [(call.call_id, call.user_turn) for call in calls] == [("b", True)]


@pytest.mark.parametrize("early", [True, False])
def test_a_background_call_takes_its_outcome_from_the_notification(tmp_path, early):
    moved = claude_result("a", "Command running", toolUseResult={"backgroundTaskId": "t1"})
    text = notification("failed", 'Background command "exit code 0" failed with exit code 5')
    queued = {"type": "queue-operation", "sessionId": "s", "content": text}
    assert calls_of(tmp_path, claude_use("a"), moved) == []
    middle = (queued, moved) if early else (moved, queued)
    calls = calls_of(tmp_path, claude_use("a"), *middle, claude("user", text))
    assert outcomes(calls) == [("a", False, 5, "")]


def test_a_stopped_background_call_has_no_outcome(tmp_path):
    moved = claude_result("a", "Command running in background with ID: t1. Output is being written")
    assert calls_of(tmp_path, claude_use("a"), moved, claude("user", notification("killed", ""))) == []


@pytest.mark.parametrize(
    ("record", "is_person"),
    [
        (claude("user", "<command-name>/fix</command-name>"), True),
        (claude("attachment", "", attachment={"type": "queued_command", "prompt": "stop"}), True),
        (claude("user", "go", promptSource="sdk", turnOrigin="sdk"), True),
        (claude("user", "check the build", scheduledTaskId="c1"), False),
        (claude("user", "check the build", turnOrigin="scheduled"), False),
        (claude("user", "check the build", wakeupSource="loop_wakeup"), False),
        (claude("user", "skill text", isMeta=True), False),
        (claude("user", "summary", isCompactSummary=True), False),
        (claude("user", notification("completed", "")), False),
        (claude("user", "task", isSidechain=True, agentId="x"), False),
    ],
)
def test_only_people_take_turns(tmp_path, record, is_person):
    (call,) = calls_of(tmp_path, record, claude_use("a"), claude_result("a"))
    assert call.user_turn is is_person


def test_subagents_have_their_own_runs(tmp_path):
    calls = calls_of(
        tmp_path,
        claude_use("a", isSidechain=True, agentId="x"),
        claude("user", "task", isSidechain=True, uuid="root"),
        claude_use("b", isSidechain=True, uuid="next", parentUuid="root"),
        claude_use("c", parent_tool_use_id="p1"),
        {"type": "system", "subtype": "task_started", "session_id": "s", "task_id": "y", "tool_use_id": "p2"},
        claude_use("d", parent_tool_use_id="p2"),
        claude_use("e"),
        *map(claude_result, "abcde"),
    )
    assert [call.run.removeprefix("claude-code:") for call in calls] == ["s/x", "s/root", "s/p1", "s/y", "s"]


def test_copied_records_are_not_new_calls(tmp_path):
    fork = {"sessionId": "new", "forkedFrom": {"sessionId": "s"}}
    resumed = claude_use("b"), claude_result("b")
    own = claude_use("c", sessionId="new"), claude_result("c", sessionId="new")
    calls = calls_of(tmp_path, claude_use("a", **fork), claude_result("a", **fork), *resumed, *resumed, *own)
    assert [(call.run, call.call_id) for call in calls] == [("claude-code:s", "b"), ("claude-code:new", "c")]


def test_history_copied_by_fork_session_belongs_to_the_session_that_made_it(tmp_path):
    copied = claude_use("a", sessionId="new", requestSessionId="s"), claude_result("a", sessionId="new")
    own = claude_use("b", sessionId="new"), claude_result("b", sessionId="new")
    calls = calls_of(tmp_path, *copied, *own)
    assert [(call.run, call.call_id) for call in calls] == [("claude-code:s", "a"), ("claude-code:new", "b")]


def test_stream_json_states_its_directory_once(tmp_path):
    init = {"type": "system", "subtype": "init", "session_id": "z", "cwd": "/shop"}
    records = [
        {"type": record["type"], "session_id": "z", "message": record["message"]}
        for record in (claude_use("a"), claude_result("a"))
    ]
    (call,) = calls_of(tmp_path, init, *records)
    assert (call.run, call.cwd, call.start, call.at) == ("claude-code:z", "/shop", "/shop", None)
