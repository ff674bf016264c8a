"""Follows a skill after its approval: ends its trial, and flags it when a person should consider retiring it."""

import time

from hotstove.lessons.delivery import is_on_trial
from hotstove.lessons.states import disproved_causes, state_of
from hotstove.settings import Settings
from hotstove.skills.document import with_status
from hotstove.skills.effect import effect_of, note_following
from hotstove.skills.recurrence import causes_of
from hotstove.skills.syncing import sync_folders
from hotstove.skills.trials import trial_of
from hotstove.store.skills import Review, Skill
from hotstove.store.store import Store

_TRIAL_FLAGS = {
    "harms": "its trial found that it harms",
    "no clear effect": "its trial found no clear effect",
}


def conclude_trials(store: Store, settings: Settings) -> list[Skill]:
    """End the trials that have enough evidence, and return their skills.

    A skill that helps is published: the person agreed to that when they started its trial.
    """
    concluded = []
    for skill in filter(is_on_trial, store.skills.all("trial")):
        trial = trial_of(store, skill)
        if trial is None or not trial.verdict:
            continue
        judged = skill._replace(verdict=trial.verdict, flag=_TRIAL_FLAGS.get(trial.verdict, ""))
        if trial.verdict == "helps":
            judged = judged._replace(status="active", text=with_status(skill.text, "active"))
        with store.transaction("skills"):
            if store.skills.get(skill.id) == skill and store.skills.replace(skill, judged):
                store.skills.add_review(Review(skill.id, time.time(), "verdict", trial.verdict, judged.text))
                concluded.append(judged)
    if concluded:
        sync_folders(store, settings)
    return concluded


def update_effects(store: Store) -> list[Skill]:
    """Update the flag of each approved skill, and return the flagged ones."""
    gone = disproved_causes(store)
    flagged = []
    for skill in store.skills.all("trial", "active"):
        note_following(store, skill)
        flag = _TRIAL_FLAGS.get(skill.verdict, "") if skill.status == "trial" else ""
        flag = flag or _flag(store, skill, gone)
        store.skills.set_flag(skill.id, flag)
        flagged += [skill._replace(flag=flag)] if flag else []
    return flagged


def _flag(store: Store, skill: Skill, gone: set[str]) -> str:
    """Return why the skill might be retired, or "".

    Briefed runs that do not fail are no sign that the cause has gone. Only a success of the failing action is.
    """
    cause_ids = [each.id for each in causes_of(store, skill)]
    if cause_ids and gone.issuperset(cause_ids):
        return "its cause has gone: the action that failed now works"
    if skill.status == "trial":
        return ""
    if (effect := effect_of(store, skill)) and effect.harms:
        return "its cause comes back more often than before it was approved"
    regressed = any(
        state_of(tally) == "regressed" for name in cause_ids for tally in store.history.tallies(cause_id=name)
    )
    return "its cause was resolved, and has come back" if regressed else ""
