"""Decodes lines into JSON objects, whether they are JSON Lines or documents that span many lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from hotstove.transcripts.reader import Entry, FirstItem, Problem
from hotstove.transcripts.source import MAX_LINE, UnreadableError

MAX_DOCUMENT = 64_000_000  # characters
MAX_DOCUMENT_LINES = 3_000_000
MAX_BRACKETS = 2_000_000  # in a line or a document; decoded, each takes some 70 bytes
MAX_DEPTH = 100
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

_TOO_MANY = f"more than {MAX_BRACKETS:,} opening brackets"
_DECODER = json.JSONDecoder(strict=False)
_MAX_BROKEN = 1000  # lines after a broken document, among which a whole record must turn up
_PADDING = " \t\n\0\x1a\x1e\ufeff"
_GAP = re.compile(f"[{_PADDING}]*")


def entries(lines: Iterator[str | None]) -> Iterator[Entry]:
    """Yield each object or problem with its line number. A top-level array gives its items."""
    head: list[str | None] = []
    for line in lines:
        head.append(line)
        if line is None or line.strip(_PADDING) or len(head) > 1000:
            break
    if not (head and head[-1] and _opens_document(head[-1])):
        yield from _json_lines(chain(head, lines))
        return
    size = 0
    try:
        for line in lines:
            head.append(line)
            size += MAX_DOCUMENT + 1 if line is None else len(line)
            if size > MAX_DOCUMENT or len(head) > MAX_DOCUMENT_LINES:
                break
    except UnreadableError:
        yield from (entry for entry in _json_lines(iter(head)) if isinstance(entry[1], dict))
        raise
    if size > MAX_DOCUMENT:
        excess = f"more than {MAX_DOCUMENT:,} characters"
    elif len(head) > MAX_DOCUMENT_LINES:
        excess = f"more than {MAX_DOCUMENT_LINES:,} lines"
    elif _has_too_many_brackets(text := "".join(filter(None, head))):
        excess = _TOO_MANY
    else:
        yield from _documents(text, head)
        return
    yield 1, Problem(f"a JSON document of {excess}")
    yield from _json_lines(chain(head, lines))


def _has_too_many_brackets(text: str) -> bool:
    return len(text) > MAX_BRACKETS and text.count("{") + text.count("[") > MAX_BRACKETS


def _opens_document(line: str) -> bool:
    text = line.strip(_PADDING)
    return line.endswith("\n") and text.startswith(("{", "[")) and text.endswith(("{", "[", ","))


def _documents(text: str, lines: list[str | None]) -> Iterator[Entry]:
    """Decode documents one after another, as `jq` prints them. After a broken one, go on line by line."""
    position, number = 0, 1
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        number += text.count("\n", position, gap.end())
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            rest = _json_lines(islice(lines, number, None), first=number + 1)
            opening = list(islice(rest, _MAX_BROKEN))
            if any(isinstance(entry, dict) for _, entry in opening):
                yield number, _problem(error)
                yield from chain(opening, rest)
            else:
                yield getattr(error, "lineno", number), _problem(error)
            return
        yield from _objects(number, value)
        number += text.count("\n", gap.end(), position)


def _json_lines(lines: Iterator[str | None], first: int = 1) -> Iterator[Entry]:
    decode = _DECODER.raw_decode
    for number, line in enumerate(lines, first):
        if line is None:
            yield number, Problem(f"longer than {MAX_LINE:,} characters")
            continue
        if _has_too_many_brackets(line):
            yield number, Problem(f"a line of {_TOO_MANY}")
            continue
        try:
            value, end = decode(line)
        except (ValueError, RecursionError):
            value, end = None, 0
        if type(value) is dict and len(line) - end == 1 and line[end] == "\n":
            yield number, value
        else:
            del value  # it is decoded again, and may be large
            yield from _untidy_line(number, line)


def _untidy_line(number: int, line: str) -> Iterator[Entry]:
    """Read a line with padding, an array, a fault, or records that lost the line break between them."""
    text = line.rstrip(_PADDING)
    position = 0
    while (gap := _GAP.match(text, position)) and gap.end() < len(text):
        try:
            value, position = _DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            unfinished = not line.endswith("\n") and text[gap.end()] == "{" and _ends_early(error)
            yield number, _problem(error)._replace(unfinished=unfinished)
            return
        yield from _objects(number, value)
        if not isinstance(value, dict) or text[position : position + 2] == ",":
            return


def _objects(number: int, value: object) -> Iterator[Entry]:
    items = value if isinstance(value, list) else [value]
    if items and all(isinstance(item, list) and item and isinstance(item[0], dict) for item in items):
        yield from chain.from_iterable(_objects(number, item) for item in items)
        return
    if items is value and items and isinstance(items[0], dict):
        items[0] = FirstItem(items[0])
    yield from ((number, item) for item in items if isinstance(item, dict))
    if not all(isinstance(item, dict) for item in items):
        yield number, Problem("not a JSON object")


def _ends_early(error: Exception) -> bool:
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated") or bool(
        re.fullmatch(r"[\w.+\\-]{0,11}", error.doc[error.pos :])
    )


def _problem(error: Exception) -> Problem:
    if isinstance(error, json.JSONDecodeError):
        return Problem(f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}")
    return Problem(TOO_DEEP if isinstance(error, RecursionError) else "not JSON: a number is too long")
