"""Turns predicted runs and their packets into the JSON that commands and routes return."""

import json
import time
from typing import Any

from hotstove.guard.explaining import show_memory
from hotstove.guard.lifecycle import has_lapsed
from hotstove.store.archive import PredictionRow
from hotstove.store.store import Store

_INTERNAL = ("before", "action_id")


def list_runs(store: Store, project: str | None = None) -> list[dict[str, Any]]:
    memories = {each.run_id: each for each in store.memories.written() if not has_lapsed(each, time.time())}
    listed = []
    for row in store.archive.predictions(project):
        memory = show_memory(memories[row.run_id]) if row.run_id in memories else None
        listed.append(
            row._asdict() | {"memory": memory, "revisit": bool(memory and memory["status"] == "provisional")}
        )
    return listed


def show_run(store: Store, row: PredictionRow) -> dict[str, Any]:
    return row._asdict() | {"packets": packets_of(store, row.run_id)}


def packets_of(store: Store, run_id: str) -> list[dict[str, Any]]:
    return [
        {"kind": each.kind, "at": each.at}
        | {k: v for k, v in json.loads(each.body).items() if k not in _INTERNAL}
        for each in store.archive.packets(run_id)
    ]
