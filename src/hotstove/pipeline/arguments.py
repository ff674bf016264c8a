"""Checks what callers pass to the library, and brings it into the one form that the rest works with."""

import json
import os
from functools import lru_cache

from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.privacy.redact import redact
from hotstove.privacy.shapes import SHORTEST_TOKEN
from hotstove.privacy.terminal import plain

MAX_NAME = 1000
MAX_TIME = 253_402_300_799  # the end of the year 9999
MAX_SECONDS = 10**9
MAX_TOKENS = 10**12


def as_name(value: object, field: str, empty: bool = False) -> str:
    """An id or a name. It is stored and shown, so it loses control characters and secrets."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if not isinstance(value, str) or not (value or empty):
        raise InputError(
            f"`{field}` must be {'text' if empty else 'text that is not empty'}, not {value!r:.60}"
        )
    if len(value) > MAX_NAME:
        raise InputError(f"`{field}` is longer than {MAX_NAME:,} characters")
    return _cleaned(value)


@lru_cache(maxsize=256)
def _cleaned(name: str) -> str:
    return redact(plain(name))


def as_folder(value: object) -> str:
    return "" if value is None else as_name(value, "cwd", empty=True)


def as_label(value: object, field: str) -> str | None:
    """A call's id or its turn, which hosts give as text or as a number."""
    if value is None or value == "":
        return None
    label = str(value)
    if len(label) < SHORTEST_TOKEN and label.replace("-", "").isalnum():
        return label
    # Redacting could make two different labels equal, so a label with a secret is hashed.
    return label if as_name(label, field) == label else digest(label)


def as_time(value: object) -> float | None:
    if value is None:
        return None
    try:
        if isinstance(value, str):
            from datetime import datetime

            value = datetime.fromisoformat(value)
        seconds = value.timestamp() if hasattr(value, "timestamp") else value
        if isinstance(seconds, int | float) and 0 <= seconds <= MAX_TIME:
            return float(seconds)
    except (ValueError, OverflowError, OSError):
        pass
    raise InputError(f"`at` must be a datetime, seconds since 1970 or an ISO 8601 time, not {value!r:.60}")


def as_exit_code(value: object) -> int | None:
    if value is None or (isinstance(value, int) and abs(value) < 2**63):
        return None if value is None else int(value)
    raise InputError(f"`exit_code` must be a whole number or None, not {value!r:.60}")


def as_seconds(value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= MAX_SECONDS:
        return float(value)
    raise InputError(f"`seconds` must be a number from 0 to {MAX_SECONDS:,} or None, not {value!r:.60}")


def as_tokens(value: object) -> int | None:
    if value is None or (isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= MAX_TOKENS):
        return value
    raise InputError(f"`tokens` must be a whole number from 0 to {MAX_TOKENS:,} or None, not {value!r:.60}")


def as_output(value: object) -> str:
    """Whatever a tool returned or raised, as text."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    if isinstance(value, BaseException):
        return f"{type(value).__name__}: {value}"
    try:
        return json.dumps(value, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        return str(value)
