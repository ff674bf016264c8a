"""Tells a generated value, such as `k8Qz2LmXv7`, from a word, a name in code, a path and a hash."""

import re
from itertools import pairwise

_VOWELS = "aeiouy"
# Pairs of consonants that English words and names in code often hold.
_USUAL = (
    "bb bj bl br bs cc ch ck cl cr cs ct db dd dg dl dr ds ff fl fr fs ft gg gh gl gn gr gs gt ht js ks lb "
    "ld lf ll lp ls lt mb md ml mm mp ms nc nd nf ng nk nl nn np ns nt nv ph pl pp pr ps pt rb rc rd rf rg "
    "rk rl rm rn rp rr rs rt rv sc sh sk sl sm sn sp ss st sw tc th tl tm tp tr ts tt tw wd wh wn wr ws xc xp xt"
)
_PLACE = (
    r"(?:~|\.{1,2}|\$\w+)?/[a-z._-][a-z0-9._-]*(?:/.*)?|(?:~|\.{1,2})?//?.{0,19}|//.*"  # from a root
    r"|(?:.*/)?[a-z._-]{3,}/.*|.*/[a-z._-]{4,}(?:[?#].*)?"  # a folder with an ordinary name
    r"|.*\.(?:[a-z]{1,5}|[a-z]{2}\d)"  # a file or a host
)
_PATTERN_OR_FORMAT = r"\\[dwsbn.]|a-z|A-Z|0-9|%[a-zA-Z]\W?%[a-zA-Z]|\$\{?[A-Z_]{4}|(?:%[0-9A-F]{2}.*){2}"


def is_place(value: str) -> bool:
    """Whether the value is a path, a file's name or a host. Base64 holds slashes too, and is none."""
    if "/" not in value and "." not in value:
        return False
    if re.fullmatch(r"[A-Za-z0-9+/]{30,}", value) and _oddness(value) > 0.55 and not value.islower():
        return re.match(r"/?[a-z]{3,}/", value) is not None
    return re.fullmatch(_PLACE, value) is not None


def is_hexadecimal(value: str) -> bool:
    """True for hashes, ranges of commits and UUIDs, and also for many keys."""
    value = re.sub(r"\.\.HEAD\b", "", value)
    return not value.removeprefix("0x").strip("0123456789abcdef-.^~") or not value.strip("0123456789ABCDEF-")


def looks_random(value: str) -> bool:
    """Whether eight or more characters in a row follow each other as they would in no word."""
    if ".*" in value or "**" in value:
        return False  # a pattern, or arithmetic
    if len(value) >= 12 and _mixes_cases(value) and _oddness(value) >= 0.33:
        return True
    for part in re.findall(r"[^-_./]{8,}", value):
        one_case = part.isalpha() and (part.islower() or part.isupper())
        if (len(part) >= 12 or not one_case) and _oddness(part) >= max(0.4, 3.5 / len(part)):
            return True
    return False


def is_random_with_punctuation(value: str) -> bool:
    """True for `k8(Qz;2L]mX`, and false for code, whose punctuation stands between words."""
    signs = set(re.findall(r"[!@#$%^&*]", value))
    has_brackets = re.search(r"[(){}\[\]<>:;,|]|=[^=]", value) is not None
    if not (signs or has_brackets) or "[redacted]" in value:
        return False
    letters = re.sub(r"[\W_]", "", value)
    in_words = sum(map(len, re.findall(r"[a-z]{4,}|[A-Z]{4,}", value)))
    if (
        len(letters) >= 7
        and in_words * 3 < len(letters)
        and _mixes_cases(letters)
        and _oddness(letters) >= 0.5
    ):
        return True
    if len(signs) < 2 or letters.isupper() or letters.islower() or re.search(_PATTERN_OR_FORMAT, value):
        return False
    # Code seldom mixes these signs with no space between them.
    return len(letters) >= 6 and in_words * 2 < len(letters) and _oddness(value) >= 0.55


def meets_password_rules(value: str) -> bool:
    """True for `Summer2024!` and `P@ssw0rd`: both cases, a digit and a sign, as sign-up forms demand."""
    needs = (r"[A-Z]", r"[a-z]{2}", r"\d", r"[!@#$%&*]")
    if re.fullmatch(r"[A-Za-z\d][A-Za-z\d!@#$%&*?]{7,}", value) is None:
        return False
    # `Shop#12` is an issue and `Shop@2` a version.
    is_reference = re.fullmatch(r"[A-Za-z]+[#@]v?\d{1,2}|\w+(?:\*\w*|%[0-9A-F]{2}\w*)+", value)
    return not is_reference and all(re.search(each, value) for each in needs)


def is_measure(value: str) -> bool:
    """True for a duration or an angle, such as `1h30m45s`."""
    return re.fullmatch(r"[+-]?(?:\d{1,4}(?:\.\d+)?(?:[mun]s|[ywdhms]))+", value) is not None


def looks_made_up(value: str) -> bool:
    """Whether a person may have chosen it as a password, as with `hunter2` or `Summer2024!`."""
    has_word = re.search(r"[A-Za-z]{3}|[A-Za-z]\d[A-Za-z]", value) is not None
    return has_word and re.search(r"[A-Za-z][!@#$%^&*]*\d|\d[A-Za-z]{3}", value) is not None


def _mixes_cases(value: str) -> bool:
    """Whether the case changes more often than it does between the words of a name."""
    return (
        len(re.findall(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]", value)) >= max(2, len(value) / 6)
        and not value.isupper()
    )


def _oddness(value: str) -> float:
    """The share of neighbouring characters that would be odd in a word: about 0.7 for a generated key."""
    # `getUserName` changes case only where a new word starts.
    value = re.sub(
        r"(?<=[a-z]{2})(?=[A-Z](?:[aeiouy][a-z]|[a-z]{1,2}[aeiouy]))|(?<=[a-z]{5})(?=[A-Z])", "_", value
    )
    return sum(_is_odd(*pair) for pair in pairwise(value)) / max(1, len(value) - 1)


def _is_odd(first: str, second: str) -> bool:
    if first in "-_./" or second in "-_./":
        return False
    if not (first.isalpha() and second.isalpha()):
        return not (first.isdigit() and second.isdigit())
    if first.islower() and second.isupper():
        return True
    pair = (first + second).lower()
    if pair[0] in _VOWELS or pair[1] in _VOWELS:
        return pair != "qu" and (pair[0] in "qx" or pair[1] == "j")
    return pair not in _USUAL
