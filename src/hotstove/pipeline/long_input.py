"""Shortens a call's input before it is searched for secrets. Only its first few lines are ever stored."""

from hotstove._support.light_typing import Any
from hotstove.calls.digest import digest
from hotstove.privacy.named import MARKER
from hotstove.privacy.redact import MAX_DEPTH, redact

# In characters. An argument up to MAX_ARGUMENT stays whole, as does every script that can be parsed.
MAX_ARGUMENT = 110_000
KEPT = 20_000  # of a longer text
MARGIN = 5_000  # is searched too, and then dropped, so that no secret is cut in two before it is recognised
MAX_ARGUMENTS = 200


class ShortInput:
    """`arguments` is the very object that was given if nothing was cut."""

    def __init__(self, arguments: dict[str, Any]) -> None:
        self.secrets: list[str] = []  # found at either end of the texts that were cut
        self._was_cut = len(arguments) > MAX_ARGUMENTS
        kept = {}
        for name, _ in zip(arguments, range(MAX_ARGUMENTS), strict=False):
            self._room = MAX_ARGUMENT
            kept[self._name(name)] = self._value(arguments[name], MAX_DEPTH)
        self.arguments = kept if self._was_cut else arguments

    def _name(self, name: Any) -> Any:
        return self._value(name, 0) if isinstance(name, str) else name

    def _value(self, value: Any, depth: int) -> Any:
        self._room -= 2
        if isinstance(value, str):
            self._room -= len(value)
            return self._text(value) if len(value) > MAX_ARGUMENT else value
        if not isinstance(value, dict | list | tuple):
            return value
        if not depth:
            return MARKER  # as redaction does
        items: list[Any] = []
        for each in value:
            if self._room < 0:
                self._was_cut = True
                rest = f"… and {len(value) - len(items)} more"
                items.append((rest, None) if isinstance(value, dict) else rest)
                break
            if isinstance(value, dict):
                items.append((self._name(each), self._value(value[each], depth - 1)))
            else:
                items.append(self._value(each, depth - 1))
        return dict(items) if isinstance(value, dict) else items

    def _text(self, text: str) -> str:
        """Its start, and a digest that keeps two long texts apart."""
        from hotstove.privacy.echoes import removed_from

        self._was_cut = True
        start, end = text[: KEPT + MARGIN], text[-KEPT:]
        cleaned = redact(start)
        self.secrets += removed_from(start, cleaned) + removed_from(end, redact(end))
        return f"{cleaned[:-MARGIN]}…{digest(text, size=4)}"
