"""An event that the store cannot take is kept aside, and stored later."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest
from support import EXAMPLES

from hotstove import Memory
from hotstove.hosts import session
from hotstove.hosts.hook import respond
from hotstove.memory import context_of, store_of
from hotstove.pipeline import taking_in
from hotstove.store import aside

NO_TARGET = "Exit code 2\nmake: *** No rule to make target 'release'.  Stop."
SECRET = "ghp_Zx81Qw73Er64Ty55Ui46Op37As28Df19Gh00"


class Claude:
    def __init__(self, project, session="s"):
        self._base, self._calls = {"session_id": session, "cwd": str(project)}, 0

    def send(self, event, **fields):
        return respond("claude-code", json.dumps(self._base | {"hook_event_name": event, **fields}).encode())

    def call(self, event, command, **fields):
        self._calls += 1
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"c{self._calls}"}
        return self.send(event, **call | fields)

    def works(self, command, **fields):
        return self.call("PostToolUse", command, tool_response={"stdout": "done"}, **fields)

    def fails(self, command="make release", error=NO_TARGET):
        return self.call("PostToolUseFailure", command, error=error)

    def is_held(self, command="make release"):
        return "permissionDecision" in self.call("PreToolUse", command).get("hookSpecificOutput", {})


@pytest.fixture
def claude(project, live, monkeypatch):
    monkeypatch.setattr(session, "WAIT", 0.02)
    return Claude(project)


@pytest.fixture
def store(live):
    return store_of(live)


@contextmanager
def too_new(store):
    """Then the store cannot even be opened, as during a migration."""
    store.database.execute("INSERT INTO migrations (version) VALUES (99)")
    yield
    store.database.execute("DELETE FROM migrations WHERE version = 99")


def locked(store):
    return store.transaction()


def texts(store):
    return store.database.column("SELECT text FROM calls ORDER BY run_id, seq")


@pytest.mark.parametrize("unavailable", [locked, too_new])
def test_the_next_hook_stores_what_waits_in_its_order(claude, store, unavailable):
    claude.works("echo 1")
    with unavailable(store):
        assert (claude.works("echo 2"), claude.fails(), claude.send("UserPromptSubmit", prompt="go")) == (
            {},
        ) * 3
        claude.call("PostToolUseFailure", "sleep 9", is_interrupt=True)
        claude.works("echo 3")
    assert texts(store) == ["echo 1"]
    claude.works("echo 4")
    assert texts(store) == ["echo 1", "echo 2", "make release", "echo 3", "echo 4"]
    assert store.database.column("SELECT kind FROM causes") == ["missing-target"]
    assert store.database.rows("SELECT kind, seq, call FROM decisions") == [("interrupted", 3, "sleep 9")]
    assert json.loads(store.runs.get("claude-code:s").state)["person_spoke"] == 3
    assert not os.path.exists(store.aside_folder)


def test_a_late_call_is_stored_as_it_would_have_been_and_its_file_has_no_secret(claude, store, project):
    def play(host):
        host.fails(
            f"curl -H 'Authorization: Bearer {SECRET}' https://a.test", f"Exit code 1\nerror: bad {SECRET}"
        )
        host.works(f"cat > a <<E\n{SECRET}\n" + "text\n" * 50_000 + "E")
        host.works("cd src && touch a b")

    play(Claude(project, "prompt"))
    with locked(store):
        play(claude)
    files = list(Path(store.aside_folder).iterdir())
    assert len(files) == 3 and not any(SECRET[4:12] in each.read_text() for each in files)
    if os.name == "posix":
        assert {stat.S_IMODE(each.stat().st_mode) for each in (*files, files[0].parent)} == {0o600, 0o700}
    Claude(project, "another").works("ls")
    sql = "SELECT action, text, effects, cause_id, detail, ending FROM calls WHERE run_id = ? ORDER BY seq"
    assert store.database.rows(sql, "claude-code:s") == store.database.rows(sql, "claude-code:prompt") != []


def test_each_event_is_stored_once_after_a_kill_and_by_several_at_once(claude, store, monkeypatch):
    with locked(store):
        for number in range(30):
            claude.works(f"echo {number}", tool_use_id="")
        claude.send("UserPromptSubmit", prompt="go")

    def take_in(_):
        with Memory() as memory:
            taking_in.take_in(context_of(memory))

    with monkeypatch.context() as killed_before_removing:
        killed_before_removing.setattr(aside, "remove", lambda *_: None)
        list(ThreadPoolExecutor().map(take_in, range(3)))
    assert len(aside.names(store.aside_folder)) == 31
    list(ThreadPoolExecutor().map(take_in, range(3)))
    assert texts(store) == [f"echo {number}" for number in range(30)]
    assert json.loads(store.runs.get("claude-code:s").state)["person_turns"] == 1
    assert aside.names(store.aside_folder) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda claude: claude.works("cp ../Makefile Makefile"),
        lambda claude: claude.send("UserPromptSubmit", prompt="I have added it"),
        lambda claude: claude.fails(error="Exit code 2\nrg: command not found"),
    ],
    ids=["a fix", "a person", "another error"],
)
@pytest.mark.parametrize("seconds", [2, -1], ids=["taken in", "still waiting"])
def test_a_change_that_was_kept_aside_releases_a_hold(claude, store, change, seconds, monkeypatch):
    claude.fails(), claude.fails()
    assert claude.is_held()
    with locked(store):
        change(claude)
    monkeypatch.setattr(taking_in, "OWN_SECONDS", seconds)
    assert not claude.is_held()


def test_late_failures_hold_nothing(claude, store, project):
    for host in (claude, Claude(project, "second"), Claude(project, "third")):
        with locked(store):
            [host.fails("rg x", "Exit code 127\nbash: rg: command not found") for _ in range(4)]
    assert not any(
        host.is_held(each) for host in (claude, Claude(project, "new")) for each in ("rg x", "rm -rf a")
    )
    assert store.database.column("SELECT COUNT(*) FROM failures") == [12]


def test_the_bound_holds_and_a_loss_is_logged(claude, store, home, monkeypatch):
    monkeypatch.setattr(aside, "MAX_EVENTS", 2)
    with locked(store):
        assert [claude.works(f"echo {number}") for number in range(3)] == [{}] * 3
    assert len(aside.names(store.aside_folder)) == 2
    assert "an event was lost" in (home / "hotstove" / "errors.log").read_text()


def test_a_damaged_file_does_not_keep_the_others_waiting(claude, store):
    with locked(store):
        claude.works("echo 1"), claude.works("echo 2")
    Path(store.aside_folder, aside.names(store.aside_folder)[0]).write_text("{")
    claude.works("echo 3")
    assert texts(store) == ["echo 2", "echo 3"]


def test_doctor_shows_what_waits_and_a_command_takes_it_in(claude, store, cli):
    with too_new(store):
        claude.works("echo 1"), claude.fails()
        assert "hooks have kept 2 events aside" in " ".join(cli("doctor", code=1).output.split())
    assert cli("status", "--json")["calls"] == 2


def test_forget_covers_what_waits(claude, store, cli, tmp_path):
    with locked(store):
        claude.fails()
    shutil.copytree(store.aside_folder, tmp_path / "slow")
    cli("forget", "--run", "claude-code:s", "--yes")
    assert texts(store) == [] and not os.path.exists(store.aside_folder)
    shutil.copytree(tmp_path / "slow", store.aside_folder)  # as if its hook had been slow to write it
    assert cli("status", "--json")["calls"] == 0


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("mend", ["moved aside", "overwritten"])
def test_no_hook_writes_to_a_corrupt_store_until_it_is_mended(project, home, cli, mend):
    cli("scan", EXAMPLES)
    path, claude = home / "hotstove" / "hotstove.db", Claude(project)
    with Memory() as memory:  # a table that no hook reads
        (page,) = store_of(memory).database.column(
            "SELECT rootpage FROM sqlite_master WHERE name = 'packets'"
        )
    sound = path.read_bytes()
    path.write_bytes(damaged := sound[: (page - 1) * 4096] + b"\xff" * 4096 + sound[page * 4096 :])
    assert "corrupt" in cli("doctor", code=1).output
    assert (claude.works("echo 1"), claude.is_held()) == ({}, False)
    assert "corrupt" in cli("teach", "Use pnpm.", "--yes", code=1).output
    os.utime(path, (1, 1))  # a change that mends nothing
    claude.works("echo 2")
    assert path.read_bytes() == damaged

    path.rename(path.with_name("old.db")) if mend == "moved aside" else path.write_bytes(sound)
    claude.works("echo 3")
    with Memory() as memory:
        calls = store_of(memory).runs.calls_after("claude-code:s", 0)
    assert [each.text for each in calls] == ["echo 1", "echo 2", "echo 3"]


# The deadline comes at the start of the named function, or at its end.
SLOW_HOOK = """
import pkgutil, signal, sys
from hotstove.hosts import hook, session

