"""Codex rollouts.

A call can be described twice: by the model's request and the reply to it, and by an event. The event
comes first and is exact, so it settles the call where there is one. In code mode the request is a
script, and only events show the calls inside it.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from hotstove._support.fields import as_arguments, as_exit_code, as_mapping, as_text, as_time, content_text
from hotstove.calls.places import leaving
from hotstove.calls.usage import seconds_between, stated_seconds
from hotstove.causes.answers import how_stopped, was_refused
from hotstove.hosts.codex import NAME, user_folder
from hotstove.hosts.codex.text import directory_of, patch_from, patches_in, script_of
from hotstove.hosts.codex.usage import CurrentRequest
from hotstove.transcripts.reader import BadRecordError, Prompts, Reader, Recent, Record
from hotstove.transcripts.records import MAX_POLLS, RecordedCall
from hotstove.transcripts.reply_headers import Reply, never_ran, parse_reply

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_REQUESTS = ("function_call", "custom_tool_call", "local_shell_call")
_REPLIES = ("function_call_output", "custom_tool_call_output")
_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_OLDER_EVENTS = {
    "exec_command_end": "CommandExecution",
    "patch_apply_end": "FileChange",
    "mcp_tool_call_end": "McpToolCall",
}
_REFUSAL = re.compile(
    r"failed to parse function arguments|unsupported (?:custom tool )?call|tool call (?:error|failed)"
    r"|err: |unable to locate image|\w+ failed[: ]"
)
_MISMATCH = "apply_patch verification failed"
_MAX_POLLED_OUTPUT = 1_000_000
_POLL_IN_A_SCRIPT = re.compile(r"write_stdin\([^)]{0,200}?session_id\W{1,5}(\d{1,10})")


class _Issued(NamedTuple):
    call: RecordedCall  # still without its outcome; `output` gathers what polls return
    prompts: int


class CodexReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        # The file's name ends in the thread's id, which serves if the header is lost.
        self._thread = path.name.partition(".")[0][-36:]
        self._run = f"{NAME}:{self._thread}"
        self._start: str | None = None
        self._cwd: str | None = None
        self._at: float | None = None
        self._turn: str | None = None
        self._is_subagent = False
        self._is_fork = False
        self._in_copied_turn = False
        self._first_own_ordinal = 0
        self._has_events = False
        self._prompts = Prompts()
        self._current = CurrentRequest()
        self._seen: Recent[None] = Recent()
        self._issued: Recent[_Issued] = Recent()
        self._declined: Recent[_Issued] = Recent()  # only the reply may say who declined it
        self._processes: Recent[str] = Recent()  # the call that started each running process
        self._script_polls: Recent[tuple[str, ...]] = Recent()  # the requests that polled each process
        self._patches: list[str] = []  # those of the current script that have no outcome yet

    @staticmethod
    def default_locations() -> list[Path]:
        return [Path(user_folder(), name) for name in ("sessions", "archived_sessions")]

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        if kind in _ENVELOPES:
            return isinstance(record.get("payload"), dict)
        return _is_bare_header(record)

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        kind = record.get("type")
        # The first rollouts had no envelope around their items.
        payload = as_mapping(record.get("payload", record))
        if kind == "session_meta" or _is_bare_header(record):
            self._begin(payload)
            return
        if self._is_copied(record, payload):
            return
        self._at = as_time(record.get("timestamp"))
        if kind == "turn_context":
            self._cwd = directory_of(payload.get("cwd"), self._cwd)
        elif kind == "token_usage_record":
            self._current.add_record(payload, self.requests)
        elif payload.get("type") == "token_count":
            self._has_events = True
            self._current.add_event(payload, self.requests, self._is_fork)
        elif kind == "event_msg":
            yield from self._event(payload)
        elif payload.get("type") in _REQUESTS:
            self._current.add_item(self._at)
            self._request(payload)
        elif payload.get("type") in _REPLIES:
            self.pairing.answered(call_id := as_text(payload.get("call_id")))
            if f"{self._run} {call_id}" not in self._seen:
                self.pairing.next_turn(self._run)  # this may be the reply that a waiting call lacks
            yield from self._reply(payload)
            self._turn = None
        elif payload.get("role") == "assistant" or payload.get("type") == "reasoning":
            self._current.add_item(self._at)
            self.pairing.next_turn(self._run)
        elif payload.get("role") == "user" and not self._has_events:
            self._prompt(content_text(payload.get("content")))

    def _begin(self, meta: Record) -> None:
        if self._is_fork or self._is_subagent:
            return  # a second header is the parent's, copied with its history
        self._thread = as_text(meta.get("id")) or self._thread
        spawn = as_mapping(as_mapping(as_mapping(meta.get("source")).get("subagent")).get("thread_spawn"))
        parent = meta.get("parent_thread_id") or spawn.get("parent_thread_id")
        session = as_text(meta.get("session_id") or parent) or self._thread
        self._is_subagent = session != self._thread
        self._is_fork = bool(meta.get("forked_from_id"))
        self._run = f"{NAME}:{session}/{self._thread}" if self._is_subagent else f"{NAME}:{session}"
        self._start = self._cwd = directory_of(meta.get("cwd"), None)
        if isinstance(ordinal := meta.get("subagent_history_start_ordinal"), int):
            self._first_own_ordinal = ordinal

    def _is_copied(self, record: Record, payload: Record) -> bool:
        """A fork starts with its parent's history, whose calls belong to the parent's run."""
        if self._first_own_ordinal and isinstance(ordinal := record.get("ordinal"), int):
            return ordinal < self._first_own_ordinal
        turn = as_text(payload.get("turn_id"))
        if self._is_fork and _sorts_by_time(turn) and _sorts_by_time(self._thread):
            self._in_copied_turn = turn[:13] < self._thread[:13]
        return self._in_copied_turn

    def _prompt(self, text: str) -> None:
        self.pairing.resumed()
        if not self._is_subagent and not text.startswith(("<", "# AGENTS.md")):
            self._prompts.add()

    def _new_call(self, call_id: str, tool: str, arguments: dict[str, Any], cwd: str | None) -> _Issued:
        call = RecordedCall(self._run, call_id, tool, arguments, True, cwd=cwd, start=self._start)
        self._seen[f"{self._run} {call_id}"] = None
        call = call._replace(turn=self._turn, at=self._at, requests=(self._current.name,))
        return _Issued(call, self._prompts.count)

    def _finish(
        self,
        issued: _Issued,
        ok: bool,
        output: str,
        exit_code: int | None = None,
        seconds: float | None = None,
    ) -> RecordedCall:
        spoke, call = self._prompts.claim(issued.prompts), issued.call
        if seconds is None:
            seconds = seconds_between(call.at, self._at, call.tool, call.input)
        return call._replace(
            ok=ok, output=output, exit_code=exit_code, at=self._at, user_turn=spoke, seconds=seconds
        )

    def _refused(self, issued: _Issued) -> RecordedCall:
        return issued.call._replace(ok=False, stopped="refused", at=self._at)

    def _request(self, payload: Record) -> None:
        call_id = as_text(payload.get("call_id"))
        name = "shell" if payload["type"] == "local_shell_call" else as_text(payload.get("name"))
        if not call_id or not name:
            raise BadRecordError(f"a `{payload['type']}` needs a `call_id` and a `name`")
        if f"{self._run} {call_id}" in self._seen:
            return
        self._turn = self._turn or call_id
        arguments = as_arguments(payload.get("arguments") or payload.get("action") or payload.get("input"))
        cwd = directory_of(arguments.get("workdir"), self._cwd) if name in _SHELLS else self._cwd
        tool, arguments = _as_hooks_see_it(as_text(payload.get("namespace")), name, arguments)
        if tool == "exec":
            self._patches = patches_in(as_text(arguments.get("input")))
            for process in _POLL_IN_A_SCRIPT.findall(as_text(arguments.get("input"))):
                earlier = self._script_polls.get(process, ())[-MAX_POLLS:]
                self._script_polls[process] = (*earlier, self._current.name)
        self._issued[call_id] = self._new_call(call_id, tool, arguments, cwd)
        self.pairing.asked(call_id, self._run)
        if tool == "write_stdin" and (polled := self._issued.get(self._started_by(arguments))):
            call = polled.call.polled_by(self._current.name)
            self._issued[call.call_id] = polled._replace(call=call)

    def _started_by(self, poll: dict[str, Any]) -> str:
        return self._processes.get(str(poll.get("session_id")), "")

    def _event(self, event: Record) -> Iterator[RecordedCall]:
        self._has_events = True
        kind = as_text(event.get("type"))
        item = as_mapping(event.get("item")) if kind == "item_completed" else {}
        if kind in _OLDER_EVENTS:
            item = {**event, **as_mapping(event.get("invocation"))}
            item.update(type=_OLDER_EVENTS[kind], id=event.get("call_id"))
        if kind == "user_message" or item.get("type") == "UserMessage":
            self._turn = None
            self.pairing.resumed()
            self._current.begin()
            if not self._is_subagent:
                self._prompts.add()
        elif item.get("type") in _OLDER_EVENTS.values():
            yield from self._item(item, as_time(event.get("started_at_ms")))

    def _item(self, item: Record, began: float | None) -> Iterator[RecordedCall]:
        call_id = as_text(item.get("id"))
        if not call_id or item.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        self.pairing.answered(call_id)
        issued = self._issued.pop(call_id, None)
        if issued is None:
            if f"{self._run} {call_id}" in self._seen:
                return
            issued = self._new_call(call_id, *self._describe(item), directory_of(item.get("cwd"), self._cwd))
            polls = self._script_polls.pop(as_text(item.get("process_id")), ())
            issued = issued._replace(
                call=issued.call._replace(requests=(self._current.name_at(began), *polls))
            )
        ok, output, exit_code = _outcome(item)
        if item.get("status") != "declined" and (ok or not never_ran(output)):
            yield self._finish(issued, ok, output, exit_code, stated_seconds(item.get("duration")))
        elif was_refused(output):
            yield self._refused(issued)
        else:
            self._declined[call_id] = issued

    def _describe(self, item: Record) -> tuple[str, dict[str, Any]]:
        if item["type"] == "CommandExecution":
            return "Bash", {"command": script_of(item.get("command"))}
        if item["type"] == "McpToolCall":
            return f"mcp__{item.get('server')}__{item.get('tool')}", as_arguments(item.get("arguments"))
        names = [re.split(r"[/\\]", path)[-1] for path in as_mapping(item.get("changes"))]
        for patch in self._patches:
            if all(name in patch for name in names):
                self._patches.remove(patch)
                return "apply_patch", {"command": patch}
        return "apply_patch", {"command": patch_from(item.get("changes"))}

    def _reply(self, payload: Record) -> Iterator[RecordedCall]:
        issued = self._issued.pop(as_text(payload.get("call_id")), None)
        body = payload.get("output")
        text = content_text(body.get("content") if isinstance(body, dict) else body)
        stopped = issued or self._declined.pop(as_text(payload.get("call_id")), None)
        if stopped and was_refused(text):
            yield self._refused(stopped)
        elif stopped and never_ran(text) and "PreToolUse hook" not in text[:100]:
            how = how_stopped(text.partition("\n")[2] if text.startswith("Wall time") else text)
            yield stopped.call._replace(ok=False, stopped=how or "cancelled", at=self._at)
        if issued is None or never_ran(text):
            return
        reply, tool = parse_reply(text), issued.call.tool
        if tool == "exec":
            yield from self._script_ended(issued, text.startswith("Script failed"), reply.output)
        elif reply.exit_code is None and reply.process is None:
            # Whenever a command or a patch ran, its reply has a header.
            refused = tool in ("Bash", "apply_patch") or _REFUSAL.match(reply.output) is not None
            failed = refused or as_mapping(body).get("success") is False
            yield self._finish(issued, not failed, reply.output, None, reply.seconds)
        elif tool != "write_stdin":
            yield from self._progress(issued, reply)
        elif command := self._issued.pop(self._started_by(issued.call.input), None):
            yield from self._progress(command, reply._replace(seconds=None))  # that is only the poll's time

    def _progress(self, issued: _Issued, reply: Reply) -> Iterator[RecordedCall]:
        output = issued.call.output[-_MAX_POLLED_OUTPUT:] + reply.output
        if reply.process is None:
            yield self._finish(issued, reply.exit_code == 0, output, reply.exit_code, reply.seconds)
        else:
            self._processes[reply.process] = issued.call.call_id
            self._issued[issued.call.call_id] = issued._replace(call=issued.call._replace(output=output))

    def _script_ended(self, script: _Issued, failed: bool, output: str) -> Iterator[RecordedCall]:
        """Report failures that have no event: a patch that did not match, or a fault in the script itself."""
        error = output.rpartition("Script error:\n")[2].strip()
        if _MISMATCH in error and (failed or self._patches):
            patch = self._patches[0] if self._patches else ""
            call = script.call._replace(tool="apply_patch", input={"command": patch})
            yield self._finish(script._replace(call=call), False, error[error.index(_MISMATCH) :])
        elif failed and not never_ran(error):
            yield self._finish(script, False, error)


def _is_bare_header(record: Record) -> bool:
    return "type" not in record and "instructions" in record and "id" in record and "timestamp" in record


def _sorts_by_time(uuid: str) -> bool:
    """A version 7 UUID starts with the time when it was made."""
    return len(uuid) == 36 and uuid[14] == "7"


def _as_hooks_see_it(namespace: str, name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    if namespace.startswith("mcp__"):
        return f"{namespace.removesuffix('__')}__{name}", arguments
    if name == "apply_patch":
        return name, {"command": as_text(arguments.get("input"))}
    if name not in _SHELLS:
        return namespace + name, arguments
    command = arguments.get("cmd", arguments.get("command"))
    if isinstance(command, list) and len(command) == 2 and command[0] == "apply_patch":
        return "apply_patch", {"command": as_text(command[1])}
    return "Bash", arguments if command is None else {"command": script_of(command), **leaving(arguments)}


def _outcome(item: Record) -> tuple[bool, str, int | None]:
    ok = item.get("status") != "failed" and item.get("success") is not False
    if item["type"] == "McpToolCall":
        result = as_mapping(item.get("result"))
        error = as_text(result.get("Err") or as_mapping(item.get("error")).get("message"))
        result = as_mapping(result.get("Ok", result))
        return (
            ok and not error and not result.get("isError"),
            error or content_text(result.get("content")),
            None,
        )
    output = as_text(item.get("aggregated_output")) or as_text(item.get("stdout")) + as_text(
        item.get("stderr")
    )
    exit_code = as_exit_code(item.get("exit_code"))
    return ok and not exit_code, output, exit_code


READER = CodexReader
