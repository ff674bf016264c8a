"""Measures a skill's effect, by comparing the runs that were shown it with the runs before its approval.

This is an observation, not an experiment: something else may have changed at the same time.
"""

import re

from hotstove._support.light_typing import NamedTuple
from hotstove.lessons.delivery import scope_column
from hotstove.messages.wording import count
from hotstove.skills.document import remedy_of
from hotstove.skills.recurrence import causes_of, recurrences, tries_at_fix
from hotstove.skills.statistics import drop_in_rate
from hotstove.skills.trials import Trial, trial_of
from hotstove.store.exposures import Exposure
from hotstove.store.skills import Skill
from hotstove.store.spending import Spent, total
from hotstove.store.store import Store

BASELINE_RUNS = 100
MIN_BASELINE = 3
MIN_BRIEFED = 5
# An effect is tested again and again, which invites false alarms. So a harm needs three standard errors.
HARM_Z = 3.0


class Rate(NamedTuple):
    runs: int
    recurrences: int  # runs that met one of the skill's causes
    calls_to_recover: float | None  # the mean, in those runs
    spent: Spent  # on those causes, by all the runs together


class Effect(NamedTuple):
    runs_shown: int
    times_followed: int
    recurrences: int
    before: Rate
    after: Rate  # only the runs that were told before their first call
    prevented: float | None  # None with too little data
    interval: tuple[float, float] | None  # 95%
    harms: bool
    trial: Trial | None

    @property
    def summary(self) -> str:
        if trial := self.trial:
            if trial.waits_for:
                return f"Trial: waiting for room, behind {' and '.join(trial.waits_for)}."
            counts = (
                f"the cause came back in {trial.shown_recurrences} of {count(trial.shown, 'run')} with it, and "
                f"{trial.withheld_recurrences} of {trial.withheld} without"
            )
            if trial.retired:
                state = f"{trial.verdict}, then retired" if trial.verdict else "retired before a verdict"
            else:
                state = trial.verdict or "no verdict yet"
            tried = f"Trial: {state}; {counts}."
            if trial.verdict != "helps":
                return tried
        shown = f"Shown in {count(self.runs_shown, 'run')}"
        if self.prevented is None or self.interval is None:
            told = f"{shown}: too little data to say what it has prevented."
        else:
            sign = -1 if round(self.prevented) < 0 else 1
            low, high = sorted(round(sign * each) for each in self.interval)
            change = f"{count(round(sign * self.prevented), 'failure')} {'prevented' if sign > 0 else 'more than before'}"
            told = f"{shown}, about {change} (95%: {low} to {high}; observational)."
        return f"{told} {tried}" if self.trial else told


def effect_of(store: Store, skill: Skill) -> Effect | None:
    """Return the skill's effect.

    Return None if it was never approved, or is a belief, which has no cause to count, or if a team's server
    counts it.
    """
    if skill.kind != "skill" or skill.status in ("draft", "rejected") or store.team.server_of(skill.id):
        return None
    causes = causes_of(store, skill)
    exposures = [each for each, calls in store.exposures.of_skill(skill.id) if calls]
    shown = [each for each in exposures if each.arm != "withheld"]
    met = recurrences(store, causes)
    end, limit = skill.decided_at or 0, BASELINE_RUNS + len(exposures)
    starts = {
        start
        for each in causes
        for start in store.exposures.runs_before(each.id, scope_column(each), end, limit)
    }
    earlier = [run_id for _, run_id in sorted(starts, reverse=True)]
    exposed = {each.run_id for each in exposures}
    before = _rate([each for each in earlier if each not in exposed][:BASELINE_RUNS], met)
    after = _rate([each.run_id for each in shown if each.arm != "late"], met)
    prevented, interval, harms = None, None, False
    if before.runs >= MIN_BASELINE and after.runs >= MIN_BRIEFED:
        pairs = (before.recurrences, before.runs), (after.recurrences, after.runs)
        prevented, low, high = (round(each * after.runs, 1) for each in drop_in_rate(*pairs))
        interval, harms = (low, high), drop_in_rate(*pairs, z=HARM_Z)[2] < 0
    counts = len(shown), sum(each.followed for each in shown), sum(each.run_id in met for each in shown)
    return Effect(*counts, before, after, prevented, interval, harms, trial_of(store, skill))


def note_following(store: Store, skill: Skill) -> None:
    """Record which runs followed the skill: they tried its fix after a failure, or made a call with its
    `cue_of`.
    """
    unread = [(each, calls) for each, calls in store.exposures.of_skill(skill.id) if _is_unread(each, calls)]
    tried = tries_at_fix(store, skill, causes_of(store, skill)) if unread else {}
    cue = cue_of(skill)
    for exposure, calls in unread:
        texts = (call.text for call in store.runs.calls_after(exposure.run_id, exposure.calls_read))
        followed = exposure.run_id in tried or any(shows(text, cue) for text in texts)
        store.exposures.update(exposure._replace(followed=int(followed), calls_read=calls))


def cue_of(skill: Skill) -> str:
    """Return the first code span of the remedy, which a call that follows the skill would contain.

    Return "" if there is none, or if the remedy says to avoid it.
    """
    found = re.search(r"(\w*)\W*`([^`]+)`", skill.remedy or remedy_of(skill.text))
    against = found and found[1].lower() in ("drop", "of", "not", "never", "without", "avoid", "remove")
    return found[2].removesuffix("...").strip() if found and not against else ""


def shows(text: str, words: str) -> bool:
    return bool(words) and bool(re.search(rf"(?<![\w./-]){re.escape(words)}(?![\w/-])", text))


def _is_unread(exposure: Exposure, calls: int) -> bool:
    return exposure.arm != "withheld" and not exposure.followed and calls > exposure.calls_read


def _rate(run_ids: list[str], met: dict[str, Spent]) -> Rate:
    costs = [met[each] for each in run_ids if each in met]
    spent = total(costs)
    return Rate(len(run_ids), len(costs), round(spent.calls / len(costs), 1) if costs else None, spent)
