"""Finds what got a run past each of its failures."""

from hotstove._support.light_typing import NamedTuple
from hotstove.causes.volatile import is_scratch, is_temporary
from hotstove.learning.attempts import Remedy, attempt_of
from hotstove.learning.changes import Change
from hotstove.learning.command_changes import changes_between
from hotstove.learning.likeness import names
from hotstove.learning.matching import Match
from hotstove.learning.records import ALONE, RETRY, TIED
from hotstove.learning.steps import replaces, step_change, step_key
from hotstove.learning.timeline import Timeline
from hotstove.learning.tries import Try
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.store.causes import FailureRow, FixAttempt
from hotstove.store.runs import RunRow

MAX_CHANGES = 3
SOON = 6  # attempts; a change that the error does not point to must come this soon
RECOVERY_WINDOW = 8  # past this many calls the agent was doing other work, not recovering


class Found(NamedTuple):
    attempts: list[FixAttempt]
    # A cause's last failure before it was past, and the numbers of the calls spent recovering.
    recoveries: list[tuple[FailureRow, list[int]]]
    # Each attempt that worked, with the series of failures that it ended.
    mended: list[tuple[FixAttempt, list[Try], Remedy]]


def find_fixes(run: RunRow, timeline: Timeline) -> Found:
    found = Found([], [], [])
    earlier: dict[int, list[Try]] = {}  # for a repeated failure, those before it in its series
    for failed in timeline.tries:
        if not (failed.failed and failed.cause and failed.failure) or _is_the_runs_own(failed, timeline):
            continue
        series = [*earlier.get(failed.index, ()), failed]
        first = series[0]
        if (remedy := _next_remedy(timeline, first, failed)) is None:
            continue
        again = remedy.later.cause == failed.cause
        if again:
            earlier[remedy.later.index] = series
        else:
            found.recoveries.extend(
                [(failed.failure, _recovery(timeline, failed, remedy.later))] * (not failed.in_progress)
            )
            remedy = _as_it_ended(timeline, first, remedy)
        # After an order in tool output, what the agent did next may be just what that asked for.
        if remedy.changes and (remedy.certainty or not again) and not reads_as_instruction(failed.error):
            found.attempts.append(attempt_of(run, timeline, first, remedy, worked=not again))
            if not again:
                found.mended.append((found.attempts[-1], series, remedy))
    return found


def _is_the_runs_own(failed: Try, timeline: Timeline) -> bool:
    """Whether the failure is about a file or a module that the run makes or removes for its task."""
    if failed.kind.lacks != "path":
        return is_scratch(failed.need)
    folder, _, name = failed.need.rpartition("/")
    made = (
        path.rpartition("/")
        for each in timeline.tries[: failed.index]
        if each.role == "edit"
        for path in each.written
    )
    is_misnamed = any(
        own[:6] == name[:6] if where == folder else own == name and is_temporary(f"{where}/")
        for where, _, own in made
    )
    return failed.command.program in ("rm", "mv") or is_scratch(failed.need.partition("/")[0]) or is_misnamed


def _next_remedy(timeline: Timeline, first: Try, failed: Try) -> Remedy | None:
    for later, match in timeline.goes(failed):
        remedy = _Comparison(timeline, first, failed, later, match).remedy()
        if remedy.changes or match == Match.SAME:
            return remedy
    return None


class _Comparison:
    """The `first` failure of a series against a `later` try. `last` is the series' latest failure."""

    def __init__(self, timeline: Timeline, first: Try, last: Try, later: Try, match: Match) -> None:
        self.timeline, self.first, self.last, self.later, self.match = timeline, first, last, later, match
        self.steps = timeline.new_steps(first, later)
        self.edited = any(each.role == "edit" for each in timeline.between(first, later))
        # An unfamiliar error may be work in progress or not. If it says anything, one run can show its fix.
        is_telling = (
            first.is_unfamiliar and first.cause is not None and "exit status" not in first.cause.subject
        )
        self.lasting = not first.in_progress or is_telling

    def remedy(self) -> Remedy:
        first, later = self.first, self.later
        if first.in_progress and (self.edited or self.match < Match.LIKELY or not later.worked):
            return Remedy([], later)
        changes = self._changes()
        unchanged = not changes and _is_the_same_call(first, later)
        # An install or a new service may have done it as well as a change to the command.
        prepared = bool(changes) and any(
            each.role in ("install", "service") or each.activates for each in self.steps
        )
        step = self._step(untied=unchanged or prepared)
        if any(each.tied for each in (*changes, *step)):
            return self._pointed_to(changes, step)
        if unchanged and not (step or self.edited):
            return Remedy([Change(RETRY, "")], later)
        return self._unprompted(changes, step) if step or not prepared else Remedy([], later)

    def _changes(self) -> list[Change]:
        changes = changes_between(self.first, self.later)
        installed = any(each.role == "install" for each in self.steps)
        if self.first.kind.lacks == "module" and (self.match < Match.LIKELY or installed):
            # Other work may not need the module, and an install may have brought it.
            return [each._replace(tied=False) for each in changes]
        return changes

    def _step(self, untied: bool) -> list[Change]:
        is_other_work = self.match < Match.LIKELY and "install" in (self.first.role, self.later.role)
        if is_other_work and self.first.kind.lacks in ("module", "version"):
            return []  # installing something else need not use what was missing
        if self.first.needs_another_version and _looks_elsewhere(self.first, self.later):
            return []
        between = self.timeline.between(self.last, self.later)
        return list(filter(None, [step_change(self.first, self.later, between, self.steps, untied)]))

    def _pointed_to(self, changes: list[Change], step: list[Change]) -> Remedy:
        """Where the error points to some changes, the others are just the agent moving on."""
        setup = step if all(each.tied for each in step) else self._step(untied=False)
        # An option can decide which of two installed versions is used, as `--no-build-isolation` does.
        keeps_options = self.first.needs_another_version and self.match >= Match.LIKELY and bool(setup)
        kept = [each for each in changes if each.tied or (keeps_options and each.key.startswith("add "))]
        return Remedy([*setup, *kept], self.later, TIED if self.lasting else 0)

    def _unprompted(self, changes: list[Change], step: list[Change]) -> Remedy:
        """Changes that nothing in the error points to. Unless there is just one, a second run must confirm them."""
        first, later, everything = self.first, self.later, [*step, *changes]
        soon = later.call.attempt - self.last.call.attempt <= SOON
        gave_way = first.kind.transient and first.purpose.head != later.purpose.head
        if self.match < Match.LIKELY or not soon or gave_way or len(everything) > MAX_CHANGES:
            return Remedy([], later)
        is_single = (
            len(everything) == 1 and not everything[0].guess and self._nothing_else_changed(bool(step))
        )
        is_proven = (
            self.lasting and not first.kind.transient and self.timeline.success_after(later) is not None
        )
        return Remedy(everything, later, ALONE if is_single and is_proven else 0)

    def _nothing_else_changed(self, by_steps: bool) -> bool:
        if self.edited or self.match != Match.SAME:
            return False
        between = self.timeline.between(self.last, self.later)
        if any(_sets_up_unseen(each) for each in between if each.call.seq != self.last.call.seq):
            return False
        if not by_steps:
            return all(
                each.command.program == "export" or each.purpose.head == "git add" for each in self.steps
            )
        later = self.later
        together = (
            each.call.seq == later.call.seq or each.purpose.program == later.purpose.program
            for each in self.steps
        )
        return len(self.steps) == 1 or all(together)


