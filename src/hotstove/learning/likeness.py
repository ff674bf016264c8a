"""Whether two words, paths or texts mean the same thing."""

import re
from functools import lru_cache

from hotstove.calls.goals import words_in

_MAX_MOVED = 2  # folders


def tokens(text: str) -> set[str]:
    return set(words_in(text))


def overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first or second else 1.0


def without_version(package: str) -> str:
    """`left-pad` for `left-pad@1.3`, and `flask` for `flask>=2`."""
    return re.split(r"(?<=.)(?:[=<>~!]=|[<>]|[@=]\^?(?=\d))", package, maxsplit=1)[0]


def alike(first: str, second: str) -> bool:
    """Whether two operands name one thing, as `api` and `@shop/api` do, or `tests/cart.py` and `tests.cart`."""
    if first == second:
        return True
    one, other = _name_tokens(first), _name_tokens(second)
    return bool(one and other) and (one <= other or other <= one)


@lru_cache(maxsize=256)  # a failure's operands are compared with those of each later try
def _name_tokens(operand: str) -> frozenset[str]:
    return frozenset(words_in(without_version(operand)))


def nearly_equal(first: str, second: str) -> bool:
    """Whether two names differ as a typing mistake would. Other digits make another thing, not a mistake."""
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
    return len(longer) - len(shorter) <= _MAX_MOVED and all(folder in rest for folder in shorter)


def names(text: str, word: str) -> bool:
    """Whether `text` has `word` as a word of its own."""
    return len(word) > 1 and word in text and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))
