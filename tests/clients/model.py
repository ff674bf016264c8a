"""A model that plays a script, and keeps every request that it received."""

import json
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from clients.drivers import Driver
from clients.protocols import Json, Reply, ToolCall, strings
from clients.script import Batch, Say, Step, Subagent

CHARACTERS_PER_TOKEN = 4


class Request(NamedTuple):
    body: Json
    results: dict[str, str]

    @property
    def text(self) -> str:
        """All text that the model received: instructions, tool lists, messages and results."""
        return "\n".join(strings(self.body))


class Conversation:
    """One agent's way through its script. Steps and requests count from 0: request N asks for step N."""

    def __init__(self, script: Sequence[Step]) -> None:
        self.script = script
        self.requests: list[Request] = []
        self.calls: list[list[ToolCall]] = []

    def text(self, request: int = -1) -> str:
        return self.requests[request].text

    def results(self, step: int) -> list[str]:
        """What came back for each call of a step, as the model first saw it."""
        results = self.requests[step + 1].results
        if any(call.id not in results for call in self.calls[step]):
            # Gemini CLI does this to the fifth identical call in a row.
            raise LookupError(f"the client dropped step {step} without a result: {self.script[step]}")
        return [results[call.id] for call in self.calls[step]]

    def result(self, step: int) -> str:
        return "\n".join(self.results(step))


class ScriptedModel:
    def __init__(self, driver: Driver, script: Sequence[Step], project: Path) -> None:
        self.protocol = driver.protocol
        self.main = Conversation(script)
        self.subagents: dict[str, Conversation] = {}
        self.received: list[Request] = []
        self._driver = driver
        self._project = project

    def answer(self, body: Json) -> str:
        request = Request(body, self.protocol.results(body))
        self.received.append(request)
        # A request without tools is the client's own errand, such as asking for a title.
        calls, text = self._play(request) if self.protocol.offers_tools(body) else self._errand()
        reply = Reply(_new_id(), calls, text, _tokens(request.text), _tokens(json.dumps([calls, text])))
        return self.protocol.encode(reply, body)

    def _errand(self) -> tuple[list[ToolCall], str]:
        return [], "Untitled"

    def _play(self, request: Request) -> tuple[list[ToolCall], str]:
        said = self.protocol.user_text(request.body)
        conversation = next((each for prompt, each in self.subagents.items() if prompt in said), self.main)
        position = len(conversation.requests)
        conversation.requests.append(request)
        step = conversation.script[position] if position < len(conversation.script) else Say("Done.")
        if isinstance(step, Say) and conversation is not self.main:
            step = self._driver.subagent_ending(step)
        if isinstance(step, Say):
            conversation.calls.append([])
            return [], step.text

        calls = []
        for call in step.calls if isinstance(step, Batch) else [step]:
            if isinstance(call, Subagent):
                self.subagents[call.prompt] = Conversation(call.script)
            calls.append(ToolCall(f"call_{_new_id()}", *self._driver.translate(call, self._project)))
        conversation.calls.append(calls)
        return calls, ""


def _new_id() -> str:
    # Real ids never repeat across runs, and code that counts a call once relies on that.
    return uuid.uuid4().hex[:16]


def _tokens(text: str) -> int:
    return len(text) // CHARACTERS_PER_TOKEN
