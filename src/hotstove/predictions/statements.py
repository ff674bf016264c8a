"""The two ways to release a written memory's hold: an agent states that its condition is met, or an operator
decides.
"""

from typing import Literal, get_args

from hotstove.errors import InputError
from hotstove.guard.conditions import Condition
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.lifecycle import dropped, last_ruling, with_ruling
from hotstove.predictions.context import LOCK, ProtocolContext, cleaned
from hotstove.predictions.items import as_text, is_nothing
from hotstove.privacy.terminal import plain
from hotstove.store.memories import FailureMemory

OperatorDecision = Literal["allow", "deny", "drop"]
OPERATOR_DECISIONS = get_args(OperatorDecision)


def state_met(context: ProtocolContext, memory_id: str, evidence: str) -> FailureMemory:
    evidence = _required(evidence, "evidence", "how you know, such as `ls shows no deploy.lock`")
    with context.store.transaction(LOCK):
        memory = context.memory(memory_id)
        if memory.status == "dropped":
            raise InputError(
                f"the memory {memory.id} no longer holds anything. If the action is held, predict it again: "
                "the answer names the memory that holds it now."
            )
        if not memory.retry_condition:
            raise InputError(f"the memory {memory.id} has no retry condition, so an operator must decide")
        if last_ruling(memory)[0] == "refusal":
            raise InputError(
                f"an operator has refused another try of the memory {memory.id}. Ask them again."
            )
        context.store.memories.save(with_ruling(memory, "statement", evidence))
        condition = Condition.load(memory.retry_condition)
        said = condition.target if condition.kind == "statement" else condition.wording
        context.add_packet(
            memory.run_id, "statement", {"memory": memory.id, "statement": said, "evidence": evidence}
        )
    return memory


def decide_as_operator(
    context: ProtocolContext, reference: str, decision: str, why: str
) -> list[FailureMemory]:
    """Record an operator's decision. `reference` is the id of a held run, or of a memory."""
    why = _required(why, "why", "the reason for the decision")
    if decision not in OPERATOR_DECISIONS:
        raise InputError(f"`decision` must be one of {', '.join(OPERATOR_DECISIONS)}")
    store = context.store
    with store.transaction(LOCK):
        row = store.archive.prediction(plain(reference))
        if row and row.status not in ("held", "operator"):
            raise InputError(f"the run {row.run_id} is not held, so there is nothing to decide")
        outcomes = context.latest(row.run_id, "prediction")["outcomes"] if row else {reference: "held"}
        memories = [
            context.memory(each) for each, outcome in outcomes.items() if outcome in ("held", "operator")
        ]
        for memory in memories:
            said = with_ruling(memory, "refusal" if decision == "deny" else "operator", why)
            store.memories.save(dropped(memory) if decision == "drop" else said)
        body = {"decision": decision, "why": why, "memories": [memory.id for memory in memories]}
        context.add_packet(row.run_id if row else memories[0].run_id, "decision", body)
        if row and row.status == "held":  # a run with the status `operator` was scored when it was predicted
            run = context.load_run(row.run_id)
            noted = Decision("allow", f"an operator decided: {decision}. {why}", hold_id(run, memories[0].id))
            decide(run, "escalated", noted, row.action, None, memories[0], 0.5)
            context.save_run(run)
    return memories


def _required(value: object, field: str, what: str) -> str:
    if is_nothing(value):
        raise InputError(f"`{field}` must say {what}")
    return str(cleaned(as_text(value, field)))
