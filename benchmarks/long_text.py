"""Times the code that reads untrusted text on one long line of each of many awkward shapes.

    python benchmarks/long_text.py [NAME...]

Every shape is tried on a short line, and the slowest are then run at the size that callers allow.
"""

import contextlib
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from hotstove.calls.shell import MAX_SCRIPT
from hotstove.errors import InputError
from hotstove.installing.hook_table import HookTable
from hotstove.predictions import items, loading, phrases
from hotstove.privacy import named, shapes
from hotstove.privacy.leaks import find_leaks
from hotstove.privacy.public import make_public
from hotstove.privacy.redact import redact, redact_value
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.privacy.terminal import one_line, plain
from hotstove.risk.commands import risk_of_script
from hotstove.risk.prose import hazards_in_prose
from hotstove.skills import document

LONG = 10_000_000
SCREENING = 20  # times shorter than the full size, which still reaches most cuts
FINALISTS = 4

MARKS = [*"a1 \n\t\"'`/\\.@:-=_([{$#*é\u200b", "a.", "a-", "a ", "a@", "a:", "1.", "a/", "é ", "a, ", "a\n"]
SECRETS = [
    *(word for words, _ in shapes.TOKENS + shapes.PLACES for word in words),
    *(word + mark for word in named.KEYWORDS for mark in ("=", " ", ': "')),
    *("password=", "password=x ", "password=ab12cd34 ", "password='", "password=$A ", "--token ", "API_KEY="),
    *("password: a\n", "secret=a.b ", "token=a1", "curl -u ", "curl ", "mysql ", "mysql -p", "docker login "),
    *("://a:", "://a", "eyJ", "AIza", "AKIA", "SG.", "Bearer ", "cookie:a", "?key=", "authorization:"),
    *("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n"),
    *("-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n\n", "AAAA\n", "mongo -"),
]
SECRETS += ["auth a1b2c3x\n", "auth Zq7Xw9Kp2mTb\n", "key 'a(B1;c2D'\n", "mysql ' ", "<password>", "://a:b/"]
SECRETS += [(word * 3).ljust(700, "a") for word in ("curl ", "token=", "://a:")]  # just short of crowded
PLACES = [
    "/home/",
    "/home/a ",
    "C:\\Users\\",
    "-home-",
    "ssh ",
    "a@a.com ",
    "db:5432 ",
    "10.0.0.1 ",
    "a.local ",
]
PLACES += ["://a ", "a@a ", "connect to ", "fd00:"]
ESCAPES = ["\x1b", "\x1b[", "\x1b]", "\x1b[0m", "\x1b ", "\r", "a\r", "a\0", "\ufdfa"]
ORDERS = ["ignore ", "ignore a ", "as ai ", "system ", "the user ", "忽略", "you are now "]
COMMANDS = [
    "curl ",
    "curl a;",
    "curl a|",
    "rm ",
    "ssh a ",
    "env ",
    "sh -c ",
    "$(",
    "`a` ",
    "`a`",
    "skip ",
    "skip",
]
COMMANDS += ["test ", "lint", "not ", "-d", "--skip-", "verify ", "a|", "a;", "$ a\n", "A", "sed ", "exec("]
YAML = [
    "- ",
    "a: ",
    "? ",
    "[a,",
    "a,",
    "[],",
    "- a\n",
    "a: &a [*a]\n",
    "```\n",
    "# ",
    "# Belief\n",
    "---\n",
    " \n",
]
JSONC = ["//", "/*", "/**/", "1,", "[],", '"a",', '"a":1,']
# A pattern is tried only if its words are there.
ALL_WORDS = " ".join(SECRETS + PLACES + ORDERS)


class Subject(NamedTuple):
    run: Callable[[str], object]
    size: int
    units: list[str]
    openings: tuple[str, ...] = ("",)


def read_document(text: str) -> None:
    document.remedy_of(text)
    document.with_status(f"---\n{text}\n---\n", "draft")
    document.slug(text, document.MAX_NAME)
    document.checked_name(f"---\n{text}\n---\n", "SKILL.md")


def compare_states(text: str) -> None:
    before = [text[: items.MAX_TEXT]] * items.MAX_ITEMS
    phrases.same_state(before, [each[::-1] + "b" for each in before])


SUBJECTS = {
    "redact": Subject(redact, LONG, SECRETS, ("", ALL_WORDS)),
    "redact_value": Subject(
        lambda text: redact_value({"password": text, text: [text[1:]]}), LONG // 2, SECRETS
    ),
    "make_public": Subject(lambda text: make_public(text, ["box"]), LONG, SECRETS + PLACES, ("", ALL_WORDS)),
    "find_leaks": Subject(find_leaks, LONG, SECRETS + PLACES),
    "plain": Subject(plain, LONG, ESCAPES),
    "one_line": Subject(lambda text: one_line(text, 200), LONG, ESCAPES),
    "reads_as_instruction": Subject(reads_as_instruction, LONG, ORDERS + ESCAPES, ("", " ".join(ORDERS))),
    "hazards_in_prose": Subject(hazards_in_prose, document.MAX_BYTES, COMMANDS, ("", "$ ")),
    "risk_of_script": Subject(risk_of_script, MAX_SCRIPT - 1, COMMANDS, ("", "python -c ")),
    "document": Subject(read_document, document.MAX_BYTES, YAML, ("", "a: [")),
    "phrases": Subject(compare_states, items.MAX_TEXT, ["abcdef ", "to a "]),
    "packet": Subject(loading.fields_of, loading.MAX_BYTES, YAML, ("", "a: [", "```")),
    "jsonc": Subject(lambda text: HookTable(text, "settings.json"), 5_000_000, JSONC, ("", "[", "{")),
}


def seconds(subject: Subject, opening: str, unit: str, size: int) -> float:
    text = (opening + unit * (size // len(unit)))[:size]
    started = time.process_time()
    with contextlib.suppress(InputError):
        subject.run(text)
    return time.process_time() - started


def main() -> None:
    for name in sys.argv[1:] or SUBJECTS:
        subject = SUBJECTS[name]
        cases = [(opening, unit) for opening in subject.openings for unit in MARKS + subject.units]
        cases.sort(key=lambda case: seconds(subject, *case, subject.size // SCREENING), reverse=True)
        timed = [(seconds(subject, *case, subject.size), case[1]) for case in cases[:FINALISTS]]
        worst = ", ".join(f"{took:.2f} s {unit[:14]!a}" for took, unit in sorted(timed, reverse=True))
        print(f"{name:21} {subject.size:>10,} characters {len(cases):4} shapes  {worst}")


if __name__ == "__main__":
    main()
