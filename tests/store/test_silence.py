import json
import os
import socket
import struct
import threading
from contextlib import suppress

import pytest
from click.testing import CliRunner

from hotstove import HotstoveError, Memory
from hotstove.cli.main import commands
from hotstove.hosts.hook import respond
from hotstove.store import silence

pytest.importorskip("psycopg")

EVENT = {
    "hook_event_name": "PreToolUse",
    "session_id": "s",
    "tool_name": "Bash",
    "tool_input": {"command": "ls"},
}
READY = b"Z" + struct.pack("!I", 5) + b"I"
WELCOME = b"R" + struct.pack("!II", 8, 0) + READY
WAS_SET = b"C" + struct.pack("!I", 8) + b"SET\0" + READY


@pytest.fixture
def silent(request, monkeypatch):
    """The store is a socket that gives these replies and then no more. Yields the connections that it took."""
    taken = []

    def serve():
        with suppress(OSError):
            while True:
                taken.append(listener.accept()[0])
                for reply in request.param:
                    taken[-1].recv(4096)
                    taken[-1].sendall(reply)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"postgresql://ada:hunter22@127.0.0.1:{listener.getsockname()[1]}/shop"
        monkeypatch.setenv("HOTSTOVE_DB", f"{url}?sslmode=disable&gssencmode=disable")
        threading.Thread(target=serve, daemon=True).start()
        yield taken
    for each in taken:
        each.close()


def hook():
    return respond("claude-code", json.dumps(EVENT).encode())


@pytest.mark.parametrize(
    "silent",
    [[], [WELCOME], [WELCOME, WAS_SET]],
    ids=["at once", "after sign-in", "in a query"],
    indirect=True,
)
def test_only_the_first_event_waits_for_a_silent_database(silent):
    assert [hook(), hook(), hook()] == [{}] * 3
    assert len(silent) == 1


@pytest.mark.parametrize("silent", [[]], indirect=True)
def test_hooks_try_again_after_the_pause_and_doctor_tries_at_once(silent, home, monkeypatch):
    monkeypatch.setattr("hotstove.store.postgres.CONNECT_SECONDS", 2)
    hook()
    (record,) = (home / "hotstove").glob("silent-*")
    os.utime(record, (0, record.stat().st_mtime - silence.PAUSE_SECONDS))
    hook()
    assert len(silent) == 2
    shown = CliRunner().invoke(commands, ["doctor", "--json"]).stdout
    (store,) = (each for each in json.loads(shown)["findings"] if each["subject"] == "Store")
    assert (store["status"], len(silent)) == ("fault", 3)
    assert "does not answer. Hooks let calls pass" in store["text"] and "hunter22" not in shown


@pytest.mark.engines("sqlite")  # the store that doctor opens once the silent one is unset
@pytest.mark.parametrize("silent", [[]], indirect=True)
def test_doctor_lists_a_past_silence_once(cli, silent, monkeypatch):
    hook(), hook(), hook()
    monkeypatch.delenv("HOTSTOVE_DB")
    (fault,) = (each for each in cli("doctor", "--json")["findings"] if each["subject"] == "Faults")
    assert fault["text"].startswith("3 times (hook claude-code): the store ")


@pytest.mark.engines("postgres")
def test_an_answer_ends_the_pause(store_location):
    silence.note_silence(store_location)
    with pytest.raises(HotstoveError, match="did not answer"):
        Memory(wait=1)
    Memory().close()
    with Memory(wait=1) as memory:
        assert not memory.run("r", "shop").check("bash", {"command": "ls"}).held
