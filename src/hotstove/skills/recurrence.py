"""The causes that a skill is judged by, and the runs that met them. Several causes can share one skill."""

from hotstove.store.causes import Cause
from hotstove.store.skills import Skill
from hotstove.store.spending import Spent, total
from hotstove.store.store import Store


def causes_of(store: Store, skill: Skill) -> list[Cause]:
    """All the skill's causes. One that was merged is replaced by the cause that now has its failures."""
    stored = store.causes.get_many(store.skills.causes_of(skill))
    return sorted(store.causes.get_many(sorted({each.merged_into or each.id for each in stored})))


def recurrences(store: Store, causes: list[Cause]) -> dict[str, Spent]:
    """For each run that met any of the causes, what it spent on them."""
    spent: dict[str, Spent] = {}
    for cause in causes:
        for run_id, more in store.exposures.recurrences(cause.id).items():
            spent[run_id] = total([spent[run_id], more]) if run_id in spent else more
    return spent


def tries_at_fix(store: Store, skill: Skill, causes: list[Cause]) -> dict[str, bool]:
    """For each run that tried the skill's fix after one of the causes, whether it ever worked there."""
    tries: dict[str, bool] = {}
    for cause in causes:
        for attempt in store.causes.fix_attempts(cause.id):
            if attempt.fix_key == skill.fix_key:
                tries[attempt.run_id] = bool(attempt.worked or tries.get(attempt.run_id))
    return tries
