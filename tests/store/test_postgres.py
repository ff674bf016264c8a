import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support import EXAMPLES, NO_TARGET, no_file, play

from hotstove import HotstoveError, Memory
from hotstove.memory import store_of

pytestmark = pytest.mark.engines("postgres")


def test_a_store_moves_from_sqlite_to_postgres_and_back(store_location, cli, tmp_path, monkeypatch):
    def reports():
        return [cli(name, "--json") for name in ("causes", "skills", "score")]

    monkeypatch.setenv("HOTSTOVE_DB", str(tmp_path / "first.db"))
    cli("scan", EXAMPLES)
    before, exported = reports(), cli("export").stdout
    for location in (store_location, str(tmp_path / "second.db")):
        monkeypatch.setenv("HOTSTOVE_DB", location)
        cli("import", "-", input=exported)
        assert reports() == before
        exported = cli("export").stdout


def test_writers_that_share_causes_lose_no_count(store_location, cli):
    def work(number):
        with Memory(live=False) as memory:
            calls = [no_file("a"), no_file("b"), NO_TARGET]
            play(memory, f"run-{number}", *(calls if number % 2 else calls[::-1]))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(16)))
    assert [cause["runs"] for cause in cli("causes", "--json")] == [16] * 3
    with Memory(live=False) as memory:
        reason = (
            memory.run("next", "shop", "laptop").check("bash", NO_TARGET["input"], cwd="/srv/shop").reason
        )
    assert "16 earlier runs" in reason


def test_an_installed_hook_reaches_it(store_location, cli, home):
    cli("install", "claude-code")
    line = json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0][
        "command"
    ]
    event = {
        "hook_event_name": "PostToolUseFailure",
        "session_id": "s",
        "tool_name": "Bash",
        "cwd": "/srv/shop",
    }
    event |= {"tool_input": {"command": "rg x"}, "error": "Exit code 127\nbash: rg: command not found"}
    subprocess.run(line, shell=True, input=json.dumps(event).encode(), check=True, capture_output=True)
    assert cli("causes", "--json")[0]["subject"] == "rg"


@pytest.mark.parametrize(
    "url", ["postgresql://ada:hunter22@127.0.0.1:{port}/shop", "postgresql://ada:hunter22@[/shop"]
)
def test_an_error_never_shows_the_password(url):
    with socket.socket() as closed, pytest.raises(HotstoveError) as raised:
        closed.bind(("127.0.0.1", 0))
        Memory(url.format(port=closed.getsockname()[1]))
    assert "hunter22" not in str(raised.value)


def test_queries_are_not_compiled(memory):
    assert store_of(memory).database.column("SHOW jit") == ["off"]


def test_prepared_statements_outlast_a_rollback(memory):
    store = store_of(memory)
    for _ in range(10):
        store.runs.get("a")
    with suppress(KeyError), store.transaction("a"):
        raise KeyError
    prepared = store.database.column("SELECT statement FROM pg_prepared_statements")
    assert any("FROM runs" in each for each in prepared)


def test_records_and_holds_wait_for_the_disk_and_a_plain_check_does_not(memory):
    database = store_of(memory).database
    database.execute("SET synchronous_commit = on")  # the tests' stores have it off
    database.execute(
        "CREATE TEMPORARY TABLE commits (waits TEXT); "
        "CREATE FUNCTION pg_temp.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "INSERT INTO commits VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$; "
        "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE ON runs INITIALLY DEFERRED "
        "FOR EACH ROW EXECUTE FUNCTION pg_temp.note()"
    )

    def waits():
        return set(database.column("DELETE FROM commits RETURNING waits"))

    run = memory.run("r", "shop", "laptop")
    for action, waited in ("allow", "off"), ("advise", "on"):
        assert run.check("bash", NO_TARGET["input"], cwd="/srv/shop").action == action
        assert waits() == {waited}
        play(memory, "r", NO_TARGET)
        assert waits() == {"on"}
    assert run.check("bash", NO_TARGET["input"], cwd="/srv/shop").held
    assert waits() == {"on"}
    with database.transaction():
        run.check("bash", {"command": "ls"})
    assert waits() == {"on"}
