"""Replaces secrets with a marker before text is stored or shown."""

import re
from functools import lru_cache

from hotstove._support.light_typing import Any
from hotstove.privacy.named import (
    KEYWORDS,
    MARKER,
    TELLING_STEMS,
    is_placeholder,
    is_secret_field,
    redact_named,
)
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

# A marker can end a word and so expose a token glued to it, or bring one more value near a telling word.
# Real text settles in one pass.
_MAX_PASSES = 12
_LONGEST_LABEL = 80
_VALUE_FIELDS = ("value", "text", "val", "data", "body", "content", "keys", "input")
_DATA_FIELDS = (*_VALUE_FIELDS, "values", "params", "parameters", "args", "arguments", "variables")
# Programs take a password with one of these short options. Its value is judged if it mixes cases.
_OPTIONS = (" -p", " -a", " -w", " -k")
_OPTION = r""" -[pPawk](?: ["']?|["'])(?=[^\s"']{0,99}[A-Z])(?=[^\s"']{0,99}[a-z])([^\s"'/]{8,100}+)(?!/)"""
_ALL = tuple((word, pattern) for words, pattern in TOKENS + PLACES for word in words)
_WITHOUT_TOKENS = tuple((word, pattern) for words, pattern in PLACES for word in words)
_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_-"
_WORDS_AS_W = bytes.maketrans(_WORD_BYTES, b"w" * len(_WORD_BYTES))
_AS_KINDS = bytes.maketrans(_WORD_BYTES[:36] + _WORD_BYTES[:26].upper(), b"a" * 26 + b"1" * 10 + b"A" * 26)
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
    return _redact_nested(value, "", MAX_DEPTH, False)


def is_crowded(line: str) -> bool:
    """Whether the line has too many of the words that announce a secret to look at each."""
    if len(line) <= MAX_KEYWORDS:
        return False
    lowered, count = line.lower(), 0
    for keyword in {*KEYWORDS, *TELLING_STEMS, *(word for word, _ in _ALL)}:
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


def _redact_nested(value: Any, key: str, depth: int, told: bool) -> Any:
    """`told` says that a telling word stands in a key above this value, or in a value beside it."""
    if isinstance(value, str):
        return (_redact_field if len(value) > 200 else _redact_short_field)(key, value, told)
    if not isinstance(value, dict | list | tuple):
        is_pin = type(value) is int and key.lower().endswith(("password", "passwd", "secret"))
        return MARKER if is_pin else value
    if not depth:
        return MARKER
    told = told or _is_label(key)
    if isinstance(value, dict):
        # In `{"name": "X-Api-Key", "value": ...}`, one field names the other.
        label = next(filter(_is_label, value.values()), "") if len(value) > 1 else ""
        cleaned = {}
        for name, item in value.items():
            own = name if isinstance(name, str) else ""
            if label and own.lower() in _VALUE_FIELDS and item is not label and _is_one_word(item):
                own = label
            is_data = own.lower() in _DATA_FIELDS and not isinstance(item, str)
            near = told or (bool(label) and (is_data or _is_one_word(item)))
            cleaned[redact(name) if isinstance(name, str) and len(name) > 15 else name] = _redact_nested(
                item, own, depth - 1, near
            )
        return cleaned
    # A long flag names the item after it, and so does the first of a pair.
    is_pair = len(value) == 2 and _is_label(value[0]) and not _is_label(value[1])
    names = [item if is_pair or (isinstance(item, str) and item.startswith("--")) else key for item in value]
    told = told or any(map(_is_label, value))
    return [
        _redact_nested(item, name, depth - 1, told) for name, item in zip([key, *names], value, strict=False)
    ]


def _is_one_word(value: object) -> bool:
    return isinstance(value, str) and " " not in value and "\n" not in value


def _is_label(value: object) -> bool:
    return isinstance(value, str) and len(value) <= _LONGEST_LABEL and _has_telling_word(value)


@lru_cache(maxsize=4096)
def _has_telling_word(label: str) -> bool:
    lowered = label.lower()
    if not any(stem in lowered for stem in TELLING_STEMS):
        return False
    from hotstove.privacy.nearby import is_telling

    return is_telling(label)


def _redact_field(key: str, value: str, told: bool) -> str:
    if key and is_secret_field(key, value):
        return MARKER
    if not (told or _is_label(key)):
        return redact(value)
    from hotstove.privacy.nearby import is_labelled_secret, names_something_else, redact_random

    if _is_label(key) and is_labelled_secret(key, value):
        return MARKER
    return redact(value) if names_something_else(key) else redact_random(redact(value))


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
    words = lowered.replace("passed", " ed")  # in every test's report, and it names no secret
    if any(keyword in words for keyword in KEYWORDS):
        cleaned = redact_named(cleaned, lowered if cleaned is text else cleaned.lower())
    if any(stem in words for stem in TELLING_STEMS) and not _is_only_words(cleaned):
        from hotstove.privacy.nearby import redact_nearby

        cleaned = redact_nearby(cleaned)
    if any(option in lowered for option in _OPTIONS) and not _is_only_words(cleaned):
        cleaned = re.sub(_OPTION, _mask_option, cleaned)
    return cleaned


def _mask_option(found: re.Match[str]) -> str:
    from hotstove.privacy.nearby import redact_option

    return redact_option(found)


def _is_only_words(text: str) -> bool:
    """True for `grep -n token src/auth.py`, which spares the hook the import of the general rule."""
    kinds = text.encode("ascii", "replace").translate(_AS_KINDS, b"!@#$%^&*")
    return not any(sign in kinds for sign in (b"a1", b"1a", b"A1", b"1A", b"aA", b"a" * 12, b"A" * 12))


def _mask(found: re.Match[str]) -> str:
    if found.lastindex is None:
        return MARKER
    if is_placeholder(found[found.lastindex]):
        return found[0]
    start, end = found.span(found.lastindex)
    return found.string[found.start() : start] + MARKER + found.string[end : found.end()]
