"""What was released keeps working. The files beside this one are only ever added to."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest
from promises.installed_hooks import put_back
from promises.released_stores import restore
from promises.surface import SNAPSHOT, surface
from support import NO_TARGET, no_program

from hotstove import Memory
from hotstove.store.migrations import MIGRATIONS
from hotstove.store.tables import KEYS
from hotstove.transcripts.reading import read_transcript

FORMATS = sorted(Path(__file__).parent.glob("format-*"))

each_format = pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)


def test_the_public_surface_has_lost_nothing_and_gained_nothing_unnoticed():
    released, current = set(SNAPSHOT.read_text().splitlines()), surface()
    assert sorted(released - current) == [], "this breaks programs that were written against a release"
    assert sorted(current - released) == [], (
        "if these are meant to be public: python tests/promises/surface.py"
    )


def test_the_current_format_is_on_record(tmp_path):
    """This fails if a released migration is edited, or if a new one has no store beside this file."""
    Memory(tmp_path / "new.db").close()
    with (
        closing(sqlite3.connect(tmp_path / "new.db")) as new,
        closing(sqlite3.connect(":memory:")) as recorded,
    ):
        recorded.executescript(
            Path(__file__).with_name(f"format-{len(MIGRATIONS)}").joinpath("store.sql").read_text()
        )
        schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
        assert new.execute(schema).fetchall() == recorded.execute(schema).fetchall()
        assert [table for table in KEYS if not recorded.execute(f"SELECT 1 FROM {table}").fetchone()] == []


def within(old, new):
    """A later release may add keys. Where a skill's file is depends on the machine."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items() if key != "path")
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


def check_it_is_whole(released, cli):
    for report in ("causes", "skills", "score", "runs"):
        assert within(json.loads((released / f"{report}.json").read_text()), cli(report, "--json")), report
    assert cli("runs", "deploy", "--json")["packets"][-1]["inferred_reason"] == "a lock"
    with Memory(live=False) as memory:
        run = memory.run("new", "shop", "laptop")
        assert "Locks stop deploys." in run.briefing().text
        assert "approved skill" in run.check("bash", {"command": "python x.py"}, cwd="/srv/shop").reason
        known = {cause["id"] for cause in cli("causes", "--json")}
        assert run.record(**no_program("python x.py"), cwd="/srv/shop").cause.id in known
        stuck = memory.run("stuck")
        assert [stuck.check("bash", NO_TARGET["input"], cwd="/srv/shop").held for _ in range(2)] == [
            False,
            True,
        ]
        again = {"run_id": "again", "repo": "shop", "action": "deploy", "preconditions": ["1.0 is live"]}
        assert memory.predict(
            again | {"expected_delta": ["2.0 is live"], "success_criteria": ["it serves 2.0"]}
        ).held


@each_format
@pytest.mark.engines("sqlite")
def test_a_released_store_opens_whole(released, cli, home):
    (home / "hotstove").mkdir()
    with closing(sqlite3.connect(home / "hotstove/hotstove.db")) as database:
        database.executescript((released / "store.sql").read_text())
    check_it_is_whole(released, cli)


@each_format
@pytest.mark.engines("postgres")
def test_a_released_store_opens_whole_on_postgresql(released, store_location, cli):
    restore(released, store_location)
    check_it_is_whole(released, cli)


@each_format
def test_a_released_export_is_imported_whole(released, cli):
    cli("import", released / "export.jsonl")
    check_it_is_whole(released, cli)


@each_format
def test_a_released_hook_line_still_works(released, home):
    launcher = shutil.copy(released / "launcher.txt", home / "hotstove-hook.py")
    line = [sys.executable, "-I", "-S", launcher, "hook", "claude-code"]
    assert b'"store"' in subprocess.check_output(line, input=b'{"hook_event_name": "HotstoveDoctor"}')


@each_format
@pytest.mark.skipif(sys.platform == "win32", reason="the lines on record are for a POSIX shell")
def test_released_hooks_pass_the_doctor_and_can_be_uninstalled(released, store_location, cli, home, project):
    restore(released, store_location or str(home / "hotstove/hotstove.db"))
    files = put_back(released, home, home / "hotstove")
    report = " ".join(cli("doctor").stdout.split())
    for host, file in files.items():
        assert f"{file} checked and recorded a call" in report
        cli("uninstall", host)
        assert not file.exists() or "hotstove" not in file.read_text()


@pytest.mark.parametrize("moved", [False, True], ids=["packages in place", "packages moved"])
def test_the_first_releases_launcher_briefs_records_and_holds(moved, home, project):
    source = (FORMATS[0] / "launcher.txt").read_text()
    if not moved:
        names = ("hotstove", "tree_sitter", "tree_sitter_bash", "yaml")
        packages = [str(Path(find_spec(name).origin).parent) for name in names]
        source = source.replace('["/moved/hotstove"]', ascii(packages))
    launcher = home / "hotstove-hook.py"
    launcher.write_text(source)

    def send(session, event, **fields):
        payload = {"session_id": session, "hook_event_name": event, "cwd": str(project), **fields}
        line = [sys.executable, "-I", "-S", launcher, "hook", "claude-code"]
        reply = subprocess.check_output(line, input=json.dumps(payload).encode())
        return json.loads(reply).get("hookSpecificOutput", {})

    call = {"tool_name": "Bash", "tool_input": {"command": "frobnicate --all"}}
    error = "Exit code 127\nbash: frobnicate: command not found"
    for session in ("one", "two"):
        send(session, "SessionStart", source="startup")
        assert "permissionDecision" not in send(session, "PreToolUse", tool_use_id="a", **call)
        send(session, "PostToolUseFailure", tool_use_id="a", error=error, **call)
    assert send("two", "PreToolUse", tool_use_id="b", **call)["permissionDecision"] == "deny"
    assert "frobnicate" in send("three", "SessionStart", source="startup")["additionalContext"]


def test_a_chat_has_the_ids_that_the_first_release_stored():
    """They are checksums of its messages. With other ids, a scan would store the run a second time."""
    calls = read_transcript(FORMATS[0] / "chat.json", pytest.fail)
    released = (FORMATS[0] / "chat-ids.txt").read_text().splitlines()
    assert [f"{call.run} {call.call_id}" for call in calls] == released
