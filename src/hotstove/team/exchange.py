"""When this machine talks to the team's server: at a run's start and end, and for `hotstove sync`."""

import os
import time
from collections import Counter
from collections.abc import Callable

from hotstove._support.light_typing import Any, NamedTuple
from hotstove._support.plugin_folder import PLUGIN_VARIABLE
from hotstove.errors import HotstoveError
from hotstove.messages.fault_log import log_fault
from hotstove.settings import USER_FILE, Settings
from hotstove.store.store import Store
from hotstove.team.connection import NoAnswer, Server, ServerError, configured_server, is_sent
from hotstove.team.last_exchange import (
    SENDING,
    Attempt,
    last_attempt,
    note_attempt,
    note_nothing_to_do,
    subject_of,
)

START_SECONDS = 1.0
END_SECONDS = 2.0
PLUGIN_END_SECONDS = 1.0  # Claude Code gives a plugin's last hook only 1.5 seconds, whatever its timeout
SYNC_SECONDS = 30.0  # for each try of `hotstove sync`
QUIET_SECONDS = 60  # after the server was silent, runs do not wait for it again this soon
STALE_SECONDS = 3600  # a copy this old is renewed at a run's end too

NONE_LISTED = (
    f"no project is shared with the server yet. List yours in your {USER_FILE}, "
    'as in `send_projects = ["github.com/acme/*"]`, or in HOTSTOVE_SEND_PROJECTS.'
)


class Step(NamedTuple):
    """One direction of an exchange."""

    attempt: Attempt
    counts: dict[str, Any]  # empty if the server was not asked, or refused


def at_start(store: Store, settings: Settings, project: str, machine: str) -> str:
    """Renews the project's copy of the team's lessons. Returns a problem that a person must mend, or ""."""
    if not is_sent(settings, project):
        return "" if settings.send_projects else NONE_LISTED
    if not _was_just_silent(settings, subject_of(project)):
        before = last_attempt(settings, subject_of(project)).problem
        attempt = bring_down(store, settings, project, machine, START_SECONDS).attempt
        if before and not attempt.problem and before == last_attempt(settings, SENDING).problem:
            return ""  # what stopped both directions, such as a wrong token, has been mended
        if attempt.kind == "lasting":
            return attempt.problem
    sending = last_attempt(settings, SENDING)
    return f"the last runs could not be sent: {sending.problem}" if sending.kind == "lasting" else ""


def at_end(store: Store, settings: Settings, project: str, machine: str) -> None:
    """Sends what waits. If the run's start brought no copy, the time that is left goes to that."""
    if not is_sent(settings, project) or _was_just_silent(settings, SENDING):
        return
    seconds = PLUGIN_END_SECONDS if os.environ.get(PLUGIN_VARIABLE) else END_SECONDS
    deadline = time.monotonic() + seconds
    if send_up(store, settings, seconds).attempt.problem:
        return
    last, left = last_attempt(settings, subject_of(project)), deadline - time.monotonic()
    if (last.problem or abs(time.time() - last.at) > STALE_SECONDS) and left > seconds / 2:
        bring_down(store, settings, project, machine, left)


def sync(store: Store, settings: Settings, projects: list[str], machine: str) -> tuple[Step, dict[str, Step]]:
    """Sends for as long as that gets somewhere, and then fetches each project's lessons."""
    from hotstove.team.sending import waiting

    totals: Counter[str] = Counter()
    left = waiting(store, settings)
    while True:
        sent = send_up(store, settings, SYNC_SECONDS, always_ask=True)
        totals.update(sent.counts)
        before, left = left, waiting(store, settings)
        if sent.attempt.problem or not left.runs or (left.runs >= before.runs and left.calls >= before.calls):
            break
    received, last = {}, sent
    for project in projects:
        if last.attempt.kind in ("silent", "unreachable"):
            break
        last = received[project] = bring_down(store, settings, project, machine, SYNC_SECONDS)
    return Step(sent.attempt, dict(totals)), received


def send_up(store: Store, settings: Settings, seconds: float, always_ask: bool = False) -> Step:
    def work(server: Server) -> Any:
        from hotstove.team.sending import send

        return send(store, settings, server, seconds, always_ask)

    return _try(store, settings, SENDING, work)


def bring_down(store: Store, settings: Settings, project: str, machine: str, seconds: float) -> Step:
    def work(server: Server) -> Any:
        from hotstove.team.receiving import receive

        return receive(store, settings, server, project, machine, seconds)

    return _try(store, settings, subject_of(project), work)


def server_for(store: Store, settings: Settings) -> Server:
    """The user's server. It raises `ServerError` if there is none, or if it cannot be used."""
    if (server := configured_server(settings)) is None:
        raise ServerError(
            f"no server is set. Put its address in your {USER_FILE} as `server`, or in HOTSTOVE_SERVER."
        )
    if "://" in store.database.name:
        raise ServerError(
            "a PostgreSQL store is shared already, so it is not sent to a server. "
            "Set only one of `db` (HOTSTOVE_DB) and `server` (HOTSTOVE_SERVER)."
        )
    return server


def _try(store: Store, settings: Settings, subject: str, work: Callable[[Server], Any]) -> Step:
    """Does the work and notes how it went. It never raises, because an agent may be waiting."""
    try:
        counts = work(server := server_for(store, settings))._asdict()
    except NoAnswer as error:
        kind = "silent" if error.timed_out else "unreachable"
        return Step(note_attempt(settings, subject, str(error), kind), {})
    except HotstoveError as error:
        return Step(note_attempt(settings, subject, str(error), "lasting"), {})
    except Exception as error:
        log_fault("an exchange with the server", error)
        problem = f"a fault in hotstove ({type(error).__name__}). `hotstove doctor` shows it."
        return Step(note_attempt(settings, subject, problem, "lasting"), {})
    left_out = " ".join(counts.pop("problems", ())[:3])
    if not (left_out or server.has_answered):
        return Step(note_nothing_to_do(settings, subject), counts)
    return Step(note_attempt(settings, subject, left_out, "lasting" if left_out else ""), counts)


def _was_just_silent(settings: Settings, subject: str) -> bool:
    last = last_attempt(settings, subject)
    return last.kind == "silent" and abs(time.time() - last.at) < QUIET_SECONDS
