import json
import shutil
import subprocess
import sys

import pytest

from hotstove.hosts.opencode.hook import handle
from hotstove.hosts.opencode.install import plugin_source

CALL = {"tool": "read", "sessionID": "ses_1"}
needs_node = pytest.mark.skipif(shutil.which("node") is None, reason="the plugin needs Node")

# Answers every event alike, and logs it.
ECHO = """
import json, sys
event = json.load(sys.stdin)
print(event["hook"], event.get("input", {}).get("source", ""), file=open("log", "a"))
held = event.get("input", {}).get("callID") == "held"
print(json.dumps({"deny": "no"} if held else {"context": "after " + event["hook"], "notice": "look"}))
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
