"""Where Claude Code, Codex and Gemini CLI each go their own way, checked with the real client if it can show it."""

import json
import shutil
import subprocess
import sys

import pytest
from clients import run_agent, say, shell, tool, why_unavailable
from clients.drivers import Setup
from clients.install import program
from clients.model import ScriptedModel
from clients.runner import DRIVERS, _bare_environment
from clients.server import serve

from hotstove.hosts.claude_code import install as claude_code
from hotstove.installing.hook_line import argv_of_line, hook_argv

pytestmark = pytest.mark.engines("sqlite")
real = pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or "")


@pytest.fixture
def agent(home, project):
    def run(host, *steps, **options):
        env = {"HOTSTOVE_HOME": str(home / "hotstove")}
        return run_agent(host, [*steps, say("Done.")], home=home, project=project, env=env, **options)

    return run


def counts(cli):
    status = cli("status", "--json")
    return status["calls"], status["failures"]


def complaints(cli, host, code=0):
    findings = cli("doctor", "--json", code=code)["findings"]
    texts = [each["text"] for each in findings if each["subject"] == host and each["status"] != "ok"]
    return " ".join(text for text in texts if "temporary environment" not in text)


@real
@pytest.mark.parametrize("hooked", [True, False], ids=["hook", "scan"])
def test_gemini_failures_that_are_wrapped_shortened_or_in_the_background(hooked, agent, cli, project):
    if hooked:
        cli("install", "gemini-cli")
    session = agent(
        "gemini-cli",
        shell(f"curl -sS {(project / 'absent').as_uri()}"),
        shell("seq 100000000000000 100000000003000; cat missing.txt"),
        tool("run_shell_command", {"command": "cat gone.txt", "is_background": True}),
    )
    assert 'source="shell_remote"' in session.result(0)
    assert "Output too large." in session.result(1)
    assert "background" in session.result(2)
    assert counts(cli) == ((2, 2) if hooked else (0, 0))
    cli("scan")
    assert counts(cli) == (2, 2)


@pytest.mark.parametrize(
    ("rules", "trusted"),
    [
        ({}, False),
        ({".": "TRUST_FOLDER"}, True),
        ({"../other": "TRUST_FOLDER"}, False),
        ({"../other": "TRUST_PARENT"}, True),
        ({"..": "TRUST_FOLDER", ".": "DO_NOT_TRUST"}, False),
    ],
)
def test_doctor_knows_that_gemini_needs_a_trusted_folder_for_any_hook(rules, trusted, cli, home, project):
    assert "folder that you trust" in " ".join(cli("install", "gemini-cli").output.split())
    levels = {str((project / name).resolve()): level for name, level in rules.items()}
    (home / ".gemini/trustedFolders.json").write_text(json.dumps(levels))
    assert ("does not trust" not in complaints(cli, "Gemini CLI")) is trusted


@real
def test_history_that_claude_code_copies_into_a_fork_counts_once(agent, cli):
    first = agent("claude-code", shell("cat one.txt"))
    fork = ["--resume", first.transcripts[0].stem, "--fork-session"]
    second = agent("claude-code", shell("cat two.txt"), arguments=fork)
    assert "one.txt" in second.transcripts[0].read_text()
    cli("scan")
    assert counts(cli) == (2, 2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a link to Python")
@pytest.mark.parametrize("runner", ["bash", "pwsh"])
def test_claude_codes_windows_line_runs_in_either_shell(runner, cli, home, monkeypatch):
    if not (found := shutil.which(runner)):
        pytest.skip(f"{runner} is not installed")
    folder = home / "Zoë's $x (1), ‘a’ & `b`;#"
    monkeypatch.setenv("HOTSTOVE_HOME", str(folder))
    cli("install", "claude-code")
    (folder / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    line = claude_code.INSTALLER.line(windows=True)
    assert "||" not in line  # PowerShell 5.1 cannot parse it
    assert argv_of_line(line) == hook_argv("claude-code")

    def run():
        event = b'{"hook_event_name": "HotstoveDoctor"}'
        return subprocess.run([found, "-c", line], input=event, capture_output=True, check=True).stdout

    assert json.loads(run())["hotstove"]["store"] == str(folder / "hotstove.db")
    (folder / "hotstove-hook.py").unlink()  # Python now exits with 2, which would block the call
    assert run() == b""


def test_a_released_line_on_windows_is_known_and_doctor_offers_the_new_one(cli, project, monkeypatch):
    released = "'C:/Program Files/Python/python.exe' -I -S C:/data/hotstove-hook.py hook claude-code || true"
    assert argv_of_line(released)[0] == "C:/Program Files/Python/python.exe"
    cli("install", "claude-code")
    path = claude_code.INSTALLER.file(None)
    path.write_text(json.dumps({"hooks": {"PreToolUse": [{"hooks": [{"command": released}]}]}}))
    monkeypatch.setattr(claude_code, "WINDOWS", True)
    assert "only if Git Bash" in complaints(cli, "Claude Code", code=1)


def codex_hooks(home, project):
    """Ask the real Codex for the hooks that it found."""
    driver, env = DRIVERS["codex"], _bare_environment(home)
    requests = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
    )
    with serve(ScriptedModel(driver, [], project)) as url:
        launch = driver.prepare(Setup(home, project, url, "", None, env["PATH"]))
        command = [program("codex"), "app-server", *launch.arguments[launch.arguments.index("-c") :]]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=env | launch.env, cwd=project, text=True, **pipes) as server:
            server.stdin.write("".join(json.dumps(each) + "\n" for each in requests))
            server.stdin.flush()
            reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
    return reply["result"]["data"][0]["hooks"]


@real
def test_doctor_agrees_with_codex_on_which_hooks_run(cli, home, project):
    def codex_says():
        return {each["trustStatus"] if each["enabled"] else "off" for each in codex_hooks(home, project)}

    cli("install", "codex")
    file, config = home / ".codex/hooks.json", home / ".codex/config.toml"
    settings = json.loads(file.read_text())
    for groups in settings["hooks"].values():
        groups.insert(0, {"hooks": [{"type": "command", "command": "true"}]})
    for event in ("PostToolUse", "UserPromptSubmit"):
        settings["hooks"][event][1]["matcher"] = "*"
        settings["hooks"][event][1]["hooks"][0]["statusMessage"] = "prüfen"
    file.write_text(json.dumps(settings))
    assert "are not trusted yet" in complaints(cli, "Codex")

    trust = "".join(
        f'[hooks.state.{json.dumps(each["key"])}]\ntrusted_hash = "{each["currentHash"]}"\n'
        for each in codex_hooks(home, project)
    )
    config.write_text(trust)
    assert (codex_says(), complaints(cli, "Codex")) == ({"trusted"}, "")

    config.write_text(trust + "enabled = false\n")
    assert codex_says() == {"trusted", "off"}
    assert "are turned off" in complaints(cli, "Codex")

    config.write_text(trust + "[features]\nhooks = false\n")
    assert codex_says() == set()
    assert "turns all hooks off" in complaints(cli, "Codex", code=1)

    config.write_text(trust)
    settings["hooks"]["PreToolUse"][1]["hooks"][0]["timeout"] += 1
    file.write_text(json.dumps(settings))
    assert codex_says() == {"trusted", "modified"}
    assert "for PreToolUse have changed" in complaints(cli, "Codex")


def test_doctor_names_a_codex_config_that_does_not_parse(cli, home, project):
    cli("install", "codex")
    (home / ".codex/config.toml").write_text("[features\n")
    assert "config.toml cannot be read" in complaints(cli, "Codex", code=1)
