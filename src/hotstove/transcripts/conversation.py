"""Pairs the calls in chat messages with their results."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from hotstove._support.fields import NOT_A_PERSON, as_arguments, as_mapping, as_mappings, as_text, as_time
from hotstove.calls.records import Outcome
from hotstove.calls.usage import seconds_between
from hotstove.causes.answers import how_stopped, says_only_stopped
from hotstove.transcripts.identity import as_id, checksum
from hotstove.transcripts.reader import Prompts, Reader, Recent, Record
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.results import error_flag, exit_code_in, is_wrapped, outcome_of, result_text

_FENCE = re.compile(r"```(?:bash|mswea_bash_command)[ \t\r]*\n|<(?:mswea_)?bash_command>")
_NUMBERS = count()
_UNANSWERED = ("think", "finish")  # harnesses often write no result for these
_FENCED = "fenced"
_REMINDERS = ("Please always provide EXACTLY ONE action", "Tool call error:")


class Request(NamedTuple):
    given_id: str
    tool: str
    input: dict[str, Any]
    call_id: str = ""
    turn: str = ""
    prompts: int = 0
    at: float | None = None
    alone: bool = False  # no other call was issued with it
    asked_by: str = ""  # the name of the model's request


class Conversation:
    """The run's id is a checksum of the messages up to the first result, so it stays as the file grows."""

    def __init__(
        self,
        name: str,
        reader: Reader,
        seed: object = None,
        cwd: str | None = None,
        project: str | None = None,
        fences_are_calls: bool = False,
    ):
        self._name, self._cwd, self._project = name, cwd, project
        self._pairing, self._number = reader.pairing, str(next(_NUMBERS))  # the run has no id yet
        self._usage, self._scope = reader.requests, reader.requests.new_scope()
        self._fences_are_calls = fences_are_calls  # in a plain chat, a fenced command may be only advice
        self._history = checksum(seed)
        self._run = ""
        self._waiting: Recent[Request] = Recent()
        self._prompts = Prompts()

    def add(self, message: Record) -> Iterator[RecordedCall]:
        for part in _with_results_apart(message):
            yield from self._add(part)

    def _add(self, message: Record) -> Iterator[RecordedCall]:
        role = as_text(message.get("role") or message.get("type")).strip().lower()
        text = result_text(message.get("content", message.get("output")))
        extra = as_mapping(message.get("extra"))
        response = as_mapping(extra.get("response"))
        at = _time(message) or _time(extra) or _time(response)
        is_result = role in ("tool", "function", "function_call_output")
        requests = [] if is_result or role in ("user", "system") else _requests(message, role, text)
        # Harnesses shorten old results, so results after the first are left out of call ids.
        if not self._run or requests:
            # Stored ids were made from exactly these values. With any others, a scan would store each run again.
            asked = [(each.given_id, each.tool, each.input, "", "", 0, None) for each in requests]
            self._history = checksum(self._history, role, text, asked, at, response.get("id"))
        if role in ("assistant", "user"):
            self._pairing.next_turn(self._number, _id(message, "id"))
        if requests:
            usage = message.get("usage") or extra.get("usage") or response.get("usage")
            name = f"{self._scope} {_id(message, 'id') or self._history}"  # parts of a message share its id
            name = name if usage else ""
            self._usage.note(name, usage)
            self._issue([each._replace(asked_by=name, alone=len(requests) == 1) for each in requests], at)
        elif is_result:
            yield from self._result(self._take(message), message, text, at)
        elif role == "user":
            fenced = self._waiting.pop(_FENCED, None)
            if "returncode" in extra or is_wrapped(text):
                yield from self._result(fenced, message, text, at)
            elif extra.get("interrupt_type") != "FormatError" and not text.startswith(_REMINDERS):
                self._prompts.add()
            elif fenced:
                self._pairing.answered(fenced.call_id)
        elif role == "assistant":
            self._waiting.pop(_FENCED, None)

    def conclude(self, output: str) -> Iterator[RecordedCall]:
        """Give the last command its result, which the harness stored as the run's answer."""
        if self._waiting:
            request = self._waiting.popitem()[1]
            self._pairing.answered(request.call_id)
            yield self._call(request, Outcome(True, None, output), None)

    def _issue(self, requests: list[Request], at: float | None) -> None:
        for position, request in enumerate(requests):
            call_id = f"{self._history}-{position}"
            key = _FENCED if request.given_id == _FENCED else call_id
            if request.tool not in _UNANSWERED and (key != _FENCED or self._fences_are_calls):
                self._pairing.asked(call_id, self._number)
            self._waiting[key] = request._replace(
                call_id=call_id, turn=self._history, prompts=self._prompts.count, at=at
            )

    def _take(self, message: Record) -> Request | None:
        """Find a result's call. Ids may be missing or reused, so take the first match in the latest turn with one."""
        given, name = _id(message, "tool_call_id", "call_id"), as_text(message.get("name"))
        found: tuple[str, Request] | None = None
        for key, request in reversed(self._waiting.items()):
            if found and request.turn != found[1].turn:
                break
            by_id = given and request.given_id not in ("", _FENCED)
            if request.given_id == given if by_id else name in ("", request.tool):
                found = key, request
        return self._waiting.pop(found[0]) if found else None

    def _result(
        self, request: Request | None, message: Record, text: str, at: float | None
    ) -> Iterator[RecordedCall]:
        if request is None:
            self._pairing.next_turn(self._number)  # this may be the result that a waiting call lacks
            return
        self._pairing.answered(request.call_id)
        if not text and request.tool in _UNANSWERED:
            return
        extra = as_mapping(message.get("extra"))
        code = exit_code_in(message, extra)
        outcome = outcome_of(request.tool, request.input, text, error_flag(message), code)
        if outcome and isinstance(raw := extra.get("raw_output"), str):
            problem = as_text(extra.get("exception_info"))
            if problem == "action was not executed":
                return
            outcome = outcome._replace(output="\n".join(filter(None, (raw, problem))))
        if outcome:
            yield self._call(request, outcome, at)
        elif says_only_stopped(text) and (how := how_stopped(text)):
            yield self._call(request._replace(prompts=0), Outcome(False), at)._replace(stopped=how)

    def _call(self, request: Request, outcome: Outcome, at: float | None) -> RecordedCall:
        self._run = self._run or f"{self._name}:{self._history}"
        return RecordedCall(
            self._run,
            request.call_id,
            request.tool,
            request.input,
            outcome.ok,
            outcome.output,
            outcome.exit_code,
            cwd=self._cwd,
            project=self._project,
            at=at or request.at,
            turn=request.turn,
            user_turn=self._prompts.claim(request.prompts),
            seconds=seconds_between(request.at if request.alone else None, at, request.tool, request.input),
            requests=(request.asked_by,) if request.asked_by else (),
        )


