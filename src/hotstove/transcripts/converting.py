"""Turns a transcript's calls into what the pipeline takes: a run, and reports."""

from collections.abc import Iterable, Iterator

from hotstove.calls.action import named_directory
from hotstove.calls.records import Outcome
from hotstove.machine.projects import find_repository, this_machine
from hotstove.memory import Memory, context_of, store_of
from hotstove.pipeline.arguments import (
    as_exit_code,
    as_folder,
    as_label,
    as_name,
    as_seconds,
    as_time,
    as_tokens,
)
from hotstove.pipeline.projects import recorded_project
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import Report
from hotstove.transcripts.reader import Recent
from hotstove.transcripts.records import RecordedCall


def run_of(memory: Memory, call: RecordedCall, read_only: bool = False) -> StoredRun:
    """A run of this machine belongs to the repository that it began in, as it would have live."""
    project, start = call.project, call.start or call.cwd
    if project is None and start:
        store, machine = store_of(memory), this_machine() if call.machine is None else call.machine
        if known := store.runs.get(call.run):
            return StoredRun(context_of(memory), call.run, known.project, call.machine, known.root or start)
        project, start, _ = recorded_project(store, start, machine)
        if not read_only and machine == this_machine() and find_repository(start):
            store.projects.drop_former_name(project, machine)  # another repository has the folder now
    return StoredRun(context_of(memory), call.run, project, call.machine, start)


def with_projects(calls: Iterable[RecordedCall]) -> Iterator[RecordedCall]:
    """A call that states no project has the one that its run last stated in the same file."""
    stated: Recent[str] = Recent()
    for call in calls:
        if call.project and stated.get(call.run) != call.project:
            stated[call.run] = call.project
        yield call if call.project or call.run not in stated else call._replace(project=stated[call.run])


def with_safe_labels(call: RecordedCall) -> RecordedCall:
    """Removes secrets from the call's id and turn, in the same way as for a live call."""
    call_id, turn = as_label(call.call_id, "call_id") or "", as_label(call.turn, "turn")
    return call if (call_id, turn) == (call.call_id, call.turn) else call._replace(call_id=call_id, turn=turn)


def report_of(call: RecordedCall) -> Report:
    outcome = Outcome(call.ok, as_exit_code(call.exit_code), call.output)
    tool, cwd = as_name(call.tool, "tool"), as_folder(call.cwd)
    return Report(
        tool,
        call.input,
        cwd,
        outcome,
        as_time(call.at),
        call.call_id,
        call.turn,
        call.user_turn,
        seconds=as_seconds(call.seconds),
        tokens=as_tokens(call.tokens),
    )


def load_for(stored: StoredRun, calls: list[RecordedCall]) -> ActiveRun:
    """The first call that names a folder shows where a new run works."""
    placed = next((call for call in calls if call.cwd or named_directory(call.input)), calls[0])
    return stored.load(placed.input, as_folder(placed.cwd))


def new_calls(calls: list[RecordedCall], known: set[str]) -> list[RecordedCall]:
    """The first call with each id that is not known."""
    new: dict[str, RecordedCall] = {}
    for call in calls:
        if call.call_id not in known:
            new.setdefault(call.call_id, call)
    return list(new.values())
