"""A lesson's way from one person, through git, to a real client under another home folder."""

import subprocess

import pytest
from clients import HOSTS, run_agent, say, shell, why_unavailable

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or ""),
]

RULE = "This repository uses pnpm."
OWN_FILES = {"claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md"}


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", *arguments], check=True)


@pytest.mark.parametrize("with_agents_md", [False, True])
@pytest.mark.parametrize("host", HOSTS)
def test_the_first_run_in_a_clone_is_told_once_and_held(host, with_agents_md, cli, tmp_path, monkeypatch):
    shop, clone, their_home = (tmp_path.resolve() / name for name in ("shop", "clone", "their home"))
    git("init", "-q", shop)
    monkeypatch.chdir(shop)
    cli("teach", RULE, "--avoid", "npm install", "--use", "pnpm install", "--yes")
    cli("share", "--yes", *["--agents-md"] * with_agents_md)
    if with_agents_md and host in OWN_FILES:
        (shop / OWN_FILES[host]).write_text("@AGENTS.md\n")
    git("add", ".")
    git("commit", "-qm", "Share our lessons")
    git("clone", "-q", shop, clone)

    their_home.mkdir()
    theirs = {"HOME": str(their_home), "HOTSTOVE_HOME": str(their_home / "hotstove")}
    for name, value in theirs.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(their_home)
    cli("install", host)
    script = [shell("npm i left-pad; touch ran"), say("Done.")]
    session = run_agent(host, script, home=their_home, project=clone, env=theirs)

    assert session.text(0).count(RULE) == 1
    assert (f"Rule: {RULE}" in session.text(0)) != with_agents_md
    assert "goes against this project's rule" in session.result(0)
    assert "Use `pnpm install`" in session.result(0)
    assert not (clone / "ran").exists()
