"""A decision, with the memory and the failures behind it."""

import json

from hotstove._support.light_typing import Any
from hotstove.guard.conditions import Condition
from hotstove.store.decisions import DecisionRow
from hotstove.store.memories import FailureMemory
from hotstove.store.store import Store


def explain(store: Store, decision: DecisionRow) -> dict[str, Any]:
    memory = store.memories.get(decision.memory_id)
    refs = json.loads(memory.evidence_refs) if memory else []
    failures = (
        store.causes.failure(run_id, int(seq))
        for run_id, _, seq in (ref.rpartition("#") for ref in refs)
        if seq.isdecimal()
    )
    rows = [row for row in failures if row] or store.causes.failures(decision.cause_id, 3)
    return {
        "id": decision.id,
        "run": decision.run_id,
        "at": decision.at,
        "kind": decision.kind,
        "action": decision.action,
        "would": decision.would,
        "call": decision.call,
        "reason": decision.reason,
        "score": decision.score,
        "cause": decision.cause_id or None,
        "memory": show_memory(memory) if memory else None,
        "evidence": [{"run": row.run_id, "at": row.at, "call": row.text, "error": row.line} for row in rows],
        "retries": [
            {
                "at": retry.at,
                "asked_by": retry.asked_by,
                "why": retry.why,
                "times": retry.times,
                "used": retry.used,
            }
            for retry in store.decisions.retries(decision.run_id)
            if retry.hold_id == decision.id
        ],
    }


def show_memory(memory: FailureMemory) -> dict[str, Any]:
    condition = Condition.load(memory.retry_condition) if memory.retry_condition else None
    return {
        "id": memory.id,
        "scope": memory.owner.partition(":")[0],
        "origin": memory.origin,
        "status": memory.status,
        "state_before": json.loads(memory.state_before),
        "action_tried": memory.action_tried,
        "predicted": memory.predicted,
        "actual": memory.actual,
        "inferred_reason": memory.inferred_reason,
        "avoid_rule": memory.avoid_rule or None,
        "retry_condition": json.loads(condition.dump()) | {"text": condition.wording} if condition else None,
        "evidence_refs": json.loads(memory.evidence_refs),
        "failures": memory.failures,
        "runs": memory.runs,
    }
