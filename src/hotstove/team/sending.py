"""Sends the team's server what it lacks of this machine's runs, and the lessons that agents proposed.

A piece counts as sent only once the server has confirmed it. The server stores a call once however often it
arrives, so a process may be killed at any point, and two may send at the same time.

The first request also names the run that the server confirmed last. If the server lacks it, its store was emptied
or restored from a backup, and everything is sent again.
"""

import time
from collections import deque

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.privacy.terminal import one_line
from hotstove.settings import Settings
from hotstove.store.sent import Progress, SentRuns, Unsent
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson
from hotstove.store.texts import Texts
from hotstove.team.connection import Server, ServerError, configured_server, is_sent
from hotstove.team.pieces import MAX_ROWS, MAX_RUNS, PATH, USUAL_BYTES, Piece, next_piece

MAX_BYTES = 6_000_000  # of a piece. With the others in its request, it stays below the server's limit.
NOT_REDACTED = (
    "Nothing is sent until the rows of an earlier release have been checked for secrets again. "
    "`hotstove consolidate` finishes that."
)


class Sent(NamedTuple):
    runs: int = 0  # of which the server took something
    calls: int = 0  # that were new to the server
    forgotten: int = 0  # runs that the server left out, because a person forgot them there
    proposals: int = 0
    problems: tuple[str, ...] = ()  # a sentence for each thing that has to wait, and why


class Waiting(NamedTuple):
    runs: int = 0
    calls: int = 0
    problems: tuple[str, ...] = ()


def send(store: Store, settings: Settings, server: Server, seconds: float, always_ask: bool = False) -> Sent:
    """Sends for at most that long, the latest runs first. After a `ServerError`, what was confirmed stays sent.

    If nothing waits, it makes a request only with `always_ask`.
    """
    deadline = time.monotonic() + seconds
    if _has_old_secrets(store):
        return Sent(problems=(NOT_REDACTED,))
    sender = _Sender(store, settings, server)
    if always_ask or sender.queue or sender.proposals:
        sender.ask_about_last_run()
    longest = 0.0  # of a request so far. One that would run out of time is not begun.
    while sender.queue or sender.proposals:
        began = time.monotonic()
        sender.send_some(deadline - began)
        longest = max(longest, time.monotonic() - began)
        if time.monotonic() + 2 * longest > deadline:
            break
    counts = len(sender.taken), sender.calls, len(sender.forgotten), sender.proposed
    return Sent(*counts, tuple(sender.problems))


def waiting(store: Store, settings: Settings) -> Waiting:
    runs = unsent_runs(store, settings)
    refused = tuple(_refusal(each.run_id, each.refusal) for each in runs if each.refusal)
    held_back = (NOT_REDACTED,) if runs and _has_old_secrets(store) else ()
    return Waiting(len(runs), sum(each.calls for each in runs), held_back + refused)


def unsent_runs(store: Store, settings: Settings) -> list[Unsent]:
    """The runs that should go to the user's server, and have not all gone."""
    try:
        server = configured_server(settings)
    except ServerError:  # such as a missing token: the runs wait until that is mended
        return _unsent(store, settings, settings.server.strip().rstrip("/"))
    return _unsent(store, settings, server.url) if server else []


def _unsent(store: Store, settings: Settings, address: str) -> list[Unsent]:
    runs = SentRuns(store.database).unsent(address)
    chosen = {name for name in {each.project for each in runs} if is_sent(settings, name)}
    return [each for each in runs if each.project in chosen]


def _has_old_secrets(store: Store) -> bool:
    return Texts(store.database).redacted_until() not in (None, ["erase"])


def _refusal(run_id: str, why: str) -> str:
    return (
        f"The run {one_line(run_id, 200)} was not sent: {why.rstrip('.')}. `hotstove forget --run` drops it."
    )


