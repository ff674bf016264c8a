"""The real clients after a real `hotstove install`, judged by what the model receives."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from clients import HOSTS, edit, read, run_agent, say, shell, subagent, tool, why_unavailable
from clients.runner import WITH_OPENCODE_2

from hotstove.lessons.briefing import HEADING

pytestmark = [
    pytest.mark.engines("sqlite"),
    pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or ""),
]

MISSING = "deploy.toml"
HELD = "hotstove: held"
# The script leaves a line in a log, which shows how often it really ran.
DEPLOY = "sh deploy.sh"
SCRIPT = f'echo ran >> "$(dirname "$0")/../tries/log"\ncat {MISSING}\n'


@pytest.fixture
def shop(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "my shop"
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    (folder / "deploy.sh").write_text(SCRIPT)
    (folder.parent / "tries").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def agent(home, shop):
    def run(host, *steps, **options):
        env = {"HOTSTOVE_HOME": str(home / "hotstove")}
        if host == "codex":
            options["arguments"] = ["--add-dir", str(shop.parent / "tries")]
        return run_agent(host, [*steps, say("Done.")], home=home, project=shop, env=env, **options)

    return run


def tries(shop: Path) -> int:
    return len((shop.parent / "tries/log").read_text().splitlines())


def stored_calls(home: Path) -> int:
    with closing(sqlite3.connect(home / "hotstove/hotstove.db")) as database:
        return database.execute("SELECT count(*) FROM calls").fetchone()[0]


def failures(cli) -> dict[str, int]:
    return {Path(cause["subject"]).name: cause["failures"] for cause in cli("causes", "--json")}


def trust(home: Path, project: Path) -> None:
    """Codex reads a project's hooks only once the project is trusted."""
    (home / ".codex").mkdir(exist_ok=True)
    with (home / ".codex/config.toml").open("a") as file:
        file.write(f'\n[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n')


@pytest.mark.parametrize("host", HOSTS)
def test_from_a_first_failure_to_an_approved_skill(host, agent, cli, home, shop):
    cli("install", host)
    fix = shell(f"echo region=north > {MISSING}")
    first = agent(host, shell(DEPLOY), shell(DEPLOY), shell(DEPLOY), fix, shell(DEPLOY))
    assert HEADING not in first.text(0)
    assert HELD not in first.text(2)
    assert HELD in first.result(2)
    assert MISSING in first.result(2)
    assert "region=north" in first.result(4)
    assert tries(shop) == 3

    (shop / MISSING).unlink()
    cli("install", host, "--project", shop)
    trust(home, shop)
    agent(host, shell(DEPLOY), shell("echo same"), shell("echo same"))
    assert (stored_calls(home), failures(cli)) == (7, {MISSING: 3})
    scanned = cli("scan", "--json")
    assert (scanned["runs"], scanned["calls"], stored_calls(home)) == (0, 0, 7)

    (skill,) = cli("skills", "--json")
    assert skill["name"] not in first.text()
    cli("review", "approve", skill["id"], "--yes")
    third = agent(host)
    assert MISSING in third.text(0).partition(HEADING)[2][:500]
    assert skill["name"] in third.text(0).replace(HEADING, "")


@pytest.mark.parametrize("host", HOSTS)
def test_a_broken_store_blocks_nothing(host, agent, cli, home, shop):
    cli("install", host)
    (home / "hotstove").mkdir(exist_ok=True)
    (home / "hotstove/hotstove.db").write_bytes(b"not a database" * 500)
    session = agent(host, *[shell(DEPLOY)] * 3)
    assert all("No such file" in session.result(step) for step in range(3))
    assert "hotstove:" not in session.text()
    assert tries(shop) == 3


@pytest.mark.parametrize("code_mode", [False, True])
def test_codex_in_another_folder(code_mode, agent, cli, home, shop):
    def command(text, folder):
        arguments = {"cmd": text, "workdir": str(folder), "yield_time_ms": 30_000}
        if code_mode:
            return tool("exec", f"text(await tools.exec_command({json.dumps(arguments)}))")
        return tool("exec_command", arguments)

    cli("install", "codex")
    (shop / "api").mkdir()
    (shop / MISSING).write_text("region=north\n")
    inside, above = command(f"cat {MISSING}", shop / "api"), command(f"cat {MISSING}", shop)
    session = agent("codex", inside, inside, inside, above, model="gpt-6.3-astra" if code_mode else None)
    assert "No such file" in session.result(1)
    assert HELD in session.result(2)
    assert "region=north" in session.result(3)
    assert cli("scan", "--json")["calls"] == 0
    assert (stored_calls(home), failures(cli)) == (3, {MISSING: 2})


@pytest.mark.parametrize("host", ["claude-code", "opencode", WITH_OPENCODE_2])
def test_subagents_and_failures_that_have_no_after_event(host, agent, cli, live, home, shop):
    for name in ("one", "two"):
        output = f"cat: {MISSING}: No such file or directory"
        run = live.run(name, cwd=shop)
        run.record("bash", {"command": DEPLOY}, cwd=shop, ok=False, exit_code=1, output=output)
    cli("install", host)
    (shop / "app.py").write_text("present\n")
    steps = [read("app.py"), edit("app.py", "absent", "new"), read(MISSING), edit("app.py", "gone", "new")]
    session = agent(host, *steps, subagent("Look around.", [shell("echo looked")]))
    assert HEADING in session.subagents[0].text(0)
    assert sorted(failures(cli).items()) == [("app.py: text not found", 2), (MISSING, 3)]
    assert "3 attempts in a row failed" in session.text(4)
    assert cli("scan", "--json")["calls"] == 0
    assert stored_calls(home) == 2 + 6
