"""Finds what must not be published: secrets and home paths."""

from itertools import zip_longest

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.privacy.public import without_homes
from hotstove.privacy.redact import is_crowded, redact, without_private_keys

if TYPE_CHECKING:
    from typing import Literal

    LeakKind = Literal["secret", "home path", "line too crowded to check"]


class Leak(NamedTuple):
    line: int
    kind: "LeakKind"


def find_leaks(text: str) -> list[Leak]:
    lines = text.split("\n")
    leaks = [Leak(n, "line too crowded to check") for n, line in enumerate(lines, 1) if is_crowded(line)]
    for leak in leaks:
        lines[leak.line - 1] = ""
    text = "\n".join(lines)
    without_secrets = redact(without_private_keys(text, keep_lines=True))
    versions: dict[LeakKind, str] = {"secret": without_secrets, "home path": without_homes(text)}
    for kind, cleaned in versions.items():
        if cleaned != text:
            pairs = enumerate(zip_longest(lines, cleaned.split("\n")), 1)
            # A private key leaves its later lines empty, and is one leak.
            leaks += [Leak(number, kind) for number, (line, left) in pairs if left and left != line]
    return sorted(leaks)
