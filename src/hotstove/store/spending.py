"""The calls, seconds and tokens that each failure cost.

They are kept on the failure's row, so they outlast its calls and a report never has to read those.
"""

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.store.database import Database, columns

# Over rows of `failures`, in the order of the fields of `Spent`.
SUMS = "SUM(cost), SUM(seconds), SUM(tokens), SUM(calls_with_seconds), SUM(calls_with_tokens)"
# A call of these tools lasts as long as a subagent, whose own calls are counted in its own run.
_SUBAGENT_TOOLS = ("task", "agent", "invoke_agent", "delegate_to_agent", "wait_agent", "runsubagent")


class Spent(NamedTuple):
    calls: int = 0
    seconds: float | None = None  # of the calls that have a figure; None if none has
    tokens: int | None = None
    calls_with_seconds: int = 0
    calls_with_tokens: int = 0


class OwnCost(NamedTuple):
    """What hotstove itself took from some runs."""

    characters_told: int = 0
    hook_seconds: float = 0.0
    hook_events: int = 0


def spent_from(sums: tuple[Any, ...]) -> Spent:
    """Read the columns of `SUMS`. PostgreSQL gives the sum of large integers as a decimal."""
    calls, seconds, tokens, with_seconds, with_tokens = sums
    return Spent(
        int(calls), seconds, None if tokens is None else int(tokens), int(with_seconds), int(with_tokens)
    )


def spent_on_call(seconds: float | None, tokens: int | None) -> Spent:
    return Spent(1, seconds, tokens, int(seconds is not None), int(tokens is not None))


def total(parts: list[Spent]) -> Spent:
    seconds = [each.seconds for each in parts if each.seconds is not None]
    tokens = [each.tokens for each in parts if each.tokens is not None]
    return Spent(
        sum(each.calls for each in parts),
        sum(seconds) if seconds else None,
        sum(tokens) if tokens else None,
        sum(each.calls_with_seconds for each in parts),
        sum(each.calls_with_tokens for each in parts),
    )


def own_cost_of(database: Database, run_id: str) -> OwnCost:
    return OwnCost(*database.row(f"SELECT {columns(OwnCost)} FROM runs WHERE id = ?", run_id) or ())


def raise_own_cost(database: Database, run_id: str, copy: OwnCost) -> None:
    """Take over the totals of another copy of the run. They only grow, so the larger is the later."""
    sql = "UPDATE runs SET characters_told = ?, hook_seconds = ?, hook_events = ? WHERE id = ?"
    database.execute(sql, *map(max, own_cost_of(database, run_id), copy), run_id)


def renew_figures(
    database: Database, run_id: str, figures: dict[int, tuple[float | None, int | None]]
) -> None:
    """Give stored calls, by their numbers, the seconds and tokens that became known later. None changes nothing."""
    sql = "UPDATE calls SET seconds = COALESCE(?, seconds), tokens = COALESCE(?, tokens) WHERE run_id = ? AND seq = ?"
    for seq, (seconds, tokens) in figures.items():
        database.execute(sql, seconds, tokens, run_id, seq)
    if figures:
        add_up_failures(database, run_id)


def add_up_failures(database: Database, run_id: str, after: int = 0, last: int = 2**31 - 1) -> None:
    """Work out the cost of the run's failures. Do it whenever a recovery or a call's figures change.

    A call that served two recoveries goes to the later failure, so that no total has it twice.
    """
    failures = database.rows(
        "SELECT seq, recovery, cost, seconds, tokens, calls_with_seconds, calls_with_tokens FROM failures "
        "WHERE run_id = ? AND seq > ? AND seq <= ? ORDER BY seq DESC",
        *(run_id, after, last),
    )
    if not failures:
        return
    sql = "SELECT seq, tool, seconds, tokens FROM calls WHERE run_id = ? AND seq >= ? AND seq <= ?"
    unclaimed = {
        seq: (None if tool.lower() in _SUBAGENT_TOOLS else seconds, tokens)
        for seq, tool, seconds, tokens in database.rows(sql, run_id, failures[-1][0], last)
    }
    for seq, recovery, *stored in failures:
        if seq not in unclaimed:
            continue  # its calls were pruned, and its figures stay
        own = [seq, *(seq + int(step) for step in recovery.split())]
        spent = total([spent_on_call(*unclaimed.pop(each)) for each in own if each in unclaimed])
        if not recovery:
            spent = spent._replace(calls=stored[0])  # store format 1 kept only the number of calls
        if spent != tuple(stored):
            database.write(
                "UPDATE failures SET cost = ?, seconds = ?, tokens = ?, calls_with_seconds = ?, "
                "calls_with_tokens = ? WHERE run_id = ? AND seq = ?",
                *(*spent, run_id, seq),
            )
