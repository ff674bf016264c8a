"""How long each page takes on a store of a million calls. Name a store to keep it, or to use it again."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import corpus  # noqa: F401
import httpx
from big_store import fill
from server import TOKEN, serving

from hotstove import Memory
from hotstove.lessons.delivery import note_shown
from hotstove.memory import store_of
from hotstove.settings import Settings
from hotstove.skills.drafting import draft_skills
from hotstove.skills.life import update_effects
from hotstove.skills.review import Reviewer

CALLS = 1_000_000
APPROVED = 20


def prepare(db: str) -> tuple[str, str]:
    """Returns the run and the cause with most failures."""
    with Memory(db, live=False) as memory:
        store = store_of(memory)
        if not store.runs.count():
            fill(memory, 0, CALLS)
        if not store.skills.all("active"):
            draft_skills(store, Settings())
            reviewer = Reviewer(store, Settings())
            for skill in reviewer.queue()[:APPROVED]:
                reviewer.approve(skill, [], accept_risk=True)
            for number in range(0, 20_000, 10):  # these runs stand for those that were briefed
                for skill in store.skills.all("active")[:5]:
                    note_shown(store, skill, f"filler-{number}", "briefed")
            update_effects(store)
        (run,) = store.database.column("SELECT id FROM runs ORDER BY failures DESC, id LIMIT 1")
        return run, max(store.history.tallies(), key=lambda each: each.failures).cause.id


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = sys.argv[1] if sys.argv[1:] else str(Path(folder, "big.db"))
        run, cause = prepare(db)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with (
            serving(db) as port,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False) as client,
        ):
            client.get("/health", timeout=30)
            print("| Page | First | Median of 9 |\n|---|---|---|")
            for path in (
                "/",
                "/?project=/srv/project-1",
                "/causes",
                "/causes?state=all",
                "/causes?q=tool7+is+not+installed",
                "/causes?q=no+such+file+or+directory",  # words that only the error text has
                "/causes?q=segmentation",  # a word that nothing has, so every output is read
                f"/causes/{cause}",
                f"/causes/{cause}?project=project-1",
                "/review",
                "/skills",
                "/runs",
                f"/run?id={run}",
            ):
                times = []
                for _ in range(9):
                    start = time.perf_counter()
                    client.get(path).raise_for_status()
                    times.append((time.perf_counter() - start) * 1000)
                print(f"| `{path}` | {times[0]:.0f} ms | {statistics.median(times):.0f} ms |")


if __name__ == "__main__":
    main()
