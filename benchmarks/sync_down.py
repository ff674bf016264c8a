"""How long a new runner waits for the team's lessons, from a server on PostgreSQL with 15,000 runs of its project."""

import os
import random
import tempfile
import time
from pathlib import Path

from server import running_postgres, serving

from hotstove import Memory
from hotstove.learning.catching_up import catch_up
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team.connection import Server
from hotstove.team.exchange import START_SECONDS
from hotstove.team.receiving import receive

RUNS = 120
DOUBLINGS = 7


def play(memory: Memory, run_id: str, chance: random.Random) -> None:
    """Three failures out of 80 kinds, each followed by its fix."""
    run = memory.run(run_id, "shop", "ci", cwd="/srv/shop")
    for number in (int(chance.random() ** 2 * 40) for _ in range(3)):
        failed, error, worked = chance.choice(
            [
                (f"tool{number}x a.py", f"bash: tool{number}x: command not found", f"tool{number}x3 a.py"),
                (
                    f"make a{number}",
                    f"make: *** No rule to make target 'a{number}'.  Stop.",
                    f"make b{number}",
                ),
            ]
        )
        run.record("bash", {"command": failed}, ok=False, exit_code=2, output=error)
        run.record("bash", {"command": worked}, ok=True)


def double(memory: Memory, times: int) -> None:
    """Adds an older copy of every run."""
    database = store_of(memory).database
    for table in ("runs", "calls", "failures", "fix_attempts", "goal_tries", "learnt"):
        changes = {name: f"{name} || '.{times}'" for name in ("id", "run_id")}
        changes |= {name: f"{name} - {1000 * 2**times}" for name in ("at", "started_at", "last_at")}
        values = ", ".join(changes.get(name, name) for name in database.columns_of(table))
        database.execute(f"INSERT INTO {table} SELECT {values} FROM {table}")
    database.execute("ANALYZE")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, running_postgres() as url, serving(url) as port:
        os.environ.update(HOME=home, HOTSTOVE_HOME=home)
        chance, server = random.Random(1), Server(f"http://127.0.0.1:{port}", "agent")

        def measure(what: str, runner: str, seconds: float = START_SECONDS) -> None:
            with Memory(Path(home, runner), live=False) as own:
                start = time.perf_counter()
                lessons = receive(store_of(own), Settings(), server, "shop", "ci", seconds).lessons
                taken, size = time.perf_counter() - start, len(store_of(own).team.copies()[0].body)
            print(f"{what}: {taken * 1000:.0f} ms; a copy of {lessons} lessons in {size // 1000} KB")

        with Memory(url, live=False) as memory:
            for number in range(RUNS):
                play(memory, f"run-{number}", chance)
            catch_up(store_of(memory))
            for times in range(DOUBLINGS):
                double(memory, times)
            print(f"{store_of(memory).runs.count():,} runs (load {os.getloadavg()[0]:.1f})")
            measure("the first request", "a.db", 30)
            measure("nothing changed", "a.db")
            measure("another new runner", "b.db")
            play(memory, "newest", chance)
            measure("a new runner, after another run", "c.db")


if __name__ == "__main__":
    main()
