"""Finds long random words, which may be secrets although nothing around them says so."""

import re
from collections.abc import Iterator
from itertools import pairwise

from hotstove.privacy.named import MARKER

# A word that touches a slash or a dot belongs to a path or an address.
_WORD = r"(?<![\w+/\\.-])[\w+-]{24,}+={0,2}(?![/\\]|\.\w)"
# Ids and checksums say what they are, in their prefix or in the word before them.
_PREFIX = r"(?:toolu|srvtoolu|tooluse|call|msg|req|resp|run|thread|chatcmpl|sha\d+)[_-]"
_LABEL = r"(?:(?i:(?<![a-z])id|sha\d*|h1|hash|digest|checksum|etag|base64)|[a-z]I[dD])\W{1,5}$"


def random_words(line: str) -> Iterator[str]:
    """A commit's hash and a UUID have letters of one case only, and are never among them."""
    for found in re.finditer(_WORD, line, re.ASCII):
        before = line[max(0, found.start() - 20) : found.start()]
        parts = re.split("[_-]", found[0])
        if any(map(_is_random, parts)) and not (re.match(_PREFIX, found[0]) or re.search(_LABEL, before)):
            yield found[0]


def without_random_words(text: str) -> str:
    for word in sorted(set(random_words(text)), key=len, reverse=True):
        text = text.replace(word, MARKER)
    return text


def _is_random(word: str) -> bool:
    """`TestHttp2ServerPushPromise` changes between capitals, small letters and digits less often."""
    kinds = [(each.isupper(), each.islower()) for each in word]
    changes = sum(one != other for one, other in pairwise(kinds))
    in_words = sum(map(len, re.findall("[A-Z]?[a-z]{3,}", word)))
    return (
        len(word) >= 20 and len(set(kinds)) == 3 and changes > 0.4 * len(word) and in_words < 0.6 * len(word)
    )
