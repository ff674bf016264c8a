"""Writes and reads export files. One is JSON Lines: a header, the records, and a checksum."""

import gzip
import hashlib
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal

from hotstove._support.files import encoding_of
from hotstove.errors import InputError
from hotstove.store.migrations import MIGRATIONS

ExportKind = Literal["store", "lessons"]

MAX_LINE = 16_000_000


def write_export(kind: ExportKind, records: Iterable[object], target: IO[bytes]) -> None:
    checksum = hashlib.sha256()
    target.write(json.dumps({"hotstove": kind, "format": len(MIGRATIONS)}).encode() + b"\n")
    for record in records:
        line = json.dumps(record, separators=(",", ":")).encode()
        checksum.update(line)
        target.write(line + b"\n")
    target.write(json.dumps({"sha256": checksum.hexdigest()}).encode() + b"\n")


def read_export(source: io.BufferedReader, name: str) -> tuple[ExportKind, bool, Iterator[Any]]:
    """Return the export's kind, whether its format is an earlier one, and its records.

    A damaged file may raise only after the last record.
    """
    lines = _lines(source, name)
    header = next(lines, ("", None))[1]
    if not (isinstance(header, dict) and header.get("hotstove") in ("store", "lessons")):
        raise InputError(f"{name} was not written by `hotstove export`")
    if not isinstance(header.get("format"), int) or header["format"] > len(MIGRATIONS):
        raise InputError(
            f"{name} was exported by a newer hotstove (format {header.get('format')}). Upgrade this one."
        )
    is_old = header["format"] < len(MIGRATIONS)
    return header["hotstove"], is_old, _checked(lines, name, strict=header["hotstove"] == "store")


def _checked(lines: Iterator[tuple[str, Any]], name: str, strict: bool) -> Iterator[Any]:
    """Yield the records, and verify the checksum if `strict`.

    Lessons are exempt: people may edit them before sharing, and each is reviewed on arrival.
    """
    checksum = hashlib.sha256()
    for line, record in lines:
        if isinstance(record, dict) and "sha256" in record:
            if strict and record["sha256"] != checksum.hexdigest():
                raise InputError(f"{name} has changed since it was exported. Nothing was imported.")
            if next(lines, None):
                raise InputError(f"{name} goes on after its end. Import one export at a time.")
            return
        checksum.update(line.encode(errors="replace"))
        yield record
    raise InputError(f"{name} is cut short. Nothing was imported.")


def _lines(source: io.BufferedReader, name: str) -> Iterator[tuple[str, Any]]:
    number = 0
    try:
        data = gzip.GzipFile(fileobj=source) if source.peek(2)[:2] == b"\x1f\x8b" else source
        text = io.TextIOWrapper(data, encoding_of(data.peek(4)))
        while line := text.readline(MAX_LINE):
            number += 1
            if line := line.strip():
                yield line, json.loads(line)
    except (ValueError, RecursionError, OSError, EOFError, zlib.error):
        raise InputError(
            f"{name}, line {max(number, 1)}: this is not part of an export. Nothing was imported."
        ) from None
