"""Finds what must not be published: secrets and home paths."""

from itertools import zip_longest

from hotstove._support.light_typing import NamedTuple
from hotstove.privacy.public import without_homes
from hotstove.privacy.redact import is_crowded, redact, without_private_keys


class Leak(NamedTuple):
    line: int
    kind: str  # "secret", "home path" or "line too crowded to check"


def find_leaks(text: str) -> list[Leak]:
    lines = text.split("\n")
    leaks = [Leak(n, "line too crowded to check") for n, line in enumerate(lines, 1) if is_crowded(line)]
    for leak in leaks:
        lines[leak.line - 1] = ""
    text = "\n".join(lines)
    without_secrets = redact(without_private_keys(text, keep_lines=True))
    for kind, cleaned in (("secret", without_secrets), ("home path", without_homes(text))):
        if cleaned != text:
            pairs = enumerate(zip_longest(lines, cleaned.split("\n")), 1)
            # A private key leaves its later lines empty, and is one leak.
            leaks += [Leak(number, kind) for number, (line, left) in pairs if left and left != line]
    return sorted(leaks)
