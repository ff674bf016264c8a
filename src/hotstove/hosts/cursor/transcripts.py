"""Recognises Cursor's transcripts, so that `scan` can say why it learns nothing from them."""

from collections.abc import Iterable
from pathlib import Path

from hotstove.hosts.cursor import user_folder
from hotstove.transcripts.reader import Reader, Record
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.source import UnreadableError

NO_RESULTS = (
    "Cursor's transcripts hold no tool results, so a scan cannot find failures in them. "
    "hotstove learns from Cursor only through its hook: `hotstove install cursor`"
)


class CursorReader(Reader):
    @staticmethod
    def default_locations() -> list[Path]:
        """Return one transcript, so that a user with hundreds is told once."""
        return sorted(Path(user_folder()).glob("projects/*/agent-transcripts/**/*.jsonl"))[:1]

    @staticmethod
    def recognises(record: Record) -> bool:
        if record.get("type") == "turn_ended":
            return "status" in record
        message = record.get("message")
        return record.keys() == {"role", "message"} and isinstance(message, dict) and "content" in message

    def feed(self, record: Record) -> Iterable[RecordedCall]:
        raise UnreadableError(NO_RESULTS)


READER = CursorReader
