"""Finds what got a run past each of its failures."""

import json

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.records import Command
from hotstove.causes.kinds import TRANSIENT
from hotstove.causes.volatile import is_scratch
from hotstove.learning.changes import Change
from hotstove.learning.command_changes import changes_between
from hotstove.learning.likeness import names
from hotstove.learning.matching import Match
from hotstove.learning.presence import Need, needs_of
from hotstove.learning.steps import runs_a_scratch_file, step_change
from hotstove.learning.timeline import Timeline
from hotstove.learning.tries import Try
from hotstove.messages.wording import listed
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.risk.commands import hazards_of, high, highest, medium, risk_of_script
from hotstove.store.causes import FailureRow, FixAttempt
from hotstove.store.runs import RunRow

if TYPE_CHECKING:
    from hotstove.risk.reasons import Hazard

RETRY = "retry"  # the key of a failure that went away with no change at all
ALONE, TIED = 1, 2  # why one run may be enough: nothing else changed, or the error points to the fix
MAX_CHANGES = 3
MAX_KEY = 400  # characters; it is a key of an index
SOON = 6  # attempts; a change that the error does not point to must come this soon
RECOVERY_WINDOW = 8  # past this many calls the agent was doing other work, not recovering
_FOREIGN = medium("foreign-input")


class FixDetail(NamedTuple):
    """How a fix shows in a call. It is stored with each attempt, as JSON."""

    doing: str = ""  # how the failed command started, or the tool's name
    goal: str = ""  # of the command that worked
    uses: tuple[str, ...] = ()
    avoids: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()
    example_is_risky: bool = False

    @staticmethod
    def load(text: str) -> "FixDetail":
        if not text:
            return FixDetail()
        doing, goal, uses, avoids, needs, risky = json.loads(text)
        return FixDetail(doing, goal, tuple(uses), tuple(avoids), tuple(Need(*each) for each in needs), risky)


class Found(NamedTuple):
    attempts: list[FixAttempt]
    recoveries: list[
        tuple[FailureRow, int]
    ]  # a cause's last failure before it was past, and the calls it cost


class _Remedy(NamedTuple):
    changes: list[Change]
    later: Try
    clear: int  # TIED, ALONE, or 0 if only a second run can confirm it


def find_fixes(run: RunRow, timeline: Timeline) -> Found:
    found = Found([], [])
    first_of: dict[int, Try] = {}  # for a repeated failure, the first of its series
    for failed in timeline.tries:
        if not (failed.failed and failed.cause and failed.failure) or _is_the_runs_own(failed, timeline):
            continue
        first = first_of.get(failed.index, failed)
        remedy = _next_remedy(timeline, first, failed)
        if remedy is None:
            continue
        again = remedy.later.cause is not None and remedy.later.cause.id == failed.cause.id
        if again:
            first_of[remedy.later.index] = first
        elif failed.cause.scope != "run":
            found.recoveries.append((failed.failure, _cost(timeline, failed, remedy.later)))
        remedy = remedy if again else _as_it_ended(timeline, first, remedy)
        # After an order in tool output, what the agent did next may be just what that asked for.
        if (
            remedy
            and remedy.changes
            and (remedy.clear or not again)
            and not reads_as_instruction(failed.error)
        ):
            found.attempts.append(_attempt(run, timeline, first, remedy, worked=not again))
    return found


def _is_the_runs_own(failed: Try, timeline: Timeline) -> bool:
    """Whether the failure is about a file or a module that the run makes or removes for its task."""
    assert failed.cause
    if failed.cause.kind != "missing-path":
        return is_scratch(failed.cause.need)
    made = (path for each in timeline.tries[: failed.index] if each.role == "edit" for path in each.written)
    folder, _, name = failed.cause.need.rpartition("/")
    mixed_up = any(
        path.rpartition("/")[0] == folder and path.rpartition("/")[2][:6] == name[:6] for path in made
    )
    return (
        failed.command.program in ("rm", "mv") or is_scratch(failed.cause.need.partition("/")[0]) or mixed_up
    )


