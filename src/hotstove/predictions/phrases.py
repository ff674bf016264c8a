"""Decides whether two phrases say the same, ignoring case, word order, filler words and typos."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from hotstove.learning.likeness import nearly_equal

_ARTICLES = frozenset({"a", "an", "the"})
_FILLERS = _ARTICLES | {
    "is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does", "it", "its", "this",
    "that", "our", "my", "of", "in", "on", "at", "to", "for", "and", "with", "by", "as", "from", "into", "onto",
    "via", "using", "will", "should", "now", "currently", "current", "already", "still", "again", "just",
    "please", "retry", "try", "then", "run", "runs", "execute", "的", "了", "已", "经",
}  # fmt: skip
_NEGATIONS = frozenset({"not", "no", "never", "without", "none", "cannot", "不", "没", "未", "无", "非"})
_QUALIFIERS = frozenset({"only", "partly", "partially", "almost", "except", "before", "after", "old", "new"})
_OPPOSITES = ("un", "in", "im", "dis", "non", "de")
_MAX_TYPOS = 5
_LONGEST_TYPO = 40
_IDEOGRAPH = r"[\u3040-\u30ff\u3400-\u9fff]"
_WORD = rf"{_IDEOGRAPH}|(?<!\w)--?[a-z][\w-]*|\d+(?:\.\d+)*|[<>!]=?|(?:(?!{_IDEOGRAPH})[^\W\d_])+"


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("n't", " not")
    return re.findall(_WORD, re.sub(r"\bv(?:ersion ?)?(?=\d)|'s\b", " ", text))


def same_text(first: str, second: str) -> bool:
    """Return true if the texts differ only in case, spacing, punctuation and articles."""
    one, other = ([word for word in words(text) if word not in _ARTICLES] for text in (first, second))
    return one == other and (bool(one) or first == second)


def same_action(first: str, second: str) -> bool:
    """Allow no extra word, because one word, such as `--force`, can be the change that the agent made."""
    return _same(first, second, spare=0)


def same_state(before: list[str], now: list[str]) -> bool:
    """Return true if one list of preconditions contains the other.

    Listing more of them does not change the state.
    """

    def covers(some: list[str], others: list[str]) -> bool:
        return all(any(_same(one, other, spare=1) for other in others) for one in some)

    return covers(before, now) or covers(now, before) or _same(" ".join(before), " ".join(now), spare=0)


def are_related(first: str, second: str) -> bool:
    one, other = stems(first), stems(second)
    return 2 * len(one & other) >= min(len(one), len(other)) > 0


@lru_cache(maxsize=256)
def stems(text: str) -> frozenset[str]:
    return frozenset({_stem(word) for word in words(text) if word not in _FILLERS} or words(text))


def _stem(word: str) -> str:
    if word in _NEGATIONS:
        return "not"
    stem = re.sub(r"(?<=[a-z]{3})(?:ment|ions?|ing|ed|es|(?<!s)s|e)$", "", word)
    return re.sub(r"([a-z])\1$", r"\1", stem)


def _same(first: str, second: str, spare: int) -> bool:
    """Compare two phrases, allowing typos and `spare` extra words.

    A replaced word, a number or a negation always makes them different.
    """
    one, other = stems(first), stems(second)
    shared, left, right = one & other, set(one - other), set(other - one)
    if abs(len(left) - len(right)) > spare or min(len(left), len(right)) > _MAX_TYPOS:
        return False
    for word in sorted(left):
        if typo := next((each for each in sorted(right) if _is_typo(word, each)), None):
            left.remove(word)
            right.remove(typo)
    extra = left | right
    if len(extra) > spare or (extra and len(shared) < 2):
        return False
    if any(word == "not" or word in _QUALIFIERS or not word.isalpha() for word in extra):
        return False
    ends = _destinations(first), _destinations(second)  # "from 1 to 2" is not "from 2 to 1"
    return not (all(ends) and ends[0] != ends[1] and ends[0] | ends[1] <= shared)


def _is_typo(word: str, other: str) -> bool:
    short, long = sorted((word, other), key=len)
    opposite = any(long == prefix + short for prefix in _OPPOSITES)
    return (
        4 < len(short) <= len(long) <= _LONGEST_TYPO
        and word[0] == other[0]
        and not opposite
        and nearly_equal(word, other)
    )


@lru_cache(maxsize=256)
def _destinations(text: str) -> frozenset[str]:
    """Return the words that follow "to" or "into"."""
    found = [word for word in words(text) if word not in _ARTICLES]
    return frozenset(_stem(after) for word, after in pairwise(found) if word in ("to", "into"))
