"""`hotstove draft --with HOST` runs each real client against a scripted model."""

import json
import subprocess
import sys

import pytest
from clients import why_unavailable
from clients.drivers import Setup
from clients.install import program
from clients.model import ScriptedModel
from clients.runner import WITH_OPENCODE_2, _bare_environment, driver_of
from clients.server import serve
from support import PYTHON_THEN_PYTHON3, play_runs

pytestmark = pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or "")

ANSWER = "## Remediation\n\nRun `python3 app.py`, says the model."
# Codex has no switch for these.
TOOLS_LEFT = {"codex": {"apply_patch", "tool_search"}}


class Writer(ScriptedModel):
    def _play(self, request):
        return [], ANSWER

    def _errand(self):
        return [], ANSWER


def tools_in(body):
    groups = (each.get("functionDeclarations", [each]) for each in body.get("tools") or [])
    return {tool.get("name") or tool.get("type") for group in groups for tool in group} - {None}


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(
    "host", ["claude-code", "codex", "copilot", "gemini-cli", "opencode", WITH_OPENCODE_2]
)
def test_a_real_client_drafts_with_its_tools_off(host, memory, cli, home, tmp_path):
    play_runs(memory, 3, *PYTHON_THEN_PYTHON3)
    cli("install", host)
    driver, env = driver_of(host), _bare_environment(home)
    model = Writer(driver, [], tmp_path)
    with serve(model) as url:
        launch = driver.prepare(Setup(home, tmp_path, url, "", None, env["PATH"]))
        if host == "codex":  # its driver gives the settings as flags
            settings = [
                word
                for flag, word in zip(launch.arguments, launch.arguments[1:], strict=False)
                if flag == "-c"
            ]
            (home / ".codex/config.toml").write_text("\n".join(settings))
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / driver.program.removesuffix("2")).symlink_to(program(driver.program))
        env |= launch.env | {
            "PATH": f"{tmp_path / 'bin'}:{env['PATH']}",
            "HOTSTOVE_HOME": str(home / "hotstove"),
            "GEMINI_MODEL": "gemini-2.5-flash",
        }
        command = [sys.executable, "-m", "hotstove", "draft", "--with", host, "--timeout", "90", "--json"]
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    (draft,) = json.loads(done.stdout)
    assert "says the model" in cli("skills", draft["id"], "--json")["text"]
    assert any("then worked: python3 app.py" in each.text for each in model.received)
    assert {name for each in model.received for name in tools_in(each.body)} == TOOLS_LEFT.get(host, set())
    assert cli("scan", "--json")["calls"] == 0
    assert cli("status", "--json")["runs"] == 3
