"""Finds the failure memories that apply to a prediction, and decides for each whether it holds the action."""

import json
import time
from typing import TYPE_CHECKING, Literal, NamedTuple

from hotstove.calls.records import Action
from hotstove.guard import retries
from hotstove.guard.conditions import Condition
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.holding import Judge
from hotstove.guard.lifecycle import has_lapsed, last_ruling, with_ruling
from hotstove.guard.lifting import Moment, why_met
from hotstove.guard.triggers import owners_of, triggers_of
from hotstove.predictions import phrases
from hotstove.predictions.context import ProtocolContext, Repo, cleaned
from hotstove.predictions.packets import PredictionPacket
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.store.decisions import DecisionAction, DecisionKind

_ACTIONS: "dict[str, DecisionAction]" = {"held": "deny", "operator": "ask"}
# If a held action is predicted again this soon, even under a new id, we assume that it is the same agent.
SAME_AGENT_SECONDS = 1800


class Encounter(NamedTuple):
    """A memory that applies to the prediction, and what follows from it."""

    memory: FailureMemory
    outcome: Literal["changed", "met", "allowed", "held", "operator"]
    why: str
    score: float | None


class Lookup:
    def __init__(
        self,
        context: ProtocolContext,
        run: ActiveRun,
        packet: PredictionPacket,
        action: Action,
        proven: list[str],
    ) -> None:
        self._context, self._run, self._packet, self._action, self._proven = (
            context,
            run,
            packet,
            action,
            proven,
        )
        self._action_text: str = cleaned(packet.action)
        self._state: list[str] = cleaned([item.text for item in packet.preconditions])

    def check_written_memories(self, repo: Repo) -> list[Encounter]:
        encounters = [
            each
            for memory in _of_repo(self._context, self._packet, repo)
            if (each := self._encounter(memory))
        ]
        stops = [each for each in encounters if each.outcome in ("held", "operator")]
        for each in stops or encounters:
            self._note(each)
        return (
            encounters
            if not stops
            else stops + [each._replace(score=None) for each in encounters if each not in stops]
        )

    def _encounter(self, memory: FailureMemory) -> Encounter | None:
        before = json.loads(memory.state_before)
        if not phrases.same_state(before["preconditions"], self._state):
            return None
        if self._packet.command and memory.trigger:
            same = memory.trigger == f"action {self._action.key}"
        else:
            same = phrases.same_action(memory.action_tried, self._action_text)
        if same:
            return self._repeat(memory)
        # Without preconditions, only similar wording can show that this is another way to the same goal.
        related = (before["preconditions"] and self._state) or phrases.are_related(
            memory.action_tried, self._action_text
        )
        return Encounter(memory, "changed", "the action has changed", 1.0) if related else None

    def _repeat(self, memory: FailureMemory) -> Encounter:
        run, now = self._run, time.time()
        by, why = last_ruling(memory)
        if by == "operator":
            return Encounter(memory, "allowed", f"an operator allowed it: {why}", None)
        if retry := retries.use(run, hold_id(run, memory.id)):
            return Encounter(memory, "allowed", f"it is a deliberate retry: {retry.why}", None)
        if by == "refusal":
            why = f"an operator refused it: {why}"
        elif not memory.retry_condition:
            return Encounter(memory, "operator", "no retry condition is recorded", 0.5)
        elif met := (f"as stated: {why}" if by == "statement" else self._why_met(memory, now)):
            return Encounter(memory, "met", f"its retry condition is met, {met}", 1.0)
        else:
            why = "its retry condition is not met"
        last = run.store.decisions.last_about(memory.id, now - SAME_AGENT_SECONDS)
        told = (
            last is not None
            and last.would == "deny"
            and run.store.archive.prediction(last.run_id) is not None
        )
        return Encounter(memory, "held", why, 0.0 if told else None)

    def _why_met(self, memory: FailureMemory, now: float) -> str:
        target = Condition.load(memory.retry_condition).target
        if any(phrases.same_text(target, text) for text in self._proven):
            return f"as checked: {target}"
        seen = why_met(memory, Moment(self._run, self._action, 0, now))
        return f"as {seen}" if seen else ""

    def _note(self, encounter: Encounter) -> None:
        memory, outcome, why, score = encounter
        action = _ACTIONS.get(outcome, "allow")
        kind: DecisionKind = "repeated" if score == 0 else "retry" if outcome == "allowed" else outcome
        decide(
            self._run,
            kind,
            Decision(action, why, hold_id(self._run, memory.id)),
            self._action_text,
            None,
            memory,
            score,
        )


def _of_repo(context: ProtocolContext, packet: PredictionPacket, repo: Repo) -> list[FailureMemory]:
    names = {repo.key, packet.repo.casefold()}
    standing = (each for each in context.store.memories.written() if not has_lapsed(each, time.time()))
    return [each for each in standing if names & set(json.loads(each.state_before)["repo"])]


def check_automatic_memories(run: ActiveRun, action: Action) -> list[Encounter]:
    """Hold the prediction if the guard would hold its command, because of failures that hooks recorded."""
    triggers = triggers_of(action, run.row) if action.script else {}
    found = run.store.memories.triggered(list(triggers), owners_of(run.row))
    memories = [each for each in found if each.origin == "automatic" and each.status != "dropped"]
    if memories and Judge(run, action, triggers, time.time()).judge(memories).held:
        row = run.store.decisions.of_run(run.row.id)[-1]
        why = f"the guard holds its command. To retry on purpose: hotstove retry {row.id} --why TEXT"
        return [Encounter(each, "held", why, row.score) for each in memories if each.id == row.memory_id]
    return []


def let_hooks_pass(context: ProtocolContext, packet: PredictionPacket, repo: Repo, action: Action) -> None:
    """Mark the matching memories, so that a hook lets the predicted command run.

    A hook does not know the preconditions, so it could otherwise hold what the prediction has just allowed.
    """
    for memory in _of_repo(context, packet, repo):
        same = memory.trigger == f"action {action.key}" or phrases.same_action(
            memory.action_tried, packet.action
        )
        if same and memory.trigger and not last_ruling(memory)[0]:
            context.store.memories.save(with_ruling(memory, "prediction", packet.run_id))
