"""The third stage: writes a failure memory for a run that did not go as predicted."""

import json
import time
from typing import TYPE_CHECKING, Any, NamedTuple

from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.guard import lifecycle
from hotstove.guard.conditions import Condition
from hotstove.guard.explaining import show_memory
from hotstove.guard.lifting import take_snapshot
from hotstove.messages.wording import code
from hotstove.predictions import phrases
from hotstove.predictions.beliefs import propose_belief
from hotstove.predictions.closeout import actual_of, predicted_of
from hotstove.predictions.context import LOCK, ProtocolContext, cleaned
from hotstove.predictions.items import as_items
from hotstove.predictions.packets import MemoryPacket, dump
from hotstove.predictions.retry_conditions import read_condition
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.store.memories import Origin

_UNKNOWN = (["unknown"], ["unclear"], ["未", "知"])


class Remembered(NamedTuple):
    """The failure memory of a run."""

    id: str
    provisional: bool
    memory: dict[str, Any]
    belief: str | None  # the id of the draft, if one was proposed


def remember(
    context: ProtocolContext, packet: MemoryPacket, origin: "Origin" = "written", cause_id: str = ""
) -> Remembered:
    """Write the run's failure memory. It can replace a provisional or proposed memory, but no other."""
    store = context.store
    with store.transaction(LOCK):
        row = context.require_prediction(packet.run_id, "to remember")
        old = store.memories.get(digest("written", row.run_id, size=5))
        if not context.latest(row.run_id, "observation"):
            raise InputError(
                f"`run_id` {code(row.run_id)} has no observation yet. First: `hotstove observe FILE`"
            )
        if old and (old.status, old.origin) == ("active", "written"):
            raise InputError(f"`run_id` {code(row.run_id)} already has its failure memory, {old.id}")
        if packet.avoid_rule or packet.retry_condition:
            memory = _memory(context, packet, row.repo, origin)._replace(
                cause_id=old.cause_id if old else cause_id
            )
            store.memories.save(memory)
            _drop_outdated(context, row.run_id)
            shown = show_memory(memory)
            context.add_packet(row.run_id, "memory", shown)
            store.archive.save(row._replace(status="closed"))
            belief = propose_belief(context, memory.id, packet.belief).id if packet.belief else None
            return Remembered(memory.id, memory.status == "provisional", shown, belief)
        context.add_packet(row.run_id, "rejected", dump(packet))
    raise InputError(
        "this failure memory is rejected: with neither an `avoid_rule` nor a `retry_condition` it would change "
        "nothing. Add, say, `retry_condition: the stale lock file has been removed`."
    )


def _memory(context: ProtocolContext, packet: MemoryPacket, repo: str, origin: "Origin") -> FailureMemory:
    run = context.load_run(packet.run_id)
    prediction = context.latest(packet.run_id, "prediction")
    observation = context.latest(packet.run_id, "observation")
    given = packet.retry_condition
    condition = read_condition(given, run.row.root, context.live) if given else None
    state = {
        "repo": sorted({repo, prediction["repo"].casefold()} - {"."}),
        "preconditions": [item.text for item in as_items(prediction["preconditions"], "preconditions")],
        "command": prediction["command"],
    }
    snapshot: dict[str, str] = {}
    # Note the machine's present state, to detect a change later. Skip that when the writer asks for something
    # to exist: such a condition is met if it exists, even if it was created before the memory was written.
    for part in condition.parts if condition and context.live else ():
        if part.kind == "file-changed" or isinstance(given, Condition):
            snapshot |= take_snapshot(part, context.action_of(run, prediction["command"]), run.row.root)
    reason = phrases.words(packet.inferred_reason)
    unknown = reason[:2] in _UNKNOWN or (
        reason[:1] in _UNKNOWN and not packet.inferred_reason[7:].lstrip()[:1].isalnum()
    )
    memory = FailureMemory(
        id=digest("written", packet.run_id, size=5),
        trigger=f"action {prediction['action_id']}" if prediction["command"] else "",
        owner=f"project:{run.row.project}",
        origin=origin,
        status="active",
        cause_id="",
        state_before=json.dumps(state),
        action_tried=prediction["action"],
        predicted=predicted_of(prediction),
        actual=actual_of(observation),
        inferred_reason=cleaned(packet.inferred_reason),
        avoid_rule=cleaned(packet.avoid_rule),
        retry_condition=condition.dump() if condition else "",
        evidence_refs=json.dumps(
            list(dict.fromkeys(cleaned(packet.evidence_refs) + observation["evidence_refs"]))
        ),
        run_id=packet.run_id,
        seq=0,
        attempt=0,
        at=time.time(),
        failures=1,
        runs=1,
    )
    return lifecycle.written(memory, not unknown, snapshot or None)


def _drop_outdated(context: ProtocolContext, run_id: str) -> None:
    """Drop the older memories whose retry condition was met before this run, since it failed all the same."""
    for memory_id, outcome in context.latest(run_id, "prediction")["outcomes"].items():
        if outcome == "met" and (memory := context.store.memories.get(memory_id)):
            context.store.memories.save(lifecycle.dropped(memory))
