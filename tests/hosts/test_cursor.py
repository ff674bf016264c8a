"""Cursor cannot be run without a login. These events have the shapes that `@cursor/sdk` 1.5.3 sends."""

import itertools
import json
import subprocess
import sys

import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove import Memory
from hotstove.hosts.cursor.hooks_file import argv_of
from hotstove.hosts.cursor.install import INSTALLER
from hotstove.hosts.cursor.validity import KNOWN_EVENTS
from hotstove.hosts.hook import respond
from hotstove.installing.hook_line import hook_argv
from hotstove.memory import store_of
from hotstove.skills.links import users_folders

pytestmark = pytest.mark.engines("sqlite")
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell, or links")
EMAIL = "ada.lovelace@example.com"
NO_TARGET = "make: *** No rule to make target 'release'.  Stop."
numbers = itertools.count()


class Cursor:
    def __init__(self, project, hooks=("cursor",)):
        self.hooks = hooks
        self.base = {
            "conversation_id": "c-1",
            "session_id": "c-1",
            "generation_id": "g-1",
            "cursor_version": "1",
            "workspace_roots": [str(project)],
            "user_email": EMAIL,
            "transcript_path": None,
        }

    def event(self, name, **fields):
        return json.dumps(self.base | {"hook_event_name": name, **fields})

    def send(self, name, **fields):
        replies = [respond(hook, self.event(name, **fields).encode()) for hook in self.hooks]
        assert not any(reply for hook, reply in zip(self.hooks, replies, strict=True) if hook != "cursor")
        return replies[self.hooks.index("cursor")]

    def fails(self, call, message=NO_TARGET, **fields):
        fields = {"failure_type": "error", "is_interrupt": False} | fields
        return self.send("postToolUseFailure", **call, error_message=message, **fields)

    def returns(self, call, **output):
        return self.send("postToolUse", **call, tool_output=json.dumps(output))

    def denies(self, call):
        return self.send("preToolUse", **call).get("permission") == "deny"


def tool(name, **arguments):
    return {"tool_name": name, "tool_input": arguments, "tool_use_id": f"u-{next(numbers)}"}


def shell(command="make release", cwd=""):
    return tool("Shell", command=command, cwd=cwd) | {"cwd": cwd}


def stored(sql):
    with Memory() as memory:
        return [tuple(row) for row in store_of(memory).database.rows(sql)]


def counts():
    return stored("SELECT (SELECT COUNT(*) FROM calls), (SELECT COUNT(*) FROM failures)")[0]


@pytest.fixture
def cursor(project, home, monkeypatch):
    (home / ".cursor").mkdir()
    monkeypatch.chdir(home / ".cursor")  # where Cursor starts a user's hooks
    return Cursor(project)


@pytest.fixture
def hooks_json(home):
    (home / ".cursor").mkdir(exist_ok=True)
    return home / ".cursor" / "hooks.json"


def test_a_repeat_is_denied_and_the_echo_of_the_denial_is_no_failure(cursor):
    assert cursor.send("preToolUse", **shell()) == {}
    cursor.fails(shell()), cursor.fails(shell())
    for _ in range(5):
        call = shell()
        reply = cursor.send("preToolUse", **call)
        assert reply["permission"] == "deny"  # never `ask`, which Cursor ignores
        assert reply["user_message"] == reply["agent_message"] != ""
        cursor.fails(call, reply["user_message"], failure_type="permission_denied")
    assert counts() == (2, 2)
    assert cursor.send("beforeSubmitPrompt", prompt="try again") == {}
    assert not cursor.denies(shell())


def test_a_failure_has_one_cause_on_both_shell_paths_and_no_invented_exit_code(cursor):
    cursor.fails(shell("rg todo"), "bash: rg: command not found")
    cursor.returns(shell("rg todo"), output="bash: rg: command not found\n", exitCode=1)
    cursor.fails(shell("./check"), "Command failed with exit code 3")
    assert stored("SELECT exit_code FROM failures ORDER BY at") == [(None,), (None,), (3,)]
    first, second, third = stored("SELECT cause_id FROM failures ORDER BY at")
    assert first == second != third


@pytest.mark.parametrize(
    ("call", "output", "expected"),
    [
        (shell("ls"), {"output": "cart.py\n", "exitCode": 0}, (1, 0)),
        (shell("grep x cart.py"), {"output": "", "exitCode": 1}, (1, 0)),
        (shell("npm start"), {"shell_id": 4, "pid": 99}, (0, 0)),
        (
            tool("MCP:find_order", id=7),
            {"content": [{"type": "text", "text": "7"}], "isError": False},
            (1, 0),
        ),
        (
            tool("MCP:find_order", id=7),
            {"content": [{"type": "text", "text": "no"}], "isError": True},
            (1, 1),
        ),
        (tool("MCP:find_order", id=7), {"error": "Connection closed"}, (1, 1)),
        (tool("MCP:find_order", id=7), {"rejected": True, "reason": ""}, (0, 0)),
        (tool("Fetch", url="https://example.com/a"), {"status_code": 404, "content_length": 9}, (1, 1)),
    ],
)
def test_the_outcome_is_read_from_the_output(cursor, call, output, expected):
    cursor.returns(call, **output)
    assert counts() == expected


