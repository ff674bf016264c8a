"""Names for runs and calls in formats that give them none."""

import json
import re
from collections.abc import Iterable

from hotstove._support.fields import as_text
from hotstove.calls.digest import digest
from hotstove.transcripts.reader import Recent
from hotstove.transcripts.records import RecordedCall

_INSTANCE = re.compile(r"([\w.-]{1,100}__[\w.-]{1,100})-\d+")


def checksum(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True))


def as_id(value: object) -> str:
    """The same for `1`, `1.0` and `"1"`."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value)[:200] if isinstance(value, str | int) else ""


def project_of(instance: object) -> str | None:
    """The repository of a SWE-bench task: `owner__name-123` is of `owner__name`."""
    found = _INSTANCE.fullmatch(as_text(instance))
    return found[1] if found else None


class Namesakes:
    """Numbers runs that begin alike, and so share an id, but differ later. A longer copy is the same run."""

    def __init__(self) -> None:
        self._seen: Recent[list[list[str]]] = Recent()

    def apart(self, found: Iterable[RecordedCall]) -> list[RecordedCall]:
        if not (calls := list(found)):
            return calls
        run, ids = calls[0].run, [call.call_id for call in calls]
        self._seen[run] = others = self._seen.get(run, [])
        alike = (n for n, other in enumerate(others) if other[: len(ids)] == ids[: len(other)])
        number = next(alike, len(others))
        if number == len(others) or len(ids) > len(others[number]):
            others[number : number + 1] = [ids]
        return [call._replace(run=f"{run}-{number + 1}") for call in calls] if number else calls
