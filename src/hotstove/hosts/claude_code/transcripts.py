"""Claude Code: stored sessions, subagents' files, and the output of `--output-format stream-json`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hotstove._support.fields import (
    NOT_A_PERSON,
    as_arguments,
    as_mapping,
    as_mappings,
    as_text,
    as_time,
    content_text,
    unwrap_tool_result,
)
from hotstove.calls.usage import stated_seconds
from hotstove.causes.answers import how_stopped
from hotstove.hosts.claude_code import NAME, element, user_folder
from hotstove.transcripts.reader import BadRecordError, Clock, Prompts, Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall

_SHELLS = ("Bash", "PowerShell")
_NOT_A_PROMPT = (
    "isMeta",
    "isCompactSummary",
    "isVisibleInTranscriptOnly",
    "isSynthetic",
    "scheduledTaskId",
    "wakeupSource",
)
_REJECTED = "The user doesn't want to"
# Of `_NEVER_RAN`, those that no hook or rule has denied.
_STOPPED = ("The user ", "Error: The user ", "User ", "[", "Interrupted", "Cancelled", "Sibling")
_NEVER_RAN = re.compile(
    rf"{_REJECTED}|\[Request interrupted by user|\[Tool (?:use|call) (?:was )?interrupted|Interrupted by user"
    r"|(?:Error: )?PreToolUse:\S+ hook |Hook PreToolUse:|\S+ operation blocked by hook|User rejected"
    r"|Permission (?:to use|for this) |Claude requested permissions? to|This command requires approval"
    r"|Cancelled: parallel tool call|Sibling tool call errored|Tool permission request failed"
)
_BACKGROUNDED = re.compile(r"Command (?:running in|[^\n]{0,80}?) ?background\w*[^\n]{0,30}?ID: (\w+)")


class _Issued(NamedTuple):
    call: RecordedCall  # still without its outcome
    prompts: int


class _Notice(NamedTuple):
    """How a background task ended."""

    status: str
    summary: str


class ClaudeCodeReader(Reader):
    side_files = (
        "*.meta.json", "sessions-index.json", "subagents/journal.jsonl", "tool-results/*",
        "workflows/wf_*.json", "projects/*/memory/*", ".session-aliases",
    )  # fmt: skip
    hooks_know_seconds = True

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._session = path.name.partition(".")[0]
        self._cwd: str | None = None
        self._starts: dict[str, str] = {}
        self._prompts = Prompts()
        self._clock = Clock()
        self._seen: Recent[None] = Recent()
        self._issued: Recent[_Issued] = Recent()
        self._background: Recent[_Issued] = Recent()  # by task id
        self._notices: Recent[_Notice] = Recent()  # by task id
        self._agents: Recent[str] = Recent()  # by the id of a record, or of the call that started it

    @staticmethod
    def default_locations() -> list[Path]:
        return [Path(user_folder(), "projects")]

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        if kind in ("user", "assistant"):
            return "content" in as_mapping(record.get("message"))
        if kind in ("system", "result"):
            return "subtype" in record and ("session_id" in record or "sessionId" in record)
        if kind in ("summary", "file-history-snapshot"):
            return "leafUuid" in record or "snapshot" in record
        return isinstance(kind, str) and "sessionId" in record

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        # Records copied by `/branch` are marked. Those copied on resuming keep their ids, so count only once.
        if record.get("forkedFrom"):
            return
        run, is_subagent = self._locate(record)
        match record.get("type"):
            case "assistant":
                self._issue(record, run, 0 if is_subagent else self._prompts.count)
            case "user":
                yield from self._user(record, is_subagent)
            case "queue-operation":
                yield from self._notifications(content_text(record.get("content")))
            case "attachment":
                attachment = as_mapping(record.get("attachment"))
                if attachment.get("type") == "queued_command":
                    yield from self._prompt(attachment, content_text(attachment.get("prompt")), is_subagent)
            case "system":
                yield from self._system(record)

    def _locate(self, record: Record) -> tuple[str, bool]:
        self._session = as_text(record.get("sessionId") or record.get("session_id")) or self._session
        self._cwd = as_text(record.get("cwd")) or self._cwd
        agent = self._agent(record)
        # `--fork-session` gives its copies the new session's id, but notes which session made each call.
        session = as_text(record.get("requestSessionId")) or self._session
        run = f"{NAME}:{session}/{agent}" if agent else f"{NAME}:{session}"
        if self._cwd and ("cwd" in record or "message" in record):
            self._starts.setdefault(run, self._cwd)
        return run, bool(agent)

    def _agent(self, record: Record) -> str:
        if parent := as_text(record.get("parent_tool_use_id")):
            return as_text(record.get("agent_id")) or self._agents.get(parent, parent)
        if not record.get("isSidechain"):
            return ""
        if agent := as_text(record.get("agentId")):
            return agent
        # Early versions gave a sidechain no id, so the id of its first record is used.
        uuid = as_text(record.get("uuid"))
        agent = self._agents[uuid] = self._agents.get(as_text(record.get("parentUuid")), uuid or "sidechain")
        return agent

    def _issue(self, record: Record, run: str, prompts: int) -> None:
        message = as_mapping(record.get("message"))
        self.pairing.next_turn(run, as_text(message.get("id")))
        turn = as_text(message.get("id") or record.get("uuid"))
        self.requests.note(turn, message.get("usage"))
        for block in as_mappings(message.get("content")):
            if block.get("type") != "tool_use":
                continue
            call_id, tool = as_text(block.get("id")), as_text(block.get("name"))
            if not call_id or not tool:
                raise BadRecordError("a `tool_use` block needs an `id` and a `name`")
            if f"{run} {call_id}" in self._seen:
                continue
            self._seen[f"{run} {call_id}"] = None
            call = RecordedCall(
                run,
                call_id,
                tool,
                as_arguments(block.get("input")),
                ok=True,
                cwd=self._cwd,
                at=as_time(record.get("timestamp")),
                turn=turn or None,
                requests=(turn,),
                start=self._starts.get(run),
            )
            self._issued[call_id] = _Issued(call, prompts)
            self.pairing.asked(call_id, run)

    def _user(self, record: Record, is_subagent: bool) -> Iterator[RecordedCall]:
        content = as_mapping(record.get("message")).get("content")
        results = [block for block in as_mappings(content) if block.get("type") == "tool_result"]
        if not results:
            text = content_text(content)
            if text and not is_subagent:
                self.pairing.resumed()
            yield from self._prompt(record, text, is_subagent)
        for block in results:
            self.pairing.answered(as_text(block.get("tool_use_id")))
            if issued := self._issued.pop(as_text(block.get("tool_use_id")), None):
                yield from self._result(record, block, issued)

    def _prompt(self, record: Record, text: str, is_subagent: bool) -> Iterator[RecordedCall]:
        yield from self._notifications(text)
        automatic = (
            any(record.get(flag) for flag in _NOT_A_PROMPT)
            or as_mapping(record.get("origin")).get("kind", "human") != "human"
            or record.get("turnOrigin") == "scheduled"
            or record.get("promptSource") == "system"
            or text.lstrip().startswith(NOT_A_PERSON)
        )
        if not automatic and not is_subagent:
            self._prompts.add()

    def _result(self, record: Record, block: Record, issued: _Issued) -> Iterator[RecordedCall]:
        details = as_mapping(record.get("toolUseResult") or record.get("tool_use_result"))
        failed = block.get("is_error") is True
        gap = self._clock.seconds(issued.call, issued.call.at, as_time(record.get("timestamp")))
        output, exit_code = unwrap_tool_result(content_text(block.get("content")), failed)
        if failed and _never_ran(record, output, exit_code):
            if output.startswith(_REJECTED):
                self._prompts.add()
            if output.startswith(_STOPPED) and (how := how_stopped(output)):
                yield issued.call._replace(ok=False, stopped=how, at=as_time(record.get("timestamp")))
            return
        if details.get("interrupted") is True and not failed:
            yield issued.call._replace(ok=False, stopped="interrupted", at=as_time(record.get("timestamp")))
            return
        call = issued.call._replace(at=as_time(record.get("timestamp")) or issued.call.at)
        if call.tool in _SHELLS and not failed:
            moved = None if details else _BACKGROUNDED.match(output)
            if task := moved[1] if moved else as_text(details.get("backgroundTaskId")):
                self._background[task] = issued._replace(call=call)
                yield from self._settle(task)
                return
        spoke = self._prompts.claim(issued.prompts)
        seconds = stated_seconds(details.get("totalDurationMs", details.get("durationMs")), 1000)
        if seconds is None and not _was_allowed_by_a_person(record):
            seconds = gap
        yield call._replace(
            ok=not failed, output=output, exit_code=exit_code, user_turn=spoke, seconds=seconds
        )

    def _system(self, record: Record) -> Iterator[RecordedCall]:
        task = as_text(record.get("task_id"))
        if record.get("subtype") == "task_started" and task:
            self._agents[as_text(record.get("tool_use_id"))] = task
        elif record.get("subtype") == "task_notification":
            self._notices[task] = _Notice(as_text(record.get("status")), as_text(record.get("summary")))
            yield from self._settle(task)

    def _notifications(self, text: str) -> Iterator[RecordedCall]:
        if not text.lstrip().startswith(("<task-notification>", "<system-reminder>")):
            return
        for body in text.split("<task-notification>")[1:]:
            task, status = element(body, "task-id"), element(body, "status")
            if status:
                self._notices[task] = _Notice(status, element(body, "summary"))
                yield from self._settle(task)

    def _settle(self, task: str) -> Iterator[RecordedCall]:
        """A quick task's notification is written before the result that names the task."""
        if task not in self._background or task not in self._notices:
            return
        issued, notice = self._background.pop(task), self._notices.pop(task)
        if notice.status not in ("completed", "failed"):
            return
        codes = re.findall(r"exit code (-?\d{1,10})", notice.summary)
        yield issued.call._replace(
            ok=notice.status == "completed",
            output="" if codes else notice.summary,
            exit_code=int(codes[-1]) if codes else None,
            user_turn=self._prompts.claim(issued.prompts),
        )


def _was_allowed_by_a_person(record: Record) -> bool:
    """True if they answered a prompt for this call, and not if a rule of theirs allowed it."""
    decision = as_mapping(record.get("permissionDecision"))
    return as_text(decision.get("source")).startswith("user") and decision.get("reasonType") != "rule"


def _never_ran(record: Record, output: str, exit_code: int | None) -> bool:
    if (
        record.get("toolDenialKind")
        or as_mapping(record.get("permissionDecision")).get("decision") == "reject"
    ):
        return True
    if exit_code is not None:
        return output.startswith("[Request interrupted by user")
    return _NEVER_RAN.match(output) is not None


READER = ClaudeCodeReader
