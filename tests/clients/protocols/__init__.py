"""The wire protocols that the scripted model speaks, one module each."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

Json = dict[str, Any]


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Json | str


class Reply(NamedTuple):
    id: str
    calls: list[ToolCall]
    text: str
    input_tokens: int
    output_tokens: int


class WireProtocol(Protocol):
    def wants_reply(self, path: str) -> bool: ...

    def offers_tools(self, body: Json) -> bool: ...

    def user_text(self, body: Json) -> str:
        """What was said in the user's role, without tool results."""

    def results(self, body: Json) -> dict[str, str]:
        """The text of each tool result, by call id."""

    def encode(self, reply: Reply, body: Json) -> str:
        """The reply, as a stream of server-sent events."""


def strings(value: Any) -> Iterator[str]:
    """Every string in a JSON value, at any depth, but for the label between two blocks of text."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict) and value.get("type") == "text" and "text" in value:
        yield from strings(value["text"])
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings(child)


def text_of(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if "text" in block)


def named_event(name: str, **fields: Any) -> str:
    return f"event: {name}\ndata: {json.dumps({'type': name, **fields})}\n\n"
