"""mini-swe-agent's trajectories: commands in fences (version 1) or as tool calls (version 2)."""

from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mapping, as_mappings, as_text, content_text
from hotstove.transcripts.conversation import Conversation
from hotstove.transcripts.identity import Namesakes, project_of
from hotstove.transcripts.reader import Reader, Record
from hotstove.transcripts.records import RecordedCall


class MiniSweAgentReader(Reader):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._namesakes = Namesakes()

    @staticmethod
    def recognises(record: Record) -> bool:
        info = as_mapping(record.get("info"))
        named = as_text(record.get("trajectory_format")).startswith("mini-swe-agent")
        ours = named or "mini_version" in info or {"exit_status", "model_stats"} <= info.keys()
        return ours and isinstance(record.get("messages"), list)

    def feed(self, record: Record) -> list[RecordedCall]:
        return self._namesakes.apart(_calls(record, self))


def _calls(record: Record, reader: Reader) -> Iterator[RecordedCall]:
    info = as_mapping(record.get("info"))
    config = as_mapping(info.get("config"))
    conversation = Conversation(
        "mini-swe-agent",
        reader,
        as_mapping(config.get("model")).get("model_name"),
        as_text(as_mapping(config.get("environment")).get("cwd")) or None,
        project_of(record.get("instance_id")),
        fences_are_calls=True,
    )
    messages = as_mappings(record.get("messages"))
    submitted = messages and info.get("exit_status") == "Submitted" and _is_submission(messages[-1], info)
    for message in messages[:-1] if submitted else messages:
        yield from conversation.add(message)
    if submitted:
        yield from conversation.conclude(info["submission"])


def _is_submission(message: Record, info: Record) -> bool:
    text = content_text(message.get("content"))
    return bool(text.strip()) and text == info.get("submission")
