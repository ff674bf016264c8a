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
from hotstove.predictions.retry_conditions import PATH_KINDS
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.store.decisions import DecisionAction, DecisionKind

_ACTIONS: "dict[str, DecisionAction]" = {"held": "deny", "operator": "ask"}
# If a held action is predicted again this soon, even under a new id, we assume that it is the same agent.
SAME_AGENT_SECONDS = 1800
# With these outcomes the prediction does not repeat what failed: its action differs, or its preconditions do.
NO_REPEAT = ("changed", "other-state")


class Encounter(NamedTuple):
    """A memory that applies to the prediction, and what follows from it."""

    memory: FailureMemory
    outcome: Literal["changed", "other-state", "met", "allowed", "held", "operator"]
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
        by_command = bool(self._packet.command and memory.trigger)
        if by_command and memory.trigger == f"action {self._action.key}":
            return self._repeat(memory)  # a hook holds this command too, whatever the preconditions are
        same_words = any(
            phrases.same_action(then, now)
            for then in (memory.action_tried, before.get("command"))
            for now in (self._action_text, cleaned(self._packet.command))
            if then and now
        )
        same_state = phrases.same_state(before["preconditions"], self._state)
        uses_a_permitted_try = last_ruling(memory)[0] in ("statement", "operator")
        if same_words and not by_command and (same_state or uses_a_permitted_try):
            return self._repeat(memory)
        if not same_state:
            why = "this action failed under other preconditions, so check that the reason does not apply now"
            return Encounter(memory, "other-state", why, None) if same_words else None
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
        condition = Condition.load(memory.retry_condition)
        left = [
            part
            for part in condition.parts
            if part.kind != "statement"
            or not any(phrases.same_text(part.target, text) for text in self._proven)
        ]
        if not left:
            return f"as checked: {' and '.join(part.target for part in condition.parts)}"
        rest = memory._replace(retry_condition=Condition.all_of(left).dump())
        seen = why_met(rest, Moment(self._run, self._action, 0, now))
        return f"as {seen}" if seen else ""

    def _note(self, encounter: Encounter) -> None:
        memory, outcome, why, score = encounter
        if outcome == "other-state":
            return  # the memory is only shown, so there is no decision to score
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


def let_hooks_pass(context: ProtocolContext, run_id: str, encounters: list[Encounter]) -> None:
    """Mark the memories that were lifted in a way that a hook cannot see, so that it lets the command run.

    A hook does not run a prediction's checks, and may have another PATH and other variables. It does see files,
    so a condition on files needs no mark, and holds the command again if it stops being true.
    """
    for memory, outcome, *_ in encounters:
        unseen = outcome == "allowed" or (
            outcome == "met"
            and any(
                part.kind not in PATH_KINDS.values() for part in Condition.load(memory.retry_condition).parts
            )
        )
        if unseen and memory.trigger and not last_ruling(memory)[0]:
            context.store.memories.save(with_ruling(memory, "prediction", run_id))
