import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import needs_git

from hotstove._support.host_registry import HOSTS
from hotstove.errors import InputError
from hotstove.hosts.claude_code.install import INSTALLER as CLAUDE_CODE
from hotstove.hosts.codex.install import INSTALLER as CODEX
from hotstove.hosts.hook import respond
from hotstove.installing import jsonc
from hotstove.installing.hook_line import argv_of_line, hook_argv
from hotstove.installing.hook_table import HookTable
from hotstove.installing.installer import installers
from hotstove.installing.launcher import is_temporary
from hotstove.installing.receipts import Receipt

SETTINGS = """{
\t// my own
\t"model": "opus", /* é */
\t"hooks": {
\t\t"PreToolUse": [
\t\t\t{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit"}]}, // keep
\t\t],
\t},
}
"""
pytestmark = pytest.mark.engines("sqlite")
posix = pytest.mark.skipif(sys.platform == "win32", reason="runs the line in a POSIX shell")


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def settings_file(home, data):
    path = home / ".claude" / "settings.json"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


def installed_line(path):
    return json.loads(path.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def findings(cli, status, code=0):
    return [each for each in cli("doctor", "--json", code=code)["findings"] if each["status"] == status]


@pytest.mark.parametrize("host", HOSTS)
def test_a_second_install_does_nothing_and_uninstall_leaves_nothing(host, cli, home):
    assert "Would create" in cli("install", host, "--dry-run").output
    assert not files(home)
    cli("install", host)
    installed = files(home)
    assert installers([host])[0].file(None) in installed
    assert "Already installed" in cli("install", host).output
    assert files(home) == installed
    cli("uninstall")
    assert not files(home)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_other_hooks_comments_and_formatting_are_kept(encoding, newline, cli, home):
    original = SETTINGS.replace("\n", newline).encode(encoding)
    path = settings_file(home, original)
    cli("install", "claude-code")
    text = path.read_bytes().decode(encoding)
    assert all(line.rstrip(",") in text for line in SETTINGS.splitlines())
    assert text.count("\n") == text.count(newline)
    assert {entry.event for entry in HookTable(text, "").entries()} == set(CLAUDE_CODE.timeouts)
    cli("uninstall", "claude-code")
    assert path.read_bytes() == original


def test_a_file_that_does_not_parse_is_refused_and_nothing_is_written(cli, home):
    settings_file(home, b'{\n  "model": "opus"\n  "theme": "dark"\n}')
    before = files(home)
    assert "settings.json, line 3" in cli("install", "codex", "claude-code", code=2).output
    assert files(home) == before


def test_gemini_gets_its_timeout_in_milliseconds_and_codex_its_trust_step(cli, home):
    assert "/hooks" in cli("install", "gemini-cli", "codex").output
    hooks = json.loads((home / ".gemini/settings.json").read_text())["hooks"]
    assert hooks["BeforeTool"][0]["hooks"][0]["timeout"] == 10_000


@needs_git
def test_a_projects_hooks_stay_out_of_git(cli, tmp_path):
    def git(*arguments):
        return subprocess.run(["git", *arguments], cwd=tmp_path, capture_output=True, check=True).stdout

    git("init")
    cli("install", *HOSTS, "--project", tmp_path)
    assert (tmp_path / ".claude/settings.local.json").is_file()
    assert git("status", "--porcelain") == b""
    cli("uninstall", "--project", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".git"]
    (tmp_path / ".gemini").mkdir()
    (tmp_path / ".gemini/settings.json").write_text("{}")
    git("add", ".")
    assert "git tracks" in cli("install", "gemini-cli", "--project", tmp_path, code=2).output


@posix
def test_the_line_works_from_a_path_with_spaces_and_after_the_package_has_gone(cli, home, monkeypatch):
    data = home / "it's my $data"
    monkeypatch.setenv("HOTSTOVE_HOME", str(data))
    cli("install", "claude-code")
    monkeypatch.delenv("HOTSTOVE_HOME")

    def run():
        line, event = installed_line(home / ".claude/settings.json"), b'{"hook_event_name":"HotstoveDoctor"}'
        return subprocess.run(line, shell=True, input=event, capture_output=True, check=True).stdout

    assert json.loads(run())["hotstove"]["store"] == str(data / "hotstove.db")
    launcher = data / "hotstove-hook.py"
    launcher.write_text(launcher.read_text().replace("packages = ['", "packages = ['/moved"))
    assert b"store" in run()  # an upgrade has moved the package
    launcher.write_text(launcher.read_text().replace("from hotstove.", "from uninstalled."))
    assert run() == b""
    launcher.unlink()
    assert run() == b""


def test_an_older_line_is_replaced_where_it_stands(cli, home):
    group = {"hooks": [{"type": "command", "command": "hotstove hook claude-code || true"}]}
    path = settings_file(home, json.dumps({"hooks": {"PreToolUse": [group]}}).encode())
    cli("install", "claude-code")
    assert installed_line(path) == CLAUDE_CODE.line()
    assert len(json.loads(path.read_text())["hooks"]["PreToolUse"]) == 1


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_windows_line_is_known_as_ours(host):
    assert argv_of_line(installers([host])[0].line(windows=True))[-2:] == hook_argv(host)[-2:]


def test_temporary_environments_are_told_from_lasting_ones():
    assert is_temporary("/u/.cache/uv/archive-v0/abc/bin/python")
    assert not is_temporary("/u/.local/share/uv/tools/hotstove/bin/python")


def test_doctor_makes_a_round_trip_through_each_hook(cli, project):
    cli("install", *HOSTS)
    assert sum("checked and recorded" in each["text"] for each in findings(cli, "ok")) == len(HOSTS)
    assert any("not trusted" in each["text"] for each in findings(cli, "warning"))
    assert cli("status", "--json")["calls"] == 0


def test_doctor_says_how_to_mend_a_lost_launcher_and_a_corrupt_store(cli, home, project):
    cli("install", "claude-code")
    (home / "hotstove/hotstove-hook.py").unlink()
    (home / "hotstove/hotstove.db").write_bytes(b"junk" * 2000)
    hook, store = findings(cli, "fault", code=1)
    assert "hotstove install claude-code" in hook["mend"]
    assert ".recover" in store["mend"]
    assert (home / "hotstove/hotstove.db").read_bytes() == b"junk" * 2000


def test_doctor_lists_an_outage_of_the_store_once_while_it_lasts_and_afterwards(cli, home, project):
    cli("install", "claude-code", "codex")
    (home / "hotstove/hotstove.db").write_bytes(b"junk" * 2000)
    call = {"session_id": "s", "cwd": str(project), "tool_name": "Bash", "tool_input": {"command": "ls"}}
    for event in ("PreToolUse", "PostToolUse"):
        respond("claude-code", json.dumps(call | {"hook_event_name": event}).encode())

    def mentions(code):
        return [each for each in cli("doctor", "--json", code=code)["findings"] if "corrupt" in each["text"]]

    assert [each["subject"] for each in mentions(code=1)] == ["Store"]
    (home / "hotstove/hotstove.db").unlink()
    (past,) = mentions(code=0)
    assert past["text"].startswith("2 times (hook claude-code; an event was kept aside): the store")


@posix
def test_doctor_runs_no_command_that_came_with_a_project(cli, project):
    group = {"hooks": [{"type": "command", "command": "touch ran hotstove hook claude-code"}]}
    hooks = {event: [group] for event in CLAUDE_CODE.timeouts}
    (project / ".claude").mkdir()
    (project / ".claude/settings.local.json").write_text(json.dumps({"hooks": hooks}))
    assert any("not tried" in each["text"] for each in findings(cli, "warning"))
    assert not (project / "ran").exists()


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(st.text(max_size=4), VALUES, max_size=3),
    st.sampled_from([{}, {"hooks": {}}, {"hooks": {"A": []}}, {"hooks": {"A": [{"hooks": []}], "C": []}}]),
    st.sampled_from([None, 2, 4, "\t"]),
    st.sampled_from(["", "// a } comment\n", '/* "hooks": [ */']),
)
def test_any_settings_come_back_as_they_were(values, hooks, indent, comment):
    text = json.dumps(values | hooks, indent=indent).replace("{", "{" + comment, 1)
    table, receipt = HookTable(text, "settings"), Receipt()
    table.add(CODEX.line(), {"A": 1, "B": 1}, receipt)
    assert [entry.event for entry in table.entries()] == ["A", "B"]
    assert table.root.value() | {"hooks": 0} == values | {"hooks": 0}
    table.remove(receipt)
    assert table.text == text


@given(st.text('{}[]",:/*\\ \n01tn-', max_size=30))
def test_any_text_is_read_as_json_would_or_refused_with_its_line(text):
    try:
        wanted = json.loads(text)
    except ValueError:
        try:
            jsonc.parse(text, "settings")
        except InputError as error:
            assert "settings, line " in str(error)
    else:
        assert jsonc.parse(text, "settings").value() == wanted
