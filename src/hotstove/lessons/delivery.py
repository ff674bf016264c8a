"""Which approved skill a run may hear of, and the note that it has."""

from hotstove._support.host_registry import HOSTS
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.store.causes import Cause
from hotstove.store.exposures import Exposure
from hotstove.store.runs import RunRow
from hotstove.store.skills import Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.exposures import Arm

MAX_TRIALS = 2  # in one briefing; so few always fit
MAX_REMEDY_CHARACTERS = 400


def is_on_trial(skill: Skill) -> bool:
    return skill.status == "trial" and not skill.verdict


def trials_with_room(store: Store, trials: list[Skill]) -> list[Skill]:
    """Of the trials that concern one run: all that have begun, then others in the order of their approval."""
    ordered = sorted(trials, key=lambda each: each.decided_at or 0)
    begun = [each for each in ordered if _has_begun(store, each)]
    return begun + [each for each in ordered if each not in begun][: max(0, MAX_TRIALS - len(begun))]


def _has_begun(store: Store, skill: Skill) -> bool:
    """A team's server sends a trial only once it has room."""
    return store.exposures.has_trial_begun(skill.id) or bool(store.team.server_of(skill.id))


def unit_of(run_id: str) -> str:
    """A host's run and its subagents talk to each other, so they are one unit of a trial."""
    return run_id.partition("/")[0] if run_id.partition(":")[0] in HOSTS else run_id


def is_withheld(skill: Skill, run_id: str) -> bool:
    """A fair coin, tossed by a hash so that every process sees the same side."""
    return is_on_trial(skill) and digest(skill.id, repr(skill.decided_at), unit_of(run_id))[0] < "8"


def trials_at(store: Store, place: dict[str, str]) -> list[Skill]:
    """The trials that have room in the runs of a place, which is a `project` on a `machine`."""

    def concerns(skill: Skill) -> bool:
        return any(
            store.exposures.concerns(cause.id, scope_column(cause), place[scope_column(cause)])
            for cause in store.causes.get_many(store.skills.causes_of(skill))
        )

    return trials_with_room(
        store, [each for each in store.skills.all("trial") if is_on_trial(each) and concerns(each)]
    )


def skill_for(store: Store, run: RunRow, cause_id: str) -> Skill | None:
    """The cause's active skill, or the one on trial. A trial that waits changes nothing for the run."""
    for skill in filter(None, map(store.skills.get, store.causes.approved_skills(cause_id))):
        if skill.status == "active" or (is_on_trial(skill) and not waits(store, run, skill)):
            return skill
    return None


def waits(store: Store, run: RunRow, skill: Skill) -> bool:
    """Whether other trials leave this one no room in the run."""
    if _has_begun(store, skill):
        return False
    ahead = trials_at(store, {"project": run.project, "machine": run.machine})
    return skill not in trials_with_room(store, list({*ahead, skill}))


def was_given_to(store: Store, skill: Skill, run: RunRow) -> bool:
    """Whether a person wrote or imported the skill for this run's project or machine.

    Such a skill is told even if no run here has met its cause.
    """
    if skill.kind != "skill" or skill.status != "active":
        return False
    if skill.project:
        return skill.project == run.project
    if store.causes.get(skill.cause_id) is None:
        return True
    return any(
        (each.decision, each.note) == ("import", run.machine) for each in store.skills.reviews(skill.id)
    )


def is_kept_from(store: Store, run: RunRow, cause_id: str) -> bool:
    """Whether a trial withholds all word of the cause from this run."""
    skill = skill_for(store, run, cause_id)
    return skill is not None and is_withheld(skill, run.id)


def note_shown(store: Store, skill: Skill, run_id: str, arm: "Arm") -> None:
    if run_id:  # `hotstove brief` is no run
        store.exposures.add(Exposure(skill.id, run_id, arm))


def words_of(skill: Skill) -> str:
    """The skill by name, with as many whole sentences of its remediation as fit."""
    remedy = skill.remedy
    if len(remedy) > MAX_REMEDY_CHARACTERS:
        ends = [
            at
            for at in range(2, MAX_REMEDY_CHARACTERS)
            if remedy[at : at + 2] == ". " and not remedy[at - 2 : at].strip().isdigit()
        ]
        remedy = remedy[: ends[-1] + 1] if ends else ""
    return (
        f"The approved skill `{skill.name}` says: {remedy}"
        if remedy
        else f"See the approved skill `{skill.name}`."
    )


def scope_column(cause: Cause | None) -> str:
    """Where a skill for the cause applies: on its machines, or in its projects."""
    return "machine" if cause and cause.scope == "machine" else "project"
