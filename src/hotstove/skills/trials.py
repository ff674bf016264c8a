"""A trial shows a skill to a random half of the runs, and counts in which half its cause comes back."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.lessons.delivery import unit_of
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


def trial_of(store: Store, skill: Skill) -> Trial | None:
    arms: dict[str, set[str]] = {"shown": set(), "withheld": set()}
    for exposure, calls in store.exposures.of_skill(skill.id):
        if calls and exposure.arm in arms:
            arms[exposure.arm].add(unit_of(exposure.run_id))
    if skill.status != "trial" and not skill.verdict and not any(arms.values()):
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
    return Trial(len(shown), with_it, len(withheld), without_it, skill.verdict or verdict)
