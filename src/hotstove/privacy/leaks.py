"""The stricter check for text that leaves the machine or the project.

A person's text is only searched, with `find_leaks`. Text that hotstove wrote goes through `mask_secrets`.
"""

from itertools import zip_longest

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.privacy.generated import random_words
from hotstove.privacy.named import MARKER
from hotstove.privacy.public import without_homes
from hotstove.privacy.redact import is_crowded, redact, without_private_keys

if TYPE_CHECKING:
    from typing import Literal

    LeakKind = Literal["secret", "home path", "line too crowded to check"]

ALLOWED = "hotstove: no leak"
WAY_OUT = f'If that is a false alarm, add "{ALLOWED}" to the line.'


class Leak(NamedTuple):
    line: int
    kind: "LeakKind"


def find_leaks(text: str) -> list[Leak]:
    """A line that says `ALLOWED` is passed over."""
    lines = text.split("\n")
    allowed = {n for n, line in enumerate(lines, 1) if ALLOWED in line}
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
    leaks += [Leak(n, "secret") for n, line in enumerate(without_secrets.split("\n"), 1) if _missed(line)]
    return sorted({leak for leak in leaks if leak.line not in allowed})


def mask_secrets(text: str) -> str:
    """No line is passed over, because a tool's output could say `ALLOWED` too."""
    text = redact(text)
    for secret in sorted(
        {each for line in text.split("\n") for each in _missed(line)}, key=len, reverse=True
    ):
        text = text.replace(secret, MARKER)
    return text


def _missed(line: str) -> list[str]:
    """The secrets in a line that is redacted already."""
    from hotstove.privacy.scanner import scan

    return [*scan(line), *random_words(line)] if line else []
