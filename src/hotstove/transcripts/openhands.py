"""OpenHands' events, from the application or the SDK: one to a record, or a whole run in each."""

from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mapping, as_mappings, as_text, as_time
from hotstove.transcripts.identity import as_id, checksum, project_of
from hotstove.transcripts.openhands_events import (
    answered,
    is_event,
    is_running,
    is_spoken,
    metadata,
    outcome,
    request,
    response_id,
    tool_call_id,
    usage,
)
from hotstove.transcripts.reader import BadRecordError, Clock, FirstItem, Prompts, Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall


class OpenHandsReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._events = _Events(self)

    @staticmethod
    def recognises(record: Record) -> bool:
        return is_event(record) or bool(_history(record))

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if is_event(record):
            if isinstance(record, FirstItem) or record.get("id") == 0:
                self._events = _Events(self)
            yield from self._events.add(record)
            return
        events = _Events(self, project_of(record.get("instance_id")))
        problem = None
        for event in _history(record):
            try:
                yield from events.add(event)
            except BadRecordError as error:
                problem = error
        if problem:
            raise problem


def _history(record: Record) -> list[Record]:
    for key in ("history", "events", "trajectory"):
        items = record.get(key)
        # Old evaluation output pairs each action with its observation.
        groups = items if isinstance(items, list) else []
        events = [each for item in groups for each in as_mappings(item if isinstance(item, list) else [item])]
        if any(map(is_event, events)):
            return events
    return []


class _Events:
    def __init__(self, reader: Reader, project: str | None = None) -> None:
        self._reader, self._pairing, self._clock = reader, reader.pairing, Clock()
        self._project = project
        self._run = ""
        self._opening = ""
        self._cwd: str | None = None
        self._start: str | None = None
        self._waiting: Recent[tuple[RecordedCall, int]] = Recent()
        self._running: RecordedCall | None = None
        self._prompts = Prompts()

    def add(self, event: Record) -> Iterator[RecordedCall]:
        if not self._run:
            self._opening = checksum(
                self._opening, as_id(event.get("id")), as_time(event.get("timestamp")), event.get("message")
            )
        if is_spoken(event):
            self._prompts.add()
        elif found := request(event):
            self._run = self._run or f"openhands:{checksum(self._opening, response_id(event))}"
            call_id = as_id(event.get("id")) or as_id(event.get("timestamp")) or checksum(event)
            call = RecordedCall(self._run, call_id, *found, ok=True, turn=response_id(event))
            name = f"{self._run} {call.turn or call_id}"
            self._reader.requests.note(name, usage(event))
            call = call._replace(at=as_time(event.get("timestamp")), requests=(name,))
            self._pairing.next_turn(self._run, call.turn)
            if call.tool not in ("think", "finish"):
                self._pairing.asked(f"{self._run} {call_id}", self._run)
            for key in filter(None, (call_id, tool_call_id(event))):
                self._waiting[key] = call, self._prompts.count
        elif (key := answered(event)) and (waiting := self._waiting.pop(key, None)):
            self._pairing.answered(f"{self._run} {waiting[0].call_id}")
            yield from self._settle(*waiting, event)
        elif event.get("observation") == "run" and not key:
            raise BadRecordError("a command's observation needs a `cause`")
        elif event.get("source") == "agent" and _ends_a_turn(event):
            self._pairing.next_turn(self._run)
            yield from self._leave_running()

    def _settle(self, call: RecordedCall, prompts: int, event: Record) -> Iterator[RecordedCall]:
        if not (result := outcome(call.tool, call.input, event)):
            return
        ended = as_time(event.get("timestamp"))
        seconds = self._clock.seconds(call, call.at, ended)
        is_poll = call.input.get("command") == "" or call.input.get("is_input")
        after = as_text(metadata(event).get("working_dir")) or self._cwd
        if is_poll:
            if not self._running:
                return
            call, self._running = self._running.polled_by(*call.requests), None
            seconds = seconds and call.seconds and call.seconds + seconds
            result = result._replace(output="\n".join(filter(None, (call.output, result.output))))
        else:
            if result.exit_code is not None or is_running(event):
                yield from self._leave_running()
            # An observation names the directory that its command ended in.
            cwd = self._cwd or (None if "cd " in as_text(call.input.get("command")) else after)
            self._start = self._start or cwd
            call = call._replace(
                cwd=cwd, start=self._start, project=self._project, user_turn=self._prompts.claim(prompts)
            )
        self._cwd = after
        call = call._replace(
            ok=result.ok, output=result.output, exit_code=result.exit_code, at=ended, seconds=seconds
        )
        if is_running(event):
            self._running = call
        else:
            yield call

    def _leave_running(self) -> Iterator[RecordedCall]:
        call, self._running = self._running, None
        if call:
            yield call


def _ends_a_turn(event: Record) -> bool:
    action = event.get("action")
    if action in ("finish", "message") or event.get("kind") == "MessageEvent":
        return True
    return as_mapping(action).get("kind") == "FinishAction"
