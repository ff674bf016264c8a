"""The hook before a call leaves the checkpoint to the next event, and nothing is lost by that."""

import json
import subprocess
import sys

import pytest

from hotstove.store.sqlite import SHORT_JOURNAL

pytestmark = pytest.mark.engines("sqlite")

FAILURE = {"error": "Exit code 127\nbash: nosuchtool: command not found"}


def send(event: str, call_id: str, command: str = "nosuchtool x", **more: str) -> str:
    payload = {"hook_event_name": event, "session_id": "s", "tool_name": "Bash", "tool_use_id": call_id}
    return subprocess.run(
        [sys.executable, "-m", "hotstove", "hook", "claude-code"],
        input=json.dumps(payload | {"tool_input": {"command": command}} | more),
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def test_the_journal_stays_only_while_a_call_runs(home):
    journal = home / "hotstove" / "hotstove.db-wal"
    send("SessionStart", "")
    for call_id in "ab":
        assert "deny" not in send("PreToolUse", call_id)
        assert journal.exists()
        send("PostToolUseFailure", call_id, **FAILURE)
        assert not journal.exists()
    assert "deny" in send("PreToolUse", "c")
    assert not journal.exists()


def test_the_journal_stays_short_if_no_call_reports_back(home):
    journal = home / "hotstove" / "hotstove.db-wal"
    for number in range(20):
        send("PreToolUse", f"call-{number}", f"echo {number}")
        assert not journal.exists() or journal.stat().st_size < SHORT_JOURNAL
