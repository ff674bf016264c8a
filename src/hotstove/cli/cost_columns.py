"""The columns of a table that say what each cause cost."""

from collections.abc import Iterator

from rich.text import Text

from hotstove.cli.output import console, say
from hotstove.messages.wording import count
from hotstove.reports import costs

NARROW = 100  # characters; below this, the figures share one column
_COLUMNS = (("Time", "seconds_spent", costs.time_spent), ("Tokens", "tokens_spent", costs.tokens_spent))


class CostColumns:
    """A column that would be unknown in every row is left out, and the note says so."""

    def __init__(self, causes: list[costs.Json]) -> None:
        self._words = {
            name: words for name, key, words in _COLUMNS if any(each[key] is not None for each in causes)
        }
        self._note = costs.note(*causes)
        self.headers = ("Calls\nspent>", *(f"{name}>" for name in self._words))
        self._is_stacked = bool(self._words) and console().width < NARROW
        if self._is_stacked:
            self.headers = ("Cost>",)

    def cells(self, cause: costs.Json) -> list[Text | int]:
        if self._is_stacked:
            return [Text("\n".join([count(cause["calls_spent"], "call"), *self._lines(cause)]))]
        texts = (words(cause, "at least\n") for words in self._words.values())
        return [cause["calls_spent"], *(Text(text, "dim" if text == costs.UNKNOWN else "") for text in texts)]

    def _lines(self, cause: costs.Json) -> Iterator[str]:
        for name, words in self._words.items():
            text = words(cause, "at least\n")
            yield (
                f"{name.lower()}\n{text}" if text == costs.UNKNOWN else text + " tokens" * (name == "Tokens")
            )

    def print_note(self) -> None:
        unknown = " and ".join(name.lower() for name, _, _ in _COLUMNS if name not in self._words)
        notes = [f"The cost in {unknown} is unknown: it was not recorded."] if unknown else []
        say("\n" + " ".join([*notes, self._note]).strip(), "dim")
