"""What reading a transcript gives: calls, and notes on what could not be read."""

from pathlib import Path

from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop

MAX_POLLS = 1000  # that are kept for one call


class RecordedCall(NamedTuple):
    """A call that ran, with its outcome, named as the host's hooks name it."""

    run: str  # "HOST:SESSION", "HOST:SESSION/AGENT" for a subagent, or a plain run's own id
    call_id: str  # unique in its run, and the same on every reading
    tool: str
    input: dict[str, Any]
    ok: bool  # as the host reported it
    output: str = ""  # without the host's wrapping; not yet redacted
    exit_code: int | None = None
    cwd: str | None = None
    project: str | None = None
    machine: str | None = None
    at: float | None = None  # seconds since the epoch
    turn: str | None = None  # shared by the calls of a run that were issued together
    user_turn: bool = False  # a person spoke just before
    start: str | None = None  # the directory where the run began
    stopped: "Stop | None" = None  # why it has no outcome: a person said no, or it was cut short
    seconds: float | None = None  # how long it ran
    tokens: int | None = None  # its share of the model's request
    requests: tuple[str, ...] = ()  # the model's requests that issued it or polled it; see `sharing`

    def polled_by(self, *requests: str) -> "RecordedCall":
        """The same call, after these requests have asked how it is getting on."""
        return self._replace(requests=(*self.requests[-MAX_POLLS:], *requests))


class Skip(NamedTuple):
    """A line or a file that could not be read."""

    path: Path
    line: int | None  # None for the whole file
    reason: str
