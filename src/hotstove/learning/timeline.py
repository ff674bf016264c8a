"""A run's tries in order, with each failure linked to the next go at the same work."""

from collections.abc import Iterator
from itertools import groupby

from hotstove.causes.command_outcomes import Verdict
from hotstove.learning.command_changes import changes_between
from hotstove.learning.matching import Match, match
from hotstove.learning.steps import is_step, makes_what_was_missing
from hotstove.learning.tries import Try

WINDOW = 40  # how many calls after a failure its remedy may come
_SOON = 4  # attempts


class Timeline:
    def __init__(self, tries: list[Try]) -> None:
        self.tries = tries
        for index, each in enumerate(tries):
            each.index = index
        self.written = {path for each in tries if each.role == "edit" for path in each.written}
        for _, of_call in groupby(tries, key=lambda each: each.call.seq):
            self._settle([each for each in of_call if each.verdict == Verdict.SUSPECT])
        for each in tries:
            if each.verdict in (Verdict.QUIET, Verdict.UNKNOWN) and self._was_corrected(each):
                each.verdict = Verdict.FAILED
        self._next: dict[int, Try | None] = {}

    def after(self, failed: Try, attempts: int = WINDOW) -> Iterator[Try]:
        """A call that was issued together with a failure is no answer to it."""
        for each in self.tries[failed.index + 1 :]:
            if each.call.seq > failed.call.seq + WINDOW or each.call.attempt > failed.call.attempt + attempts:
                return
            if each.call.attempt != failed.call.attempt:
                yield each

    def goes(self, failed: Try) -> Iterator[tuple[Try, Match]]:
        """The later tries that bear on the failure and whose outcome is known."""
        for later in self.after(failed):
            if (later.worked or later.failed) and (found := match(failed, later)):
                yield later, found

    def next_go(self, failed: Try) -> Try | None:
        if failed.index not in self._next:
            same = (later for later, found in self.goes(failed) if found >= Match.LIKELY)
            self._next[failed.index] = next(same, None)
        return self._next[failed.index]

    def success_after(self, failed: Try) -> Try | None:
        """The try that ended the failure's series of goes, if one worked."""
        go: Try | None = failed
        while go and go.failed:
            go = self.next_go(go)
        return go

    def between(self, first: Try, last: Try) -> list[Try]:
        return self.tries[first.index + 1 : last.index]

    def new_steps(self, failed: Try, later: Try) -> list[Try]:
        """The set-up between two tries, without what the failed call had already done."""
        usual = {each.text for each in self.tries[: failed.index] if each.call.seq == failed.call.seq}
        usual |= {f"export {pair}" for pair in (*failed.command.env, *later.command.env)}
        steps: list[Try] = []
        for each in self.between(failed, later):
            # What a formatter has changed must be staged again.
            restages = bool(steps) and each.purpose.head == "git add"
            is_new = restages or usual.isdisjoint((each.text, " ".join(each.command.argv)))
            is_one = is_step(each, later, self.written) or makes_what_was_missing(each, failed)
            if each.call.seq != failed.call.seq and is_new and is_one:
                steps.append(each)
        return steps

    def _settle(self, suspects: list[Try]) -> None:
        """What the agent tried again next shows which of several commands had failed."""
        if not suspects:
            return
        culprit = suspects[-1]
        for _, of_call in groupby(self.after(culprit, _SOON), key=lambda each: each.call.seq):
            later = list(of_call)
            again = [(each, go) for each in suspects for go in later if match(each, go) >= Match.LIKELY]
            if again:
                changed = (each for each, go in again if each.text != go.text)
                culprit = next(changed, again[-1][0])
                break
        for each in suspects:
            chain = self.between(*sorted((each, culprit), key=lambda one: one.index))
            joined = all(
                one.command.joint == "&&" for one in (*chain, max(each, culprit, key=lambda one: one.index))
            )
            if each is culprit:
                each.verdict = Verdict.FAILED
                continue
            each.cause = each.failure = None
            each.verdict = Verdict.NOT_RUN if joined and each.index > culprit.index else Verdict.UNKNOWN
            if joined and each.index < culprit.index and not each.piped:
                each.verdict = Verdict.WORKED

    def _was_corrected(self, each: Try) -> bool:
        """Whether a command with a hidden exit code was run again at once in another way, with no edit between."""
        if each.role not in ("run", "check", "install") or not each.command.argv or each.command.nested:
            return False
        for later in self.after(each, 2):
            if later.role == "edit":
                return False
            if later.purpose.head == each.purpose.head and match(each, later) == Match.SAME:
                changes = changes_between(each, later)
                if any(change.guess for change in changes):
                    return False  # such as a second commit, with a message of its own
                if each.verdict == Verdict.UNKNOWN or each.purpose.goal == "commit":
                    return bool(changes or self.new_steps(each, later))
                corrections = (
                    ("set ", "use ", "in ")
                    if each.role == "check"
                    else ("set ", "use ", "in ", "add ", "value ")
                )
                return any(change.key.startswith(corrections) for change in changes)
        return False
