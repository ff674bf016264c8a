"""Rates a draft that a person has written or edited, by its text as it now stands."""

import re

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.lesson import Lesson
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.risk.commands import Risk, high, highest, low, medium, risk_of_script
from hotstove.risk.prose import Advice, advice_in
from hotstove.skills.document import remedy_section
from hotstove.skills.drafting import evidence_of
from hotstove.skills.writing import write_skill
from hotstove.store.skills import Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.risk.reasons import Reason


class Reading(NamedTuple):
    advice: list[Advice]  # without the passages in which hotstove describes and quotes the failure
    new_commands: list[str]  # those that hotstove's own draft does not have
    fix: Lesson | None  # the observed fix from which it was drafted
    keeps_fix: bool


def rated_again(store: Store, skill: Skill) -> Skill:
    """Return a stored draft with today's rating, since an earlier release may have rated it.

    The text may be an agent's or another store's. So this never lifts a block, or calls such a text low risk.
    """
    fresh = rated(store, skill, by_a_person="overrides-orders" in skill.risk_reason)
    return skill if skill.risk_reason == "foreign-text" and fresh.risk != "high" else fresh


def rated(store: Store, skill: Skill, by_a_person: bool = True) -> Skill:
    """Return the skill with the risk of its text. The risk that it had before plays no part."""
    reading = read_draft(store, skill)
    reasons: set[Reason] = {hazard for each in reading.advice for hazard in each.hazards}
    if by_a_person and reads_as_instruction(skill.text):
        reasons.add("overrides-orders")
    risks = [_least_risk(skill, reading), *map(risk_of_script, reading.new_commands)]
    reasons.update(reason for each in risks[:1] if each.level == "high" for reason in each.reasons)
    risk = high(reasons) if reasons else highest(each for each in risks if each.level != "high")
    return skill._replace(risk=risk.level, risk_reason=risk.key)


def read_draft(store: Store, skill: Skill) -> Reading:
    """Compares the text with the draft that hotstove would write from the same evidence."""
    advice, catalog = list(advice_in(skill.text)), Catalog(store)
    topic = [
        (tally, sorted(catalog.remedies(tally.cause), key=lambda each: each.key != skill.fix_key))
        for cause_id in filter(None, store.skills.causes_of(skill))
        for tally in store.history.tallies(cause_id=cause_id)[:1]
    ]
    if not topic:
        return Reading(advice, [], None, False)
    evidence = evidence_of(catalog, topic)
    ours = list(advice_in(write_skill(skill.name, evidence)))
    describing = _places(ours)
    if evidence.remedies:
        remedy = remedy_section([each.passage for each in ours])
        describing = [
            place for place, each in zip(describing, ours, strict=True) if each.passage not in remedy
        ]
    told = []
    for place, each in zip(_places(advice), advice, strict=True):
        if place in describing:
            describing.remove(place)  # a second copy is the person's own
        else:
            told.append(each)
    commands = [command for each in told for command in each.commands]
    known = {command for each in ours for command in each.commands}
    fix = next((each for each in evidence.remedies if each.key == skill.fix_key), None)
    new_commands = [each for each in dict.fromkeys(commands) if each not in known]
    return Reading(told, new_commands, fix, fix is not None and _recommends(fix, ours, told))


def _places(advice: list[Advice]) -> list[tuple[str, str, str]]:
    """A code block means what the passage before it says, so that passage is part of its place."""
    passages = [each.passage for each in advice]
    return [
        (each.kind, each.text, passages[at - 1].text if at and each.kind == "code" else "")
        for at, each in enumerate(passages)
    ]


def _recommends(fix: Lesson, ours: list[Advice], told: list[Advice]) -> bool:
    """Whether the remedy still has the fix's first command or option, outside any warning."""
    remedy = remedy_section([each.passage for each in ours])
    ours_says = [command for each in ours if each.passage in remedy for command in each.commands]
    # Our draft leaves out hosts and home folders, so it may spell the command otherwise than the fix does.
    wanted = next((each for each in ours_says if f"`{each}`" in fix.text), next(iter(ours_says), ""))
    if "`" not in fix.text or not wanted:
        return any(fix.text[1:] in " ".join(each.passage.text.split()) for each in told)
    pattern = rf"(?<![\w-]){re.escape(wanted.removesuffix(' ...'))}(?![\w-])"
    return any(re.search(pattern, command) for each in told for command in each.commands)


def _least_risk(skill: Skill, reading: Reading) -> Risk:
    """The runs may show a fix to be riskier than its words do."""
    if reading.fix and reading.keeps_fix:
        return Risk(reading.fix.risk, tuple(reading.fix.risk_reason.split(",")))  # type: ignore[arg-type]
    if skill.kind == "belief":
        return medium("untested-claim")
    return low("only-says") if "source: hotstove" in skill.text else medium("foreign-text")
