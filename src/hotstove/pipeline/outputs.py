"""What a failed call's output shows besides its cause."""

import re

from hotstove.calls.digest import digest

COMPARED = 20_000  # characters, from the end

_CHANGED_FILES = (
    r"(?m)\bfiles? (?:were|was|have been|has been) (?:modified|reformatted|rewritten|fixed)\b"
    r"|\b[1-9]\d{0,6} (?:files? (?:reformatted|rewritten|fixed)\b|fixed, \d)"
    r"|^(?:Fixing|[Rr]eformatted|Rewriting) \S+$"
)


def output_key(output: str) -> str:
    """A digest that leaves out every word with a digit, since times and ids differ from call to call."""
    words = output[-COMPARED:].split()
    return digest(" ".join(word for word in words if word.isalpha() or not re.search(r"\d", word)), size=3)


def says_it_changed_files(output: str) -> bool:
    """True for `1 file reformatted`, and false for `1 file would be reformatted`."""
    end = output[-COMPARED:]
    may_say_so = any(stem in end for stem in ("modified", "eformatted", "ewrit", "fixed", "Fixing"))
    return may_say_so and re.search(_CHANGED_FILES, end) is not None
