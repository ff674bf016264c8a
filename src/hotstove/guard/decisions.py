"""The guard's answers, and how each is recorded."""

import time

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.digest import digest
from hotstove.privacy.redact import redact
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.store.decisions import DecisionAction, DecisionKind


class Decision(NamedTuple):
    """What to do with a call that is about to run."""

    action: "DecisionAction" = "allow"  # allow, advise, ask or deny
    reason: str = ""  # for the agent
    id: str = ""  # for `retry` and `why`

    @property
    def held(self) -> bool:
        return self.action in ("ask", "deny")


def hold_id(run: ActiveRun, subject: str) -> str:
    return hold_id_in(run.row.id, subject)


def hold_id_in(run_id: str, subject: str) -> str:
    return digest(run_id, subject, size=3)


def decide(
    run: ActiveRun,
    kind: "DecisionKind",
    would: Decision,
    call: str,
    now: float | None,
    memory: FailureMemory | None = None,
    score: float | None = None,
) -> Decision:
    """Stores the decision `would`, and returns it as the mode allows.

    `enforce` returns it unchanged, `advise` turns a hold into advice, and `observe` allows every call in silence.
    """
    from hotstove.store.decisions import DecisionRow

    mode = run.settings.mode
    would = given = would._replace(reason=redact(would.reason))
    if mode == "observe" or would.action == "allow":
        given = Decision()
    elif mode == "advise" and would.held:
        given = would._replace(action="advise")
    run.state.decisions += 1
    row = DecisionRow(
        *(run.row.id, run.state.decisions, would.id, time.time() if now is None else now, run.row.calls),
        *(kind, given.action, would.action, call, would.reason),
        memory_id=memory.id if memory else "",
        cause_id=memory.cause_id if memory else "",
        score=None if mode == "observe" else score,  # an agent that was told nothing cannot be scored
    )
    run.store.decisions.add(row)
    if row.score == 0:
        run.flags.append(row)
        run.state.notify(
            "flag", f"the agent repeated a held call after it was told. See `hotstove why {row.id}`."
        )
    elif kind == "breaker" and given.reason:
        run.state.notify(
            "breaker",
            f"the agent keeps failing, and was told to change strategy. See `hotstove why {row.id}`.",
        )
    return given
