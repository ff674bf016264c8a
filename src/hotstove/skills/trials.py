"""A trial shows a skill to a random half of the runs, and counts in which half its cause comes back."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.lessons.delivery import is_on_trial, trials_at, unit_of
from hotstove.skills.recurrence import causes_of, recurrences
from hotstove.skills.statistics import evidence
from hotstove.store.skills import Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.skills import TrialVerdict

MAX_RUNS = 200
ENOUGH_EVIDENCE = 40  # a useless skill is said to help in at most 2.5% of trials
ENOUGH_FOR_HARM = 20  # and to harm in at most 5%: retiring it by mistake costs less


class Trial(NamedTuple):
    shown: int  # runs
    shown_recurrences: int
    withheld: int
    withheld_recurrences: int
    verdict: "TrialVerdict"
    retired: bool
    waits_for: list[str]  # the names of the trials that leave it no room


def trial_of(store: Store, skill: Skill) -> Trial | None:
    """None if the skill never had a trial, or if a team's server counts it."""
    if store.team.server_of(skill.id):
        return None
    arms: dict[str, set[str]] = {"shown": set(), "withheld": set()}
    for exposure, calls in store.exposures.of_skill(skill.id):
        if calls and exposure.arm in arms:
            arms[exposure.arm].add(unit_of(exposure.run_id))
    was_tried = any(each.decision == "trial" for each in store.skills.reviews(skill.id))
    if not (was_tried or skill.status == "trial" or skill.verdict or any(arms.values())):
        return None
    causes = causes_of(store, skill)
    met = set(map(unit_of, recurrences(store, causes)))
    other = set(
        map(unit_of, store.exposures.runs_with_other_failures(skill.id, [each.id for each in causes]))
    )
    shown, withheld = arms["shown"], arms["withheld"]
    with_it, without_it = len(shown & met), len(withheld & met)
    # A skill can also harm by causing other failures. The two tests share one allowance for error.
    harm = (evidence(with_it, without_it) + evidence(len(shown & other), len(withheld & other))) / 2
    verdict: TrialVerdict
    if harm >= ENOUGH_FOR_HARM:
        verdict = "harms"
    elif evidence(without_it, with_it) >= ENOUGH_EVIDENCE:
        verdict = "helps"
    else:
        verdict = "no clear effect" if len(shown) + len(withheld) >= MAX_RUNS else ""
    counts, retired = (len(shown), with_it, len(withheld), without_it), skill.status == "retired"
    return Trial(*counts, skill.verdict or verdict, retired, waits_for(store, skill))


def waits_for(store: Store, skill: Skill) -> list[str]:
    """Return the names of the trials that must end before this one begins, or [] if some run has room for it."""
    if not is_on_trial(skill):
        return []
    ahead: list[Skill] = []
    for place in store.exposures.places([cause.id for cause in causes_of(store, skill)]):
        ahead = trials_at(store, place)
        if any(each.id == skill.id for each in ahead):
            return []
    return [each.name for each in ahead]
