"""OpenAI's and Anthropic's chat messages: one to a record, or a whole conversation in each."""

from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mappings, as_text
from hotstove.transcripts.conversation import Conversation, blocks_of, function_of
from hotstove.transcripts.identity import Namesakes, project_of
from hotstove.transcripts.reader import BadRecordError, FirstItem, Reader, Record
from hotstove.transcripts.records import RecordedCall

_NAME = "openai-chat"
_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_LISTS = ("messages", "traj", "trajectory", "conversation", "history")
_LABELS = (
    "id",
    "run_id",
    "session_id",
    "conversation_id",
    "trajectory_id",
    "instance_id",
    "task_id",
    "trial",
)


class OpenAiChatReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._conversation = Conversation(_NAME, self)
        self._opening: Record | None = None
        self._namesakes = Namesakes()

    @staticmethod
    def recognises(record: Record) -> bool:
        return _is_message(record) or bool(_messages(record))

    def feed(self, record: Record) -> Iterator[RecordedCall]:
        if messages := _messages(record):
            conversation = Conversation(
                _NAME,
                self,
                {key: record[key] for key in _LABELS if key in record},
                as_text(record.get("cwd")) or None,
                as_text(record.get("project")) or project_of(record.get("instance_id")),
            )
            yield from self._namesakes.apart(call for each in messages for call in conversation.add(each))
        else:
            starts_again = record.get("role") == "system" and record == self._opening
            if self._opening is None or isinstance(record, FirstItem) or starts_again:
                self._conversation, self._opening = Conversation(_NAME, self), record
            yield from self._conversation.add(record)
        for message in messages or [record]:
            _check(message)


def _is_message(record: Record) -> bool:
    return record.get("role") in _ROLES and any(
        key in record for key in ("content", "tool_calls", "function_call")
    )


def _messages(record: Record) -> list[Record]:
    lists = (as_mappings(record.get(key)) for key in _LISTS)
    return next((messages for messages in lists if any(map(_is_message, messages))), [])


def _check(message: Record) -> None:
    """Reject calls of an unknown shape, or the conversation would seem to have no calls."""
    if not all(as_text(block.get("name")) for block in blocks_of(message, "tool_use")):
        raise BadRecordError("a `tool_use` block needs a `name`")
    names = [as_text(function_of(call).get("name")) for call in as_mappings(message.get("tool_calls"))]
    if message.get("tool_calls") and not (names and all(names)):
        raise BadRecordError("`tool_calls` must be a list of objects that name a function")
    if "tool_call_id" in message and as_text(message.get("role")).strip().lower() not in _ROLES:
        raise BadRecordError("a tool's result needs the role `tool`")
