"""Sends the team's server what it lacks of this machine's runs, and the lessons that agents proposed.

A piece counts as sent only once the server has confirmed it. The server stores a call once however often it
arrives, so a process may be killed at any point, and two may send at the same time.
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


def send(store: Store, settings: Settings, server: Server, seconds: float) -> Sent:
    """Sends for at most that long, the latest runs first. After a `ServerError`, what was confirmed stays sent."""
    deadline = time.monotonic() + seconds
    if _has_old_secrets(store):
        return Sent(problems=(NOT_REDACTED,))
    sender = _Sender(store, settings, server)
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
        self._restarted: set[str] = set()
        self.queue = deque(each.run_id for each in _unsent(store, settings, server.url))
        self.proposals = [
            each
            for each in store.taught.all()
            if (each.origin, each.status, each.source, each.runs) == ("proposed", "draft", "", ())
            and each.project
            and is_sent(settings, each.project)
            and not self._sent.has_proposal(self._key(each))
        ]
        self.taken: set[str] = set()
        self.forgotten: set[str] = set()
        self.calls = self.proposed = 0
        self.problems: list[str] = []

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
            if piece and piece.size > MAX_BYTES:
                self._refuse(piece.before, f"one of its calls is larger than {MAX_BYTES:,} bytes")
            elif piece:
                pieces.append(piece)
                size, calls = size + piece.size, calls + len(piece.body["calls"])
        return pieces

    def _note_run(self, piece: Piece, answer: dict[str, Any]) -> None:
        run_id, status = piece.after.run_id, answer["status"]
        if status == "gap" and run_id not in self._restarted:  # the server was restored from a backup
            self._restarted.add(run_id)
            self._sent.save(Progress(run_id, self._server.url, piece.after.first_call))
            self.queue.append(run_id)
        elif status in ("stored", "forgotten"):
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
