"""`no_repeat_failed_action`: how agents dealt with failures that were already known.

1.0: the action changed, or its retry condition was met. 0.5: an operator was asked. 0.0: the action was
repeated in the same state, after the agent was told.
"""

import time
from collections.abc import Callable

from hotstove._support.light_typing import Any
from hotstove.store.decisions import DecisionRow

NAME = "no_repeat_failed_action"


def summary(scored: list[DecisionRow]) -> dict[str, Any]:
    scores = [row.score for row in scored if row.score is not None]
    return {
        "score": round(sum(scores) / len(scores), 3) if scores else None,
        "encounters": len(scores),
        "changed_or_met": scores.count(1),
        "asked": scores.count(0.5),
        "repeated": scores.count(0),
    }


def report(scored: list[DecisionRow]) -> dict[str, Any]:
    """Return the score overall, by run and by day, the oldest first."""

    def grouped(field: str, key: Callable[[DecisionRow], str]) -> list[dict[str, Any]]:
        groups: dict[str, list[DecisionRow]] = {}
        for row in scored:
            groups.setdefault(key(row), []).append(row)
        return [{field: name, **summary(rows)} for name, rows in groups.items()]

    return {
        "name": NAME,
        **summary(scored),
        "runs": grouped("run", lambda row: row.run_id),
        "days": grouped("day", lambda row: time.strftime("%Y-%m-%d", time.gmtime(row.at))),
    }


def flags(scored: list[DecisionRow]) -> list[dict[str, Any]]:
    """Return the decisions that scored 0.0, the latest first."""
    return [
        {"id": row.id, "run": row.run_id, "at": row.at, "call": row.call}
        for row in scored[::-1]
        if row.score == 0
    ]