def _next_remedy(timeline: Timeline, first: Try, failed: Try) -> _Remedy | None:
    for later, match in timeline.goes(failed):
        remedy = _remedy(timeline, first, failed, later, match)
        if remedy.changes or match == Match.SAME:
            return remedy
    return None


def _remedy(timeline: Timeline, first: Try, last: Try, later: Try, match: Match) -> _Remedy:
    """What differs between the `first` failure of a series and `later`. `last` is the series' latest failure."""
    assert first.cause
    between, steps = timeline.between(last, later), timeline.new_steps(first, later)
    edited = any(each.role == "edit" for each in timeline.between(first, later))
    in_progress = first.cause.scope == "run"
    if in_progress and (edited or match < Match.LIKELY or not later.worked):
        return _Remedy([], later, 0)
    changes = changes_between(first, later)
    if first.cause.kind == "missing-module" and (
        match < Match.LIKELY or any(each.role == "install" for each in steps)
    ):
        # Other work may not need the module, and an install may have brought it.
        changes = [each._replace(tied=False) for each in changes]
    unchanged = not changes and _is_the_same_call(first, later)
    prepared = bool(changes) and any(
        each.role in ("install", "service") or _activates(each) for each in steps
    )
    step = step_change(first, later, between, steps, untied=unchanged or prepared)
    everything = [*filter(None, [step]), *changes]
    if tied := [each for each in everything if each.tied]:
        # Where the error points to some changes, the others are just the agent moving on.
        needed = step_change(first, later, between, steps, untied=False) if step and not step.tied else None
        return _Remedy(
            [*filter(None, [needed]), *tied],
            later,
            TIED if not in_progress or first.cause.kind == "unknown" else 0,
        )
    if not everything and unchanged and not edited and first.text == later.text:
        return _Remedy([Change(RETRY, "")], later, 0)
    soon = later.call.attempt - last.call.attempt <= SOON
    passes_anyway = first.cause.kind in TRANSIENT - {"unreachable"}
    if (
        match < Match.LIKELY
        or not soon
        or passes_anyway
        or len(everything) > MAX_CHANGES
        or (prepared and not step)
    ):
        return _Remedy([], later, 0)
    simple = len(everything) == 1 and not everything[0].guess and (not step or _belong_together(steps, later))
    has_a_message = first.cause.kind == "unknown" and "exit status" not in first.cause.subject
    lasting = first.cause.kind not in TRANSIENT and (not in_progress or has_a_message)
    plain = (
        simple
        and lasting
        and match == Match.SAME
        and not edited
        and timeline.success_after(later) is not None
        and not (changes and _any_acts(steps))
    )
    return _Remedy(everything, later, ALONE if plain else 0)


def _any_acts(steps: list[Try]) -> bool:
    return any(each.command.program != "export" and each.purpose.head != "git add" for each in steps)


def _activates(step: Try) -> bool:
    return step.role == "env" and step.command.program != "export"


def _is_the_same_call(failed: Try, later: Try) -> bool:
    if failed.family != "shell":
        return failed.call.action == later.call.action
    same_words = failed.operands == later.operands or failed.purpose.goal == "commit"
    return failed.purpose.head == later.purpose.head and same_words


def _belong_together(steps: list[Try], later: Try) -> bool:
    return len(steps) == 1 or all(
        each.call.seq == later.call.seq or each.purpose.program == later.purpose.program for each in steps
    )


def _as_it_ended(timeline: Timeline, first: Try, remedy: _Remedy) -> _Remedy | None:
    """A change that only led to another error counts if the command that worked in the end still had it."""
    later = remedy.later
    if later.worked or not remedy.changes:
        return remedy
    end = timeline.success_after(later)
    if end is None:
        in_progress = later.cause is not None and later.cause.scope == "run" and later.cause.kind != "unknown"
        new_words = [mark.rpartition(":")[2] for each in remedy.changes for mark in each.uses]
        refused = any(names(later.failure.line, word) for word in new_words) if later.failure else True
        return remedy if in_progress or (all(each.tied for each in remedy.changes) and not refused) else None
    final = changes_between(first, end)
    own = [each for each in remedy.changes if not _is_step(each)]
    if {each.key for each in own} <= {each.key for each in final}:
        ended = {each.key: each for each in final}
        return remedy._replace(changes=[ended.get(each.key, each) for each in remedy.changes], later=end)
    return _remedy(timeline, first, first, end, Match.LIKELY)


