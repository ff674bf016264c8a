"""Our entries in Cursor's `hooks.json`. Unlike other hosts, it lists commands directly under each event."""

import json
import re
from collections.abc import Iterable

from hotstove.installing import jsonc, splicing
from hotstove.installing.hook_line import argv_of_line
from hotstove.installing.jsonc import Node
from hotstove.installing.receipts import Receipt

_ADDED_VERSION = "version"  # a key of `Receipt.empty`


def for_cursor(line: str) -> str:
    """Adapt a hook line to how Cursor runs it.

    Cursor may append the event as a here-document, which without braces would go to the final `true`.
    In PowerShell it puts the `&` in front itself.
    """
    return line.removeprefix("& ") if line.startswith("& ") else f"{{ {line}; }}"


def argv_of(command: object) -> list[str]:
    """Split a command of ours, with or without the changes of `for_cursor`. Return [] for any other."""
    if not isinstance(command, str):
        return []
    if command.startswith("'") and command.endswith("; exit 0"):
        return argv_of_line(f"& {command}")
    return argv_of_line(command.removeprefix("{ ").removesuffix("; }"))


class HooksFile:
    """The file's text. Each edit parses it again, so a bad splice is never written."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._set(text)

    def entries(self) -> list[tuple[str, int, str]]:
        """Return the event, position and command of each entry of ours."""
        hooks = self._root.value().get("hooks", {}) if self._root else {}
        return [
            (event, position, entry["command"])
            for event, entries in hooks.items()
            if isinstance(entries, list)
            for position, entry in enumerate(entries)
            if isinstance(entry, dict) and argv_of(entry.get("command"))
        ]

    def events(self) -> set[str]:
        """Return the events for which our hook sees every call."""
        return {
            event
            for event, position, _ in self.entries()
            if self._node("hooks", event, position).value().get("matcher") in (None, "", "*", ".*")
        }

    def add(self, line: str, events: Iterable[str], timeout: int, receipt: Receipt) -> None:
        events = sorted(events)
        present = sorted((event, command) for event, _, command in self.entries())
        is_current = present == [(event, line) for event in events] and self.events() == set(events)
        if not is_current:
            self._remove_entries(receipt)
        if self._root is None:
            newline = splicing.newline_of(self.text)
            lead = newline if self.text and not self.text.endswith(("\r", "\n")) else ""
            receipt.appended = lead + "{}" + newline
            self._set(self.text + receipt.appended)
        if not self._node().get("version"):
            self._append((), "version", 1, receipt)
            receipt.empty[_ADDED_VERSION] = ""
        for event in () if is_current else events:
            entry = {"command": line, "timeout": timeout}
            if not self._node().get("hooks"):
                self._append((), "hooks", {event: [entry]}, receipt)
            elif listed := self._node("hooks").get(event):
                self._expect(listed, "list", f"`hooks.{event}`")
                self._append(("hooks", event), None, entry, receipt)
            else:
                self._append(("hooks",), event, [entry], receipt)
        # Cursor would take `//` or `/*` in one of our paths for a comment.
        written = json.dumps(line)
        self._set(self.text.replace(written, re.sub(r"(?<=/)[/*]", lambda m: f"\\u{ord(m[0]):04x}", written)))

    def remove(self, receipt: Receipt) -> None:
        if not self.entries():
            return
        self._remove_entries(receipt)
        hooks = self._node().get("hooks")
        if _ADDED_VERSION in receipt.empty and self._node().get("version") and not (hooks and hooks.items):
            self._remove(("version",), receipt)
        if receipt.appended and not self._node().items:
            self._set(self.text.removesuffix(receipt.appended))

    def _remove_entries(self, receipt: Receipt) -> None:
        for event, position, _ in reversed(self.entries()):
            self._remove(("hooks", event, position), receipt)

    def _append(self, path: tuple[str, ...], key: str | None, value: object, receipt: Receipt) -> None:
        parent = self._node(*path)
        if not parent.items:
            receipt.empty["/".join(path)] = splicing.padding(self.text, parent)
        self._set(splicing.append(self.text, parent, key, value, splicing.style_of(self.text, self._node())))

    def _remove(self, path: tuple[str | int, ...], receipt: Receipt) -> None:
        """Remove an item, and the lists and objects left empty, unless they predate it or hold a comment."""
        self._set(splicing.remove(self.text, self._node(*path[:-1]), self._node(*path)))
        parent, label = self._node(*path[:-1]), "/".join(map(str, path[:-1]))
        if parent.items:
            return
        if label in receipt.empty or not label:
            self._set(splicing.with_padding(self.text, parent, receipt.empty.get(label, "")))
        elif not splicing.has_comments(self.text, parent):
            self._remove(path[:-1], receipt)

    def _set(self, text: str) -> None:
        self.text = text
        self._root = jsonc.parse(text, self._name)
        if self._root:
            self._expect(self._root, "object", "the settings")
            self._expect(self._root.get("hooks"), "object", "`hooks`")

    def _expect(self, node: Node | None, kind: jsonc.Kind, what: str) -> None:
        if node and node.kind != kind:
            shape = "an object, {...}" if kind == "object" else "a list, [...]"
            raise jsonc.complaint(self.text, self._name, node.start, f"{what} must be {shape}")

    def _node(self, *path: str | int) -> Node:
        node = self._root
        for step in path:
            assert node
            node = node.items[step] if isinstance(step, int) else node.get(step)
        assert node
        return node
