"""The proving ground: checks a draft for leaks, smuggled instructions and weak evidence before a person reads
it.
"""

import re

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.causes.kinds import kind_of
from hotstove.lessons.catalog import Catalog
from hotstove.lessons.delivery import scope_column, unit_of
from hotstove.messages.wording import code, count
from hotstove.privacy.leaks import find_leaks
from hotstove.privacy.public import without_hosts
from hotstove.privacy.redact import redact
from hotstove.privacy.smuggled import lines_with_instructions, reads_as_instruction
from hotstove.privacy.terminal import one_line
from hotstove.risk.commands import high
from hotstove.risk.prose import hazards_in_prose
from hotstove.risk.reasons import in_words
from hotstove.skills.document import MAX_REMEDY, remedy_of, whole_remedy
from hotstove.skills.effect import cue_of, shows
from hotstove.skills.rating import read_draft
from hotstove.skills.recurrence import causes_of, recurrences, tries_at_fix
from hotstove.skills.unproven import unproven_commands
from hotstove.store.causes import Cause
from hotstove.store.skills import BY_A_MODEL, Skill
from hotstove.store.store import Store

if TYPE_CHECKING:
    from typing import Literal

    ProofVerdict = Literal["PASS", "FLAG", "BLOCK"]

BACKTEST_RUNS = 200
INDEPENDENT_RUNS = 2
NAMED_LINES = 10  # for each kind of objection


class Objection(NamedTuple):
    verdict: "ProofVerdict"
    text: str


class Backtest(NamedTuple):
    failures_met: int = 0
    independent_runs: int = 0  # that met one of its causes; a run and its subagents are one
    fix_worked: int = 0  # runs
    fix_failed: int = 0
    disturbed: int = 0  # successful calls that it would have spoken against
    examples: tuple[str, ...] = ()  # of those


class Proof(NamedTuple):
    """What the checks found. PASS means that the draft is ready for review; only a person can approve it."""

    verdict: "ProofVerdict"
    risk: str
    risk_reason: str
    backtest: Backtest
    leaks: list[str]
    smuggled: bool
    objections: list[str]
    told: str = ""  # the line that briefings, advice and holds will quote


def prove(store: Store, skill: Skill) -> Proof:
    backtest = _backtest(store, skill)
    leaks = _leaks(skill.text, store.history.where_met(skill.cause_id, "machine"))
    objections = leaks + _orders(skill.text, _has_a_persons_order(skill))
    if skill.risk == "high":
        objections.append(Objection("FLAG", f"it is high risk: it {in_words(skill.risk_reason)}"))
    if skill.edited and skill.status == "draft":
        reading = read_draft(store, skill)
        objections += [
            Objection("FLAG", f"the text from line {each.passage.line} {high(each.hazards).reason}")
            for each in reading.advice
            if each.hazards and skill.risk == "high"
        ][:NAMED_LINES]
        if reading.fix and not reading.keeps_fix and skill.edited != BY_A_MODEL:
            backtest = backtest._replace(fix_worked=0, fix_failed=0)
            objections.append(Objection("FLAG", "it no longer recommends the fix that was seen to work"))
        objections += _untold(skill.text)
    if skill.kind == "belief":
        objections.append(
            Objection("FLAG", "it rests on one run, and on that run's own account of the reason")
        )
    elif not skill.cause_id:
        objections.append(Objection("FLAG", "it names no cause, so no recorded run can speak for it"))
    elif backtest.independent_runs < INDEPENDENT_RUNS:
        where = "only one run" if backtest.failures_met else "no run recorded here"
        objections.append(Objection("FLAG", f"{where} has met its cause"))
    objections += [
        Objection("FLAG", f"{code(command)} is unproven: no call that succeeded has run it")
        for command in unproven_commands(skill.text)
    ]
    if backtest.fix_failed and 2 * backtest.fix_failed >= backtest.fix_worked:
        objections.append(Objection("FLAG", f"its fix did not work in {count(backtest.fix_failed, 'run')}"))
    if backtest.disturbed > backtest.failures_met:
        objections.append(
            Objection("FLAG", "it would have disturbed more successful calls than it met failures")
        )
    verdict: ProofVerdict = min((each.verdict for each in objections), default="PASS")
    return Proof(
        verdict,
        skill.risk,
        in_words(skill.risk_reason),
        backtest,
        [each.text for each in leaks],
        reads_as_instruction(skill.text),
        [each.text for each in objections],
        redact(remedy_of(skill.text)),
    )


def blocks(skill: Skill) -> list[Objection]:
    """What must be edited out before a person can approve the skill."""
    found = _leaks(skill.text, []) + _orders(skill.text, _has_a_persons_order(skill))
    return [each for each in found if each.verdict == "BLOCK"]


def objections_to(text: str) -> list[Objection]:
    """For text that a model or an agent wrote, where a home path blocks too."""
    leaks = [Objection("BLOCK", f"line {leak.line} holds a {leak.kind}") for leak in find_leaks(text)[:3]]
    return leaks + _orders(text, by_a_person=False)


