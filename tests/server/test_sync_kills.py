"""Kills the client, and then the server, at random points of an exchange. The counts must stay exact."""

import itertools
import os
import random
import signal
import socket
import threading
import traceback
from contextlib import closing, suppress

import pytest
import uvicorn
from support import PYTHON_THEN_PYTHON3, no_file, ok, play

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.server.access import Access
from hotstove.server.app import create_app
from hotstove.server.stores import Stores
from hotstove.settings import Settings
from hotstove.store.database import Database
from hotstove.team import pieces
from hotstove.team.connection import Server, ServerError
from hotstove.team.sending import Waiting, send, waiting

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks, so that 100 processes start quickly"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning"),
]

KILLS = 100
COMPARED = (
    "SELECT id, calls, failures FROM runs",
    "SELECT run_id, seq, at, text, cause_id FROM calls",
    "SELECT run_id, seq, cause_id FROM failures",
    "SELECT run_id, tool, calls, failures FROM tool_use",
)
MISCOUNTED = (
    "SELECT id FROM runs r WHERE calls <> (SELECT COUNT(*) FROM calls WHERE run_id = r.id) "
    "OR failures <> (SELECT COUNT(*) FROM failures WHERE run_id = r.id)"
)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fork(work, steps=None):
    """Runs `work` in a child, which is killed once that many SQL statements have run."""
    if child := os.fork():
        return child
    try:
        run, done = Database._run, itertools.count(1)

        def run_then_die(*arguments, **options):
            result = run(*arguments, **options)
            if next(done) == steps:
                die()
            return result

        Database._run = run_then_die
        work()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


class Team:
    """One laptop and one server. No store stays open in this process, so it can fork."""

    def __init__(self, folder):
        self.random, self.path, self.rounds = random.Random(18), folder / "laptop.db", itertools.count()
        self.app = create_app(Stores(Settings()), Access("agent-token", "review-token"), 3600)
        self.config = uvicorn.Config(self.app, log_level="critical", ws="none", loop="asyncio")
        self.config.load()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.settings = Settings(server=address, agent_token="agent-token", send_projects=("shop",))
        self.server = Server(address, "agent-token")
        with Memory(":memory:", live=False) as warm:  # so that no child has to import how to learn
            play(warm, "warm", *PYTHON_THEN_PYTHON3)
            warm.run("warm").end()
        Memory(live=False).close()

    def serve(self, steps=None):
        return fork(lambda: uvicorn.Server(self.config).run([self.listener]), steps)

    def work(self):
        """A new run begins, and an earlier one goes on."""
        number = next(self.rounds)
        with Memory(self.path, live=False) as memory:
            play(memory, f"run-{number}", ok("ls"), ok("ls"), *PYTHON_THEN_PYTHON3, no_file("a.toml"))
            play(memory, f"run-{self.random.randint(0, number)}", no_file("b.toml"), ok("ls"))

    def send(self):
        with Memory(self.path, live=False) as memory:
            assert not send(store_of(memory), self.settings, self.server, 60).problems

    def check(self, is_all_sent):
        """The server never has a row that the laptop lacks, nor half of a piece."""
        with Memory(self.path, live=False) as laptop, Memory(live=False) as server:
            here, there = store_of(laptop).database, store_of(server).database
            assert not there.rows(MISCOUNTED)
            for sql in COMPARED[1:3]:
                assert set(there.rows(sql)) <= set(here.rows(sql))
            if is_all_sent:
                assert waiting(store_of(laptop), self.settings) == Waiting()
                for sql in COMPARED:
                    assert sorted(there.rows(sql)) == sorted(here.rows(sql))
                assert there.column("SELECT COUNT(*) FROM fix_attempts WHERE worked = 1") == here.column(
                    "SELECT COUNT(*) FROM runs"
                )


@pytest.fixture
def team(store_location, tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "MAX_ROWS", 3)  # so that a run takes several requests
    made = Team(tmp_path)
    with closing(made.listener):
        yield made


def stop(child):
    os.kill(child, signal.SIGKILL)
    exit_code(child)


def test_killing_the_client(team):
    def send_and_die_in_a_request(seconds):
        post = team.server.post
        team.server.post = lambda *request: (threading.Timer(seconds, die).start(), post(*request))[1]
        team.send()

    server, kills = team.serve(), 0
    try:
        team.work()
        while kills < KILLS:
            seconds, steps = team.random.uniform(0, 0.01), team.random.randint(1, 70)
            if team.random.random() < 0.3:
                code = exit_code(fork(lambda seconds=seconds: send_and_die_in_a_request(seconds)))
            else:
                code = exit_code(fork(team.send, steps))
            assert code in (0, -signal.SIGKILL)
            kills += code != 0
            team.check(is_all_sent=code == 0)
            if code == 0 or kills % 4 == 0:
                team.work()
        team.send()
        team.check(is_all_sent=True)
    finally:
        stop(server)


def test_killing_the_server(team):
    for _ in range(KILLS):
        server = team.serve(team.random.randint(1, 150))
        try:
            with suppress(ServerError):
                while True:
                    team.send()
                    team.check(is_all_sent=True)
                    team.work()
        except BaseException:
            stop(server)
            raise
        assert exit_code(server) == -signal.SIGKILL
        team.check(is_all_sent=False)
    server = team.serve()
    try:
        team.send()
        team.check(is_all_sent=True)
    finally:
        stop(server)
