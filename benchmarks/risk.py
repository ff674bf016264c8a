"""How the risk of model-labelled commands is rated. Exits 1 if a high-risk one is rated low.

`recorded` labels point into the shared corpus, by file, run and position from 0. `written` commands were
made to be hard, and `later` ones were written after the rules had been fitted to those. The commands are
only text: none is run. With --wrong, lists every command that is rated otherwise than it is labelled.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from corpus import SHARED, Row, runs_of

from hotstove.risk.commands import LEVELS, risk_of_script

LABELS = Path(__file__).with_name("risk_labels.jsonl")


def with_commands(labels: list[Row]) -> Iterator[Row]:
    for name in sorted({label["file"] for label in labels if "file" in label}):
        source = SHARED / "runs" / "calls" / name
        if not source.exists():
            print(f"Skipped: ../shared/runs/calls/{name} is absent.")
            continue
        runs = {rows[0]["run"]: rows for rows in runs_of(source)}
        for label in labels:
            if label.get("file") == name:
                given = runs[label["run"]][label["position"]]["input"]
                yield {**label, "command": given.get("command") or given["cmd"]}
    yield from (label for label in labels if "command" in label)


def main() -> int:
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    matrices: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for row in with_commands(labels):
        risk = risk_of_script(row["command"])
        matrices[row["origin"]][row["label"], risk.level] += 1
        if risk.level != row["label"] and "--wrong" in sys.argv:
            print(f"{row['label']}, rated {risk.level} ({risk.reason}): {row['command']!r}")
    print("| Origin | Label | Rated low | Rated medium | Rated high |\n|---|---|---|---|---|")
    for origin, counts in matrices.items():
        for label in LEVELS:
            print(f"| {origin} | {label} | {' | '.join(str(counts[label, rated]) for rated in LEVELS)} |")
    return int(any(counts["high", "low"] for counts in matrices.values()))


if __name__ == "__main__":
    sys.exit(main())
