"""Redacts the rows that an earlier release wrote, because it knew fewer forms of secret.

The migration only notes that this is due. The work is done a page at a time and notes how far it got, so a hook
can do a little of it, and a process that is killed loses one page.
"""

import math
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from hotstove.maintenance.stored_text import (
    is_a_persons,
    parsed,
    place_of,
    rewrite_skill_files,
    rewritten,
    strings_in,
)
from hotstove.privacy.named import MARKER
from hotstove.privacy.redact import redact
from hotstove.settings import Settings
from hotstove.store.store import Store
from hotstove.store.tables import KEYS
from hotstove.store.texts import Row, Texts, key_of, texts_in

# Rewriting the file cannot be done in parts. For a larger store it waits for a caller with no time limit.
QUICKLY_ERASED_CALLS = 20_000
# What agents are told comes first, and the largest table last.
_FIRST = ("skills", "reviews", "fix_attempts", "memories", "causes", "failures")
_TABLES = (*_FIRST, *(each for each in KEYS if each not in (*_FIRST, "calls")), "calls")


def redact_old_rows(store: Store, settings: Settings, seconds: float = math.inf) -> bool:
    """Work for about that long, and return whether all is done."""
    texts, deadline = Texts(store.database), time.monotonic() + seconds
    if texts.redacted_until() is None:
        return True
    if (lock := store.database.try_lock("redaction")) is None:
        return False
    with closing(lock):
        while (until := texts.redacted_until()) not in (None, ["erase"]):
            texts.note_redacted(_redact_page(store, settings, until or [_TABLES[0]]))
            if time.monotonic() > deadline:
                return False
        if until is not None:
            if seconds < math.inf and texts.count_calls() > QUICKLY_ERASED_CALLS:
                return False
            store.database.erase_deleted()
            texts.note_redacted(None)
    return True


def secrets_in_typed_text(store: Store) -> list[str]:
    """A sentence for each text that holds a secret, and was left as it is because a person typed it."""
    found = [
        place_of(store, table, row)
        for table in ("skills", "reviews", "lesson_reviews", "retries")
        for row in Texts(store.database).rows(table)
        for name, text in texts_in(table, row).items()
        if is_a_persons(store, table, row, name) and redact(text) != text
    ]
    return [
        f"There seems to be a secret in {what}. A person wrote that, so it was not changed. {how}."
        for what, how in dict.fromkeys(found)
    ]


def _redact_page(store: Store, settings: Settings, until: list[Any]) -> list[Any]:
    """Return where to go on."""
    texts, (table, *after) = Texts(store.database), until
    page = texts.page(table, after)
    # The search takes no lock, so that it holds up no hook.
    if keys := [key_of(table, row) for row in page if secrets_in(table, row)]:
        with store.transaction():
            for row in filter(None, (texts.get(table, key) for key in keys)):
                secrets = secrets_in(table, row)
                _redact_row(store, table, row, secrets)
                # A cause's subject can be the secret alone, with no word beside it to give it away.
                for cause_id in {row["cause_id"], row["own_cause_id"]} if table == "failures" else ():
                    if cause := texts.get("causes", [cause_id]):
                        _redact_row(store, "causes", cause, secrets)
    if page:
        return [table, *key_of(table, page[-1])]
    if table == "skills":
        rewrite_skill_files(store, settings)
    return [(*_TABLES, "erase")[_TABLES.index(table) + 1]]


def without_secrets(table: str, row: Row, secrets: set[str]) -> dict[str, str]:
    """The columns that change when the row is redacted, with their new text."""
    # A password such as `postgres` is removed only where it is the password.
    distinctive = [each for each in secrets if len(each) >= 6 and not (each.isalpha() and each.islower())]

    def clean(text: str) -> str:
        text = redact(text)
        for secret in sorted(distinctive, key=len, reverse=True):
            text = text.replace(secret, MARKER)
        return MARKER if text in secrets and table == "failures" else text

    return {
        name: new for name, text in texts_in(table, row).items() if (new := rewritten(text, clean)) != text
    }


def _redact_row(store: Store, table: str, row: Row, secrets: set[str]) -> None:
    changes = {
        name: new
        for name, new in without_secrets(table, row, secrets).items()
        if not is_a_persons(store, table, row, name)
    }
    if (
        table == "memories"
        and row["origin"] == "automatic"
        and changes.keys() & {"trigger", "retry_condition"}
    ):
        Texts(store.database).delete(table, row)  # it would hold the wrong calls, or never let go
    elif changes:
        Texts(store.database).change(table, row, changes)


def secrets_in(table: str, row: Row) -> set[str]:
    """What `redact` removes from any column. Other columns may repeat it, such as a command's list of words."""
    found: set[str] = set()
    for value in map(parsed, texts_in(table, row).values()):
        for text in (*strings_in(value), *_in_context(value)):
            if (cleaned := redact(text)) != text:
                found.update(_removed(text, cleaned))
    return found


def _in_context(value: Any) -> Iterator[str]:
    """Each list of words as a command, and each field with its name."""
    if isinstance(value, dict):
        yield from (f"{name}={each}" for name, each in value.items() if isinstance(each, str))
        value = list(value.values())
    elif isinstance(value, list) and all(isinstance(each, str) for each in value):
        yield " ".join(value)
    for each in value if isinstance(value, list) else ():
        yield from _in_context(each)


def _removed(text: str, cleaned: str) -> Iterator[str]:
    """What stood in the place of each marker."""
    first, *rest = cleaned.split(MARKER)
    start = len(first)
    for number, kept in enumerate(rest, 1):
        end = len(text) - len(kept) if number == len(rest) else text.find(kept, start + 1)
        if (secret := text[start:end]) != MARKER:
            yield secret
        start = end + len(kept)
