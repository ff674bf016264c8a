"""Copilot CLI's `events.jsonl`. A subagent's records are in the same file, marked with its id."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hotstove._support.fields import as_mapping, as_text, as_time
from hotstove.calls.records import Outcome
from hotstove.calls.usage import seconds_between
from hotstove.causes.answers import was_refused
from hotstove.hosts.copilot import NAME, user_folder
from hotstove.hosts.copilot.calls import (
    POLLS,
    SHELLS,
    TERMINAL,
    is_from_a_person,
    preview_of,
    read_call,
    read_shell_result,
)
from hotstove.transcripts.reader import BadRecordError, Prompts, Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall

_KINDS = ("session.start", "session.resume", "user.message", "tool.execution_start")


class _Issued(NamedTuple):
    call: RecordedCall  # still without its outcome
    agent: str
    prompts: int


class CopilotReader(Reader):
    hooks_lack_ids = True
    side_files = tuple(f"session-state/*/{'*/' * depth}*" for depth in range(1, 4)) + tuple(
        f"session-state/*/*.{ending}" for ending in ("yaml", "lock", "md", "db", "json")
    )

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._session = path.parent.name  # serves if the header is lost
        self._start: str | None = None
        self._cwd: str | None = None
        self._prompts = Prompts()
        self._replies: defaultdict[str, int] = defaultdict(int)  # how many the model has made, by agent
        self._latest: Recent[str] = Recent()  # each agent's latest request to the model
        self._asking: Recent[str] = Recent()  # the call that each prompt for permission is about
        self._parents: Recent[str] = Recent()  # of subagents that another subagent started
        self._issued: Recent[_Issued] = Recent()
        self._jobs: Recent[_Issued] = Recent()  # commands that are still running, by agent and shell

    @staticmethod
    def default_locations() -> list[Path]:
        return sorted(Path(user_folder(), "session-state").glob("*/events.jsonl"))

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in _KINDS and isinstance(record.get("data"), dict)

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        kind, data, agent = record.get("type"), as_mapping(record.get("data")), as_text(record.get("agentId"))
        at = as_time(record.get("timestamp"))
        if kind in ("session.start", "session.resume", "session.context_changed") and not agent:
            self._session = as_text(data.get("sessionId")) or self._session
            self._cwd = as_text(as_mapping(data.get("context", data)).get("cwd")) or self._cwd
            self._start = self._start or self._cwd
            if kind == "session.resume":
                self.pairing.resumed()
        elif kind == "user.message":
            if not agent and is_from_a_person(as_text(data.get("content"))):
                self._prompts.add()
        elif kind == "assistant.message":
            self._replies[agent] += 1
            self.pairing.next_turn(agent)
            self._latest[agent] = as_text(data.get("apiCallId"))
        elif kind == "session.usage_record":
            usage = as_mapping(data.get("usage"))
            self.requests.note(as_text(usage.get("apiCallId") or data.get("apiCallId")), usage)
        elif kind == "permission.requested":
            about = as_mapping(data.get("permissionRequest")).get("toolCallId")
            self._asking[as_text(data.get("requestId"))] = as_text(about)
        elif kind == "permission.completed":
            call_id = as_text(data.get("toolCallId")) or self._asking.get(as_text(data.get("requestId")), "")
            if allowed := self._issued.get(call_id):
                self._issued[call_id] = allowed._replace(call=allowed.call._replace(at=at))
        elif kind == "subagent.started":
            if task := self._issued.get(as_text(data.get("toolCallId"))):
                self._parents[agent] = task.agent
        elif kind == "tool.execution_start":
            self._issue(data, agent, at)
        elif kind == "tool.execution_complete":
            self.pairing.answered(as_text(data.get("toolCallId")))
            issued = self._issued.pop(as_text(data.get("toolCallId")), None)
            if issued:
                yield from self._complete(issued, data, at)

    def _issue(self, data: Record, agent: str, at: float | None) -> None:
        call_id, name = as_text(data.get("toolCallId")), as_text(data.get("toolName"))
        if not call_id or not name:
            raise BadRecordError("a `tool.execution_start` needs a `toolCallId` and a `toolName`")
        # As in the hook's events, a subagent is named after the agent that started it.
        run = f"{self._parents.get(agent) or self._session}/{agent}" if agent else self._session
        tool, arguments = read_call(name, data.get("arguments"))
        turn = f"reply {self._replies[agent]}" if self._replies[agent] else None
        call = RecordedCall(f"{NAME}:{run}", call_id, tool, arguments, True, cwd=self._cwd, start=self._start)
        self.pairing.asked(call_id, agent)
        call = call._replace(turn=turn, at=at, requests=(self._latest.get(agent, ""),))
        self._issued[call_id] = _Issued(call, agent, 0 if agent else self._prompts.count)

    def _complete(self, issued: _Issued, data: Record, at: float | None) -> Iterator[RecordedCall]:
        result, error, tool = as_mapping(data.get("result")), as_mapping(data.get("error")), issued.call.tool
        if data.get("success") is False:
            message = as_text(error.get("message"))
            if was_refused(message):
                yield issued.call._replace(ok=False, stopped="refused", at=at)
            elif error.get("code") not in ("denied", "rejected") and tool not in POLLS:
                yield self._finish(issued, Outcome(False, None, message), at)
        elif tool == TERMINAL:
            raise BadRecordError("VS Code does not save how a command ended; only the hook can learn from it")
        elif tool not in (*SHELLS, *POLLS):
            yield self._finish(issued, Outcome(True, None, as_text(result.get("content"))), at)
        else:
            # If a hook has added context, only `detailedContent` is without it.
            shell_id, outcome = read_shell_result(
                as_text(result.get("detailedContent") or result.get("content"))
            )
            name = f"{issued.agent} {shell_id}"
            if tool in POLLS and (job := self._jobs.get(name)):
                self._jobs[name] = job._replace(call=job.call.polled_by(*issued.call.requests))
            if outcome is None:
                if tool in SHELLS:
                    self._jobs[name] = issued
                return
            job = self._jobs.pop(name, None)
            if command := job if tool in POLLS else issued:
                yield self._finish(command, outcome._replace(output=preview_of(outcome.output)), at)

    def _finish(self, issued: _Issued, outcome: Outcome, at: float | None) -> RecordedCall:
        ok, exit_code, output = outcome
        spoke, call = self._prompts.claim(issued.prompts), issued.call
        seconds = seconds_between(call.at, at, call.tool, call.input)
        return call._replace(
            ok=ok, exit_code=exit_code, output=output, at=at, user_turn=spoke, seconds=seconds
        )


READER = CopilotReader
