"""Writes down one run's attempt at one fix: its words, its risk, and how to recognise it in another call."""

import json

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.records import Command
from hotstove.learning.changes import Change
from hotstove.learning.hints import follows_a_hint
from hotstove.learning.options import words_of
from hotstove.learning.presence import needs_of
from hotstove.learning.records import FixDetail
from hotstove.learning.steps import runs_a_scratch_file
from hotstove.learning.timeline import Timeline
from hotstove.learning.tries import Try
from hotstove.messages.wording import listed
from hotstove.risk.additions import hazards_of_addition
from hotstove.risk.commands import Risk, hazards_of, high, highest, medium, risk_of_script
from hotstove.store.causes import FixAttempt
from hotstove.store.runs import RunRow

if TYPE_CHECKING:
    from hotstove.risk.reasons import Hazard

MAX_KEY = 400  # characters; it is a key of an index
_FOREIGN = medium("foreign-input")
_HINTED = medium("hinted")


class Remedy(NamedTuple):
    """What differs between a failed try and a later one."""

    changes: list[Change]
    later: Try
    certainty: int = 0  # as `FixAttempt.tied`

    @property
    def steps(self) -> list[Change]:
        return [each for each in self.changes if each.is_step]

    @property
    def own(self) -> list[Change]:
        """The changes to the command itself."""
        return [each for each in self.changes if not each.is_step]

    @property
    def essence(self) -> list[Change]:
        """The changes by which other runs' attempts are known to be at the same fix."""
        return self.own if any(each.tied for each in self.own) else self.changes

    @property
    def text(self) -> str:
        parts = (*(each.text for each in self.steps), listed([each.text for each in self.own]))
        return ", then ".join(filter(None, parts)).replace(" first, then ", ", then ")


def attempt_of(run: RunRow, timeline: Timeline, failed: Try, remedy: Remedy, worked: bool) -> FixAttempt:
    assert failed.failure
    risk, example = _risk(failed, remedy), _example(timeline, remedy.later)
    program = next((each.program for each in remedy.own if each.program), "")
    place = failed.cause.place if failed.cause else ""  # the same change in another place is another fix
    return FixAttempt(
        cause_id=failed.failure.own_cause_id,
        fix_key=" & ".join(each.key for each in remedy.essence)[:MAX_KEY],
        run_id=run.id,
        project=run.project,
        machine=run.machine,
        at=remedy.later.call.at,
        worked=int(worked),
        tied=remedy.certainty,
        text=remedy.text,
        risk=risk.level,
        reason=risk.key,
        failed_call=failed.in_full if failed.can_be_repeated else failed.call.text,
        next_call=example,
        seq=failed.call.seq,
        program=" ".join(filter(None, (program, place)))[:MAX_KEY],
        detail=json.dumps(_detail(timeline, failed, remedy, example)),
    )


def _example(timeline: Timeline, later: Try) -> str:
    """The later try, if it worked and another run could repeat it."""
    if not later.worked or later.family != "shell":
        return later.call.text if later.worked else ""
    return later.in_full if later.can_be_repeated and not runs_a_scratch_file(later, timeline.written) else ""


def _detail(timeline: Timeline, failed: Try, remedy: Remedy, example: str) -> FixDetail:
    later = remedy.later
    told = [each for each in timeline.new_steps(failed, later) if each.text in remedy.text]
    if any(mark.startswith(("starts:", "in:")) for each in remedy.own for mark in each.uses):
        told.append(later)
    return FixDetail(
        failed.purpose.lead or (failed.script.partition(" ")[0] if failed.family == "shell" else failed.tool),
        later.purpose.goal,
        tuple(mark for each in remedy.essence for mark in each.uses),
        tuple(mark for each in remedy.own for mark in each.avoids),
        tuple(failed.operands[:3]) if failed.in_progress else (),
        tuple(each for each in needs_of(told) if each.name in remedy.text),
        later.family == "shell" and bool(example) and risk_of_script(example).level == "high",
    )


def _risk(failed: Try, remedy: Remedy) -> Risk:
    """A fix is rated by what it adds to the failed command, not by what the agent had chosen to do anyway."""
    risk = highest(each.risk for each in remedy.changes)
    if remedy.own and (added := _added_hazards(failed, remedy.later)):
        return high(added)
    if risk.level == "low" and follows_a_hint(failed, remedy.changes):
        return _HINTED
    is_foreign = any(mark in each.text for each in remedy.own for mark in ("://", "$(", ";", "|", "&&"))
    return _FOREIGN if risk.level == "low" and is_foreign else risk


def _added_hazards(failed: Try, later: Try) -> "set[Hazard]":
    """Having overridden one safeguard does not make it safe to override another, so each new word is rated."""
    command, arguments = later.command, later.purpose.arguments
    new = [
        index for index, word in enumerate(arguments) if word[:1] == "-" and word not in failed.command.argv
    ]
    env = tuple(pair for pair in command.env if pair not in failed.command.env)
    start = tuple(later.purpose.lead.split(" "))
    changed = (*start, *(arguments[index] for index in new))
    hazards = hazards_of((command,)) - hazards_of((failed.command,))
    hazards |= hazards_of((Command(changed, changed, "", "", env),)) - hazards_of(
        (Command(start, start, "", ""),)
    )
    return hazards | hazards_of_additions(later, new, env)


def hazards_of_additions(each: Try, options: list[int], variables: tuple[str, ...]) -> "set[Hazard]":
    """`options` are indexes into the try's arguments."""
    arguments, goal = each.purpose.arguments, each.purpose.goal
    hazards: set[Hazard] = set()
    for index in options:
        value = [word for word in arguments[index + 1 : index + 2] if word.isalnum() or ":" in word]
        for words in (arguments[index], " ".join((arguments[index], *value))):
            hazards |= hazards_of_addition(words_of(words), goal, is_variable=False)
    for pair in variables:
        hazards |= hazards_of_addition(words_of(pair) if "/" not in pair else [], goal, is_variable=True)
    return hazards
