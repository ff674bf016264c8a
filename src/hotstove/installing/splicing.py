"""Adds to and removes from JSON text in its own style, and leaves every other character alone."""

import json
import re
from typing import NamedTuple

from hotstove.installing.jsonc import Node, comments_end


class Style(NamedTuple):
    newline: str
    indent: str | None  # None where the whole document is on one line
    space: str  # after a colon


def newline_of(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def style_of(text: str, root: Node) -> Style:
    if not root.items:
        return Style(newline_of(text), "  ", " ")
    first = root.items[0]
    space = "" if text[first.start - 1] == ":" else " "
    if not re.search(r"[\r\n]", text[root.start : root.end]):
        return Style(newline_of(text), None, space)
    return Style(newline_of(text), _margin(text, first.head) or "  ", space)


def append(text: str, parent: Node, key: str | None, value: object, style: Style) -> str:
    """Adds a last item. `remove` undoes it exactly, but for the padding of an empty parent."""
    last = parent.items[-1] if parent.items else None
    at, closer = _tail(text, parent), parent.end - 1
    if style.indent is None:
        lead = style.space if last else ""
        item = json.dumps(value, separators=("," + style.space, ":" + style.space))
    else:
        outer = _margin(text, parent.start)
        own_line = last and re.search(r"[\r\n]", text[parent.start : last.head])
        lead = style.newline + (_margin(text, last.head) if last and own_line else outer + style.indent)
        item = json.dumps(value, indent=style.indent, separators=(",", ":" + style.space)).replace("\n", lead)
        if not last and not re.search(r"[\r\n]", text[at:closer]):
            text = text[:at] + style.newline + outer + text[closer:]
    if key is not None:
        item = f"{json.dumps(key)}:{style.space}{item}"
    if last is None:
        return text[:at] + lead + item + text[at:]
    if last.comma is not None:
        return text[:at] + lead + item + "," + text[at:]
    return text[: last.end] + "," + text[last.end : at] + lead + item + text[at:]


def remove(text: str, parent: Node, item: Node) -> str:
    index = next(index for index, each in enumerate(parent.items) if each is item)
    comma_before = parent.items[index - 1].comma if index else None
    start, open_comment = comments_end(text, (comma_before or parent.start) + 1, item.head)
    rest = text[item.end :] if item.comma is None else text[item.end : item.comma] + text[item.comma + 1 :]
    if open_comment and not rest.startswith(("\r", "\n")):
        start = item.head  # or the comment would swallow what follows
    if item.comma is None and comma_before is not None:
        return text[:comma_before] + text[comma_before + 1 : start] + rest
    return text[:start] + rest


def replace(text: str, node: Node, value: str) -> str:
    return text[: node.start] + json.dumps(value) + text[node.end :]


def padding(text: str, node: Node) -> str:
    """The white space before the closing bracket."""
    return text[_tail(text, node) : node.end - 1]


def with_padding(text: str, node: Node, wanted: str) -> str:
    """Set the white space before the closing bracket of an object or list that has no items."""
    at, open_comment = comments_end(text, node.start + 1, node.end - 1)
    if open_comment and not wanted.startswith(("\r", "\n")):
        return text
    return text[:at] + wanted + text[node.end - 1 :]


def has_comments(text: str, node: Node) -> bool:
    """Return true if an object or list that has no items holds a comment."""
    return bool(text[node.start + 1 : node.end - 1].strip())


def _tail(text: str, node: Node) -> int:
    after = node.start + 1
    if node.items:
        last = node.items[-1]
        after = last.end if last.comma is None else last.comma + 1
    return comments_end(text, after, node.end - 1)[0]


def _margin(text: str, at: int) -> str:
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
