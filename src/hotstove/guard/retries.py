"""Deliberate retries, for flaky tests and other cases that the guard cannot know about."""

import time

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.errors import InputError
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import one_line
from hotstove.runs.active_run import ActiveRun
from hotstove.store.decisions import Retry
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.decisions import Requester

AGENT_BUDGET = 3  # retries in a run
MAX_TIMES = 1_000_000
MAX_WHY = 500
# A hook grants an agent's `hotstove retry` before that command runs. If the command follows within this long,
# which allows for a permission prompt, it is the same request and does not count twice.
COMMAND_SECONDS = 120


class BudgetSpent(InputError):
    pass


def grant(
    store: Store, hold_id: str, why: str, times: int, asked_by: "Requester", by_hook: bool = False
) -> Retry:
    """Lets the held call run `times` more times in its run."""
    if not isinstance(why, str) or not why.strip():
        raise InputError("`why` must say why another try could end differently")
    if not isinstance(times, int) or not 1 <= times <= MAX_TIMES:
        raise InputError(f"`times` must be a whole number from 1 to {MAX_TIMES:,}")
    decision = store.decisions.latest(hold_id)
    if decision is None:
        raise InputError(f"no hold has the id `{one_line(hold_id, 40)}`. `hotstove why` shows the latest.")
    why = redact(one_line(why, MAX_WHY))
    with store.transaction(decision.run_id):
        earlier = store.decisions.retries(decision.run_id)
        for retry in earlier:
            pending = retry.awaits_command and abs(time.time() - retry.at) < COMMAND_SECONDS
            if pending and not by_hook and (retry.hold_id, retry.why, retry.times) == (hold_id, why, times):
                store.decisions.save_retry(retry._replace(awaits_command=0))
                return retry
        if asked_by == "agent":
            if decision.would == "ask" or decision.kind == "taught":
                raise BudgetSpent("this hold is for the user to lift")
            left = AGENT_BUDGET - sum(retry.times for retry in earlier if retry.asked_by == "agent")
            if times > left:
                raise BudgetSpent(f"an agent may retry {AGENT_BUDGET} times in a run, and has {left} left")
        at = max([time.time(), *(retry.at + 1e-6 for retry in earlier)])
        retry = Retry(decision.run_id, hold_id, at, asked_by, why, times, awaits_command=int(by_hook))
        store.decisions.save_retry(retry)
    return retry


def use(run: ActiveRun, hold_id: str) -> Retry | None:
    for retry in run.store.decisions.retries(run.row.id):
        if retry.hold_id == hold_id and retry.used < retry.times:
            run.store.decisions.save_retry(retry._replace(used=retry.used + 1))
            return retry
    return None
