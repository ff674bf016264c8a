"""The plugin's files, its script, and how it shares events with the installed hook."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

from hotstove.hosts.hook import respond
from hotstove.installing.hook_line import hook_argv
from hotstove.installing.installer import installers
from hotstove.installing.plugin import has_plugin
from hotstove.installing.plugin_files import MARKETPLACE, plugin_files

pytestmark = pytest.mark.engines("sqlite")
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="the plugin's script needs sh")

FOLDER = ROOT / "plugins/hotstove"
REVIEW = {"tool_name": "Bash", "tool_input": {"command": "hotstove review"}}  # always denied


def event(name, **fields):
    return json.dumps({"hook_event_name": name, "session_id": "s", "cwd": os.getcwd(), **fields}).encode()


@pytest.fixture
def plugin(home, project):
    """Runs the plugin's own command for an event, as Claude Code does."""

    def run(name, **fields):
        hooks = json.loads((FOLDER / "hooks/claude-code.json").read_text())["hooks"]
        line = hooks[name][0]["hooks"][0]["command"]
        env = os.environ | {"PATH": f"{home}/bin:/usr/bin:/bin", "CLAUDE_PLUGIN_ROOT": str(FOLDER)}
        done = subprocess.run(line, shell=True, env=env, input=event(name, **fields), capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout or "{}")

    return run


@pytest.fixture
def command(home):
    (home / "bin").mkdir()
    (home / "bin/hotstove").symlink_to(Path(sys.executable).with_name("hotstove"))
    return home / "bin/hotstove"


def test_the_committed_files_are_the_generated_ones():
    paths = [ROOT / MARKETPLACE, *(path for path in (ROOT / "plugins").rglob("*") if path.is_file())]
    committed = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    assert committed == plugin_files(ROOT), "run: python -m hotstove.installing.plugin_files"


@needs_sh
def test_without_the_package_it_says_once_how_to_get_it(plugin):
    assert plugin("PreToolUse", **REVIEW, padding="x" * 1_000_000) == {}
    assert "`pipx install .`" in plugin("SessionStart")["systemMessage"]
    assert "pipx install ." in (ROOT / "README.md").read_text(encoding="utf-8")
    assert plugin("SessionStart") == {}


@needs_sh
def test_a_data_folder_that_cannot_be_made_blocks_nothing(plugin, home):
    (home / "hotstove").write_text("a file")
    assert plugin("SessionStart") == plugin("PreToolUse", **REVIEW) == {}


@needs_sh
@pytest.mark.parametrize("chosen", [{}, {"XDG_DATA_HOME": "{home}/d é"}, {"HOTSTOVE_HOME": "~/a b"}])
def test_later_events_start_python_without_the_command(chosen, plugin, command, home, monkeypatch):
    monkeypatch.delenv("HOTSTOVE_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    for name, value in chosen.items():
        monkeypatch.setenv(name, value.format(home=home))
    plugin("SessionStart")
    command.unlink()
    assert "only a person" in str(plugin("PreToolUse", **REVIEW))
    assert len(list(home.rglob("hotstove.db"))) == 1


@needs_sh
def test_it_finds_a_package_that_has_moved(plugin, command, cli, home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text('{"enabledPlugins": {"hotstove@hotstove": true}}')
    plugin("SessionStart")
    (home / "hotstove/plugin/claude-code/python").write_text("/gone/python\n")
    assert "hotstove has moved" in " ".join(cli("doctor", code=1).output.split())
    assert "only a person" in str(plugin("PreToolUse", **REVIEW))
    assert "the plugin checked" in " ".join(cli("doctor").output.split())
    (home / ".claude/settings.json").write_text(
        '{"enabledPlugins": {"hotstove@hotstove": true}, "disableAllHooks": true}'
    )
    report = " ".join(cli("doctor", code=1).output.split())
    assert "turns all hooks off" in report
    assert "the plugin checked" not in report


@needs_sh
def test_whichever_hook_is_first_answers(plugin, command, cli):
    def installed(name, **fields):
        return json.loads(subprocess.check_output(hook_argv("claude-code"), input=event(name, **fields)))

    cli("install", "claude-code")
    plugin("SessionStart")
    for call_id, hooks in {"a": (plugin, installed), "b": (installed, plugin)}.items():
        answers = [bool(hook("PreToolUse", **REVIEW, tool_use_id=call_id)) for hook in hooks * 2]
        assert answers == [True, False, True, False]
    cli("uninstall", "claude-code")
    assert plugin("PreToolUse", **REVIEW, tool_use_id="c")


def test_claims_expire(home, project, monkeypatch):
    claims = home / "hotstove/plugin/claude-code/events"
    claims.mkdir(parents=True)
    call = event("PreToolUse", **REVIEW)
    assert respond("claude-code", call)
    monkeypatch.setenv("HOTSTOVE_PLUGIN", "1")
    assert not respond("claude-code", call)
    (claims / "another").touch()
    for path in claims.iterdir():
        os.utime(path, (0, 0))
    assert respond("claude-code", call)
    assert len(list(claims.iterdir())) == 1
    shutil.rmtree(claims)
    assert respond("claude-code", call)


@pytest.mark.parametrize(
    ("name", "file", "on", "off"),
    [
        (
            "claude-code",
            ".claude/settings.json",
            '{"enabledPlugins": {"hotstove@hotstove": true}}',
            '{"enabledPlugins": {"hotstove@hotstove": false}}',
        ),
        (
            "codex",
            ".codex/config.toml",
            '[plugins."hotstove@hotstove"]\nenabled = true',
            '[plugins."hotstove@hotstove"]\nenabled = false',
        ),
        (
            "gemini-cli",
            ".gemini/extensions/extension-enablement.json",
            '{"hotstove": {"overrides": ["!*", "*/shop/*"]}}',
            '{"hotstove": {"overrides": ["*", "!*/shop/*"]}}',
        ),
    ],
)
def test_a_disabled_plugin_does_not_count(name, file, on, off, home, project):
    (host,) = installers([name])
    assert not has_plugin(host, project)
    (home / ".gemini/extensions/hotstove").mkdir(parents=True)
    (home / file).parent.mkdir(exist_ok=True)
    for text, expected in ((on, True), (off, False), ("{[", False)):
        (home / file).write_text(f"\ufeff{text}\r\n", encoding="utf-8")
        assert has_plugin(host, project) is expected