def _is_step(change: Change) -> bool:
    return change.text.endswith(" first")


def _cost(timeline: Timeline, failed: Try, later: Try) -> int:
    """The failed call, and the calls between it and its recovery. Other failures pay for themselves."""
    calls = later.call.seq - failed.call.seq - 1
    between = {each.call.seq: each.call for each in timeline.between(failed, later)}.values()
    others = sum(
        failed.call.seq < call.seq < later.call.seq
        and (call.cause_id is not None or call.attempt in (failed.call.attempt, later.call.attempt))
        for call in between
    )
    return 1 + (calls - others if calls <= RECOVERY_WINDOW else 0)


def _added_hazards(failed: Try, later: Try) -> "set[Hazard]":
    """Having overridden one safeguard does not make it safe to override another, so each new word is rated."""
    command = later.command
    start = (
        command.argv[: len(command.argv) - len(later.purpose.arguments)]
        if command.argv[1:2] != ("-c",)
        else command.argv[:1]
    )
    new = tuple(
        word for word in later.purpose.arguments if word not in failed.command.argv and word[:1] == "-"
    )
    env = tuple(pair for pair in command.env if pair not in failed.command.env)
    bare = Command(start, start, "", "")
    changed = Command((*start, *new), (*start, *new), "", "", env)
    return (hazards_of((command,)) - hazards_of((failed.command,))) | (
        hazards_of((changed,)) - hazards_of((bare,))
    )


def _attempt(run: RunRow, timeline: Timeline, failed: Try, remedy: _Remedy, worked: bool) -> FixAttempt:
    assert failed.failure
    changes, later = remedy.changes, remedy.later
    steps, own = (
        [each for each in changes if _is_step(each)],
        [each for each in changes if not _is_step(each)],
    )
    text = ", then ".join(filter(None, (*(each.text for each in steps), listed([each.text for each in own]))))
    text = text.replace(" first, then ", ", then ")
    risk = highest(each.risk for each in changes)
    if own and (added := _added_hazards(failed, later)):
        risk = high(added)
    elif risk.level == "low" and any(
        mark in each.text for each in own for mark in ("://", "$(", ";", "|", "&&")
    ):
        risk = _FOREIGN
    shown = later.worked and later.family == "shell" and later.can_be_repeated
    shown = shown and not runs_a_scratch_file(later, timeline.written)
    used = [
        each for each in timeline.new_steps(failed, later) if any(each.text in step.text for step in steps)
    ]
    swapped = any(mark.startswith(("starts:", "in:")) for each in own for mark in each.uses)
    detail = FixDetail(
        failed.purpose.lead or (failed.script.partition(" ")[0] if failed.family == "shell" else failed.tool),
        later.purpose.goal,
        tuple(mark for each in (own if any(each.tied for each in own) else changes) for mark in each.uses),
        tuple(mark for each in own for mark in each.avoids),
        tuple(each for each in needs_of([*used, *[later] * swapped]) if each.name in text),
        shown and risk_of_script(later.in_full).level == "high",
    )
    return FixAttempt(
        cause_id=failed.failure.own_cause_id,
        fix_key=" & ".join(each.key for each in (own if any(each.tied for each in own) else changes))[
            :MAX_KEY
        ],
        run_id=run.id,
        project=run.project,
        machine=run.machine,
        at=later.call.at,
        worked=int(worked),
        tied=int(remedy.clear),
        text=text,
        risk=risk.level,
        reason=risk.key,
        failed_call=failed.in_full if failed.can_be_repeated else failed.call.text,
        next_call=later.in_full
        if shown
        else later.call.text
        if later.worked and later.family != "shell"
        else "",
        seq=failed.call.seq,
        program=next((each.program for each in own if each.program), "")[:MAX_KEY],
        detail=json.dumps(detail),
    )
