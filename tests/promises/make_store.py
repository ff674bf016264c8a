"""Writes this release's store, export and installed hooks down. Run it once for each new migration.

python tests/promises/make_store.py
"""

import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

from click.testing import CliRunner

from hotstove import Memory
from hotstove._support.host_registry import HOSTS
from hotstove.cli.main import commands
from hotstove.memory import store_of
from hotstove.store.migrations import MIGRATIONS

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from promises.installed_hooks import write_down
from support import NO_TARGET, PYTHON_THEN_PYTHON3, Agent, no_file, no_module, ok, play_runs


def cli(*arguments):
    done = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def fill(memory):
    """Something in every table."""
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3, no_file("a.toml"), no_file("b.toml"))
    play_runs(memory, 1, no_file("gone"), name="gone")
    for name in ("yaml", "httpx", "rich"):
        play_runs(memory, 1, no_module("python3 a.py", name), ok("uv run python3 a.py"), name=name)
    cli("consolidate")
    cli(
        "review",
        "reject",
        next(each["id"] for each in json.loads(cli("lessons", "--json")) if "b.toml" in each["text"]),
    )
    cli("forget", "--run", "gone-0", "--yes")
    cli("review", "approve", "use-python3-instead-of-python", "--yes", "--note", "read it")
    cli("review", "approve", "toml-does-not-exist", "--yes", "--trial")
    agent = Agent(memory, "stuck")
    agent.run.briefing()
    memory.retry(agent.is_stuck_on(NO_TARGET).id, "flaky")
    said = {"run_id": "deploy", "repo": "shop", "action": "deploy", "preconditions": ["1.0 is live"]}
    memory.predict(said | {"expected_delta": ["2.0 is live"], "success_criteria": ["it serves 2.0"]})
    memory.observe(
        {
            "run_id": "deploy",
            "exit_code": 0,
            "verdict": "PASS",
            "actual_delta": [],
            "redacted_summary": "no change",
        }
    )
    lesson = {
        "run_id": "deploy",
        "inferred_reason": "a lock",
        "retry_condition": "the lock is gone",
        "belief": "Locks stop deploys.",
    }
    cli("review", "approve", memory.remember(lesson).belief, "--yes")
    memory.teach("This repository uses pnpm.", avoid="npm install", use="pnpm install", project="shop")
    store_of(memory).projects.rename("/srv/shop", "shop", "laptop")
    store_of(memory).runs.stamp_transcript("laptop", "runs.jsonl", "1:1")


def main():
    target = Path(__file__).with_name(f"format-{len(MIGRATIONS)}")
    target.mkdir()
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch("hotstove.skills.folders.host_name", lambda: "laptop"),
    ):
        os.environ.update(
            LOGNAME="reviewer", HOME=home, HOTSTOVE_HOME=home, HOTSTOVE_DB="", CLAUDE_CONFIG_DIR=""
        )
        with Memory(live=False) as memory:
            fill(memory)
        with closing(sqlite3.connect(Path(home, "hotstove.db"), isolation_level=None)) as database:
            database.execute("UPDATE skill_files SET path = REPLACE(path, ?, '/nowhere')", [home])
            database.execute("DELETE FROM chores")
            (target / "store.sql").write_text("\n".join(database.iterdump()) + "\n")
        (target / "export.jsonl").write_text(cli("export"))
        for report in ("causes", "skills", "score", "runs"):
            (target / f"{report}.json").write_text(cli(report, "--json").replace(home, "/nowhere"))
        files = {}
        for host in HOSTS:
            before = set(Path(home).rglob("*"))
            cli("install", host)
            (files[host],) = (
                each
                for each in set(Path(home).rglob("*")) - before
                if each.is_file() and each.relative_to(home).parts[0].startswith(".")
            )
        (target / "hooks.json").write_text(write_down(Path(home), files))
        launcher = Path(home, "hotstove-hook.py").read_text().splitlines()
        lines = ('    packages = ["/moved/hotstove"]' if "packages = " in line else line for line in launcher)
        (target / "launcher.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