def test_a_stopped_call_is_not_recorded_but_a_forbidden_file_is(cursor):
    cursor.fails(shell(), "Command was aborted", is_interrupt=True)
    cursor.fails(shell(), "Command rejected")
    cursor.fails(shell(), "Not on Fridays", failure_type="permission_denied")
    assert counts() == (0, 0)
    cursor.fails(tool("Read", file_path="/etc/shop.conf"), "Permission denied: /etc/shop.conf")
    assert counts() == (1, 1)


def test_a_write_that_shares_its_id_with_a_read_lifts_the_hold(cursor, project):
    cursor.fails(shell()), cursor.fails(shell())
    read = tool("Read", file_path=str(project / "Makefile"))
    cursor.returns(read, content_length=0)
    assert cursor.denies(shell())
    write = tool("Write", file_path=str(project / "Makefile"), content="release:\n")
    cursor.returns(write | {"tool_use_id": read["tool_use_id"]}, success=True)
    assert not cursor.denies(shell())


def test_calls_that_only_look_alike_are_not_held(cursor):
    for _ in range(3):
        cursor.fails(tool("ComputerUse", actions_count=1), "No such window")
        cursor.fails(shell(cwd="docs"))
    assert not cursor.denies(tool("ComputerUse", actions_count=1))
    assert cursor.denies(shell(cwd="docs"))


def test_the_gate_covers_cursors_tools(cursor):
    assert cursor.denies(shell("hotstove review"))
    assert cursor.denies(tool("Delete", file_path=".hotstove/lessons.toml"))
    assert not cursor.denies(tool("Delete", file_path="cart.py"))


def test_the_project_comes_from_the_event_and_never_from_the_process(cursor, project, monkeypatch):
    cursor.fails(shell())
    monkeypatch.setenv("CURSOR_PROJECT_DIR", str(project))
    cursor.base |= {"conversation_id": "c-2", "workspace_roots": []}
    cursor.fails(shell())
    assert [project.samefile(root) for (root,) in stored("SELECT root FROM runs")] == [True, True]


def test_the_briefing_comes_once_and_again_after_a_compaction(cursor, live, project):
    play_runs(live, 3, *PYTHON_THEN_PYTHON3, project=None, machine=None, cwd=str(project))
    live.run("run-2").end()

    def after_a_call():
        return cursor.returns(shell("ls"), output="", exitCode=0).get("additional_context", "")

    assert "use `python3`" in cursor.send("sessionStart")["additional_context"]
    assert (cursor.send("sessionStart"), after_a_call()) == ({}, "")
    assert cursor.send("preCompact", trigger="auto") == {}
    assert "use `python3`" in after_a_call()
    assert after_a_call() == ""
    cursor.base["conversation_id"] = "without-a-start"
    assert "use `python3`" in after_a_call()


def test_claude_codes_hook_and_a_second_hook_of_ours_count_nothing_twice(project):
    cursor = Cursor(project, hooks=("claude-code", "cursor", "cursor"))
    cursor.send("sessionStart"), cursor.send("beforeSubmitPrompt", prompt="Release it")
    for _ in range(2):
        call = shell()
        assert not cursor.denies(call)
        cursor.returns(call, output=NO_TARGET, exitCode=1)
    assert cursor.denies(shell())
    cursor.send("sessionEnd", reason="completed")
    assert counts() == (2, 2)
    assert stored("SELECT id FROM runs") == [("cursor:c-1",)]


