"""Choosing transcripts, reading them with a progress bar, and saying what was skipped."""

import gc
from collections.abc import Callable
from pathlib import Path

import click
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from hotstove.cli.output import console, warn
from hotstove.messages.wording import count
from hotstove.transcripts.discover import default_locations, find_files
from hotstove.transcripts.scanning import Skips

SHOWN_SKIPS = 25

paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path)
)


def chosen_files(paths: tuple[Path, ...]) -> list[Path]:
    files = find_files(list(paths) or default_locations())
    if not files:
        where = "there" if paths else "of an installed agent"
        warn(f"No transcripts were found {where}. Name a file or a folder of them.")
    return files


def read_with_progress(files: list[Path], read: Callable[[Path, Callable[[int], None]], None]) -> None:
    gc.set_threshold(50_000)  # collect rarely: reading makes many objects but few reference cycles
    screen = console(stderr=True)
    columns = (TextColumn("Reading"), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    sizes = [_size(path) for path in files]
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as progress:
        task = progress.add_task("", total=sum(sizes))
        done = 0
        for path, size in zip(files, sizes, strict=True):
            read(path, lambda amount: progress.advance(task, amount))
            done += size
            progress.update(task, completed=done)


def report_skips(skips: Skips) -> None:
    if not skips.count:
        return
    warn(f"Skipped {count(skips.count, 'line or file', 'lines or files')}:")
    for skip in skips.named[:SHOWN_SKIPS]:
        warn(f"  {skip.path}{f', line {skip.line}' if skip.line else ''}: {skip.reason}", "dim")
    if skips.count > SHOWN_SKIPS:
        warn(f"  and {skips.count - SHOWN_SKIPS:,} more; --json names the first {len(skips.named)}", "dim")


def skips_as_json(skips: Skips) -> dict[str, object]:
    named = [{"path": str(skip.path), "line": skip.line, "reason": skip.reason} for skip in skips.named]
    return {"skipped": skips.count, "skips": named}


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
