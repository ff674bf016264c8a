"""Reads JSON with comments and trailing commas, and keeps where each value lies in the text."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from hotstove.errors import InputError

MAX_DEPTH = 100
MAX_VALUES = 50_000  # an installation parses the file again after each edit

_GAP = re.compile(r"(?:[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_COMMENT = re.compile(r"//[^\r\n]*+|/\*.*?\*/", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\r\n]++|\\.)*+"')
_WORD = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")

Kind = Literal["object", "list", "string", "word"]


@dataclass
class Node:
    kind: Kind
    start: int
    end: int = 0
    scalar: Any = None
    items: list["Node"] = field(default_factory=list)
    key: str | None = None
    head: int = 0  # where its key starts, or the value itself in a list
    comma: int | None = None  # the comma after it

    def get(self, key: str) -> "Node | None":
        """Of two equal keys the last counts, as it does for the hosts."""
        return next((item for item in reversed(self.items) if item.key == key), None)

    def value(self) -> Any:
        if self.kind == "object":
            return {item.key: item.value() for item in self.items}
        return [item.value() for item in self.items] if self.kind == "list" else self.scalar


def parse(text: str, name: str) -> Node | None:
    """None if the text holds nothing but white space and comments."""
    scanner = _Scanner(text, name)
    if not scanner.peek():
        return None
    root = scanner.node(0)
    if scanner.peek():
        raise scanner.expected("the end of the file")
    return root


def complaint(text: str, name: str, at: int, problem: str) -> InputError:
    line = len(re.findall(r"\r\n?|\n", text[:at])) + 1
    return InputError(f"{name}, line {line}: {problem}")


def comments_end(text: str, start: int, end: int) -> tuple[int, bool]:
    """Where the last comment between two tokens ends, and whether it needs a line break after it."""
    found = list(_COMMENT.finditer(text, start, end))
    return (found[-1].end(), found[-1][0].startswith("//")) if found else (start, False)


class _Scanner:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name
        self.at = 0
        self._values = 0

    def peek(self) -> str:
        if gap := _GAP.match(self.text, self.at):
            self.at = gap.end()
        return self.text[self.at : self.at + 1]

    def expected(self, what: str) -> InputError:
        found = self.text[self.at : self.at + 1]
        if self.text.startswith("/*", self.at):
            return self._invalid("this comment is never closed")
        if not found:
            self.at = len(self.text.rstrip())
            return self._invalid(f"expected {what}, but the file ends")
        return self._invalid(f"expected {what}, found {found!r}")

    def node(self, depth: int) -> Node:
        first = self.peek()
        self._values += 1
        if self._values > MAX_VALUES:
            raise complaint(self.text, self.name, self.at, f"more than the limit of {MAX_VALUES:,} values")
        if first in ("{", "["):
            return self._container(first == "{", depth)
        if first == '"':
            return self._string()
        word = _WORD.match(self.text, self.at)
        if not word:
            raise self.expected("a value")
        self.at = word.end()
        return Node("word", word.start(), word.end(), json.loads(word[0], parse_int=float))

    def _container(self, keyed: bool, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._invalid(f"nested more than {MAX_DEPTH} deep")
        node, closer = Node("object" if keyed else "list", self.at), "}" if keyed else "]"
        self.at += 1
        while self.peek() != closer:
            head = self.at
            key = self._key() if keyed else None
            item = self.node(depth + 1)
            item.key, item.head = key, head
            node.items.append(item)
            if self.peek() == ",":
                item.comma = self.at
                self.at += 1
            elif self.peek() != closer:
                raise self.expected(f"',' or '{closer}'")
        self.at = node.end = self.at + 1
        return node

    def _key(self) -> str:
        if self.peek() != '"':
            raise self.expected("a key in double quotes")
        key = self._string()
        if self.peek() != ":":
            raise self.expected("':'")
        self.at += 1
        return str(key.scalar)

    def _string(self) -> Node:
        found = _STRING.match(self.text, self.at)
        if not found:
            raise self._invalid("this string is not closed on its line")
        try:
            value = json.loads(found[0])
        except json.JSONDecodeError:
            raise self._invalid("this string holds a bare backslash or a control character") from None
        self.at = found.end()
        return Node("string", found.start(), found.end(), value)

    def _invalid(self, problem: str) -> InputError:
        return complaint(self.text, self.name, self.at, f"not valid JSON: {problem}")
