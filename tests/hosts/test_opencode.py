import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from clients import read, run_agent, say, shell, subagent, tool, why_unavailable
from clients.install import program
from clients.runner import OPENCODE_2, WITH_OPENCODE_2

from hotstove.hosts.opencode.hook import handle
from hotstove.hosts.opencode.install import plugin_source

CALL = {"tool": "read", "sessionID": "ses_1"}
needs_node = pytest.mark.skipif(shutil.which("node") is None, reason="the plugin needs Node")
needs_clients = pytest.mark.skipif(why_unavailable() is not None, reason=why_unavailable() or "")

# Answers every event alike, and logs it.
ECHO = """
import json, sys
event = json.load(sys.stdin)
print(event["hook"], event.get("input", {}).get("source", ""), file=open("log", "a"))
held = event.get("input", {}).get("callID") == "held"
print(json.dumps({"deny": "no"} if held else {"context": "after " + event["hook"], "notice": "look"}))
"""
# Logs which session each event is about.
LOG = """
import json, sys
event = json.load(sys.stdin)
about = event.get("input") or event["event"]["properties"]
print(event.get("event", {}).get("type", event["hook"]), about["sessionID"], file=open(sys.argv[1], "a"))
"""
DRIVE = """
import { Hotstove } from "./plugin.mjs";
const toasts = [];
const client = { tui: { showToast: ({ body }) => toasts.push(body.message) } };
const hooks = await Hotstove({ client, directory: "." });
const session = { sessionID: "s" };
const system = [];
for (const compacts of [false, true, false]) {
  await hooks["experimental.chat.system.transform"](session, { system });
  if (compacts) await hooks.event({ event: { type: "session.compacted", properties: session } });
}
const errors = [];
for (const callID of ["held", "fails"]) {
  const part = { ...session, callID, type: "tool", state: { status: "error", error: "gone" } };
  const args = { text: "x".repeat(200_000) };
  await hooks["tool.execute.before"](part, { args }).catch((error) => errors.push(error.message));
  for (const _ of [1, 2]) hooks.event({ event: { type: "message.part.updated", properties: { part } } });
  await hooks["experimental.chat.messages.transform"]({}, { messages: [{ parts: [part] }] });
  errors.push(part.state.error);
}
await hooks["tool.execute.after"](session, undefined);
console.log(JSON.stringify({ system, errors, toasts }));
"""


def drive(folder, argv):
    (folder / "plugin.mjs").write_text(plugin_source(argv))
    (folder / "drive.mjs").write_text(DRIVE)
    done = subprocess.run(["node", "drive.mjs"], cwd=folder, capture_output=True, check=True, timeout=60)
    return json.loads(done.stdout)


def error_event(call_id, error):
    state = {"status": "error", "input": {"filePath": "a.toml"}, "error": error}
    part = CALL | {"callID": call_id, "state": state}
    return {"hook": "event", "event": {"type": "message.part.updated", "properties": {"part": part}}}


def test_a_failed_read_counts_once_and_a_denial_never(cli, project):
    for call_id in "aab":
        handle(error_event(call_id, "File not found: a.toml"))
    before = {"input": CALL | {"callID": "c"}, "output": {"args": {"filePath": "a.toml"}}}
    reason = handle({"hook": "tool.execute.before", **before})["deny"]
    handle(error_event("c", reason))
    assert [cause["failures"] for cause in cli("causes", "--json")] == [2]


@needs_node
def test_the_plugin_briefs_holds_and_advises(tmp_path):
    seen = drive(tmp_path, [sys.executable, "-c", ECHO])
    assert seen["system"] == ["after experimental.chat.system.transform"]
    advised = "gone\n\n<hook_context>\nafter tool.execute.before\nafter event\n</hook_context>"
    assert seen["errors"] == ["no", "gone", advised]
    assert set(seen["toasts"]) == {"look"}
    events = [line.split()[-1] for line in (tmp_path / "log").read_text().splitlines()]
    assert events == ["startup", "compact", "tool.execute.before", "tool.execute.before", "event"]


@needs_node
@pytest.mark.parametrize("argv", [["no-such-program"], [sys.executable, "-c", "print('junk'); exit(2)"]])
def test_a_broken_hook_changes_nothing(tmp_path, argv):
    assert drive(tmp_path, argv) == {"system": [], "errors": ["gone", "gone"], "toasts": []}


