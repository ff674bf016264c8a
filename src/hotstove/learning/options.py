"""What an option or a variable is for, judged by the words of its name."""

import re

_DIAGNOSTIC = frozenset(
    {
        "verbose",
        "verbosity",
        "debug",
        "info",
        "trace",
        "backtrace",
        "stacktrace",
        "log",
        "loglevel",
        "nocapture",
    }
    | {"quiet", "silent", "color", "colour", "colors", "progress", "reporter", "header", "tb", "durations"}
)
_DIAGNOSTIC_LETTERS = frozenset({"-q", "-qq", "-v", "-vv", "-vvv", "-rA", "-x", "-xv", "-xvs"})
_SELECTING = frozenset(
    {"tag", "filter", "grep", "only", "exclude", "deselect", "ignore", "run", "select", "match", "pattern"}
    | {"group", "example", "tests", "shard", "short", "lf", "k", "t", "m", "e"}
)


def words_of(name: str) -> list[str]:
    """`halt`, `on` and `failure`, for `--haltOnFailure`."""
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_diagnostic(word: str) -> bool:
    """Whether it changes what is printed or when a run stops, and never whether the command works."""
    name = word.partition("=")[0]
    if name in _DIAGNOSTIC_LETTERS:
        return True
    is_name = name[:1] == "-" or name.isupper()
    words = words_of(name) if is_name else []
    return not _DIAGNOSTIC.isdisjoint(words) and words[-1] not in ("dir", "file", "path")


def selects_tests(word: str) -> bool:
    words = words_of(word.partition("=")[0]) if word[:1] == "-" else []
    return word == "--tags" or word.startswith("-Dtest=") or (bool(words) and words[-1] in _SELECTING)
