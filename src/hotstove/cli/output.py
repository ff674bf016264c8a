"""Prints for the commands.

It redacts secrets, and never lets recorded text act as markup or a terminal escape.
"""

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hotstove.privacy.redact import redact, redact_value
from hotstove.privacy.terminal import plain

PIPED_WIDTH = 110
RISK_STYLES = {"low": "green", "medium": "yellow", "high": "red"}

Cell = str | int | Text


def console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() or "COLUMNS" in os.environ else PIPED_WIDTH
    return Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def styled(text: str, style: str = "") -> Text:
    result = Text(redact(plain(text)), style)
    result.highlight_regex(r"`[^`\n]+`", "cyan")
    return result


def say(text: str | Text = "", style: str = "") -> None:
    console().print(text if isinstance(text, Text) else styled(text, style), soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    console(stderr=True).print(styled(text, style), soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(redact_value(value), indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Print a table.

    End a header with `>` for a column of numbers, or with `=` for text that must not wrap.
    """
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True, padding=(0, 0))
    for header in headers:
        table.add_column(
            header.rstrip(">="),
            justify="right" if header.endswith(">") else "left",
            no_wrap=header.endswith((">", "=")),
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(_cell(cell) for cell in row))
    table.padding = (0, 1, 0, 0)
    screen = console()
    with screen.capture() as capture:
        screen.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))


def print_example(fix: str, failed: str, worked: str, indent: int) -> None:
    from hotstove.lessons.examples import example_of

    for label, line in example_of(fix, failed, worked):
        say(f"{' ' * indent}{label and label + ':':7} {line}", "dim")


def moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Text):
        return cell
    return styled(f"{cell:,}" if isinstance(cell, int) else cell)
