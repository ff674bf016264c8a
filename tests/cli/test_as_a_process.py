"""Commands and hooks as real processes, where each system has its own ways with arguments and pipes."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import EXAMPLES, NO_TARGET

from hotstove.installing.hook_line import hook_argv

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.usefixtures("project", "store_location")]


def hotstove(*arguments):
    done = subprocess.run([sys.executable, "-m", "hotstove", *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def test_a_lesson_is_stored_and_printed_as_it_was_typed(monkeypatch):
    monkeypatch.setenv("STAGE", "live")
    text = "Set $STAGE or %STAGE% before 部署."
    hotstove("teach", text, "--yes")
    assert text in hotstove("brief")


def test_run_passes_its_arguments_on_as_they_were_typed(project):
    (project / "a.txt").write_text("")
    words = ["*.txt", "~", "$PATH", "%PATH%"]
    script = "import json, sys; print(json.dumps(sys.argv[1:]))"
    assert json.loads(hotstove("run", "--absent", "x", "--", sys.executable, "-c", script, *words)) == words


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the shell expands patterns")
def test_scan_expands_a_pattern(project):
    shutil.copytree(EXAMPLES / "codex", project / "runs")
    assert json.loads(hotstove("scan", "ru*", "--json"))["runs"] == 4


def test_the_launcher_records_and_holds_from_a_folder_with_any_name(cli, home, project, monkeypatch):
    monkeypatch.setenv("HOTSTOVE_HOME", str(home / "Zoë's 数据"))
    cli("install", "claude-code")
    call = {
        "session_id": "s",
        "cwd": str(project),
        "tool_name": "Bash",
        "tool_input": {"command": "make 部署"},
    }

    def send(event, **fields):
        payload = json.dumps(call | {"hook_event_name": event, **fields}, ensure_ascii=False).encode()
        done = subprocess.run(hook_argv("claude-code"), input=payload, capture_output=True, check=True)
        return json.loads(done.stdout)

    error = f"Exit code 2\r\n{NO_TARGET['output'].replace('release', '部署')}\r\n"
    for name in "ab":
        send("PostToolUseFailure", tool_use_id=name, error=error)
    reply = send("PreToolUse", tool_use_id="c")["hookSpecificOutput"]
    assert reply["permissionDecision"] == "deny"
    assert "部署" in reply["permissionDecisionReason"]
