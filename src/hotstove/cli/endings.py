"""Prints what a person can do to end causes for good."""

from rich.text import Text

from hotstove.cli.cause_titles import CauseTitles
from hotstove.cli.output import say
from hotstove.messages.wording import count
from hotstove.reports.listings import Json

HEADING = "To end it for good"
TOP_CAUSES = 10


def print_endings(listed: list[Json], titles: CauseTitles) -> None:
    """For the first causes of a list. Those with the same ending share it."""
    groups: dict[tuple[str, str | None], list[Json]] = {}
    for cause in listed[:TOP_CAUSES]:
        if ending := cause["to_end_it"]:
            groups.setdefault((ending["text"], ending["line"]), []).append(cause)
    if groups:
        say(f"\n{HEADING}", "bold")
    for causes in groups.values():
        for cause in causes:
            say(Text.assemble("  ", titles.of(cause, count(cause["runs"], "run")), style="bold"))
        _print(causes[0]["to_end_it"], "    ")


def print_ending(cause: Json) -> None:
    if cause["to_end_it"]:
        say(f"\n{HEADING}", "bold")
        _print(cause["to_end_it"], "  ")


def _print(ending: Json, indent: str) -> None:
    say(f"{indent}{ending['text']}")
    if ending["line"]:
        say(f"{indent}  {ending['line']}", "green")