def _looks_elsewhere(failed: Try, later: Try) -> bool:
    """In another folder, or without a search path, another copy of a package may be the one in use."""
    paths = {pair for pair in failed.command.env if "PATH=" in pair and not pair.startswith("PATH=")}
    return failed.command.directory != later.command.directory or not paths <= set(later.command.env)


def _sets_up_unseen(each: Try) -> bool:
    """Such as `$PYTHON -m pip install wheel`, which may have helped, but is no step that another run could repeat."""
    return (
        each.role in ("install", "run")
        and each.worked
        and bool(each.command.argv)
        and not each.can_be_repeated
    )


def _is_the_same_call(failed: Try, later: Try) -> bool:
    if failed.family != "shell":
        return failed.call.action == later.call.action
    same_words = failed.operands == later.operands or failed.purpose.goal == "commit"
    return failed.purpose.head == later.purpose.head and same_words


def _as_it_ended(timeline: Timeline, first: Try, remedy: Remedy) -> Remedy:
    """A change that only led to another error counts if the command that worked in the end still had it."""
    later = remedy.later
    if later.worked or not remedy.changes:
        return remedy
    if (end := timeline.success_after(later)) is None:
        return remedy if _got_past(timeline, first, remedy) else Remedy([], later)
    ended = {each.key: each for each in changes_between(first, end)}
    took_more = first.needs_another_version and bool(remedy.steps) and len(ended) > len(remedy.own)
    if all(each.key in ended for each in remedy.own) and not (
        took_more or _was_redone(timeline, first, remedy, end)
    ):
        return remedy._replace(changes=[ended.get(each.key, each) for each in remedy.changes], later=end)
    return _Comparison(timeline, first, first, end, Match.LIKELY).remedy()


def _was_redone(timeline: Timeline, first: Try, remedy: Remedy, end: Try) -> bool:
    """Whether the run took one of the remedy's steps in another way before `end`, as with another version."""
    marks = {mark for each in remedy.steps for mark in each.uses}
    taken = [each for each in timeline.new_steps(first, remedy.later) if f"step:{step_key(each)}" in marks]
    return any(replaces(each, step) for each in timeline.new_steps(remedy.later, end) for step in taken)


def _got_past(timeline: Timeline, first: Try, remedy: Remedy) -> bool:
    """For a try that never worked: whether its new error shows that the old one is gone for good."""
    later = remedy.later
    if later.in_progress and not later.is_unfamiliar:
        return True  # such as a red test: the runner did start
    if first.needs_another_version and remedy.steps:
        return False  # another version may only fail sooner, so it takes a success to show that it serves
    marks = {mark for each in remedy.changes for mark in each.uses}
    steps = timeline.new_steps(first, later)
    if steps and steps[-1].role == "install" and f"step:{step_key(steps[-1])}" not in marks:
        return False  # that install may have brought an earlier error, which hides the old one
    values = (pair.partition("=")[2] for pair in later.command.env if pair not in first.command.env)
    new_words = [*(mark.rpartition(":")[2] for mark in marks), *values]
    is_refused = later.failure is None or any(names(later.failure.line, word) for word in new_words)
    return all(each.tied for each in remedy.changes) and not is_refused


def _recovery(timeline: Timeline, failed: Try, later: Try) -> list[int]:
    """The numbers of the calls between a failure and its recovery. Other failures pay for themselves."""
    calls = range(failed.call.seq + 1, later.call.seq)
    others = {
        each.call.seq
        for each in timeline.between(failed, later)
        if each.call.cause_id is not None or each.call.attempt in (failed.call.attempt, later.call.attempt)
    }
    return [seq for seq in calls if seq not in others] if len(calls) <= RECOVERY_WINDOW else []
