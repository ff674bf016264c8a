"""What a format implements, and the bookkeeping that formats share."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from hotstove.calls.usage import seconds_between
from hotstove.transcripts.records import RecordedCall
from hotstove.transcripts.sharing import Requests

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
    # True if the host tells its hooks how long a call ran. That is better than what the transcript shows.
    hooks_know_seconds: ClassVar[bool] = False
    # A file whose name starts like this is of this format, whatever it holds.
    file_name: ClassVar[str | None] = None

    def __init__(self, path: Path) -> None:
        self.path = path
        self.pairing = Pairing()
        self.requests = Requests()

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
        """Return the calls whose outcome this object settles, or raise `BadRecordError`.

        Tell `self.pairing` of each call and result. To give up the whole file, raise `UnreadableError`.
        """


class Recent(OrderedDict[str, _Value]):
    """A mapping that forgets its oldest entries, so that memory does not grow with the file."""

    LIMIT = 20_000

    def __setitem__(self, key: str, value: _Value) -> None:
        super().__setitem__(key, value)
        if len(self) > self.LIMIT:
            self.popitem(last=False)


class Pairing:
    """Counts the calls that got no result although their run went on. A run's last calls may still be running."""

    def __init__(self) -> None:
        self._turns: Recent[object] = Recent()  # the latest of each run
        self._open: Recent[tuple[str, object]] = Recent()  # each call's run and turn

    def next_turn(self, run: str, turn: str | None = None) -> None:
        """Note that the run has gone on. If several records make one turn, name it each time."""
        self._turns[run] = turn or object()

    def asked(self, call_id: str, run: str) -> None:
        self._open[call_id] = run, self._turns.get(run)

    def answered(self, call_id: str) -> None:
        """Any result will do, also one that says that the call never ran."""
        self._open.pop(call_id, None)

    def resumed(self) -> None:
        """Note a prompt or a restart. Calls of the latest turn that are still open were cut off, and have no result."""
        while self._open and not self._went_on(*next(reversed(self._open.values()))):
            self._open.popitem()

    def unpaired(self) -> int:
        return sum(self._went_on(run, turn) for run, turn in self._open.values())

    def _went_on(self, run: str, turn: object) -> bool:
        return self._turns.get(run, turn) != turn


class Clock:
    """Estimates seconds where calls that were issued together may have run one after another."""

    def __init__(self) -> None:
        self._ended: Recent[float] = Recent()  # the latest result of each run

    def seconds(self, call: RecordedCall, issued_at: float | None, ended_at: float | None) -> float | None:
        """The time since the call was issued, or since its run's previous result if that came later."""
        if issued_at is None or ended_at is None:
            return None
        began = max(issued_at, self._ended.get(call.run, issued_at))
        self._ended[call.run] = ended_at
        return seconds_between(began, ended_at, call.tool, call.input)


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
