"""Asks detect-secrets for the secrets in a line. It takes a third of a second to import, so no hook does.

Only its patterns are used. Its `analyze_line` and `verify` can send a secret to its vendor, and are never called.
"""

from collections.abc import Iterator

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.filters import heuristic
from detect_secrets.plugins.keyword import KeywordDetector

from hotstove._support.light_typing import Any
from hotstove.privacy.named import MARKER, is_placeholder

# `redact` finds a whole private key, and an address is not a secret.
_UNWANTED = ("Private Key", "Public IP (ipv4)")
# Some patterns take quadratic time, so a long line is read in overlapping parts.
_PART, _STEP = 1000, 750

_detectors: dict[str, Any] = get_mapping_from_secret_type_to_class()
_PATTERNS = [
    pattern
    for name, detector in _detectors.items()
    if name not in _UNWANTED
    for pattern in getattr(detector(), "denylist", ())
]
_KEYWORDS = KeywordDetector()


def scan(line: str) -> Iterator[str]:
    for start in range(0, max(1, len(line) - _PART + _STEP), _STEP):
        part = line[start : start + _PART]
        yield from filter(_is_a_value, _formats(part))
        for value in _KEYWORDS.analyze_string(part):
            # In `secret_name = "db-login"` the value is a name.
            if _is_a_value(value) and len(value) >= 8 and value.isalnum() and not value.isalpha():
                yield value


def _formats(text: str) -> Iterator[str]:
    for pattern in _PATTERNS:
        for found in pattern.finditer(text):
            # A group is either the secret, or only the token's prefix.
            values = [each for each in found.groups() if each and not found[0].startswith(each)]
            if values:
                yield max(values, key=len)
            elif not (text[found.start() - 1 : found.start()].isalnum() and found[0][0].isalnum()):
                yield found[0].strip(' \t=:"')


def _is_a_value(value: str) -> bool:
    return not (
        MARKER in value
        or is_placeholder(value)
        or value.replace("_", "").isalpha()
        or heuristic.is_templated_secret(value)
        or heuristic.is_prefixed_with_dollar_sign(value)
        or heuristic.is_not_alphanumeric_string(value)
    )
