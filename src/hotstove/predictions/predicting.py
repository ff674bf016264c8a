"""The first stage: takes a prediction, and says whether to go on."""

import json
import time
from typing import Any, Literal, NamedTuple

from hotstove.errors import InputError
from hotstove.guard.conditions import Condition
from hotstove.guard.explaining import show_memory
from hotstove.messages.wording import code
from hotstove.predictions import phrases
from hotstove.predictions.checks import run_check, state_of
from hotstove.predictions.context import LOCK, ProtocolContext, Repo, cleaned
from hotstove.predictions.lookup import NO_REPEAT, Encounter, Lookup, check_automatic_memories, let_hooks_pass
from hotstove.predictions.packets import PredictionPacket, dump
from hotstove.predictions.statements import state_met
from hotstove.store.archive import PredictionRow, PredictionStatus
from hotstove.store.memories import FailureMemory

PredictionDecision = Literal["proceed", "do-not-repeat", "operator"]
_STATUSES: dict[PredictionDecision, PredictionStatus] = {
    "proceed": "started",
    "do-not-repeat": "held",
    "operator": "operator",
}


class Prediction(NamedTuple):
    """Whether to go on with a predicted action."""

    run_id: str
    decision: PredictionDecision
    reason: str
    relevant_failures: list[dict[str, Any]]  # each memory, with its `outcome`
    score: float | None

    @property
    def held(self) -> bool:
        return self.decision != "proceed"


def predict(context: ProtocolContext, packet: PredictionPacket) -> Prediction:
    _check_unused(context, packet.run_id)
    proven = _check_preconditions(context, packet)
    checks = [item.check for item in packet.expected_delta + packet.success_criteria if item.check]
    before = {
        each.value: state_of(each.value) for each in checks if each.kind == "changed" and context.runs_checks
    }
    with context.store.transaction(LOCK), context.store.transaction(packet.run_id):
        _check_unused(context, packet.run_id)
        repo = context.find_repo(packet.repo)
        _check_beliefs(context, packet, repo)
        for statement in packet.conditions_met:
            state_met(context, *statement)
        run = context.load_run(packet.run_id, repo)
        action = context.action_of(run, packet.command)
        encounters = Lookup(context, run, packet, action, proven).check_written_memories(repo)
        if all(each.outcome in NO_REPEAT for each in encounters):
            encounters += check_automatic_memories(run, action)
        outcomes = {each.outcome for each in encounters}
        decision: PredictionDecision = (
            "do-not-repeat" if "held" in outcomes else "operator" if "operator" in outcomes else "proceed"
        )
        if decision == "proceed":
            let_hooks_pass(context, run.row.id, encounters)
        context.save_run(run)
        context.store.archive.save(
            PredictionRow(run.row.id, repo.key, cleaned(packet.action), _STATUSES[decision], time.time())
        )
        found = {"relevant_failures": [each.memory.id for each in encounters], "decision": decision}
        notes = {"outcomes": {each.memory.id: each.outcome for each in encounters}, "before": before}
        context.add_packet(run.row.id, "prediction", dump(packet) | found | notes | {"action_id": action.key})
    scores = [each.score for each in encounters if each.score is not None]
    shown = [show_memory(each.memory) | {"outcome": each.outcome} for each in encounters]
    return Prediction(
        packet.run_id, decision, _reason(packet, decision, encounters), shown, min(scores, default=None)
    )


def _check_unused(context: ProtocolContext, run_id: str) -> None:
    """Refuse a run id that is taken. The id of a held prediction can be used again, because nothing ran."""
    row = context.store.archive.prediction(run_id)
    if row and row.status not in ("held", "operator"):
        raise InputError(
            f"`run_id` {code(run_id)} is already used, and the archive is never rewritten. Give each attempt "
            f"its own, such as {code(f'run_id: {run_id}-2')}."
        )


def _check_preconditions(context: ProtocolContext, packet: PredictionPacket) -> list[str]:
    """Run the preconditions' checks, raise if one fails, and return the texts of those that passed."""
    proven = []
    for item in packet.preconditions:
        if item.check and context.runs_checks:
            found = run_check(item.check, {}, "")
            if found.met is False:
                raise InputError(
                    f"`preconditions` has {code(item.text)}, which does not hold: {cleaned(found.seen)}"
                )
            proven += [cleaned(item.text)] if found.met else []
    return proven


def _check_beliefs(context: ProtocolContext, packet: PredictionPacket, repo: Repo) -> None:
    approved = context.store.skills.beliefs(repo.project)
    for cited in packet.relevant_beliefs:
        if not any(
            cited in (each.id, each.name) or phrases.same_text(cited, each.remedy) for each in approved
        ):
            better = (
                f"such as `relevant_beliefs: [{approved[0].id}]`"
                if approved
                else "and this project has none yet"
            )
            raise InputError(
                f"`relevant_beliefs` has {code(cited)}. Only a belief that a person has approved can be cited, "
                f"{better}. What you only assume goes in `preconditions`."
            )


def _how_to_meet(memory: FailureMemory) -> list[str]:
    if not memory.retry_condition:
        return []
    state = f"hotstove met {memory.id} --evidence TEXT"
    if Condition.load(memory.retry_condition).needs_a_statement:
        return [f"Once that is so, say it and predict again: {state}"]
    return [
        f"Once that is so, predict again. If hotstove cannot see it from where it runs, say it first: {state}"
    ]


def _reason(packet: PredictionPacket, decision: PredictionDecision, encounters: list[Encounter]) -> str:
    if not encounters:
        return "Proceed: no failure is known for this action in this state."
    opening = {"proceed": "Proceed", "do-not-repeat": "Do not repeat", "operator": "An operator must decide"}
    first = next((each for each in encounters if each.outcome == "held"), encounters[0])
    lines = [f"{opening[decision]}: {first.why}."]
    for memory, outcome, *_ in encounters:
        lines.append(f"Memory {memory.id}, from the run {code(memory.run_id)}: {code(memory.action_tried)}")
        condition = Condition.load(memory.retry_condition).wording if memory.retry_condition else ""
        state = "; ".join(json.loads(memory.state_before).get("preconditions", ()))
        facts = {
            "Preconditions": state,
            "Actual": memory.actual,
            "Reason": memory.inferred_reason,
            "Avoid": memory.avoid_rule,
        }
        lines += [f"  {label}: {code(text)}" for label, text in facts.items() if text]
        lines += [f"  Retry when {condition}."] if condition else []
        if outcome == "other-state" and memory.trigger:
            lift = f"met {memory.id} --evidence" if condition else f"decide {memory.id} allow --why"
            who = "Once the condition is met, say so" if condition else "The user can allow it"
            lines.append(
                f"  This prediction does not lift the hold on its command. {who}: hotstove {lift} TEXT"
            )
    ask = f"hotstove decide {packet.run_id} allow|deny --why TEXT"
    if decision == "operator":
        lines.append(f"Change the action, or ask the user to run: {ask}")
    elif decision == "do-not-repeat" and first.memory.origin != "automatic":
        lines += _how_to_meet(first.memory)
        lines.append(f"Otherwise change the action, or ask the user to run: {ask}")
    return "\n".join(lines)
