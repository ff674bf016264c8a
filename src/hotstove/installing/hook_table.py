"""Our entries in the `hooks` table, which has one shape in Claude Code, Codex and Gemini CLI."""

from collections.abc import Mapping
from typing import NamedTuple

from hotstove.installing import jsonc, splicing
from hotstove.installing.hook_line import is_ours
from hotstove.installing.jsonc import Node
from hotstove.installing.receipts import Receipt

_ALL_TOOLS = (None, "", "*", ".*")


class Entry(NamedTuple):
    event: str
    group: int
    handler: int
    command: str
    narrowed: bool  # a matcher limits it to some tools


class HookTable:
    """The text of a settings file. Each edit parses it again, so a bad splice is never written."""

    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._set(text)

    def entries(self) -> list[Entry]:
        hooks = self.root.value().get("hooks", {}) if self.root else {}
        return [
            Entry(event, position, index, handler["command"], group.get("matcher") not in _ALL_TOOLS)
            for event, groups in hooks.items()
            if isinstance(groups, list)
            for position, group in enumerate(groups)
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for index, handler in enumerate(group["hooks"])
            if isinstance(handler, dict) and is_ours(handler.get("command"))
        ]

    def add(self, line: str, timeouts: Mapping[str, int], receipt: Receipt) -> None:
        """Leave one entry for each event. An existing one keeps its position, since Codex trusts by position."""
        for event in timeouts:
            self._check_event(event)
        if self.root is None:
            newline = splicing.newline_of(self.text)
            lead = newline if self.text and not self.text.endswith(("\r", "\n")) else ""
            receipt.appended = lead + "{}" + newline
            self._set(self.text + receipt.appended)
        style = splicing.style_of(self.text, self._node())
        for event, timeout in timeouts.items():
            kept = next((each for each in self.entries() if each.event == event and not each.narrowed), None)
            if kept is None:
                self._add_group(
                    event, {"type": "command", "command": line, "timeout": timeout}, style, receipt
                )
            elif kept.command != line:
                command = self._node("hooks", event, kept.group, "hooks", kept.handler, "command")
                self._set(splicing.replace(self.text, command, line))
        wanted, spare = set(timeouts), []
        for entry in self.entries():
            if entry.event in wanted and not entry.narrowed:
                wanted.remove(entry.event)
            else:
                spare.append(entry)
        for entry in reversed(spare):
            self._remove(entry, receipt)

    def remove(self, receipt: Receipt) -> None:
        entries = self.entries()
        for entry in reversed(entries):
            self._remove(entry, receipt)
        if entries and receipt.appended and self.root and not self.root.items:
            self._set(self.text.removesuffix(receipt.appended))

    def _add_group(self, event: str, handler: object, style: splicing.Style, receipt: Receipt) -> None:
        groups = [{"hooks": [handler]}]
        path: tuple[str, ...]
        key: str | None
        value: object
        if not self._node().get("hooks"):
            path, key, value = (), "hooks", {event: groups}
        elif not self._node("hooks").get(event):
            path, key, value = ("hooks",), event, groups
        else:
            path, key, value = ("hooks", event), None, groups[0]
        parent = self._node(*path)
        if not parent.items:
            receipt.empty[_label(path)] = splicing.padding(self.text, parent)
        self._set(splicing.append(self.text, parent, key, value, style))

    def _remove(self, entry: Entry, receipt: Receipt) -> None:
        """Remove the entry, and the lists and objects left empty, unless they predate it or hold a comment."""
        path: tuple[str | int, ...] = ("hooks", entry.event, entry.group, "hooks", entry.handler)
        while path:
            self._set(splicing.remove(self.text, self._node(*path[:-1]), self._node(*path)))
            path = path[:-1]
            parent = self._node(*path)
            if parent.items:
                return
            if _label(path) in receipt.empty or not path:
                self._set(splicing.with_padding(self.text, parent, receipt.empty.get(_label(path), "")))
                return
            if splicing.has_comments(self.text, parent):
                return
            if path[2:] == (entry.group, "hooks"):
                path = path[:-1]  # a group with no handlers is removed too

    def _set(self, text: str) -> None:
        self.text = text
        self.root = jsonc.parse(text, self._name)
        if self.root:
            self._expect(self.root, "object", "the settings")
            self._expect(self.root.get("hooks"), "object", "`hooks`")

    def _check_event(self, event: str) -> None:
        hooks = self.root.get("hooks") if self.root else None
        groups = hooks.get(event) if hooks else None
        self._expect(groups, "list", f"`hooks.{event}`")
        for group in groups.items if groups else ():
            self._expect(group, "object", f"each entry of `hooks.{event}`")
            self._expect(group.get("hooks"), "list", f"`hooks` in an entry of `hooks.{event}`")

    def _expect(self, node: Node | None, kind: jsonc.Kind, what: str) -> None:
        if node and node.kind != kind:
            shape = "an object, {...}" if kind == "object" else "a list, [...]"
            raise jsonc.complaint(self.text, self._name, node.start, f"{what} must be {shape}")

    def _node(self, *path: str | int) -> Node:
        node = self.root
        for step in path:
            assert node
            node = node.items[step] if isinstance(step, int) else node.get(step)
        assert node
        return node


def _label(path: tuple[str | int, ...]) -> str:
    return "/".join(map(str, path))
