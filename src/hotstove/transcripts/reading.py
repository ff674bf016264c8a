"""Reads the calls in a file of any known format, and reports what it has to skip."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from hotstove._support.host_registry import DRAFTING_FOLDER
from hotstove.messages.wording import count
from hotstove.privacy.terminal import plain
from hotstove.transcripts.discover import is_side_file
from hotstove.transcripts.formats import FORMATS
from hotstove.transcripts.openhands_folder import event_entries, event_files
from hotstove.transcripts.reader import BadRecordError, Entry, Problem, Reader
from hotstove.transcripts.records import RecordedCall, Skip
from hotstove.transcripts.sharing import Requests
from hotstove.transcripts.source import Source, UnreadableError
from hotstove.transcripts.values import MAX_DEPTH, TOO_DEEP, entries

MAX_UNRECOGNISED = 1000  # lines at the start of a file
UNKNOWN = "not a transcript format that hotstove knows"


def read_transcript(
    path: Path, skipped: Callable[[Skip], None], advance: Callable[[int], None] | None = None
) -> Iterator[RecordedCall]:
    """Yield only the calls that ran."""
    return (call for call in read_with_refusals(path, skipped, advance) if not call.stopped)


def read_with_refusals(
    path: Path,
    skipped: Callable[[Skip], None],
    advance: Callable[[int], None] | None = None,
    requests: Requests | None = None,
) -> Iterator[RecordedCall]:
    """Yield the calls that ran or were stopped, in the order of their outcomes. Bad input never raises.

    `skipped` hears of each line or file that cannot be read. `advance` is given the bytes on disk
    consumed since it was last called; they add up to the file's size. `requests` hears of the model's usage.
    """
    source = Source(path, advance)

    def skipped_without_line(skip: Skip) -> None:
        skipped(skip._replace(line=None))

    try:
        if files := event_files(path):
            with closing(event_entries(files)) as events:
                reader, rest = _detect(path, events)
                if reader:
                    yield from _calls(reader, rest, skipped_without_line, requests)
        elif database := _open_database(path):
            reader, rows = database
            with closing(rows):
                yield from _calls(reader, rows, skipped_without_line, requests)
        else:
            with closing(source.lines()) as lines:
                reader, rest = _detect(path, entries(lines))
                if reader:
                    yield from _calls(reader, rest, skipped, requests)
    except UnreadableError as error:
        if not is_side_file(path):
            skipped(Skip(path, None, str(error)))
    source.finish()


def _open_database(path: Path) -> tuple[Reader, Generator[Entry, None, None]] | None:
    return next(((kind(path), rows) for kind in FORMATS if (rows := kind.open_database(path))), None)


def _detect(path: Path, found: Iterator[Entry]) -> tuple[Reader | None, Iterator[Entry]]:
    """Find the format. The entries returned still hold the problems that were met on the way."""
    problems: list[tuple[int, Problem]] = []
    foreign: list[int] = []
    for number, entry in islice(found, MAX_UNRECOGNISED):
        if isinstance(entry, Problem):
            problems.append((number, entry))
            continue
        for kind in FORMATS:
            if kind.recognises(entry) or (kind.file_name and path.name.startswith(kind.file_name)):
                if kind.objection:
                    problems += [(line, Problem(kind.objection)) for line in foreign]
                return kind(path), chain(sorted(problems), [(number, entry)], found)
        foreign.append(number)
    if not foreign and all(problem.unfinished and ".jsonl" in path.name for _, problem in problems):
        return None, found
    if foreign or ".json" not in path.name:
        raise UnreadableError(UNKNOWN)
    raise UnreadableError(f"{UNKNOWN} (line {problems[0][0]} is {problems[0][1].reason})")


def _calls(
    reader: Reader, found: Iterator[Entry], skipped: Callable[[Skip], None], requests: Requests | None
) -> Iterator[RecordedCall]:
    reader.requests = requests or reader.requests
    broken = 0
    for number, entry in found:
        if isinstance(entry, Problem):
            if not entry.unfinished:
                broken += 1
                skipped(Skip(reader.path, number, entry.reason))
            continue
        try:
            for call in reader.feed(entry):
                if _is_too_deep(call):
                    skipped(Skip(reader.path, number, TOO_DEEP))
                elif DRAFTING_FOLDER not in (call.start or call.cwd or ""):
                    yield _with_plain_names(call)
        except BadRecordError as error:
            broken += 1
            skipped(Skip(reader.path, number, str(error)))
        except RecursionError:
            skipped(Skip(reader.path, number, TOO_DEEP))
    # A broken line, which is reported already, explains one missing result.
    if (unpaired := reader.pairing.unpaired()) > broken:
        skipped(Skip(reader.path, None, f"{count(unpaired, 'call')} could not be paired with a result"))


def _is_too_deep(call: RecordedCall) -> bool:
    """Return true if the input is nested so deeply that later code could overflow the stack on it."""
    for value in call.input.values():
        if type(value) is dict or type(value) is list:
            break
    else:
        return False
    level: list[object] = [call.input]
    for _ in range(MAX_DEPTH):
        children = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [child for child in chain.from_iterable(children) if isinstance(child, dict | list)]
        if not level:
            return False
    return True


def _with_plain_names(call: RecordedCall) -> RecordedCall:
    """Clean the names, which are stored and printed as they are. A database refuses a NUL or a lone surrogate."""
    run, call_id, tool, _, _, _, _, cwd, project, machine, _, turn, _, start, *_ = call
    if f"{run}{call_id}{tool}{cwd}{project}{machine}{turn}{start}".isprintable():
        return call
    return call._replace(
        run=plain(run),
        call_id=plain(call_id),
        tool=plain(tool),
        cwd=cwd and plain(cwd),
        project=project and plain(project),
        machine=machine and plain(machine),
        turn=turn and plain(turn),
        start=start and plain(start),
    )
