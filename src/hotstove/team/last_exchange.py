"""How the last exchanges with the server went. They are noted in a file, because the store may be what failed."""

import json
import os
import time
from contextlib import suppress

from hotstove._support.files import replace_file
from hotstove._support.home import data_folder, make_private_folder
from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.settings import Settings

SENDING = ""  # the subject of what goes up. For what comes down, see `subject_of`.


class Attempt(NamedTuple):
    at: float = 0.0
    worked_at: float = 0.0  # when one last worked
    problem: str = ""
    kind: str = ""  # of the problem: "silent", "unreachable", or "lasting" if a person must mend it


def last_attempt(settings: Settings, subject: str) -> Attempt:
    try:
        with open(_path(settings, subject), "rb") as file:
            at, worked_at, problem, kind = json.load(file)
        return Attempt(float(at), float(worked_at), str(problem), str(kind))
    except (OSError, ValueError, TypeError):
        return Attempt()


def note_attempt(settings: Settings, subject: str, problem: str = "", kind: str = "") -> Attempt:
    now = time.time()
    worked_at = last_attempt(settings, subject).worked_at if problem else now
    return _save(settings, subject, Attempt(now, worked_at, problem, kind))


def note_nothing_to_do(settings: Settings, subject: str) -> Attempt:
    """No request was needed. So an earlier problem no longer matters, but nothing has been seen to work either."""
    last = last_attempt(settings, subject)
    return _save(settings, subject, Attempt(last.worked_at, last.worked_at)) if last.problem else last


def _save(settings: Settings, subject: str, attempt: Attempt) -> Attempt:
    path = _path(settings, subject)
    with suppress(OSError):  # on a full disk, the exchange itself has the message that matters
        make_private_folder(os.path.dirname(path))
        replace_file(path, json.dumps(attempt).encode())
    return attempt


def subject_of(project: str) -> str:
    return f"project {project}"


def _path(settings: Settings, subject: str) -> str:
    server = settings.server.strip().rstrip("/")
    return os.path.join(data_folder(), "exchanges", f"{digest(server, subject)}.json")
