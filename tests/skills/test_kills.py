"""A real SIGKILL before each change to a file and each commit. Files and store must then come to agree."""

import os
import shutil
import signal
import sys
from itertools import count

import pytest
from support import PYTHON_THEN_PYTHON3, play_runs

from hotstove import Memory
from hotstove.store.database import Transaction

pytestmark = [pytest.mark.engines("sqlite"), pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")]


def is_killed_at(step, command):
    """Run the command in a child that kills itself at this step. Return false if it has fewer steps."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps, commit = count(), Transaction.__exit__

    def take_step():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def watch(event, arguments):
        if event in ("os.rename", "os.remove", "os.rmdir"):
            take_step()

    def watched_commit(*arguments):
        take_step()
        return commit(*arguments)

    try:
        Transaction.__exit__ = watched_commit
        sys.addaudithook(watch)
        command()
        os._exit(0)
    finally:
        os._exit(1)


def live_files(home):
    found = (path for folder in (".claude", ".agents") for path in (home / folder).rglob("*"))
    return {path: path.read_text() for path in found if path.is_file()}


def learn(*calls, name):
    with Memory(live=False) as memory:
        play_runs(memory, 3, *calls, name=name)


def prepare(action, cli, home, monkeypatch):
    """Return the command to kill."""
    learn(*PYTHON_THEN_PYTHON3, name="first")
    cli("consolidate")
    (skill,) = cli("skills", "--json")
    if action in ("approve", "reject"):
        return "review", action, skill["id"], "--yes"
    with monkeypatch.context() as other:
        if action == "sync":
            other.setenv("HOME", str(home / "another-user"))
        cli("review", "approve", skill["id"], "--yes")
    if action == "revise":  # under the same name, so that the new files replace the old
        revision = home / "hotstove/skills/custom" / f"{skill['name']}.md"
        revision.write_text("Run `uv run app.py` to start the shop.\n")
        return "review", "approve", cli("review", "--json")[0]["id"], "--yes"
    return ("skills", "sync") if action == "sync" else ("review", "retire", skill["id"])


@pytest.mark.parametrize("then", ["sync", "withdraw"])
@pytest.mark.parametrize("action", ["approve", "revise", "reject", "retire", "sync"])
def test_files_and_store_agree_again_after_a_kill(action, then, cli, home, tmp_path, monkeypatch):
    command = prepare(action, cli, home, monkeypatch)
    shutil.copytree(home, tmp_path / "before")
    for step in count():
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "before", home)
        if not is_killed_at(step, lambda: cli(*command)):
            break
        skills = [cli("skills", each["id"], "--json") for each in cli("skills", "--json")]
        if all(each["status"] in ("draft", "rejected") for each in skills):
            assert live_files(home) == {}
        for each in skills if then == "withdraw" else ():
            if each["status"] in ("draft", "active"):
                cli("review", "reject" if each["status"] == "draft" else "retire", each["id"])
        before = live_files(home)
        warned = [each for each in cli("doctor", "--json")["findings"] if each["subject"] == "Skills"]
        assert live_files(home) == before
        assert cli("skills", "sync", "--json")["left"] == []
        after = live_files(home)
        assert warned or after == before
        active = [each["text"] for each in skills if each["status"] == "active" and then == "sync"]
        assert list(after.values()) == active * 2
        assert "in line with the store" in cli("skills", "sync").stdout
    assert step >= 4
