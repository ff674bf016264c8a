"""Lines that mention an error without reporting one."""

_SOURCE = (
    "raise ",
    "except ",
    "throw ",
    "assert ",
    "self.assert",
    "print(",
    "return ",
    "if ",
    '"""',
    "+ ",
    "def ",
)
_REMARKS = (
    "warning",
    "warn ",
    "npm warn",
    "[warn",
    "w: ",
    "hint:",
    "note:",
    "[info",
    "[debug",
    "info:",
    "debug:",
)
# A test runner prints the titles of tests, and the reasons for skipping them.
_TEST_NEWS = ("✓ ", "✔ ", "√ ", "○ ", "skipped ", "xfail ", "--- pass", "--- skip", "=== run", "# subtest")
_COMMIT_TITLES = ("head is now at ", "previous head position was ")
_OF_A_FAILED_TEST = ("fail", "assert", "not ok", "●", "✕", "✖")


def is_aside(line: str, key: str) -> bool:
    """Whether a lower-case line is a warning, quoted source code, or what a test expected."""
    bare = line.lstrip("> \t")
    if bare.startswith(_SOURCE + _TEST_NEWS + _COMMIT_TITLES) or (
        bare.startswith(_REMARKS) and not key.startswith(_REMARKS)
    ):
        return True
    lead = line.partition(key)[0]
    if "warning: " in lead and not lead.startswith(("failed ", "error ")):
        return True
    if (
        "assertionerror" in lead
        or bare.startswith(("e   assert ", "e       assert "))
        or " ... skipped" in lead
    ):
        return True
    return " | " in bare[:9] and bare.partition(" | ")[0].strip().isdigit()


def may_be_a_failed_test(lower: str) -> bool:
    """A quick first check, which spares most failures the cost of `failed_tests`."""
    return any(sign in lower for sign in _OF_A_FAILED_TEST)