owner, name, when = pkgutil.resolve_name(sys.argv[1]), *sys.argv[2:]
usual = getattr(owner, name)

def too_slow(*arguments, **options):
    setattr(owner, name, usual)
    if when == "end":
        usual(*arguments, **options)
    signal.raise_signal(signal.SIGALRM)

setattr(owner, name, too_slow)
hook.SECONDS_TO_WORK = hook.SECONDS_TO_KEEP_ASIDE = 600
session.WAIT = 0.02
hook.main("claude-code")
"""


@pytest.mark.skipif(not hasattr(signal, "alarm"), reason="Windows has no alarms")
@pytest.mark.parametrize(
    ("step", "state"),
    [
        ("hotstove.hosts.hook load_host start", nullcontext),
        ("hotstove.pipeline.stored_run:StoredRun save start", nullcontext),
        ("hotstove.run:Run record end", nullcontext),
        ("hotstove.store.aside add start", too_new),
        ("hotstove.store.aside add end", too_new),
    ],
)
def test_a_hook_that_runs_out_of_time_has_its_event_stored_once(claude, store, project, step, state):
    call = {"tool_name": "Bash", "tool_input": {"command": "make slow"}, "tool_use_id": "slow"}
    event = json.dumps({"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(project), **call})
    with state(store):
        done = subprocess.run(
            [sys.executable, "-c", SLOW_HOOK, *step.split()], input=event, text=True, capture_output=True
        )
    assert (done.returncode, done.stdout) == (0, "{}\n")
    assert aside.names(store.aside_folder)
    claude.works("make next")
    assert texts(store) == ["make slow", "make next"]
