"""Kills writers, scans, migrations and consolidations at random points, and checks the store after each.

python tests/store/kills.py [KILLS]
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from hotstove import Memory
from hotstove.maintenance.consolidation import consolidate
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import Reviewer
from hotstove.store.migrations import MIGRATIONS, migrate, run_script
from hotstove.store.sqlite import SQLite
from hotstove.transcripts.discover import find_files
from hotstove.transcripts.scanning import Scan

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "transcripts"
NEXT_FORMAT = (
    *MIGRATIONS,
    lambda database: run_script(
        database,
        "CREATE TABLE moved AS SELECT * FROM calls; DROP TABLE calls; ALTER TABLE moved RENAME TO calls",
    ),
)


def write(home):
    with Memory(live=False) as memory, open(home / "acknowledged", "ab", buffering=0) as acknowledged:
        for number in range(40):
            output = f"cat: {number}.txt: No such file or directory"
            memory.run("writer").record(
                "bash", {"command": f"cat {number}.txt"}, ok=False, output=output, call_id=str(number)
            )
            acknowledged.write(b".")


def scan(home):
    with Memory(live=False) as memory:
        job = Scan(memory)
        for path in find_files([EXAMPLES]):
            job.read(path)


def upgrade(home):
    for path, steps in ((home / "new.db", MIGRATIONS), (home / "hotstove.db", NEXT_FORMAT)):
        database = SQLite(str(path), 5)
        migrate(database, steps)
        database.close()


def keep_up(home):
    with Memory(live=False) as memory:
        assert consolidate(store_of(memory), Settings()), "a dead process still holds the lock"


def with_calls_and_skills_to_write(home):
    scan(home)
    with Memory(live=False) as memory:
        store = store_of(memory)
        draft_skills(store, Settings(draft_after=4))
        reviewer = Reviewer(store, Settings())
        for skill in reviewer.queue():
            reviewer.approve(skill, [], accept_risk=True)


def contents(home):
    """What must be the same in the end, whether or not the work was once cut short."""
    database = SQLite(str(home / "hotstove.db"), 5)
    database.check_health()
    queries = (
        "run_id, call_id, cause_id FROM calls",
        "id, calls, failures FROM runs",
        "name, status, text FROM skills",
    )
    found = (
        [sorted(database.rows(f"SELECT {query}"), key=repr) for query in queries]
        if database.schema_version()
        else [[], [], []]
    )
    database.close()
    assert len(found[0]) == sum(calls for _, calls, _ in found[1])
    return found, {path: path.read_text() for path in home.rglob("SKILL.md")}


def trial(home, start, work, delay):
    """Whether the work was cut short, and how long it ran."""
    shutil.rmtree(home)
    shutil.copytree(start, home)
    began = time.perf_counter()
    if (child := os.fork()) == 0:
        try:
            work(home)
            os._exit(0)
        finally:
            os._exit(1)
    if delay is not None:
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL), f"{work.__name__} failed"
    return bool(code), time.perf_counter() - began


def main(kills):
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        home, empty, filled = (Path(folder, name) for name in ("home", "empty", "filled"))
        os.environ.update(HOME=str(home), HOTSTOVE_HOME=str(home), HOTSTOVE_DB="", CLAUDE_CONFIG_DIR="")
        empty.mkdir()
        with_calls_and_skills_to_write(home)
        shutil.copytree(home, filled)
        for work, start in ((write, empty), (scan, empty), (upgrade, filled), (keep_up, filled)):
            longest = trial(home, start, work, None)[1]
            whole, done = contents(home), 0
            while done < kills // 4:
                killed, taken = trial(home, start, work, chance.uniform(0, longest))
                done, longest = done + killed, longest if killed else min(longest, taken)
                (calls, _, _), files = contents(home)
                assert files.items() <= whole[1].items(), "a skill file is half written"
                if (home / "acknowledged").exists():
                    assert len(calls) >= (home / "acknowledged").stat().st_size, (
                        "an acknowledged call is lost"
                    )
                work(home)
                assert contents(home) == whole, f"{work.__name__} ends differently after a kill"
            print(f"{work.__name__}: killed {done} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
