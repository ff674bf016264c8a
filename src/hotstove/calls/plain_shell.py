"""Splits one-line lists and pipelines, so that most calls never pay for loading a parser."""

import re
from functools import cache

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.words import JOINTS, Phrase, unquote

if TYPE_CHECKING:
    from hotstove.calls.records import Joint

_KEYWORDS = frozenset(
    {"if", "for", "while", "until", "case", "select", "function", "{", "}", "[[", "[", "!", "then", "do"}
    | {"fi", "done", "esac", "else", "elif"}
)
_SPECIAL = frozenset("'\"\\;&|<>()`\n#")


@cache
def _tokens() -> re.Pattern[str]:
    return re.compile(
        r"""(&&|\|\||&>>?|[;|&]|[0-9]*+>[>&]?|[0-9]*+<(?![<&>]))"""
        r"""|((?:[^ \t\r\n'"\\;&|<>()`]++|'[^']*+'|"(?:[^"\\`]++|\\.)*+"|\\[^\n])++)|([^ \t])""",
        re.DOTALL,
    )


def split_plain(script: str) -> list[Phrase] | None:
    """The script's commands, or None if it needs a real parser."""
    if _SPECIAL.isdisjoint(script) and script.isprintable():
        simple = tuple(script.split())
        if "${" not in script and simple and simple[0] not in _KEYWORDS:
            return [Phrase("", simple)]
    if "$(" in script or "${" in script or "$'" in script:
        return None
    return _split_at_operators(script)


def _split_at_operators(script: str) -> list[Phrase] | None:
    phrases = []
    joint: Joint = ""
    redirect = ""
    words: list[str] = []
    redirects: list[tuple[str, str]] = []
    for operator, word, other in _tokens().findall(script):
        if other or (operator and redirect):
            return None
        if word:
            if word[0] == "#" or (not words and word in _KEYWORDS):
                return None
            if redirect:
                redirects.append((redirect, unquote(word)))
                redirect = ""
            else:
                words.append(word)
        elif operator not in JOINTS:
            redirect = operator
        elif words:
            phrases.append(Phrase(joint, tuple(words), tuple(redirects)))
            joint, words, redirects = JOINTS[operator], [], []
        else:
            return None
    if redirect or (not words and (redirects or joint not in ("", ";", "&"))):
        return None
    if words or joint == "&":
        phrases.append(Phrase(joint, tuple(words), tuple(redirects)))
    return phrases
