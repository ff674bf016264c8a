"""Says what a person can do to end a cause for good. It runs nothing.

Each kind of cause lists its endings, and `evidence.py` has the facts that they name.
"""

from string import Formatter

from hotstove._support.light_typing import Any
from hotstove.causes.kinds import Ending, kind_of
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.states import state_of
from hotstove.messages.wording import count
from hotstove.reports.evidence import Evidence, Surroundings
from hotstove.reports.safe_remedies import Remedy
from hotstove.store.history import Tally


def to_end_it(around: Surroundings, tally: Tally, fixes: list[Lesson]) -> dict[str, Any] | None:
    """The words and the line of the first ending that applies. None if a person has nothing to do."""
    cause = tally.cause
    if cause.scope == "run" or not tally.failures or state_of(tally) in ("resolved", "ignored"):
        return None
    evidence = Evidence(around, tally, fixes)
    for ending in kind_of(cause.kind, cause.subject).endings:
        if _applies(ending, evidence):
            return _filled(ending, evidence) if ending.words else None
    return None


def _applies(ending: Ending, evidence: Evidence) -> bool:
    holds = all(getattr(evidence, name) for name in ending.given.split())
    return holds and all(getattr(evidence, name) is not None for name in _named(ending))


def _named(ending: Ending) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(ending.line + ending.words) if name]


def _filled(ending: Ending, evidence: Evidence) -> dict[str, Any]:
    facts = {name: getattr(evidence, name) for name in _named(ending)}
    values = {name: fact.value if isinstance(fact, Remedy) else fact for name, fact in facts.items()}
    text = ending.words.format_map(values)
    if remedy := next((fact for fact in facts.values() if isinstance(fact, Remedy)), None):
        fix = remedy.lesson
        text += f" {remedy.done} got agents past it in {fix.worked:,} of {count(fix.tried, 'run')}."
        if evidence.names_another_package(remedy):
            text += " An agent chose the package, so check its name."
    return {"text": text, "line": ending.line.format_map(values) or None}
