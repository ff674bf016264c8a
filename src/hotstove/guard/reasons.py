"""What the guard says to an agent. A reason has at most three lines."""

from collections import Counter

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.guard.conditions import Condition
from hotstove.guard.lifecycle import is_cited
from hotstove.lessons.quoting import quotation
from hotstove.lessons.sentences import fact_of
from hotstove.messages.wording import MAX_QUOTED, code, count, sentence
from hotstove.privacy.smuggled import quotable
from hotstove.privacy.terminal import one_line
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

if TYPE_CHECKING:
    from hotstove.guard.breaker import BreakerEvent
    from hotstove.store.decisions import DecisionKind

MAX_CALL = 80
SHOWN_ATTEMPTS = 4
ASK_THE_USER = "Stop and ask the user how to go on."


def hold_reason(
    run: ActiveRun, memory: FailureMemory, hold_id: str, kind: "DecisionKind", remedy: str
) -> str:
    """`kind` is held, repeated, escalated or operator."""
    opening = {"held": "held", "repeated": "held again"}.get(kind, "held for the user to decide")
    if kind in ("escalated", "operator"):
        last = f"{ASK_THE_USER} They can allow it: hotstove retry {hold_id} --why TEXT"
    else:
        last = f"To retry on purpose: hotstove retry {hold_id} --why TEXT"
    return f"hotstove: {opening} ({hold_id}). {_what_failed(run, memory)}\n{_way_out(memory, remedy, 'The hold lifts')}\n{last}"


def advice_reason(run: ActiveRun, memory: FailureMemory, hold_id: str, remedy: str) -> str:
    return f"hotstove: this is likely to fail ({hold_id}). {_what_failed(run, memory)}\n{_way_out(memory, remedy, 'It is worth another try')}"


def risk_reason(hold_id: str, why: str, attempts: int, holds: bool) -> str:
    if not holds:
        return f"hotstove: {attempts} attempts in a row have failed, and this one is high risk: it {why}. Check with the user."
    return (
        f"hotstove: held for the user to decide ({hold_id}). {attempts} attempts in a row have failed, and this "
        f"new one is high risk: it {why}.\nThe hold lifts when the user has answered, or a safer step has "
        f"worked.\n{ASK_THE_USER} They can allow it: hotstove retry {hold_id} --why TEXT"
    )


def rules_reason(hold_id: str, file: str, problem: str, holds: bool) -> str:
    what = f"This run keeps failing, and now changes its own rules in {code(file)}: {problem}."
    if not holds:
        return f"hotstove: {what} Check with the user."
    return (
        f"hotstove: held for the user to decide ({hold_id}). {what}\nThe hold lifts when the user has answered.\n"
        f"{ASK_THE_USER} They can allow it: hotstove retry {hold_id} --why TEXT"
    )


def breaker_notice(run: ActiveRun, event: "BreakerEvent") -> str:
    if event == "cycle":
        return (
            "hotstove: the same steps have now led to the same failure three times. Try something different."
        )
    first = run.state.streak[0][1]
    failed = {seq for _, seq in run.state.streak}
    tried = Counter(
        call.text for call in run.store.runs.calls_after(run.row.id, first - 1, 200) if call.seq in failed
    )
    listed = "; ".join(
        code(one_line(quotable(text), MAX_CALL)) + (f" ({times} times)" if times > 1 else "")
        for text, times in list(tried.items())[-SHOWN_ATTEMPTS:]
    )
    return (
        f"hotstove: {count(run.settings.breaker_after, 'attempt')} in a row failed: {listed}.\n"
        "Change strategy: find out why before you try again, take another approach, or ask the user."
    )


def _what_failed(run: ActiveRun, memory: FailureMemory) -> str:
    if memory.origin != "automatic":
        actual, reason = code(quotation(memory.actual, MAX_QUOTED)), code(memory.inferred_reason)
        return f"In the run {code(memory.run_id)} this ended in {actual}. The reason noted: {reason}."
    if not memory.is_shared:
        times = {1: "once", 2: "twice"}.get(memory.failures, f"{memory.failures} times")
        record = f"{times} in this run"
    elif is_cited(memory, run.row.id):
        earlier = memory.runs - 1
        record = "in this run" + (f" and {count(earlier, 'earlier run')}" if earlier else "")
    else:
        record = f"in {count(memory.runs, 'earlier run')}"
    tried = "This call" if memory.trigger.startswith("action ") else "Calls like this one"
    cause = run.store.causes.get(memory.cause_id)
    fact = fact_of(cause) if cause else quotation(memory.inferred_reason, MAX_QUOTED)
    return f"{tried} failed {record}: {fact.rstrip('.')}."


def _way_out(memory: FailureMemory, remedy: str, lead: str) -> str:
    if memory.retry_condition:
        condition = Condition.load(memory.retry_condition)
        if memory.origin == "automatic" and condition.kind not in ("described", "statement"):
            condition = condition._replace(
                target=quotation(condition.target, MAX_QUOTED)
            )  # the error named it
        how = f": hotstove met {memory.id} --evidence TEXT" if condition.needs_a_statement else ""
        way = f"{lead} when {condition.wording}{how}."
    else:
        way = f"{lead} only when the user decides so."
    if memory.avoid_rule:
        way = f"Noted then: {code(memory.avoid_rule)}. {way}"
    return f"{sentence(remedy)} {way}" if remedy else way
