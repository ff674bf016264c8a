"""A planned change to one file, which can be shown before it is made."""

import difflib
import os
from dataclasses import dataclass
from pathlib import Path

from hotstove._support.files import decode, encoding_of, read_bytes, replace_file
from hotstove._support.home import make_private_folder
from hotstove.errors import HotstoveError, InputError

MAX_BYTES = 5_000_000


def read_if_there(path: Path) -> bytes | None:
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file")
    return read_bytes(path, MAX_BYTES) if os.path.exists(path) else None


def text_if_there(path: Path) -> str:
    return decode(read_if_there(path) or b"", str(path))


def encode_like(original: bytes, text: str) -> bytes:
    encoding = encoding_of(original)
    if encoding == "utf-16":  # Python would choose this machine's byte order, not the file's
        return original[:2] + text.encode("utf-16-le" if original[0] == 0xFF else "utf-16-be")
    return text.encode(encoding)


def missing_parts(path: Path) -> int:
    """Count the file and the folders above it that do not exist yet."""
    real = Path(os.path.realpath(path))
    return sum(not os.path.exists(each) for each in (real, *real.parents))


@dataclass(frozen=True)
class Change:
    path: Path
    before: bytes | None  # None if there is no file
    after: bytes | None
    created: int = 0  # how many parts at the end of the path `install` made
    generated: bool = False  # the whole file is ours, so a diff would tell the user nothing
    summary: str = ""  # shown in place of a long diff

    def diff(self) -> list[str]:
        old, new = (self._lines(data) for data in (self.before, self.after))
        return list(difflib.unified_diff(old, new, lineterm="", n=2))[2:]

    def check_writable(self) -> None:
        real = Path(os.path.realpath(self.path))
        folder = next(each for each in real.parents if os.path.exists(each))
        for place in (real, folder) if self.before is not None else (folder,):
            if not os.access(place, os.W_OK):
                raise InputError(f"cannot change {self.path}: {place} is read-only")

    def apply(self) -> None:
        if read_if_there(self.path) != self.before:
            raise HotstoveError(f"another program changed {self.path} just now. Run the command again.")
        real = Path(os.path.realpath(self.path))
        if self.after is not None:
            make_private_folder(str(real.parent))
            replace_file(real, self.after)
            return
        real.unlink()
        for folder in real.parents[: max(self.created - 1, 0)]:
            try:
                folder.rmdir()
            except OSError:
                break

    def _lines(self, data: bytes | None) -> list[str]:
        try:
            return decode(data or b"", str(self.path)).splitlines()
        except InputError:  # git's exclude file may be in any encoding
            return (data or b"").decode(errors="replace").splitlines()
