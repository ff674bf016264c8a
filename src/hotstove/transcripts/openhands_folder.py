"""The folder in which OpenHands keeps a conversation, with one event in each file."""

import os
import re
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from hotstove.transcripts.reader import Entry, Problem
from hotstove.transcripts.source import Source, UnreadableError
from hotstove.transcripts.values import entries

_EVENT_FILE = re.compile(r"(\d+)\.json|event-(\d+)-[\w-]+\.json")


def event_files(folder: Path) -> list[Path]:
    """Return the event files in numeric order, or [] if this is not OpenHands' `events` folder."""
    try:
        names = os.listdir(folder) if folder.absolute().name == "events" else []
    except (OSError, ValueError):
        return []
    numbered = sorted(
        (int(found[1] or found[2]), found[0]) for found in map(_EVENT_FILE.fullmatch, names) if found
    )
    return [folder / name for _, name in numbered if os.path.isfile(folder / name)]


def event_entries(files: list[Path]) -> Generator[Entry, None, None]:
    for file in files:
        try:
            with closing(Source(file, None).lines()) as lines:
                for number, entry in entries(lines):
                    if isinstance(entry, Problem):
                        unfinished = entry.unfinished and file == files[-1]
                        entry = Problem(f"{file.name}: {entry.reason}", unfinished)
                    yield number, entry
        except UnreadableError as error:
            yield 1, Problem(f"{file.name}: {error}")
