"""What hotstove itself costs, measured by real hooks, and costs on their way to a team's server."""

import time
from math import ceil

from support import no_program, ok, play
from team.machines import PROJECT, Machine, server_process

from hotstove.memory import Memory, store_of
from hotstove.store.sent import SentRuns
from hotstove.store.spending import renew_figures


def test_hooks_count_their_time_and_what_they_told(store_location, cli, tmp_path):
    with server_process() as address:
        laptop = Machine(tmp_path.resolve() / "laptop", address)
        laptop.command("teach", "Run the tests with `make check`.", "--yes")
        began = time.perf_counter()
        briefing = laptop.start("one")
        laptop.call("one", "make check")
        outside = time.perf_counter() - began
        own = laptop.command("status", "--json")["own_cost"]
        assert "make check" in briefing
        assert (own["estimated_tokens_told"], own["hook_events"]) == (ceil(len(briefing) / 4), 2)
        assert 0 < own["hook_seconds"] < outside
        assert "hotstove itself cost an estimated" in laptop.command("status")
        for _ in range(2):
            laptop.command("sync")
            assert cli("status", "--json")["own_cost"] == own


def test_the_server_has_the_laptops_costs_even_if_tokens_came_later(store_location, cli, tmp_path):
    def cost():
        laptop.command("sync")
        return [
            [(each["calls_spent"], each["seconds_spent"], each["tokens_spent"]) for each in causes]
            for causes in (cli("causes", "--json"), laptop.command("causes", "--json"))
        ]

    with server_process() as address:
        laptop = Machine(tmp_path.resolve() / "laptop", address)
        memory = Memory(laptop.command("status", "--json")["store"], live=False)
        calls = no_program("python app.py"), ok("ls /usr/bin"), ok("python3 app.py")
        play(memory, "one", *calls, project=PROJECT, seconds=2)
        assert cost() == [[(2, 4, None)]] * 2
        database = store_of(memory).database
        renew_figures(database, "one", {2: (None, 2**31)})
        SentRuns(database).send_again("one", 2)
        assert cost() == [[(2, 4, 2**31)]] * 2
        memory.close()
