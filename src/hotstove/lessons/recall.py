"""Known failures, for an agent that asks."""

from hotstove.learning.likeness import tokens
from hotstove.lessons.advice import remedy_for
from hotstove.lessons.choosing import Chooser
from hotstove.lessons.delivery import is_on_trial
from hotstove.lessons.hearsay import is_hearsay
from hotstove.lessons.sentences import fact_of, line_of
from hotstove.messages.wording import count, sentence
from hotstove.privacy.redact import redact
from hotstove.settings import Settings
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

MAX_RECALLED = 8
_COMMON = {"a", "an", "the", "is", "not", "no", "to", "of", "in", "for", "with", "error", "does", "it"}


def recall(store: Store, settings: Settings, run: RunRow, about: str) -> list[str]:
    """The lasting causes of this project and machine that share most words with `about`, or else hit most runs."""
    wanted = tokens(about[:2000]) - _COMMON
    own = {tally.cause.id for tally in store.history.tallies(run.project, lasting=True)}
    found = []
    for tally in store.history.tallies(lasting=True):
        cause = tally.cause
        fact = fact_of(cause)
        shared = len(wanted & tokens(cause.subject)) * 2 + len(wanted & tokens(f"{fact} {cause.kind}"))
        if cause.ignored or (wanted and not shared):
            continue
        if cause.id in own or (
            cause.scope == "machine"
            and store.exposures.concerns(cause.id, "machine", run.machine)
            and not is_hearsay(store, cause)
        ):
            found.append((shared, tally, fact))
    lines, chooser = [], Chooser(store, settings, run, live=False)
    for _, tally, fact in sorted(found, key=lambda each: -each[0]):
        # The caller's run is not known, and may be one that a trial withholds this cause from.
        if not any(is_on_trial(skill) for skill in store.skills.of_cause(tally.cause.id)):
            remedy = remedy_for(store, settings, run, chooser, tally.cause)[1]
            lines.append(
                redact(
                    f"{sentence(fact)} ({count(tally.runs, 'run')}; cause {tally.cause.id}). {remedy}".rstrip()
                )
            )
        if len(lines) == MAX_RECALLED:
            break
    listed = {tally.cause.id for _, tally, _ in found}
    return (lines + _of_the_team(store, chooser, run, wanted, listed))[:MAX_RECALLED]


def _of_the_team(
    store: Store, chooser: Chooser, run: RunRow, wanted: set[str], listed: set[str]
) -> list[str]:
    """The team's lessons about causes that this machine has not met."""
    lines = {
        each.id: redact(line_of(each, run.project))
        for each in (chooser.team.lessons[::-1] if chooser.team else ())
        if each.status == "active"
        and (each.kind == "warning" or chooser.may_tell(each))
        and (each.scope == "project" or (chooser.team and each.id in chooser.team.likely))
        and listed.isdisjoint(each.cause_ids)
        and not any(is_on_trial(skill) for name in each.cause_ids for skill in store.skills.of_cause(name))
    }
    matching = [line for line in list(lines.values())[::-1] if not wanted or wanted & tokens(line)]
    return sorted(matching, key=lambda line: -len(wanted & tokens(line)))
