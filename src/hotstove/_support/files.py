"""Reads text files in the encodings that editors write, and replaces files without leaving one half written."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import IO

from hotstove.errors import InputError


def encoding_of(data: bytes) -> str:
    """Guess the encoding from the first bytes.

    Notepad adds a byte order mark, and PowerShell's `>` writes UTF-16.
    """
    if data.startswith(b"\xef\xbb\xbf"):
        return "utf-8-sig"
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    if data[1:2] == b"\0" and data[:1] != b"\0":
        return "utf-16-le"
    return "utf-16-be" if data[:1] == b"\0" and data[1:2] != b"\0" else "utf-8"


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 or UTF-16 text. Save it as UTF-8.") from None


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """Read a file of at most `limit` bytes. The path "-" means stdin."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{name_of(path)} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: str | os.PathLike[str], limit: int) -> str:
    """Read a text file, and convert its line ends to Unix ones."""
    return decode(read_bytes(path, limit), name_of(path)).replace("\r\n", "\n")


def name_of(path: str | os.PathLike[str]) -> str:
    return "the input" if path == "-" else str(path)


def replace_file(path: str | os.PathLike[str], data: bytes, mode: int = 0o600) -> None:
    with replacing(path, mode) as file:
        file.write(data)


@contextmanager
def replacing(path: str | os.PathLike[str], mode: int = 0o600) -> Iterator[IO[bytes]]:
    """Writes beside `path`, then renames. An existing file keeps its mode, and a link stays a link."""
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    temporary = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(temporary, os.stat(target).st_mode & 0o7777)
        _rename_over(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise


def _rename_over(source: str, target: str) -> None:
    """Windows refuses while a hook, an agent or a virus scanner has the file open, so wait up to two seconds."""
    for _ in range(40 if os.name == "nt" else 0):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.05)
    return os.replace(source, target)
