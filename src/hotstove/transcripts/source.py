"""Opens a file, whatever its compression and encoding, and gives its lines."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_LINE = 32_000_000  # characters
MAX_EXPANSION = 250  # characters for each byte of a compressed file, beyond one longest line

_LINE_COST = 100  # short lines take time out of all proportion to their size
_PROGRESS_STEP = 500_000
_SNIFF = 512
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}
_OTHER_ARCHIVES = {b"PK\x03\x04": "zip", b"\xfd7zXZ": "xz", b"BZh9": "bzip2"}


class UnreadableError(Exception):
    """The file, or the rest of it, cannot be read. The message says why."""


def log_of(path: Path) -> Path:
    """Return a SQLite file's write-ahead log, which holds the latest changes while its writer runs."""
    return Path(f"{path.resolve()}-wal")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Text that is not UTF-8 was most likely written with Windows' default encoding."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("hotstove.windows-1252", _as_windows_1252)


class _Metered(io.RawIOBase):
    """Counts the bytes taken from a file, which may be a pipe and so cannot tell its position."""

    def __init__(self, file: io.FileIO) -> None:
        self._file = file
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        size = self._file.readinto(buffer) or 0
        self.count += size
        return size


class Source:
    """A file's lines. Progress is given in bytes since the last report, and adds up to the file's size."""

    def __init__(self, path: Path, advance: Callable[[int], None] | None) -> None:
        self._path = path
        self._advance = advance
        self._reported = 0

    def lines(self) -> Generator[str | None, None, None]:
        """Yield each line with its line break, or None for one that is too long to hold."""
        try:
            with io.FileIO(self._path) as file:
                meter = _Metered(file)
                pieces = _pieces(meter)
                for line in pieces:
                    if len(line) > MAX_LINE and not line.endswith("\n"):
                        while line and not line.endswith("\n"):
                            line = next(pieces, "")
                        yield None
                    else:
                        yield line
                    if meter.count - self._reported > _PROGRESS_STEP:
                        self._report(meter.count)
        except (OSError, ValueError) as error:
            raise UnreadableError(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None

    def finish(self) -> None:
        """Report the bytes that are left, also those of a file that was given up early."""
        try:
            size = self._path.stat().st_size
        except (OSError, ValueError):
            return
        self._report(size)

    def _report(self, count: int) -> None:
        if self._advance and count > self._reported:
            self._advance(count - self._reported)
        self._reported = count


def _pieces(meter: _Metered) -> Iterator[str]:
    """The lines, with an over-long one in several pieces."""
    file: io.BufferedReader = io.BufferedReader(meter, 1 << 16)
    kind = next((name for magic, name in _COMPRESSIONS.items() if file.peek(4).startswith(magic)), "")
    expanded = -MAX_LINE
    try:
        readline = _decode(file, kind).readline
        while piece := readline(MAX_LINE + 1):
            expanded += len(piece) + _LINE_COST
            if expanded > MAX_EXPANSION * meter.count:
                raise UnreadableError(
                    f"the {kind} data expands more than {MAX_EXPANSION} times: unpack it first"
                )
            yield piece
    except EOFError:
        raise UnreadableError(f"the {kind} data is cut short") from None
    except (gzip.BadGzipFile, zlib.error, zstd.ZstdError) as error:
        raise UnreadableError(f"the {kind} data is damaged: {error}") from None


def _decode(file: io.BufferedReader, compression: str) -> io.TextIOWrapper:
    stream: io.BufferedReader | gzip.GzipFile | zstd.ZstdFile = file
    if compression == "gzip":
        stream = gzip.GzipFile(fileobj=file)
    elif compression == "zstd":
        stream = zstd.ZstdFile(file)
    encoding = _encoding(stream.peek(_SNIFF)[:_SNIFF])
    errors = "hotstove.windows-1252" if encoding == "utf-8" else "replace"
    return io.TextIOWrapper(stream, encoding, errors)


def _encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    for magic, name in _OTHER_ARCHIVES.items():
        if head.startswith(magic):
            raise UnreadableError(f"compressed with {name}: unpack it first, or use gzip")
    if head.startswith((b"{\0", b"[\0")):
        return "utf-16-le"
    if head.startswith((b"\0{", b"\0[")):
        return "utf-16-be"
    # A crash can leave zeros inside a transcript, so they only count where no record is in sight.
    if b"\0" in head and b'{"' not in head:
        raise UnreadableError("a binary file, not a transcript")
    return "utf-8"
