"""Keeps an event that the store could not take, without its secrets. `taking_in.py` stores it later."""

import time
from typing import Any, Literal, NamedTuple

from hotstove.calls.action import as_arguments
from hotstove.machine.projects import this_machine
from hotstove.pipeline.analysing import analyse_calls, safe_output
from hotstove.pipeline.arguments import as_folder, as_name
from hotstove.pipeline.stored_run import guessed_row
from hotstove.runs.calls import Report
from hotstove.store import aside

# A call has run, or was stopped; a person has spoken; a job went to the background; a hook has values to keep.
Kind = Literal["call", "stop", "turn", "background", "values"]


class Event(NamedTuple):
    run_id: str
    project: str | None
    start: str  # the folder that the run began in
    live: bool
    machine: str = ""
    at: float = 0.0
    kind: Kind = "turn"
    detail: Any = None  # how a call was stopped, or the values to keep
    call: Any = None  # the fields of a `KeptCall`


class KeptCall(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    cwd: str
    outcome: tuple[bool, int | None, str]
    call_id: str | None
    turn: str | None
    seconds: float | None
    # If the arguments were redacted or cut: the action's key and paths, and whether its script could be parsed.
    whole: tuple[str, tuple[str, ...], bool] | None


def keep_aside(folder: str, event: Event, report: Report | None = None) -> None:
    """Raises StoreError if there is no room for it."""
    event = event._replace(
        run_id=as_name(event.run_id, "run_id"),
        project=event.project and as_name(event.project, "project"),
        start=as_folder(event.start),
        machine=this_machine(),
        at=time.time(),
    )
    kept = event._replace(call=_without_secrets(event, report)._asdict()) if report else event
    aside.add(folder, event.run_id, kept._asdict())


def _without_secrets(event: Event, report: Report) -> KeptCall:
    row = guessed_row(event.run_id, event.project, event.start or report.cwd, event.live)
    (call,) = analyse_calls(row, [report])
    action, (ok, exit_code, _) = call.action, report.outcome
    # What a tool has read teaches nothing, so it is not kept.
    is_needless = call.did_its_work and not call.ending and action.family != "shell"
    changed = action.arguments != as_arguments(report.input)
    return KeptCall(
        report.tool,
        action.arguments,
        report.cwd,
        (ok, exit_code, "" if is_needless else safe_output(call)),
        report.call_id,
        report.turn,
        report.seconds,
        (action.key, action.paths, bool(action.commands)) if changed else None,
    )
