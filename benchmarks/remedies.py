"""How many recurrences have a remedy.

A recurrence is a run that met a cause which three or more runs met. Work in progress is left out. Each file is
scanned into an empty memory. `--causes` lists those causes. `--sample=N` prints N remedies drawn at random, each
with the calls of one run that shows it, to be read for wrong ones; `--seed=N` chooses the draw.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from corpus import name_of, share, sources

from hotstove import Memory
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import fact_of
from hotstove.memory import store_of
from hotstove.store.causes import Cause
from hotstove.store.store import Store
from hotstove.transcripts.scanning import Scan

RECURRING = 3  # runs
SHOWN_CALLS = 9


def option(name: str, default: int) -> int:
    return next((int(each.partition("=")[2]) for each in sys.argv if each.startswith(f"--{name}=")), default)


def evidence(store: Store, cause: Cause, remedy: Lesson) -> str:
    failures = store.causes.failures(cause.id, 1000)[::-1]
    first = next((each for each in failures if each.run_id in remedy.runs), failures[0])
    calls = store.runs.calls_after(first.run_id, first.seq - 1, 40)
    shown = [each for each in calls if each.detail][:SHOWN_CALLS]
    lines = [f"  {'failed' if each.cause_id else 'ok':6} {each.text}" for each in shown]
    head = f"{fact_of(cause)}\n=> {remedy.text} ({remedy.worked}/{remedy.tried}, {remedy.risk} risk)"
    return "\n".join((head, f"  {first.run_id}: {first.line[:150]}", *lines))


def measure(source: Path, remedies: list[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    with Memory(":memory:", live=False) as memory:
        store = store_of(memory)
        Scan(memory).read(source)
        catch_up(store)
        catalog = Catalog(store)
        for tally in store.history.tallies():
            best = next(iter(catalog.remedies(tally.cause)), None)
            if best and option("sample", 0):
                remedies.append(evidence(store, tally.cause, best))
            if tally.runs >= RECURRING and tally.cause.scope != "run":
                counts.update(causes=1, recurrences=tally.runs)
                counts.update(mended_causes=bool(best), mended=tally.runs * bool(best))
                if "--causes" in sys.argv:
                    print(
                        tally.runs, fact_of(tally.cause), "=>", best and (best.text, best.worked, best.tried)
                    )
    return counts


def main() -> None:
    remedies: list[str] = []
    results = {name_of(source): measure(source, remedies) for source in sources()}
    results["all"] = sum(results.values(), Counter())
    drawn = random.Random(option("seed", 1)).sample(remedies, min(len(remedies), option("sample", 0)))
    for number, remedy in enumerate(drawn, 1):
        print(f"{number} of {len(remedies)}. {remedy}\n")
    print(
        "| Source | Recurring causes | With a remedy | Recurrences | With a remedy |\n|---|---|---|---|---|"
    )
    for name, n in results.items():
        mended = share(n["mended"], n["recurrences"])
        print(f"| {name} | {n['causes']} | {n['mended_causes']} | {n['recurrences']:,} | {mended} |")


if __name__ == "__main__":
    main()
