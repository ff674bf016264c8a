"""A large store of the first release is migrated and learnt from without holding up the agent."""

import json
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from promises.released_stores import restore

from hotstove import Memory
from hotstove.errors import StoreError
from hotstove.learning.catching_up import CALLS_AT_A_TIME, HURRIED_CALLS
from hotstove.memory import store_of
from hotstove.store.long_migration import LARGE, LOCK
from hotstove.store.migrations import MIGRATIONS
from hotstove.store.store import open_database

FIRST = Path(__file__).with_name("format-1")
CALLS = LARGE["calls"] + 1


@pytest.fixture
def large(store_location, home):
    """The released store with one long run more. Yields its database, which this does not migrate."""
    location = store_location or str(home / "hotstove/hotstove.db")
    restore(FIRST, location)
    with closing(open_database(location, 30)) as database:
        now = time.time()
        database.execute(
            "INSERT INTO runs VALUES ('long', 'shop', 'laptop', '', ?, ?, ?, 0, '{}')", now, now, CALLS
        )
        database.execute(
            f"WITH RECURSIVE n (seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM n WHERE seq < {CALLS}) "
            f"INSERT INTO calls SELECT 'long', seq, NULL, {now}, seq, 'Read', 'a', 'Read a', '', NULL FROM n"
        )
        yield database


def wait_for_the_migration(database):
    deadline = time.monotonic() + 120
    while database.schema_version() < len(MIGRATIONS):
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_migration_outlives_the_hook_and_its_event_is_stored(large, home, project, cli):
    launcher = home / "hotstove/hotstove-hook.py"
    launcher.parent.mkdir(exist_ok=True)
    launcher.write_text((FIRST / "launcher.txt").read_text())
    event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(project), "tool_use_id": "a"}
    event |= {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_response": {"stdout": ""}}
    line = [sys.executable, "-I", "-S", launcher, "hook", "claude-code"]
    with large.transaction("migrations"):  # so the migration cannot finish while the hook runs
        assert subprocess.check_output(line, input=json.dumps(event).encode()).strip() == b"{}"
    wait_for_the_migration(large)
    cli("runs")
    assert large.column("SELECT text FROM calls WHERE run_id = 'claude-code:s'") == ["ls"]
    assert large.column("SELECT COUNT(*) FROM calls WHERE run_id = 'long'") == [CALLS]


def test_only_a_caller_in_a_hurry_is_turned_away_during_the_migration(large):
    with closing(large.try_lock(LOCK)):
        with pytest.raises(StoreError, match="is being upgraded"):
            Memory(wait=1)
        Memory(wait=30).close()
    assert large.schema_version() == len(MIGRATIONS)


def test_an_agent_waits_for_only_some_old_calls_to_be_learnt(large, cli):
    with Memory(live=False, wait=30) as memory:
        goals, run = store_of(memory).goals, memory.run("new", "shop", "laptop")
        run.briefing()
        briefed = goals.calls_learnt("long")
        assert 0 < briefed <= 2 * (HURRIED_CALLS + CALLS_AT_A_TIME)
        run.end()
        assert briefed < goals.calls_learnt("long") <= briefed + HURRIED_CALLS + CALLS_AT_A_TIME
        cli("consolidate")
        assert goals.unlearnt() == []
