"""How many runs a second one server on PostgreSQL takes in from four laptops, as its store grows."""

import os
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psycopg
from big_store import CALLS_IN_A_RUN, made_up_call
from server import running_postgres, serving

from hotstove import Memory
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.team.connection import Server
from hotstove.team.sending import send

LAPTOPS = 4
RUNS = 50  # of each laptop, in each round
ROUNDS = 5


def work(path: Path) -> None:
    chance = random.Random(path.name)
    with Memory(path, live=False) as memory, store_of(memory).transaction():
        for number in range(RUNS):
            run = memory.run(f"{path.stem}-{number}", "shop", path.stem, cwd="/srv/shop")
            for _ in range(CALLS_IN_A_RUN):
                tool, arguments, outcome = made_up_call(chance)
                run.record(tool, arguments, cwd="/srv/shop", **outcome._asdict())


def send_all(path: Path, address: str) -> int:
    with Memory(path, live=False) as memory:
        return send(store_of(memory), Settings(send_projects=("shop",)), Server(address, "agent"), 600).calls


def main() -> None:
    with tempfile.TemporaryDirectory() as home, running_postgres() as url, serving(url) as port:
        os.environ.update(HOME=home, HOTSTOVE_HOME=home)
        confirmed = 0
        with ProcessPoolExecutor(LAPTOPS) as pool:
            for number in range(ROUNDS):
                paths = [Path(home, f"laptop-{each}-{number}.db") for each in range(LAPTOPS)]
                list(pool.map(work, paths))
                start = time.perf_counter()
                calls = sum(pool.map(send_all, paths, [f"http://127.0.0.1:{port}"] * LAPTOPS))
                taken = time.perf_counter() - start
                print(
                    f"{confirmed:7,} calls stored: {LAPTOPS * RUNS / taken:.0f} runs a second, "
                    f"of {CALLS_IN_A_RUN} calls each (load {os.getloadavg()[0]:.1f})"
                )
                confirmed += calls
        with psycopg.connect(url) as database:
            ((stored,),) = database.execute("SELECT COUNT(*) FROM calls")
    exact = stored == confirmed == ROUNDS * LAPTOPS * RUNS * CALLS_IN_A_RUN
    print(f"{stored:,} calls; each stored once: {exact}")
    sys.exit(not exact)


if __name__ == "__main__":
    main()
