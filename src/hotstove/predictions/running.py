"""The work of `hotstove run`: runs a command, observes the result, and proposes a failure memory if it went
wrong.
"""

import os
from collections.abc import Sequence

from hotstove._support.files import replace_file
from hotstove._support.home import data_folder, make_private_folder
from hotstove.calls.digest import digest
from hotstove.calls.records import Outcome
from hotstove.causes.kinds import headline
from hotstove.guard.conditions import Condition, condition_for
from hotstove.messages.wording import count
from hotstove.pipeline.flow import record_calls
from hotstove.predictions.checks import files_under
from hotstove.predictions.comparing import Comparison
from hotstove.predictions.context import ProtocolContext
from hotstove.predictions.items import MAX_ITEMS, Item
from hotstove.predictions.observing import Observation, compare_with_prediction, conclude
from hotstove.predictions.packets import MemoryPacket, ObservationPacket, PredictionPacket, Verdict
from hotstove.predictions.phrases import same_action
from hotstove.predictions.process import Ended, run_streaming
from hotstove.predictions.remembering import remember
from hotstove.privacy.public import make_public
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import plain
from hotstove.runs.calls import AnalysedCall, Report
from hotstove.store.archive import PredictionStatus


def log_folder() -> str:
    return os.path.join(data_folder(), "logs")


def log_path(run_id: str) -> str:
    return os.path.join(log_folder(), f"{digest(run_id)}.log")


def run_and_observe(
    context: ProtocolContext, packet: PredictionPacket, argv: Sequence[str]
) -> tuple[Ended, Observation]:
    """Run the command, and record its observation. Call this only if the prediction was not held."""
    before = files_under(".")
    ended = run_streaming(argv)
    changes = _changes(before, files_under("."))
    make_private_folder(log_folder())
    replace_file(log_path(packet.run_id), redact(plain(ended.output)).encode())
    analysed = None if ended.interrupted else _record(context, packet, ended)
    passed = [] if ended.interrupted else packet.expected_delta + packet.success_criteria
    items = [
        _by_changes(each, changes)
        for each in compare_with_prediction(context, packet.run_id, [], passed, ended.output)
    ]
    failed = analysed.failed if analysed else None
    verdict: Verdict
    status: PredictionStatus
    if ended.interrupted:
        verdict, status, summary = "BLOCK", "interrupted", f"interrupted, with exit code {ended.exit_code}"
    else:
        why = (
            f": {headline(failed.cause.kind, failed.cause.subject, failed.cause.place)}"
            if failed
            else f", and {count(len(changes), 'file')} changed"
        )
        summary = f"exit code {ended.exit_code}{why}"
        if ended.exit_code or any(item.met is False for item in items):
            verdict, status = "BLOCK" if ended.exit_code else "FLAG", "open"
        else:
            verdict, status = ("PASS", "closed") if all(item.met for item in items) else ("FLAG", "unchecked")
    actual = [Item(change) for change in changes[:MAX_ITEMS]]
    seen = ObservationPacket(
        packet.run_id, ended.exit_code, verdict, actual, [log_path(packet.run_id)], make_public(summary), ""
    )
    observation = conclude(context, seen, items, status)
    if analysed and observation.needs_memory:
        _propose(context, packet.run_id, analysed)
    return ended, observation


def _changes(before: dict[str, tuple[int, int]], after: dict[str, tuple[int, int]]) -> list[str]:
    paths = sorted(path for path in before.keys() | after.keys() if before.get(path) != after.get(path))
    return [
        f"{path} {'created' if path not in before else 'changed' if path in after else 'deleted'}"
        for path in paths
        if not os.path.abspath(path).startswith(data_folder() + os.sep)
    ]


def _by_changes(item: Comparison, changes: list[str]) -> Comparison:
    """Confirm an item in plain words if a changed file matches it.

    Otherwise mark it as unchecked, never as missed.
    """
    if item.by != "text":
        return item
    seen = next((change for change in changes[:1000] if same_action(change, item.expected)), "")
    return (
        item._replace(actual=seen, met=True, by="check")
        if seen
        else item._replace(actual="not checked", met=None)
    )


def _record(context: ProtocolContext, packet: PredictionPacket, ended: Ended) -> AnalysedCall:
    outcome = Outcome(not ended.exit_code, ended.exit_code, ended.output)
    with context.store.transaction(packet.run_id):
        run = context.load_run(packet.run_id)
        report = Report("bash", {"command": packet.command}, os.getcwd(), outcome, None, None, None)
        (recorded,) = record_calls(run, [report])
        context.save_run(run)
    return recorded.call


def _propose(context: ProtocolContext, run_id: str, analysed: AnalysedCall) -> None:
    failed = analysed.failed
    if failed is None:
        found = Condition("statement", "what kept it from doing as predicted is found and mended")
        remember(context, MemoryPacket(run_id, "unknown", "", found, [], ""), "proposed")
        return
    cause = failed.cause
    condition = condition_for(
        analysed.action,
        failed.diagnosis,
        context.load_run(run_id).row.root,
        direct=bool(cause.need) and cause.need in analysed.text,
    )
    reason = "unknown" if cause.kind == "unknown" else headline(cause.kind, cause.subject, cause.place)
    remember(context, MemoryPacket(run_id, reason, "", condition, [], ""), "proposed", cause.id)
