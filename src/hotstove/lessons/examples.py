"""The example of a fix, as the command line and the pages show it."""

import re

from hotstove.privacy.redact import redact


def example_of(fix: str, failed: str, worked: str) -> list[tuple[str, str]]:
    """Lines with their labels, such as `failed` and `worked`. There are none if no call is known to have worked.

    The two calls read alike if a step between them was the fix, or if they differ where their text does not show it.
    """
    if not (failed and worked):
        return []
    if redact(failed).split() != redact(worked).split():
        return [("failed", failed), ("worked", worked)]
    if steps := re.fullmatch(r"run `([^`]+)` first", fix):
        return [("failed", failed), ("then", steps[1]), ("", "(after that, the failed call worked)")]
    return [
        ("failed", failed),
        ("then", f"(it worked with {f'this fix: {fix}' if fix else 'the fix above'})"),
    ]