def function_of(call: Record) -> Record:
    return as_mapping(call.get("function") or call.get("custom")) or call


def blocks_of(message: Record, kind: str) -> list[Record]:
    return [block for block in as_mappings(message.get("content")) if block.get("type") == kind]


def _with_results_apart(message: Record) -> list[Record]:
    """Anthropic's results are blocks of a user's message. Each becomes a tool's message."""
    results = [
        {**block, "role": "tool", "tool_call_id": block.get("tool_use_id"), "timestamp": _time(message)}
        for block in blocks_of(message, "tool_result")
    ]
    texts = (as_text(block.get("text")).lstrip() for block in blocks_of(message, "text"))
    is_spoken = any(text and not text.startswith(NOT_A_PERSON) for text in texts)
    return results if results and not is_spoken else [*results, message]


def _time(record: Record) -> float | None:
    return as_time(record.get("timestamp") or record.get("created_at") or record.get("created"))


def _id(record: Record, *keys: str) -> str:
    return next(filter(None, (as_id(record.get(key)) for key in keys)), "")


def _requests(message: Record, role: object, text: str) -> list[Request]:
    items = [item for item in as_mappings(message.get("output")) if item.get("type") == "function_call"]
    items += blocks_of(message, "tool_use")
    calls = as_mappings(message.get("tool_calls")) or items or as_mappings([message.get("function_call")])
    requests = []
    for call in [message] if role == "function_call" else calls:
        function = function_of(call)
        if tool := as_text(function.get("name")):
            arguments = function.get("arguments", function.get("args", function.get("input")))
            requests.append(Request(_id(call, "call_id", "id"), tool, as_arguments(arguments or None)))
    if requests or role != "assistant":
        return requests
    actions = as_mappings(as_mapping(message.get("extra")).get("actions"))
    command = as_text(actions[0].get("command")) if actions else _fenced(text)
    return [Request(_FENCED, "bash", {"command": command})] if command else []


def _fenced(text: str) -> str:
    if not (opening := _FENCE.search(text)):
        return ""
    closing = "\n```" if opening[0].startswith("`") else opening[0].replace("<", "</")
    command, closed, _ = text[opening.end() :].partition(closing)
    return command.strip() if closed else ""
