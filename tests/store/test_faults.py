import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, NO_TARGET, play

from hotstove import Memory
from hotstove.memory import store_of

WRITER = """
import sys
from hotstove import Memory
print(flush=True)
sys.stdin.read()
# Under Wine each lock goes through one server, and all the writing can take longer than the usual wait.
with Memory(wait=120) if sys.platform == "win32" else Memory() as memory:
    for number in range(25):
        for run, call_id in ((f"run-{sys.argv[1]}", number), ("shared", f"{sys.argv[1]}-{number}"), ("shared", number)):
            memory.run(run).record("bash", {"command": "rg x"}, ok=False, output="rg: command not found", call_id=call_id)
"""
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, file modes and resource limits")


def test_sixteen_processes_record_into_a_new_store_and_each_call_is_there_once(store_location):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, str(number)], **pipes) for number in range(16)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait(120) for writer in writers] == [0] * 16
    with Memory() as memory:
        store = store_of(memory)
        shared = store.runs.calls_after("shared", 0)
        assert [call.seq for call in shared] == list(range(1, 17 * 25 + 1))
        assert len({call.call_id for call in shared}) == 17 * 25
        assert [(each.failures, each.runs) for each in store.history.tallies()] == [(33 * 25, 17)]


@posix
def test_two_hundred_kills_lose_nothing():
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("kills.py"), "200"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("killed 50 times") == 4


def full_disk(folder):
    """No file may grow, which is what a full disk means to a program."""
    return ["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh"]


def read_only(folder):
    for path in (*folder.iterdir(), folder):
        path.chmod(0o500)
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root can write to any file, and setpriv is not there to take that away")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@posix
@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(("fault", "named"), [(full_disk, "disk"), (read_only, "read-only")])
def test_a_store_that_cannot_be_written_stops_commands_and_not_agents(fault, named, home, cli):
    with Memory() as memory:
        play(memory, "claude-code:s", NO_TARGET, NO_TARGET)
    folder = home / "hotstove"
    command = [*fault(folder), sys.executable, "-B", "-m", "hotstove"]
    scan = subprocess.run([*command, "scan", EXAMPLES], capture_output=True, text=True)
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "tool_name": "Bash",
        "tool_input": NO_TARGET["input"],
        "cwd": "/srv/shop",
    }
    hook = subprocess.run(
        [*command, "hook", "claude-code"], input=json.dumps(event), capture_output=True, text=True
    )
    for path in (folder, *folder.iterdir()):
        path.chmod(0o700)
    assert (scan.returncode, scan.stderr.count("\n")) == (1, 1), scan.stderr
    assert named in scan.stderr
    assert (hook.returncode, hook.stdout, hook.stderr) == (0, "{}\n", "")
    assert cli("status", "--json")["calls"] == 2


@pytest.mark.engines("sqlite")
def test_a_store_with_a_damaged_page_is_never_overwritten(home, cli):
    cli("scan", EXAMPLES)
    path = home / "hotstove/hotstove.db"
    damaged = path.read_bytes()[:12288] + b"\xff" * 40_000 + path.read_bytes()[52288:]
    path.write_bytes(damaged)
    for command in ("status", "doctor"):
        said = cli(command, code=1).output
        assert "corrupt" in said
        assert ".recover" in said
        assert "hotstove doctor" not in said
    assert path.read_bytes() == damaged