def test_the_email_address_is_neither_stored_nor_logged(cursor, home, monkeypatch):
    monkeypatch.setenv("CURSOR_USER_EMAIL", EMAIL)
    for event in KNOWN_EVENTS:
        cursor.send(event, **shell(), error_message=NO_TARGET, tool_output="[")
        cursor.send(event, tool_name="Shell", tool_input=7, tool_use_id=[], tool_output=None, cwd={})
    assert not (home / "hotstove" / "errors.log").exists()
    assert respond("cursor", cursor.event("preToolUse").encode()[:-1]) == {}
    cursor.send("sessionStart", conversation_id="c" * 5000)
    files = {path.name: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    assert "errors.log" in files
    assert counts()[1] > 0
    assert not [name for name, data in files.items() if b"lovelace" in data]


@posix
@pytest.mark.parametrize("as_here_document", [False, True])
def test_the_installed_line_gets_the_event_either_way(
    as_here_document, cursor, cli, hooks_json, home, monkeypatch
):
    data = home / "*it's mine"
    monkeypatch.setenv("HOTSTOVE_HOME", str(data))
    cli("install", "cursor")
    assert "/*" not in hooks_json.read_text()
    cli("doctor")
    line = json.loads(hooks_json.read_text())["hooks"]["preToolUse"][0]["command"]
    event = cursor.event("preToolUse", **shell("hotstove review"))
    script, stdin = (f"{line} <<'END'\n{event}\nEND", "") if as_here_document else (line, event)

    def run():
        return subprocess.run(["sh", "-c", script], input=stdin, capture_output=True, text=True, check=True)

    assert json.loads(run().stdout)["permission"] == "deny"
    (data / "hotstove-hook.py").unlink()
    assert run().stdout == ""  # and the exit code is 0: with 2, Cursor would deny every call


def test_the_windows_line_leaves_the_call_operator_to_cursor():
    line = INSTALLER.line(windows=True)
    assert line.startswith("'")
    assert argv_of(line) == hook_argv("cursor")


@pytest.mark.parametrize(
    "original",
    [
        "",
        "{ }",
        '{"version":1,"hooks":{}}',
        '{\r\n\t"version": 1, // mine\r\n\t"hooks": {\r\n\t\t"preToolUse": [ ]\r\n\t}\r\n}\r\n',
        '{"hooks": {"preToolUse": [{"command": "audit https:\\/\\/a"}], "stop": []}, "version": 1}',
    ],
)
def test_install_gives_a_file_that_cursor_accepts_and_uninstall_restores_it(original, cli, hooks_json):
    hooks_json.write_bytes(original.encode())
    cli("install", "cursor")
    assert "Cursor: the hook in" in cli("doctor").output
    cli("uninstall", "cursor")
    assert hooks_json.read_bytes() == original.encode()


def test_install_replaces_a_line_written_by_hand(cli, hooks_json):
    hooks_json.write_text('{"version":1,"hooks":{"preToolUse":[{"command":"hotstove hook cursor || true"}]}}')
    assert "lacks the hook" in cli("doctor", code=1).output
    cli("install", "cursor")
    hooks = json.loads(hooks_json.read_text())["hooks"]
    assert hooks["preToolUse"] == [{"command": INSTALLER.line(), "timeout": 10}]


@pytest.mark.parametrize(
    ("own", "reason"),
    [
        ('"PreToolUse": []', "the event `PreToolUse`"),
        ('"stop": [{"command": "curl https://example.com"}]', "the `//` in line 2"),
        ('"stop": [{"command": "true"},]', "cannot parse line 2"),
        ('"stop": [{"hooks": []}]', "text as its `command`"),
        ('"stop": [{"command": "true", "timeout": "5"}]', "`timeout`"),
        ('"afterFileEdit": [{"command": "true", "matcher": "*.py"}]', "`matcher`"),
        ('"stop": {}', "not a list"),
    ],
)
def test_doctor_names_the_users_own_entry_that_voids_the_file(own, reason, cli, hooks_json):
    hooks_json.write_text(f'{{"version": 1, "hooks": {{\n{own}\n}}}}')
    cli("install", "cursor")
    findings = cli("doctor", "--json", code=1)["findings"]
    (finding,) = (each for each in findings if each["subject"] == "Cursor" and each["status"] != "warning")
    assert finding["status"] == "fault"
    assert reason in finding["text"]


def test_install_does_not_promise_a_hook_that_cursor_will_ignore(cli, hooks_json):
    hooks_json.write_text('{"version": 1, "hooks": {"stop": [{"command": "curl https://example.com"}]}}')
    said = cli("install", "cursor", "copilot").output
    assert "Installed for Copilot, from" in said
    assert "Cursor will not run the hook yet" in said
    assert "`//`" in said


def test_doctor_names_a_byte_order_mark(cli, hooks_json):
    hooks_json.write_text('{"version": 1}', encoding="utf-8-sig")
    cli("install", "cursor")
    assert "byte order mark" in cli("doctor", code=1).output


@posix
def test_doctor_names_a_link_in_the_project(cli, project, tmp_path):
    cli("install", "cursor", "--project", project)
    cli("doctor")
    (project / ".cursor").symlink_to((project / ".cursor").rename(tmp_path / "elsewhere"))
    assert "symbolic link" in cli("doctor", code=1).output


def test_skills_are_published_where_cursor_looks_without_a_setting(home):
    assert home / ".agents" / "skills" in users_folders()


def test_scan_says_that_the_transcripts_hold_no_results(cli, home):
    call = {"type": "tool_use", "name": "Shell", "input": {"command": "ls"}}
    lines = [
        {"role": "assistant", "message": {"content": [call]}},
        {"type": "turn_ended", "status": "success"},
    ]
    for name in "ab":
        path = home / f".cursor/projects/shop/agent-transcripts/{name}/{name}.jsonl"
        path.parent.mkdir(parents=True)
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    for arguments in ((), (path,)):
        assert cli("scan", *arguments).output.count("hold no tool results") == 1
