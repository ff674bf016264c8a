"""The second stage: compares what happened with what was predicted."""

from typing import NamedTuple

from hotstove.errors import InputError
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.lifecycle import dropped, last_ruling, without_ruling
from hotstove.messages.wording import code
from hotstove.predictions.checks import Checked, run_check
from hotstove.predictions.comparing import Comparison, compare
from hotstove.predictions.context import LOCK, Body, ProtocolContext, cleaned
from hotstove.predictions.items import Item, as_items
from hotstove.predictions.lookup import NO_REPEAT
from hotstove.predictions.packets import ObservationPacket, PredictionPacket, Verdict, dump
from hotstove.store.archive import PredictionRow, PredictionStatus


class Observation(NamedTuple):
    """How a run compares with its prediction."""

    run_id: str
    verdict: Verdict
    items: list[Comparison]
    needs_memory: bool
    reason: str

    def as_json(self) -> Body:
        return self._asdict() | {"items": [item._asdict() for item in self.items]}


def observe(
    context: ProtocolContext, packet: ObservationPacket, again: PredictionPacket | None = None
) -> Observation:
    """Compare an observation with its prediction.

    Nothing from the store is ever executed. To have the prediction's checks run, the caller passes it `again`.
    """
    _require_open(context, packet.run_id)
    if again and again.run_id != packet.run_id:
        raise InputError(
            f"`run_id` is {code(packet.run_id)} here, and {code(again.run_id)} in the prediction"
        )
    passed = packet.actual_delta + (again.expected_delta + again.success_criteria if again else [])
    items = compare_with_prediction(context, packet.run_id, packet.actual_delta, passed, packet.output)
    return conclude(context, packet, items)


def compare_with_prediction(
    context: ProtocolContext, run_id: str, actual: list[Item], passed: list[Item], output: str
) -> list[Comparison]:
    prediction = context.latest(run_id, "prediction")
    earlier = [Comparison(**each) for each in context.latest(run_id, "observation").get("items", ())]
    checked = {each.expected: Checked(each.met, each.actual) for each in earlier if each.by == "check"}
    for text, check in {
        item.text: item.check for item in passed if item.check and context.runs_checks
    }.items():
        checked[cleaned(text)] = Checked(*cleaned(run_check(check, prediction["before"], output)))
    expected, criteria = (as_items(prediction[name], name) for name in ("expected_delta", "success_criteria"))
    reported = [item._replace(text=cleaned(item.text), actual=cleaned(item.actual)) for item in actual]
    return compare(expected, criteria, reported, checked)


def conclude(
    context: ProtocolContext,
    packet: ObservationPacket,
    items: list[Comparison],
    status: PredictionStatus | None = None,
) -> Observation:
    """Store the observation and the run's new status.

    Without `status`, the run is closed if it went as predicted, and otherwise stays open for a failure memory.
    """
    surprised = packet.verdict != "PASS" or any(item.met is False for item in items)
    status = status or ("open" if surprised else "closed")
    with context.store.transaction(LOCK), context.store.transaction(packet.run_id):
        row = _require_open(context, packet.run_id)
        prediction = context.latest(row.run_id, "prediction")
        if row.status in ("held", "operator"):
            _score_going_ahead(context, row, prediction)
        _settle_memories(context, row.run_id, prediction, succeeded=status == "closed")
        context.add_packet(
            row.run_id,
            "observation",
            dump(packet) | {"items": [item._asdict() for item in items], "status": status},
        )
        context.store.archive.save(row._replace(status=status))
    return Observation(row.run_id, packet.verdict, items, status == "open", _reason(packet, items, status))


def _require_open(context: ProtocolContext, run_id: str) -> PredictionRow:
    row = context.require_prediction(run_id, "to compare with")
    if row.status in ("closed", "interrupted"):
        raise InputError(
            f"`run_id` {code(run_id)} is {row.status}, and cannot be observed again. Predict the next attempt "
            f"under its own id, such as {code(f'run_id: {run_id}-2')}."
        )
    return row


def _score_going_ahead(context: ProtocolContext, row: PredictionRow, prediction: Body) -> None:
    """Score an agent that reports an outcome for an action that it was told not to take."""
    run = context.load_run(row.run_id)
    for memory_id, outcome in prediction["outcomes"].items():
        memory = context.store.memories.get(memory_id)
        if outcome not in ("held", "operator") or memory is None or memory.status == "dropped":
            continue
        by, why = last_ruling(memory)
        if by == "statement":
            met = Decision("allow", f"its retry condition was met, as stated: {why}", hold_id(run, memory.id))
            decide(run, "met", met, row.action, None, memory, 1.0)
        elif by != "operator":
            ran = Decision("deny", "it was carried out although it was held", hold_id(run, memory.id))
            decide(run, "repeated", ran, row.action, None, memory, 0.0)
    context.save_run(run)


def _settle_memories(context: ProtocolContext, run_id: str, prediction: Body, succeeded: bool) -> None:
    """Update the memories whose action this run repeated.

    A statement or an operator's permission covers one try, so it is cleared. A success drops the memory, unless
    the memory has only an avoid rule: only an operator can drop that.
    """
    for memory in context.store.memories.written():
        by, why = last_ruling(memory)
        repeated = prediction["outcomes"].get(memory.id, "changed") not in NO_REPEAT
        if repeated and succeeded and memory.retry_condition:
            context.store.memories.save(dropped(without_ruling(memory)))
        elif (repeated and by != "refusal") or (by, why) == ("prediction", run_id):
            context.store.memories.save(without_ruling(memory))


def _reason(packet: ObservationPacket, items: list[Comparison], status: PredictionStatus) -> str:
    if status == "closed":
        return "PASS, as predicted. No failure memory is needed."
    misses = [item for item in items if item.met is False]
    lines = [
        f"{packet.verdict}, {'but' if packet.verdict == 'PASS' else 'and'} not as predicted:"
        if misses
        else f"{packet.verdict}."
    ]
    for item in misses:
        lines.append(
            f"- Expected {code(item.expected)}; actual: {code(item.actual)}"
            if item.expected
            else f"- Not predicted: {code(item.actual)}"
        )
    if wording := next((item for item in misses if item.by == "text"), None):
        marked = f"{{item: {items.index(wording) + 1}, met: true}}"
        lines.append(
            f"If an item only says it in other words, observe again and mark it by its number or text: `{marked}`"
        )
    if any(not item.expected and item.by == "observer" for item in misses):
        lines.append(
            "If a change that was not predicted is no surprise, observe again and give it `met: true`."
        )
    if status == "open":
        lines.append("The run stays open until it has a failure memory: `hotstove remember FILE`")
    return "\n".join(lines)
