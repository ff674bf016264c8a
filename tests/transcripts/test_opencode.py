import json
import sqlite3
from contextlib import closing

import pytest
from transcripts.samples import EPOCH, calls_of, outcomes, read, read_bytes

from hotstove.transcripts.reading import read_with_refusals

NOW = int(EPOCH * 1000)
SESSION = {"id": "ses_1", "directory": "/shop", "time": {"created": NOW}}
SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE session (id, parent_id, directory, time_created);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
"""


def part(call_id, tool="bash", status="completed", **state):
    state = {"status": status, "input": {"command": "make"}, "time": {"end": NOW}, **state}
    return {"type": "tool", "tool": tool, "callID": call_id, "state": state}


def message(*parts, role="assistant", created=NOW):
    return {"info": {"id": "msg_1", "role": role, "time": {"created": created}}, "parts": list(parts)}


def export(*messages, **session):
    return {"info": SESSION | session, "messages": list(messages)}


def add_call(database, name, data=None):
    database.execute("INSERT INTO message VALUES (?, 'ses_1', ?, '{}')", [name, NOW])
    database.execute("INSERT INTO part VALUES (?, ?, ?)", [name, name, data or json.dumps(part(name))])


@pytest.fixture
def path(home):
    (home / ".local/share/opencode").mkdir(parents=True)
    return home / ".local/share/opencode/opencode.db"


@pytest.fixture
def database(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as opened:
        opened.executescript(SCHEMA)
        opened.execute("INSERT INTO session VALUES ('ses_1', NULL, '/shop', ?)", [NOW])
        yield opened


def test_outcomes(tmp_path):
    noted = "a\n\n<shell_metadata>\n{}\n</shell_metadata>".format
    parts = [
        part("ok", output="(no output)", metadata={"exit": 0}),
        part("bad", output="boom\n\n<hook_context>\nadvice\n</hook_context>", metadata={"exit": 3}),
        part("slow", output=noted("timeout"), metadata={"exit": None}),
        part("stopped", output=noted("User aborted the command"), metadata={"exit": None}),
        part("read", "read", "error", error="File not found: a"),
        part("unknown", "invalid", output="no such tool"),
        part("held", "read", "error", error="hotstove: held"),
        part("rejected", "edit", "error", error="The user rejected permission to use this tool call."),
        part("denied", "bash", "error", error="Not on a Friday"),
        part("waiting", "bash", "running"),
    ]
    calls, skips = read_bytes(tmp_path, json.dumps(export(message(*parts)), indent=2), "export.json")
    assert skips == []
    assert outcomes(calls) == [
        ("ok", True, 0, ""),
        ("bad", False, 3, "boom"),
        ("slow", False, None, "a\ntimeout"),
        ("read", False, None, "File not found: a"),
        ("unknown", False, None, "no such tool"),
    ]
    assert {(call.run, call.cwd, call.at, call.turn) for call in calls} == {
        ("opencode:ses_1", "/shop", EPOCH, "msg_1")
    }


@pytest.mark.parametrize("zero", [0.0, "0"])
def test_an_exit_code_that_another_program_has_rewritten(tmp_path, zero):
    saved = export(message(part("ok", output="", metadata={"exit": zero})))
    calls, _ = read_bytes(tmp_path, json.dumps(saved), "export.json")
    assert outcomes(calls) == [("ok", True, 0, "")]


def test_only_a_person_takes_a_turn(tmp_path):
    said = message({"type": "text", "text": "Go"}, role="user")
    automatic = message({"type": "text", "text": "Continue", "synthetic": True}, role="user")
    main = export(said, message(part("a")), automatic, message(part("b")))
    child = export(said, message(part("c")), id="ses_2", parentID="ses_1")
    assert [call.user_turn for call in calls_of(tmp_path, main, child)] == [True, False, False]


def test_a_forks_copied_history_is_no_call(tmp_path):
    fork = export(message(part("old"), created=NOW - 1), message(part("new")))
    assert [call.call_id for call in calls_of(tmp_path, fork)] == ["new"]


def test_a_database_in_use_is_found_and_read_again_when_only_its_log_grew(cli, database):
    for name in "ab":
        add_call(database, name)
        assert cli("scan", "--json")["calls"] == 1
    assert cli("scan", "--json")["calls"] == 0


def test_a_bad_row_is_named_and_the_database_is_left_as_it_was(database, path):
    add_call(database, "a", "[")
    add_call(database, "b")
    database.close()
    before = path.read_bytes()
    calls, skips = read(path)
    assert [call.call_id for call in calls] == ["b"]
    assert skips == [(None, "the row 'a' is not a JSON object")]
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


def test_a_foreign_or_damaged_database_is_reported(database, path):
    database.execute("DROP TABLE part")
    assert read(path) == ([], [(None, "a SQLite file, but not OpenCode's")])
    _, [(_, reason)] = read_bytes(path.parent, b"SQLite format 3\0" + b"x" * 200, "damaged")
    assert "cannot be read" in reason


def call_2(name, tool="shell", *texts, error=None, arguments=None, **metadata):
    """A call as OpenCode 2.2.5 stores it."""
    content = [{"type": "text", "text": text} for text in texts]
    result = {"status": "completed", "content": content, "metadata": metadata}
    if error:
        result = {"status": "error", "error": {"type": error, "message": texts[0]}}
    state = {"input": arguments or {"command": "make"}, **result}
    return {"type": "tool", "id": name, "name": tool, "state": state, "time": {"completed": NOW}}


def test_outcomes_in_an_export_of_version_2(tmp_path):
    advice = "\n\n<hook_context>\nadvice\n</hook_context>"
    content = [
        call_2("ok", "shell", "(no output)", exit=0),
        call_2("bad", "shell", "boom", "Exited with code 3", advice, exit=3),
        call_2("killed", "shell", "(no output)", "Killed by SIGKILL", signal="SIGKILL"),
        call_2("moved", "shell", "Command moved to the background", status="running"),
        call_2("started", "shell", "Moved", status="running", arguments={"background": True}),
        call_2("read", "read", f"File not found: a{advice}", error="tool.execution"),
        call_2("held", "read", "hotstove: held", error="unknown"),
        call_2("rule", "read", "Permission denied: read", error="permission.rejected"),
        call_2("declined", "edit", "The user declined this tool call", error="aborted"),
    ]
    info = {"id": "ses_1", "location": {"directory": "/shop"}}
    messages = [{"type": "user", "text": "Go"}, {"id": "msg_1", "type": "assistant", "content": content}]
    calls = calls_of(tmp_path, {"info": info, "messages": messages})
    (saved,) = tmp_path.glob("*.jsonl")
    assert [call.call_id for call in read_with_refusals(saved, print) if call.stopped == "refused"] == [
        "declined"
    ]
    assert outcomes(calls) == [
        ("ok", True, 0, ""),
        ("bad", False, 3, "boom"),
        ("killed", False, None, "Killed by SIGKILL"),
        ("started", True, None, "Moved"),
        ("read", False, None, "File not found: a"),
    ]
    assert (calls[0].user_turn, calls[0].cwd, calls[0].at) == (True, "/shop", EPOCH)


def test_a_copied_message_counts_once_and_an_unfinished_one_is_read(database, path):
    add_call(database, "a")
    database.executescript("""
        CREATE TABLE session_v2 AS SELECT * FROM session;
        CREATE TABLE session_message (id, session_id, type, time_created, data);
        CREATE TABLE session_part (message_id, ordinal, data);
    """)
    for name, content in {"a": [call_2("a", "bash")], "b": [], "c": "a new shape"}.items():
        row = [name, NOW, json.dumps({"content": content})]
        database.execute("INSERT INTO session_message VALUES (?, 'ses_1', 'assistant', ?, ?)", row)
    database.execute("INSERT INTO session_part VALUES ('b', 0, ?)", [json.dumps(call_2("b", exit=0))])
    calls, [(_, reason)] = read(path)
    assert [call.call_id for call in calls] == ["a", "b"]
    assert "needs a list" in reason


@pytest.mark.parametrize("table", ["session_v2", "session_v3"])
def test_a_table_that_cannot_be_read_is_named(database, path, table):
    add_call(database, "a")
    database.execute(f"CREATE TABLE {table} (id)")
    calls, skips = read(path)
    assert len(calls) == 1
    assert skips == [(None, f"hotstove cannot read the table {table!r}, so its calls are left out")]


def test_a_relative_opencode_db_lies_in_the_data_folder(cli, database, path, monkeypatch):
    add_call(database, "a")
    database.close()
    path.rename(path.with_name("work.sqlite"))
    monkeypatch.setenv("OPENCODE_DB", "work.sqlite")
    assert cli("scan", "--json")["calls"] == 1
