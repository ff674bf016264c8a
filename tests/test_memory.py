import datetime
import json
import subprocess
import sys

import pytest
from support import bad, needs_git, no_file, no_program, ok, play, tool

from hotstove import HotstoveError, Memory
from hotstove.learning.catching_up import catch_up
from hotstove.machine.projects import find_project
from hotstove.memory import store_of
from hotstove.runs.active_run import RunState


def test_a_failure_has_a_cause_and_a_success_has_none(memory):
    failed, worked = play(memory, "run", no_program("rg todo"), ok("ls"))
    assert (failed.cause.kind, failed.cause.subject) == ("missing-command", "rg")
    assert worked == (None, "")


def test_a_call_is_recorded_once_per_id_and_run(memory):
    results = [play(memory, run, no_program("rg x"), call_id="c1")[0] for run in ("a", "a", "b")]
    assert len({result.cause.id for result in results}) == 1
    assert store_of(memory).history.tallies()[0].failures == 2


def test_a_path_is_one_cause_in_copies_of_a_project_and_another_elsewhere(memory):
    (first,) = play(memory, "a", no_file("conf.toml"), cwd="/tmp/sandbox-1")
    (copy,) = play(memory, "b", no_file("/tmp/sandbox-2/conf.toml"), cwd="/tmp/sandbox-2")
    (other,) = play(memory, "c", no_file("conf.toml"), project="blog")
    assert first.cause.subject == "conf.toml"
    assert first.cause.id == copy.cause.id != other.cause.id


@needs_git
def test_worktrees_and_clones_of_a_repository_are_one_project(tmp_path):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments],
            cwd=tmp_path,
            check=True,
        )

    git("init", "-q", "main")
    git("-C", "main", "commit", "-q", "--allow-empty", "-m", "start")
    git("-C", "main", "worktree", "add", "-q", "../tree")
    (tmp_path / "tree" / "src").mkdir()
    main, tree = find_project(str(tmp_path / "main")), find_project(str(tmp_path / "tree" / "src"))
    assert (tree.name, tree.folder, tree.root) == (main.name, main.folder, (tmp_path / "tree").as_posix())
    git("init", "-q", "clone")
    git("-C", "main", "remote", "add", "origin", "https://me:pw@example.com/team/shop.git")
    git("-C", "clone", "remote", "add", "origin", "git@example.com:team/shop")
    assert {find_project(str(tmp_path / name)).name for name in ("tree", "clone")} == {
        "example.com/team/shop"
    }


@pytest.mark.parametrize(
    "at", [1e9, "2001-09-09T01:46:40Z", datetime.datetime.fromtimestamp(1e9, datetime.UTC)]
)
def test_takes_a_time_in_any_usual_form(memory, at):
    play(memory, "run", no_program("rg x"), at=at)
    assert store_of(memory).history.tallies()[0].last_at == 1e9


@pytest.mark.parametrize(("field", "value"), [("at", "soon"), ("exit_code", "1"), ("tool", ""), ("cwd", 3)])
def test_bad_input_names_its_field_and_stores_nothing(memory, field, value):
    with pytest.raises(HotstoveError, match=field):
        memory.run("run").record(**{**no_program("rg x"), field: value})
    assert store_of(memory).runs.get("run") is None


@pytest.mark.parametrize(
    "value", [None, "text", [1], {1: {2}, "a": b"\xff"}, {"command": "a\0\ud800", "path": "\ud800"}]
)
def test_any_input_and_output_can_be_recorded(memory, value):
    run = memory.run("run")
    for name in ("tool", "Read", "tool"):
        assert run.record(name, value, ok=False, output=value).cause


def test_secrets_are_removed_before_anything_is_stored(home):
    token, password = "ghp_" + "a1B2" * 9, "hunter" + "22x"
    with Memory() as memory:
        play(
            memory,
            "run",
            bad(f"git clone https://me:{password}@example.com/x", f"fatal: bad credentials {token}"),
            ok(f"export GITHUB_TOKEN={token}"),
            ok(f"git clone https://me:{password}@example.com/x"),
            tool("login", f"Error: {token} is not valid", password=password),
        )
        stored = b"".join(path.read_bytes() for path in (home / "hotstove").iterdir())
    assert b"example.com" in stored
    assert token.encode() not in stored
    assert password.encode() not in stored


def test_a_run_state_stored_under_older_names_is_read():
    state = RunState.load('{"door":{"jobs":1},"gathering":true,"told_of_cycle":true,"trail":["a"]}')
    assert vars(state) == {
        "host_data": {"jobs": 1},
        "attempt_is_open": True,
        "warned_of_cycle": True,
        "recent_steps": ["a"],
    }


def test_recording_a_failure_imports_little():
    Memory().close()  # making the store may take a whole turn, after which a writer gives way to others
    script = (
        "import sys; before = set(sys.modules)\n"
        "from hotstove import Memory\n"
        "Memory().run('r').record('bash', {'command': 'rg x | head'}, ok=False, output='rg: command not found')\n"
        "import json; print(json.dumps(sorted({name.split('.')[0] for name in set(sys.modules) - before})))"
    )
    loaded = json.loads(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
    allowed = {"hotstove", "json", "re", "collections", "functools", "enum", "types"}
    allowed |= {"copyreg", "gc", "itertools", "keyword", "operator", "reprlib", "hashlib"}
    allowed |= {"sqlite3", "datetime", "math", "threading"}  # sqlite3 imports datetime, which imports math
    allowed |= {"posixpath"}  # Python has loaded it already, except on Windows
    assert {name for name in loaded if not name.startswith("_")} <= allowed


FAILS = "run.record('bash', {'command': 'rg todo'}, ok=False, exit_code=127, output='rg: command not found')"


def answer_and_imports(store, code):
    """What the code prints in a new process, where `run` is a new run, and which of our modules that loads."""
    script = (
        f"import sys; from hotstove import Memory; run = Memory({store!r}).run('new')\n{code}\n"
        "print(*(name[9:] for name in sys.modules if name.startswith('hotstove.')))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True, text=True)
    answer, _, names = done.stdout.strip().rpartition("\n")
    return answer, set(names.split())


@pytest.fixture
def knows_a_fix(tmp_path):
    store = str(tmp_path / "fix.db")
    with Memory(store) as memory:
        for name in ("first", "second"):
            run = memory.run(name)
            run.record(
                "bash", {"command": "rg todo"}, ok=False, exit_code=127, output="rg: command not found"
            )
            run.record("bash", {"command": "grep -R todo"}, ok=True)
            run.end()
        catch_up(store_of(memory))
    return store


def test_a_failure_without_a_remedy_loads_no_lessons(tmp_path):
    _, loaded = answer_and_imports(str(tmp_path / "empty.db"), FAILS)
    assert {name for name in loaded if name.startswith(("lessons.", "learning."))} == {
        "learning.details",
        "lessons.reminders",
        "lessons.shared_names",
        "lessons.taught",
    }


@pytest.mark.parametrize(
    "code",
    [f"print({FAILS}.advice)", f"{FAILS}; {FAILS}; print(run.check('bash', {{'command': 'rg x'}}).reason)"],
    ids=["advice", "hold"],
)
def test_telling_a_stored_remedy_loads_no_code_that_learns(knows_a_fix, code):
    answer, loaded = answer_and_imports(knows_a_fix, code)
    assert "`grep -R` instead of `rg`" in answer
    assert not loaded & {
        f"learning.{name}" for name in ("catching_up", "fixes", "timeline", "ways", "matching")
    }