def stored(folder, query):
    with closing(sqlite3.connect(folder / "hotstove.db")) as database:
        return database.execute(query).fetchall()


@needs_clients
@pytest.mark.engines("sqlite")
def test_hook_and_scan_agree_on_a_session_that_moves_to_version_2(cli, home, tmp_path, monkeypatch):
    shop = tmp_path / "shop"
    env = {"HOTSTOVE_HOME": str(home / "hotstove"), "OPENCODE_DB": str(tmp_path / "chats.db")}
    cli("install", "opencode")
    run_agent("opencode", [shell("exit 3"), say("Done.")], home=home, project=shop, env=env)
    rules = {"bash": {"rm *": "deny"}, "read": {"*.txt": "ask"}}
    (shop / "opencode.json").write_text(json.dumps({"permission": rules}))
    never_ran = [shell("rm a"), read("a.txt")]
    steps = [
        shell("echo fine"),
        shell("exit 4"),
        tool("shell", {"command": "sleep 9", "timeout": 100}),
        tool("shell", {"command": "ls", "workdir": "absent"}),
        tool("absent", {}),
        tool("shell", {"command": "ls", "workdir": "absent"}),
        tool("execute", {"code": "throw new Error('broken')"}),
        subagent("Look around.", [shell("echo looked")]),
    ]
    (shop / "a.txt").write_text("a")
    script = [*never_ran, *steps, say("Done.")]
    session = run_agent(OPENCODE_2, script, home=home, project=shop, env=env, arguments=["--continue"])
    assert "This call failed once in this run" in session.result(7)

    query = "SELECT tool, cause_id FROM calls ORDER BY at"
    heard = stored(home / "hotstove", query)
    failed = ["bash", "shell", "shell", "shell", "absent", "shell", "execute"]
    assert [name for name, cause in heard if cause] == failed
    assert [name for name, cause in heard if not cause] == ["shell", "shell", "subagent"]
    monkeypatch.setenv("OPENCODE_DB", env["OPENCODE_DB"])
    assert cli("scan", "--json")["calls"] == 0
    monkeypatch.setenv("HOTSTOVE_HOME", str(tmp_path / "fresh"))
    assert cli("scan", "--json")["calls"] == len(heard)
    assert stored(tmp_path / "fresh", query) == heard


@needs_clients
@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(("client", "status"), [("opencode", "warning"), ("opencode2", "fault")])
def test_doctor_knows_a_plugin_that_cannot_load(client, status, cli, home, tmp_path, monkeypatch):
    def said(code):
        findings = cli("doctor", "--json", code=code)["findings"]
        ours = [each for each in findings if "temporary environment" not in each["text"]]
        return {each["status"] for each in ours if each["subject"] == "OpenCode"}

    (tmp_path / "opencode").symlink_to(program(client))
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.defpath}")
    cli("install", "opencode")
    assert said(0) == {"ok"}
    plugin = home / ".config/opencode/plugins/hotstove.js"
    whole = plugin.read_text()
    plugin.write_text(whole.partition("const ERROR_TYPES")[0])  # it ends as the last release's does
    assert said(int(status == "fault")) == ({"fault"} if status == "fault" else {"ok", "warning"})
    plugin.write_text(whole[:-40])
    assert said(1) == {"fault"}
    cli("install", "opencode")
    assert said(0) == {"ok"}


@needs_clients
@pytest.mark.parametrize("client", ["opencode", WITH_OPENCODE_2])
def test_each_run_starts_and_ends_and_only_a_person_speaks(client, home, tmp_path):
    plugin, log = home / ".config/opencode/plugins/hotstove.js", tmp_path / "log"
    plugin.parent.mkdir(parents=True)
    plugin.write_text(plugin_source([sys.executable, "-S", "-c", LOG, str(log)]))
    script = [subagent("Look around.", [say("Looked.")]), say("Done.")]
    run_agent(client, script, home=home, project=tmp_path / "shop")
    heard = {}
    for event, session in map(str.split, log.read_text().splitlines()):
        if not event.startswith("tool."):
            heard.setdefault(session, []).append(event)
    whole_run = ["experimental.chat.system.transform", "session.idle"]
    assert list(heard.values()) == [["chat.message", *whole_run], whole_run]
