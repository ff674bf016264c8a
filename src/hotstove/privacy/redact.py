"""Replaces secrets with a marker before text is stored or shown."""

import re
from functools import lru_cache

from hotstove._support.light_typing import Any
from hotstove.privacy.named import KEYWORDS, MARKER, is_placeholder, is_secret_field, redact_named
from hotstove.privacy.shapes import (
    KEY_END,
    KEY_WORD,
    PLACES,
    PRIVATE_KEY,
    REVERSED_KEY_LINES,
    SHORTEST_TOKEN,
    TOKENS,
)

MAX_DEPTH = 32
MAX_KEYWORDS = 50_000  # on one line; each costs a closer look

# A marker can end a word and so expose a token glued to it; real text settles in one pass.
_MAX_PASSES = 5
_ALL = tuple((word, pattern) for words, pattern in TOKENS + PLACES for word in words)
_WITHOUT_TOKENS = tuple((word, pattern) for words, pattern in PLACES for word in words)
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"
_WORDS_AS_W = bytes.maketrans(_WORD_BYTES, b"w" * len(_WORD_BYTES))
_LONG_WORD = b"w" * SHORTEST_TOKEN


def redact(text: str) -> str:
    """Return the text without its secrets, or the very same object if it holds none.

    A crowded line is not searched: it and all that follows become one marker.
    """
    if len(text) > MAX_KEYWORDS:
        text = _before_crowding(text)
    for _ in range(_MAX_PASSES):
        cleaned = _redact_once(text)
        if cleaned == text:
            break
        text = cleaned
    return text


def redact_value(value: Any) -> Any:
    """Redact every string in JSON-like data, and every value whose key names a secret.

    The argument is left unchanged. What lies deeper than `MAX_DEPTH` is replaced by the marker.
    """
    return _redact_nested(value, "", MAX_DEPTH)


def is_crowded(line: str) -> bool:
    """Whether the line has too many of the words that announce a secret to look at each."""
    if len(line) <= MAX_KEYWORDS:
        return False
    lowered, count = line.lower(), 0
    for keyword in (*KEYWORDS, *(word for word, _ in _ALL)):
        if (count := count + lowered.count(keyword)) > MAX_KEYWORDS:
            return True
    return False


def without_private_keys(text: str, keep_lines: bool = False) -> str:
    def marker(key: str) -> str:
        return MARKER + "\n" * key.count("\n") if keep_lines else MARKER

    text = re.sub(PRIVATE_KEY, lambda key: marker(key[0]), text)
    pieces: list[str] = []
    done = searched = 0
    for end in re.finditer(KEY_END, text):
        if lines := re.match(REVERSED_KEY_LINES, text[searched : end.start()][::-1]):
            pieces += (text[done : end.start() - lines.end()], marker(lines[0]))
            done = end.end()
        searched = end.end()
    return "".join([*pieces, text[done:]])


def _before_crowding(text: str) -> str:
    start = 0
    for line in text.split("\n"):
        if is_crowded(line):
            return text[:start] + MARKER
        start += len(line) + 1
    return text


def _redact_nested(value: Any, key: str, depth: int) -> Any:
    if isinstance(value, str):
        return (_redact_field if len(value) > 200 else _redact_short_field)(key, value)
    if isinstance(value, dict):
        if not depth:
            return MARKER
        return {
            redact(name) if isinstance(name, str) and len(name) > 15 else name: _redact_nested(
                item, name if isinstance(name, str) else "", depth - 1
            )
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        if not depth:
            return MARKER
        # In an argument vector, a long flag names the item after it.
        flags = [item if isinstance(item, str) and item.startswith("--") else key for item in value]
        return [
            _redact_nested(item, name, depth - 1) for name, item in zip([key, *flags], value, strict=False)
        ]
    if type(value) is int and key.lower().endswith(("password", "passwd", "secret")):
        return MARKER
    return value


def _redact_field(key: str, value: str) -> str:
    return MARKER if key and is_secret_field(key, value) else redact(value)


# Folders, paths and options come back call after call.
_redact_short_field = lru_cache(maxsize=4096)(_redact_field)


def _redact_once(text: str) -> str:
    lowered = text.lower()
    cleaned = without_private_keys(text) if KEY_WORD in lowered else text
    # Most commands have no word long enough to be a token, which spares half of the searches.
    has_long_word = _LONG_WORD in lowered.encode("ascii", "replace").translate(_WORDS_AS_W)
    shapes = _ALL if has_long_word else _WITHOUT_TOKENS
    for pattern in dict.fromkeys([pattern for keyword, pattern in shapes if keyword in lowered]):
        cleaned = re.sub(pattern, _mask, cleaned)
    for keyword in KEYWORDS:
        if keyword in lowered:
            return redact_named(cleaned, lowered if cleaned is text else cleaned.lower())
    return cleaned


def _mask(found: re.Match[str]) -> str:
    if found.lastindex is None:
        return MARKER
    if is_placeholder(found[found.lastindex]):
        return found[0]
    start, end = found.span(found.lastindex)
    return found.string[found.start() : start] + MARKER + found.string[end : found.end()]
