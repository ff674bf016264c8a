"""The circuit breaker: it counts a run's failed attempts in a row, and asks for a change of strategy."""

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall
from hotstove.store.causes import Cause
from hotstove.store.runs import CallRow

if TYPE_CHECKING:
    from typing import Literal

    # "opened": too many attempts in a row have failed. "cycle": the same steps keep leading to one failure.
    BreakerEvent = Literal["opened", "cycle"]

MAX_STREAK = 30
CYCLE_ROUNDS = 3
MAX_CYCLE = 6


def keeps_failing(run: ActiveRun) -> bool:
    """Whether enough attempts in a row have failed, for whatever causes."""
    return len({attempt for attempt, _ in run.state.streak}) >= run.settings.breaker_after


def is_open(run: ActiveRun) -> bool:
    """Whether the run keeps failing, and one of those failures has repeated a cause or a task."""
    if not keeps_failing(run):
        return False
    return run.settings.breaker_after == 1 or run.state.last_repeat > run.state.streak[0][1]


def in_streak(run: ActiveRun, seq: int) -> bool:
    return any(seq == each for _, each in run.state.streak)


def causes(run: ActiveRun) -> set[str]:
    """The ids of the causes for which the streak's calls failed."""
    calls = (
        run.store.runs.calls_after(run.row.id, run.state.streak[0][1] - 1, 200) if run.state.streak else []
    )
    return {call.cause_id for call in calls if call.cause_id}


def count(
    run: ActiveRun, call: CallRow, analysed: AnalysedCall, cause: Cause | None
) -> "BreakerEvent | None":
    """Counts a recorded call, and returns the event that the agent should be warned of, if any."""
    state = run.state
    changed = any(effect.changes and effect.kind != "cd" for effect in analysed.effects)
    if cause is None and not (changed and analysed.report.outcome.ok):
        return None
    step = call.action[:6] + (call.cause_id or "")[:4]
    state.recent_steps = [*state.recent_steps[1 - CYCLE_ROUNDS * MAX_CYCLE :], step]
    if cause is None:
        state.streak, state.changed_in = [], call.attempt
    elif not cause.ignored and call.attempt != state.changed_in:
        from hotstove.guard.progress import note_failure

        was_open = is_open(run)
        if note_failure(state, call.seq, analysed, cause):
            state.streak, was_open = [], False
        first_of_attempt = all(attempt != call.attempt for attempt, _ in state.streak)
        if first_of_attempt or len(state.streak) < MAX_STREAK:
            state.streak = [
                *state.streak[-MAX_STREAK - run.settings.breaker_after :],
                (call.attempt, call.seq),
            ]
        if is_open(run):
            return None if was_open else "opened"
        if not state.warned_of_cycle and _goes_in_circles(state.recent_steps):
            state.warned_of_cycle = True
            return "cycle"
    return None


def _goes_in_circles(steps: list[str]) -> bool:
    """Whether the same steps keep leading to the same failure. A streak misses this, as some steps succeed."""
    return any(
        steps[-length:] * CYCLE_ROUNDS == steps[-length * CYCLE_ROUNDS :] and len(set(steps[-length:])) > 1
        for length in range(2, MAX_CYCLE + 1)
    )
