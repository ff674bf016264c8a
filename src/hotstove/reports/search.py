"""Finds causes by words. Each word must be in the cause's title, id, kind, error text or remedies."""

import re

from hotstove.causes.kinds import headline
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.sentences import remedy_of
from hotstove.store.causes import Cause
from hotstove.store.store import Store

MAX_WORDS = 30
SHORT = 3  # a word of up to this many letters must start a word, so that `rg` does not find "argument"
# Remedies that take several calls are not stored. They are worked out for this many causes, the first in the list.
FULLY_SEARCHED = 100


def search(store: Store, causes: list[Cause], query: str, project: str | None) -> list[Cause]:
    """The causes that match, in their order, but first those whose title has all the words."""
    words = _words(query)
    if not words:
        return causes
    # For each cause, the words that were not found yet.
    missing = {each.id: set(words) for each in causes}

    def look(cause_id: str, text: str) -> None:
        if missing.get(cause_id):
            text = _plain(text)
            missing[cause_id] = {word for word in missing[cause_id] if not _has(text, word)}

    for cause in causes:
        look(cause.id, f"{cause.id} {cause.kind} {headline(cause.kind, cause.subject, cause.place)}")
    by_title = {cause_id for cause_id, left in missing.items() if not left}
    for cause_id, text in store.overview.errors_and_remedies(project):
        look(cause_id, text)
    catalog = Catalog(store)
    for cause in [each for each in causes if each.scope != "run"][:FULLY_SEARCHED]:
        for remedy in catalog.remedies(cause) if missing[cause.id] else ():
            look(cause.id, f"{remedy.id} {remedy.text} {remedy_of(remedy)}")
    long = [word for word in words if not _is_short(word)]
    # Outputs are long, so they are read last, and only while they could still complete a match.
    for word in long:
        if any(word in left and left.issubset(long) for left in missing.values()):
            found = store.overview.causes_that_printed(word, project)
            missing = {
                cause_id: left - {word}
                for cause_id, left in missing.items()
                if word not in left or cause_id in found
            }
    matches = [each for each in causes if missing.get(each.id) == set()]
    return sorted(matches, key=lambda each: each.id not in by_title)


def _words(query: str) -> list[str]:
    """Quotes and punctuation around a word are dropped, as is the "…" of a title that the list has cut."""
    words = _plain(query).split()
    bare = [word.strip("\"'‘’“”()[],:;…").rstrip(".") for word in words]
    return list(dict.fromkeys(filter(None, bare if any(bare) else words)))[:MAX_WORDS]


def _plain(text: str) -> str:
    """A page shows no backticks."""
    return text.replace("`", "").replace("\0", "").lower()


def _is_short(word: str) -> bool:
    return len(word) <= SHORT and word.isascii() and word.isalnum()


def _has(text: str, word: str) -> bool:
    return word in text and (not _is_short(word) or bool(re.search(f"(?<![a-z0-9]){word}", text)))
