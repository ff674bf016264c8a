"""The general rule: a value that looks random, near a word such as "password", is a secret in any syntax.

A value that the word itself labels, as in `X-Api-Key:[...]`, needs less: it may look like a hash, or like a
password that a person chose. A value that another word labels, as in `commit ...`, is left alone.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hotstove.privacy.named import MARKER, lower_in_place
from hotstove.privacy.randomness import (
    is_hexadecimal,
    is_measure,
    is_place,
    is_random_with_punctuation,
    looks_made_up,
    looks_random,
    meets_password_rules,
)

REACH = 120  # characters: back to the start of the word's line, and on through the next two lines
_JUDGED = 100  # characters of a long value

_NAMES_A_SECRET = (
    r"pass(?:wor[dt]|wd|phrase|code|in(?![a-z])|out|(?<!bypass)(?<!compass)(?![a-z]))|pwd|secret(?!ar)"
    r"|token(?!s|i[sz])|key(?![bw]o|err|s(?![a-z]))(?<!monkey)(?<!primarykey)(?<!(?:primary|foreign)[ _]key)"
    r"|cred(?:ential|s)|auth(?!or(?!i[sz]ation))|bearer"
    r"|p(?<![a-z]p)(?:w(?=[=:])|sk(?![a-z]))|securestring"
)
# A shell that is handed a piece of a secret complains in the last two ways.
_TELLING = _NAMES_A_SECRET + r"|login|dsn|\.env(?![a-z])|command not found|not a valid identifier"
_VALUE = (
    r"\\[nrt]|%[0-9A-F]{2}|((?:[A-Za-z0-9_+/.~!@#$^*-]|%(?!3[AD]|2[026])|[?&](?![&>]|[\w.%-]{1,30}(?:=|%3D))){6,}+"
    r"""(?:==?(?![\w$]|["'][\w$/{]))?)"""
)
# A password manager uses every kind of punctuation, so a literal or a word is first judged whole.
_LITERAL = (
    r"""(?<=["'])[^\s"']{8,100}+(?=["'])"""
    r"""|(?:(?<=[A-Z]=)|(?<!\S)(?![\w-]{2,}=)(?=[^\s"']{0,99}[!@#$%^&]))[^\s"']{8,100}+(?!\S)"""
)
# What may stand between a label and its value: punctuation, and a word such as `value`.
_JOINT = (
    r"""(?:[\s"'\\,>/\]-]{1,40}(?:value|body|text|is)(?![a-z]))?"""
    r"""(?:[ \t"'`\\\]*]{0,9}(?:[:=>]{1,2}|["'],|\(["'])|(?=[ \t]))[ \t"'`\\\[(*]{0,20}\Z"""
)
# All that a joint can be made of, read backwards from the value.
_REVERSED_JOINT = r"\W*+(?:(?:eulav|ydob|txet|si)\W++)?"
_OTHER_LABELS = (
    "id", "ids", "uuid", "guid", "uid", "sha", "hash", "digest", "checksum", "integrity", "commit", "rev",
    "revision", "ref", "etag", "fingerprint", "version", "request", "trace", "run", "job", "branch", "image",
    "container", "pod", "user", "username", "name", "host", "file", "path", "dir", "type",
    "algorithm", "alg", "method", "class", "model", "cursor", "checkout", "md", "at", "rsa", "ed",
)  # fmt: skip
_OTHER_KEYS = ("cache", "page", "next", "public", "idempotency", "primary", "foreign", "sort", "partition")
_ID = (
    r"(?:req|call|toolu|msg|run|ses|resp|chatcmpl|cus|evt|sub|acct|org|user|job|tmp|sha\d+)[_-].*|tmp\w{8}"
    r"|[$@#]?_*[a-z]{2,}[_-][a-z0-9_.-]*"  # a name with a random end, such as a pod's
)


def redact_nearby(text: str) -> str:
    """Replace each value that looks random and stands near a telling word."""
    stretches = list(_surroundings(text))
    cleaned = _redact_literals(text, stretches)
    return _redact_within(cleaned, stretches if cleaned is text else _surroundings(cleaned))


def redact_random(text: str) -> str:
    """Replace each value that looks random, for a text whose telling word stands somewhere else."""
    cleaned = _redact_literals(f"'{text}'", [(0, len(text))])[1:-1]
    return _redact_within(cleaned, [(0, len(cleaned))])


def redact_option(found: re.Match[str]) -> str:
    """Replace the value of a short option such as `-P`, the match's last group, if it looks like a password."""
    value = found[found.lastindex or 0]
    is_secret = is_random_with_punctuation(value) or (_is_secret(value, "") and not is_hexadecimal(value))
    return found[0].replace(value, MARKER) if is_secret else found[0]


def is_telling(text: str) -> bool:
    return re.search(_TELLING, text.lower()) is not None


def is_labelled_secret(label: str, value: str) -> bool:
    """Whether a label such as `#password` or `X-Api-Key` marks the whole of this value as a secret."""
    return len(value) >= 6 and " " not in value and _is_secret(value[:_JUDGED], f"{label[-60:]}=")


@lru_cache(maxsize=1024)
def names_something_else(label: str) -> bool:
    """True for `commit`, `request_id` and `PASSWORD_FILE`, whose values are no secrets."""
    words = _words(label)
    if words[-1:] in (["key"], ["token"]):
        words.pop()  # `cache_key` and `next_token`
        return bool(words) and words[-1] in _OTHER_KEYS
    return bool(words) and words[-1] in _OTHER_LABELS


def _words(label: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", label)]


def _surroundings(text: str) -> Iterator[tuple[int, int]]:
    """Where to look around each telling word. No two stretches overlap, which keeps the time linear."""
    start = end = 0
    for word in re.finditer(_TELLING, lower_in_place(text, text.lower())):
        if (
            text.startswith(("PASS ", "PASS:", "PASS\n", "PASS'"), word.start())
            and not text[word.start() - 1 : word.start()].isidentifier()
        ):
            continue  # a test's result
        first, last = max(0, word.start() - REACH), word.end() + REACH
        first = max(first, text.rfind("\n", first, word.start()))
        last -= len("".join(text[word.end() : last].split("\n", 3)[3:]))
        if first > end:
            yield start, end
            start = first
        end = last
    yield start, end


def _redact_literals(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    pattern = re.compile(_LITERAL)
    pieces: list[str] = []
    done = 0
    for first, last in stretches:
        for found in pattern.finditer(text, max(first, done), last + _JUDGED):
            if found.start() >= last or _is_address(found[0]):
                continue
            # In `deploy:k8(Qz;2L`, the user's name makes the whole look like words.
            values = (found[0], re.sub(r"\A[a-z]{3,}:", "", found[0]))
            if value := next(filter(is_random_with_punctuation, dict.fromkeys(values)), None):
                pieces += (text[done : found.end() - len(value)], MARKER)
                done = found.end()
    return "".join([*pieces, text[done:]]) if pieces else text


def _is_address(value: str) -> bool:
    """True for a URL, or a long path with a sign in it. Their parts are judged one by one."""
    return re.search(r"://|[a-z]{3}/|/[a-z]{3}|\.[a-z]{3}", value) is not None and "/" in value


def _redact_within(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    pattern = re.compile(_VALUE)
    pieces: list[str] = []
    done = seen = 0
    for first, last in stretches:
        # A value is judged whole, even where it crosses an end of the stretch.
        lead = text[max(seen, first - 4 * REACH) : max(seen, first)]
        first = max(seen, first) - len(lead.rpartition(" ")[2].rpartition("\n")[2])
        for found in pattern.finditer(text, first, last + 6):
            whole = found if found.end() < last else pattern.match(text, found.start()) or found
            start, seen = whole.span()
            value = (whole[1] or "").rstrip(".")
            lead = text[max(0, start - 100) : start]
            if start >= done and len(value) >= 6 and _is_secret(value[:_JUDGED], lead, text[seen : seen + 1]):
                pieces += (text[done:start], MARKER)
                done = start + len(value)
    return "".join([*pieces, text[done:]]) if pieces else text


def _is_secret(value: str, lead: str, following: str = "") -> bool:
    if (following in ("(", "=") and "@" not in value) or value.endswith(("!r", "!s")):
        return False  # code: a function, a keyword or a field of an f-string
    if re.fullmatch(r"[\W_]*(?:[A-Z]?[a-z]{1,11}(?:[\W_]+|\Z))*+|\$\w+", value):
        return False
    if is_measure(value):
        return False
    is_random = (
        looks_random(value) or meets_password_rules(value) or (len(value) >= 20 and is_hexadecimal(value))
    )
    if not (is_random or looks_made_up(value)) or is_place(value) or lead.endswith((":\\", "${")):
        return False
    label, joint = _label_and_joint(lead)
    if names_something_else(label):
        return False
    if _names_a_secret(label):
        if is_hexadecimal(value):
            return len(value) >= 16 and not value.replace("-", "").isdigit() and _says_so(label, joint)
        if is_random and _says_so(label, joint):
            return True
        if not is_random:
            return _may_be_chosen(label, joint, value)
    if is_hexadecimal(value):
        # Short ones are abbreviated commits, and those with hyphens are UUIDs.
        is_long = len(value) >= 20 and value.isalnum() and not value.isdigit()
        return is_long and (len(value) not in (40, 64) or _is_handed_over(lead))
    return is_random and re.fullmatch(_ID, value) is None


def _label_and_joint(lead: str) -> tuple[str, str]:
    """`("password", ": ")` for a lead that ends in `the password: `.

    It is read from its end, since a search from its start would try the pattern at every character.
    """
    lowered = lead.lower()
    earliest = len(lowered) - _length_of(_REVERSED_JOINT, lowered[::-1])
    joint = re.compile(_JOINT).search(lowered, earliest)
    if joint is None:
        return "", ""
    before = lead[: joint.start()]
    return before[len(before) - _length_of(r"[\w-]*", before[::-1]) :], joint[0]


def _length_of(pattern: str, text: str) -> int:
    found = re.compile(pattern).match(text)
    return found.end() if found else 0


@lru_cache(maxsize=1024)
def _names_a_secret(label: str) -> bool:
    return re.search(_NAMES_A_SECRET, label.lower()) is not None


def _is_handed_over(lead: str) -> bool:
    """Whether a value as long as a commit or a digest is an argument, on a line that speaks of a secret."""
    line = lead.rpartition("\n")[2].lower()
    if re.search(r"git|sha|commit|hash|digest|sum", line) or not re.search(_NAMES_A_SECRET + "|login", line):
        return False
    return re.search(r"""(?:["'=]| --?[a-z-]{1,20} )\Z""", line) is not None


def _says_so(label: str, joint: str) -> bool:
    """False for a bare `key`, and for a commit's subject that happens to end in "auth"."""
    return label != "key" and (bool(joint.strip()) or not label.endswith(("auth", "key")) or "-" in label)


def _may_be_chosen(label: str, joint: str, value: str) -> bool:
    """A weak value counts only where it is assigned as a literal, since names in code look the same."""
    if re.search(r"pass(?:word|wd|phrase|code)|secret|api_?-?key|[a-z_]pass\Z", label.lower()) is None:
        return False
    if (
        (value.isupper() and "_" in value)
        or value.startswith(("-", "$"))
        or re.search(r"[a-z]{2}[._][a-z]{2}", value)
    ):
        return False
    if re.search(_NAMES_A_SECRET, value.lower()) and value.isidentifier():
        return False
    return (label.isupper() and joint == "=") or joint.rstrip()[-1:] in ('"', "'", "[") or "value" in joint
