"""What a format implements, and the bookkeeping that formats share."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from hotstove.transcripts.records import RecordedCall

Record = dict[str, Any]
_Value = TypeVar("_Value")


class FirstItem(Record):
    """The object that opens a top-level array, in formats where each array is a run."""


class Problem(NamedTuple):
    """Why a line gave no object."""

    reason: str
    unfinished: bool = False  # it is the last line, and may still be being written


Entry = tuple[int, Record | Problem]  # with its line number


class BadRecordError(Exception):
    """A record breaks its format. The message tells the user how."""


class Reader(ABC):
    """Turns the JSON objects of one file, given in order, into calls.

    An object is a line of a JSON Lines file, an item of a top-level array, or a whole document.
    """

    # The complaint about an unrecognised object. None ignores it, which suits hosts: they keep adding kinds.
    objection: ClassVar[str | None] = None
    # Patterns of files that lie beside the transcripts. A scan skips them without a complaint.
    side_files: ClassVar[tuple[str, ...]] = ()
    # True if the host's hooks get no call id or subagent id. A scan then matches their calls by action.
    hooks_lack_ids: ClassVar[bool] = False

    def __init__(self, path: Path) -> None:
        self.path = path

    @staticmethod
    def default_locations() -> list[Path]:
        """Return the folders and files that `scan` reads when it is given none. They need not exist."""
        return []

    @staticmethod
    def open_database(path: Path) -> Generator[Entry, None, None] | None:
        """If the file is this format's database, return the objects to feed. Otherwise return None."""
        return None

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Whether this object shows the file to be of this format. Objects before the first are not fed."""

    @abstractmethod
    def feed(self, record: Record) -> Iterable[RecordedCall]:
        """Return the calls whose outcome this object settles, or raise `BadRecordError`."""


class Recent(OrderedDict[str, _Value]):
    """A mapping that forgets its oldest entries, so that memory does not grow with the file."""

    LIMIT = 20_000

    def __setitem__(self, key: str, value: _Value) -> None:
        super().__setitem__(key, value)
        if len(self) > self.LIMIT:
            self.popitem(last=False)


class Prompts:
    """Finds the calls to mark with `user_turn`: after a person speaks, the first call that really runs."""

    def __init__(self) -> None:
        self.count = 0
        self._credited = 0

    def add(self) -> None:
        self.count += 1

    def claim(self, count_when_issued: int) -> bool:
        if count_when_issued <= self._credited:
            return False
        self._credited = count_when_issued
        return True
