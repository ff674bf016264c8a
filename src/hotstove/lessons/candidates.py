"""A possible fix, as one run shows it."""

from hotstove.light_typing import NamedTuple
from hotstove.risk.commands import Risk
from hotstove.store.causes import Cause

TRANSIENT = frozenset({"unreachable", "rate-limit", "lock", "server-error"})


class Candidate(NamedTuple):
    key: str  # equal for the same fix in other runs
    text: str
    risk: Risk
    tied: bool  # the error itself points to it; otherwise it has to work in several runs


class Failure(NamedTuple):
    """What a fix is looked for against."""

    cause: Cause
    output: str
    root: str

    def mentions(self, word: str) -> bool:
        """Whether the cause is about `word`."""
        return len(word) > 1 and word in self.cause.subject


def tokens(text: str) -> set[str]:
    return set("".join(character if character.isalnum() else " " for character in text.lower()).split())


def overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0


def nearly_equal(first: str, second: str) -> bool:
    """Whether two names differ as a slip would. Other digits make another thing, not a slip."""
    if first == second or [c for c in first if c.isdigit()] != [c for c in second if c.isdigit()]:
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, first.lower(), second.lower()).ratio() >= 0.8


def same_file_elsewhere(missing: str, found: str) -> bool:
    """Whether `found` is plausibly the file that `missing` was meant to be."""
    *old_folders, old_name = missing.split("/")
    *new_folders, new_name = found.split("/")
    if old_folders == new_folders:
        same_stem = old_name.rpartition(".")[0] == new_name.rpartition(".")[0] != ""
        return old_name != new_name and (same_stem or nearly_equal(old_name, new_name))
    if old_name != new_name:
        return False
    shorter, longer = sorted((old_folders, new_folders), key=len)
    rest = iter(longer)
    return len(longer) - len(shorter) <= 2 and all(folder in rest for folder in shorter)
