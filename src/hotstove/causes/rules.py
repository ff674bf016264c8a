"""What a rule is made of."""

import re
from collections.abc import Callable

from hotstove._support.light_typing import NamedTuple
from hotstove.causes.case import Case
from hotstove.causes.kinds import kind_of
from hotstove.causes.records import Diagnosis
from hotstove.causes.text import shorten

SUBJECT = 160


class Hit:
    """A line of output that a rule's pattern matched."""

    __slots__ = ("case", "groups", "line", "match", "offset", "rule")

    def __init__(self, case: Case, rule: str, line: str, offset: int, match: re.Match[str]) -> None:
        self.case = case
        self.rule = rule
        self.line = line
        self.offset = offset  # of the line in `case.text`
        self.match = match
        self.groups = [group.rstrip(".:,") or group for group in match.groups() if group]

    @property
    def value(self) -> str:
        """The first thing that the pattern captured."""
        return self.groups[0] if self.groups else ""

    def before(self, size: int = 2_000) -> str:
        return self.case.text[max(0, self.offset - size) : self.offset]

    def after(self, size: int = 1_000) -> str:
        start = self.offset + len(self.line) + 1
        return self.case.text[start : start + size]

    def position(self, word: str = "") -> int:
        return self.case.position(self.line, word or self.value)

    def resolve(self, path: str) -> str:
        return self.case.resolve(path, self.position(path))

    def found(
        self,
        kind: str,
        subject: str,
        need: str = "",
        scope: str = "",
        local: bool | None = None,
        word: str = "",
    ) -> Diagnosis:
        """A diagnosis. `word` is the argument that the line is about, if that is not the first capture."""
        usual = kind_of(kind)
        return Diagnosis(
            kind,
            shorten(subject, 400 if subject == need else SUBJECT),
            scope or usual.scope,
            shorten(self.line),
            self.rule,
            need,
            usual.local if local is None else local,
            position=self.position(word),
        )


Reader = Callable[[Hit], Diagnosis | None]


class Rule(NamedTuple):
    """`pattern` is tried, ignoring case, on each line that holds one of `keys`.

    In a pattern, `<w>` captures a word, quoted or not, and `<q>` captures what is inside quotes.
    """

    name: str
    keys: str  # lower-case phrases, separated by "|"
    pattern: str  # "" matches the key itself
    read: Reader  # returns None to leave the line to other rules
    also: str = ""  # if given, the line must hold one of these too; spares compiling for a common key


def says(
    kind: str, subject: str = "{0}", need: str = "", scope: str = "", local: bool | None = None
) -> Reader:
    """A reader that fills `subject` and `need` with the pattern's captures."""

    def read(hit: Hit) -> Diagnosis:
        return hit.found(kind, subject.format(*hit.groups), need.format(*hit.groups), scope, local)

    return read


def expand(pattern: str) -> str:
    word = r"""['"`]?([^\s'"`,;()]{1,300})['"`]?"""
    return pattern.replace("<w>", word).replace("<q>", r"""['"`]([^'"`]{1,300})['"`]""")