class _Sender:
    def __init__(self, store: Store, settings: Settings, server: Server) -> None:
        self._store, self._server, self._sent = store, server, SentRuns(store.database)
        self._settings = settings
        self._asked_about, self._has_started_again = "", False
        self._find_what_waits()
        self.taken: set[str] = set()
        self.forgotten: set[str] = set()
        self.calls = self.proposed = 0
        self.problems: list[str] = []

    def _find_what_waits(self) -> None:
        self.queue = deque(each.run_id for each in _unsent(self._store, self._settings, self._server.url))
        self.proposals = [
            each
            for each in self._store.taught.all()
            if (each.origin, each.status, each.source, each.runs) == ("proposed", "draft", "", ())
            and each.project
            and is_sent(self._settings, each.project)
            and not self._sent.has_proposal(self._key(each))
        ]

    def ask_about_last_run(self) -> None:
        """Its piece has no rows, and the server answers "gap" if it lacks the run's calls."""
        for run_id, project in self._sent.last_confirmed(self._server.url):
            if is_sent(self._settings, project) and run_id not in self.queue:
                self._asked_about = run_id
                self.queue.appendleft(run_id)
                return

    def send_some(self, seconds: float) -> None:
        """Makes one request."""
        pieces = self._next_pieces()
        proposals, self.proposals = self.proposals[:MAX_RUNS], self.proposals[MAX_RUNS:]
        body: dict[str, list[Any]] = {
            "runs": [each.body for each in pieces],
            "proposals": [
                {
                    "project": each.project,
                    "text": each.text,
                    "avoid": each.avoid,
                    "use": each.instead,
                    "at": each.at,
                }
                for each in proposals
            ],
        }
        reply = self._server.post(PATH, body, seconds)
        if not all(_are_answers(reply.get(name), len(asked)) for name, asked in body.items()):
            raise ServerError(f"the server at {self._server.url} did not say what it has stored.")
        if not self._has_started_again and any(each["status"] == "gap" for each in reply["runs"]):
            self._sent.start_again(self._server.url)
            self._asked_about, self._has_started_again = "", True
            self._find_what_waits()
            self.calls += sum(each["calls"] for each in reply["runs"])
            return
        for piece, answer in zip(pieces, reply["runs"], strict=True):
            self._note_run(piece, answer)
        for lesson, answer in zip(proposals, reply["proposals"], strict=True):
            if answer["status"] == "refused":
                self.problems.append(f"The proposal {lesson.id} was not sent: {one_line(answer['why'], 300)}")
            else:
                self._sent.note_proposal(self._key(lesson))
                self.proposed += answer["status"] == "stored"

    def _next_pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        size = calls = 0
        while self.queue and len(pieces) < MAX_RUNS and size < USUAL_BYTES and calls < MAX_ROWS:
            run_id = self.queue.popleft()
            try:
                piece = next_piece(self._store, run_id, self._server.url)
            except (ValueError, TypeError, AttributeError):
                self._refuse(
                    self._sent.progress(run_id, self._server.url), "its rows in the store are damaged"
                )
                continue
            if piece and run_id == self._asked_about:
                no_rows: dict[str, Any] = {
                    name: [] for name, each in piece.body.items() if isinstance(each, list)
                }
                pieces.append(piece._replace(body=piece.body | no_rows))
            elif piece and piece.size > MAX_BYTES:
                self._refuse(piece.before, f"one of its calls is larger than {MAX_BYTES:,} bytes")
            elif piece:
                pieces.append(piece)
                size, calls = size + piece.size, calls + len(piece.body["calls"])
        return pieces

    def _note_run(self, piece: Piece, answer: dict[str, Any]) -> None:
        run_id, status = piece.after.run_id, answer["status"]
        if run_id == self._asked_about:
            return
        if status in ("stored", "forgotten"):
            self._sent.save(piece.after)
            (self.taken if status == "stored" else self.forgotten).add(run_id)
            self.calls += answer["calls"]
            if piece.after.notes < 0:
                self.queue.append(run_id)  # at the end, so that a huge run holds up no other
        else:
            self._refuse(piece.before, one_line(answer["why"], 300))

    def _refuse(self, progress: Progress, why: str) -> None:
        self._sent.save(progress._replace(notes=-1, refusal=why))
        self.problems.append(_refusal(progress.run_id, why))

    def _key(self, lesson: TaughtLesson) -> str:
        return digest(self._server.url, lesson.id, lesson.version)


def _are_answers(answers: object, count: int) -> bool:
    return (
        isinstance(answers, list)
        and len(answers) == count
        and all(
            isinstance(each, dict)
            and each.get("status") in ("stored", "forgotten", "gap", "refused")
            and isinstance(each.get("calls"), int)
            and isinstance(each.get("why"), str)
            for each in answers
        )
    )
