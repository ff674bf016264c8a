"""The real clients install the plugin from a local copy, and are then guarded by it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from clients import HOSTS, run_agent, say, shell, why_unavailable
from clients.runner import run_command
from support import ROOT

from hotstove.installing.plugin import PLUGINS

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or ""),
    pytest.mark.parametrize("host", [host for host in HOSTS if host in PLUGINS]),
]

HELD = "hotstove: held"
HOW_TO_GET_IT = "pipx install ."
FAILING = shell("cat deploy.toml")
MARKETPLACE = ("plugin", "marketplace", "add", "{copy}")
CODEX_OFFLINE = ("-c", "analytics.enabled=false", "-c", "features.remote_plugin=false")
STEPS = {
    "claude-code": [
        ("plugin", "validate", "--strict", "{copy}/plugins/hotstove"),
        MARKETPLACE,
        ("plugin", "install", "hotstove@hotstove"),
    ],
    "codex": [(*CODEX_OFFLINE, *MARKETPLACE), (*CODEX_OFFLINE, "plugin", "add", "hotstove@hotstove")],
    "copilot": [MARKETPLACE, ("plugin", "install", "hotstove@hotstove")],
    "gemini-cli": [("extensions", "install", "{copy}/plugins/gemini-cli", "--consent")],
}


@pytest.fixture
def agent(host, home, tmp_path, monkeypatch):
    """Installs the plugin. The data folder is the default one, since a host may not pass variables on to a plugin."""
    shop, copy = tmp_path.resolve() / "my shop", tmp_path.resolve() / "my clone"
    subprocess.run(["git", "init", "-q", str(shop)], check=True)
    monkeypatch.chdir(shop)
    monkeypatch.setenv("HOTSTOVE_HOME", str(home / ".local/share/hotstove"))
    for name in (".claude-plugin", "plugins"):
        shutil.copytree(ROOT / name, copy / name)
    for step in STEPS[host]:
        run_command(host, [word.format(copy=copy) for word in step], home=home, project=shop)
    arguments = ["-c", "features.plugins=true"] if host == "codex" else []
    return lambda *steps: run_agent(
        host, [*steps, say("Done.")], home=home, project=shop, arguments=arguments
    )


def stored_calls(home: Path) -> int:
    with closing(sqlite3.connect(home / ".local/share/hotstove/hotstove.db")) as database:
        return database.execute("SELECT count(*) FROM calls").fetchone()[0]


def test_from_a_plugin_without_the_package_to_both_hooks(host, agent, cli, home):
    bare = agent(FAILING)
    assert "No such file" in bare.result(0)
    assert (home / ".local/share/hotstove/plugin" / host / "told").exists()
    if host != "codex":  # `codex exec` does not print a hook's message for the person
        assert HOW_TO_GET_IT in bare.stdout + bare.stderr + bare.text(0)
    assert "the plugin has not run" in cli("doctor").output

    (home / ".local/bin").mkdir(exist_ok=True)
    (home / ".local/bin/hotstove").symlink_to(Path(sys.executable).with_name("hotstove"))
    alone = agent(FAILING, FAILING, FAILING)
    assert HELD not in alone.text(2)
    assert HELD in alone.result(2)
    assert stored_calls(home) == 2
    report = " ".join(cli("doctor").output.split())
    assert "the plugin checked and recorded a call" in report
    assert f"hotstove install {host}" not in report

    cli("teach", "This shop uses pnpm.", "--yes")
    cli("install", host)
    claims = home / ".local/share/hotstove/plugin" / host / "events"
    earlier = set(claims.iterdir())
    other = shell("cat other.toml")
    both = agent(shell("echo same"), shell("echo same"), other, other, other)
    assert both.text(0).count("This shop uses pnpm.") == 1
    assert HELD not in both.text(4)
    assert both.result(4).count(HELD) == 1
    assert stored_calls(home) == 2 + 4
    # If the host sent the two hooks different payloads, the nine events about calls alone would leave 18 claims.
    assert 0 < len(set(claims.iterdir()) - earlier) < 18