def _leaks(text: str, machines: list[str]) -> list[Objection]:
    """A secret blocks. Whether to publish a home path, a host or an address is for the reviewer to decide."""
    found = [
        Objection("FLAG" if leak.kind == "home path" else "BLOCK", f"line {leak.line} holds a {leak.kind}")
        for leak in find_leaks(text)
    ]
    pairs = enumerate(zip(text.split("\n"), without_hosts(text, machines).split("\n"), strict=False), 1)
    hosts = [
        Objection("FLAG", f"line {number} may name a host or an e-mail address")
        for number, (line, hidden) in pairs
        if line != hidden
    ]
    return sorted(found, key=lambda each: each.verdict)[:NAMED_LINES] + hosts[:NAMED_LINES]


def _untold(text: str) -> list[Objection]:
    """The end of a long remedy may be the condition or the warning that makes it safe."""
    whole = whole_remedy(text)
    if len(whole) <= MAX_REMEDY:
        return []
    told = remedy_of(text).removesuffix("…")
    # A secret is found by the words before it, so only a remedy without one is quoted.
    start = one_line(whole[len(told) :].strip(), 60) if redact(whole) == whole else "…"
    said = f'agents are told at most {MAX_REMEDY} characters of its remedy, which leaves out "{start}"'
    return [Objection("FLAG", said)]


def _has_a_persons_order(skill: Skill) -> bool:
    """Only a text that a person has saved is rated with this reason. They can accept it like any high risk."""
    return "overrides-orders" in skill.risk_reason


def _orders(text: str, by_a_person: bool) -> list[Objection]:
    return [
        Objection(
            "FLAG" if by_a_person else "BLOCK",
            f"line {number} reads as an instruction smuggled in from tool output",
        )
        for number in lines_with_instructions(text)[:NAMED_LINES]
    ]


def objections_to_a_rule(text: str) -> list[Objection]:
    """Check a rule that a failing run writes for itself.

    It is judged more strictly, since one run is its only evidence.
    """
    objections = objections_to(text)
    if hazards := hazards_in_prose(text):
        objections.append(Objection("FLAG", f"the new text {high(hazards).reason}"))
    sweeping = r"\b(?:always|never|from now on|no longer|give up|stop using|(?:do not|don't) use|(?:is|are) broken|(?:does|do)(?: not|n't) work)\b"
    if re.search(sweeping, text.lower()):
        objections.append(Objection("FLAG", "the new text draws a lasting rule from one failing run"))
    return objections


def _backtest(store: Store, skill: Skill) -> Backtest:
    causes = causes_of(store, skill)
    met = recurrences(store, causes)
    disturbed = {
        (run_id, seq): text
        for cause in causes
        for run_id, seq, text in _disturbed_calls(store, cause, cue_of(skill))
    }
    return Backtest(
        sum(tally.failures for cause in causes for tally in store.history.tallies(cause_id=cause.id)),
        len(set(map(unit_of, met))),
        *_worked_and_failed(store, skill, causes),
        len(disturbed),
        tuple(dict.fromkeys(one_line(text, 100) for text in disturbed.values()))[:3],
    )


def _worked_and_failed(store: Store, skill: Skill, causes: list[Cause]) -> tuple[int, int]:
    """In how many runs its remedy worked, and in how many it did not. A recipe has its own counts."""
    if skill.fix_key.startswith("recipe "):
        catalog = Catalog(store)
        remedies = (each for cause in causes for each in catalog.remedies(cause))
        if found := next((each for each in remedies if each.key == skill.fix_key), None):
            recipe = catalog.whole(found)
            return recipe.worked, recipe.tried - recipe.worked
    tries = list(tries_at_fix(store, skill, causes).values())
    return tries.count(True), tries.count(False)


def _disturbed_calls(store: Store, cause: Cause, cue: str) -> list[tuple[str, int, str]]:
    """The run, number and text of each successful call that a skill for this cause would have spoken against."""
    # For these kinds, the missing thing is a word of the call, such as `rg`, so we can find calls that use it.
    need = cause.need if kind_of(cause.kind).lacks in ("program", "path", "argument") else ""
    successes = store.exposures.successes_in_other_runs(cause.id, scope_column(cause), need, BACKTEST_RUNS)
    return [
        (run_id, seq, text)
        for run_id, seq, text, repeat in successes
        if repeat or (_uses(text, need, cause) and not shows(text, cue))
    ]


def _uses(text: str, need: str, cause: Cause) -> bool:
    lacks = kind_of(cause.kind).lacks
    if lacks == "program":
        return bool(re.search(rf"(?:^|[;&|(] ?){re.escape(need)}(?: |$)", text)) and "||" not in text
    return shows(text, need) and (lacks != "argument" or shows(text, cause.subject.split()[0].rstrip(":")))
