"""Makes one lesson of all the attempts at one fix, and keeps its score."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.calls.paths import basename
from hotstove.learning.fixes import FixDetail
from hotstove.learning.likeness import names
from hotstove.learning.recipes import FAILURES_TO_DROP
from hotstove.learning.ways import Way
from hotstove.lessons.lesson import Lesson
from hotstove.store.causes import Cause, FixAttempt
from hotstove.store.goals import GoalTry

_SCORED_PROJECTS = 5
_PROJECT_PATH = r"[` =](?!/|~|\w+://)[\w.@-]+/[\w./@-]*|`\./"

TriesOf = Callable[[str, str], list[tuple[GoalTry, Way]]]  # by project and program


class _Use(NamedTuple):
    """One run's use of the fix."""

    at: float
    run_id: str
    worked: bool
    refused: bool = False  # the error named the very thing that the fix brought in


def owner_of(attempt: FixAttempt, cause: Cause) -> str | None:
    """The project that the fix belongs to, or None if it serves the whole machine."""
    return (
        None
        if cause.scope == "machine" and not names_project_files(attempt.fix_key, attempt.text)
        else attempt.project
    )


def names_project_files(key: str, text: str) -> bool:
    return key.startswith(("in ", "under ")) or ("/" in text and bool(re.search(_PROJECT_PATH, text)))


def fix_lesson(
    attempts: list[FixAttempt], causes: dict[str, Cause], owner: str | None, tries_of: TriesOf
) -> Lesson | None:
    """None until the fix has worked in two runs, or in one that leaves no doubt."""
    worked = [each for each in attempts if each.worked]
    if len({each.run_id for each in worked}) < 2 and not any(each.tied for each in worked):
        return None
    first = worked[0]
    lesson = Lesson(
        id=digest("fix", first.fix_key, first.program, repr(owner), size=5),
        kind="fix",
        key=first.fix_key,
        text="",
        causes=tuple(dict.fromkeys(causes[each.cause_id] for each in worked)),
        scope="machine" if owner is None else "project",
        projects=tuple(dict.fromkeys(each.project for each in worked)),
        machines=tuple(dict.fromkeys(each.machine for each in worked)),
        last_at=first.at,
    )
    lesson = worded_from(lesson, worked)
    uses = [_Use(each.at, each.run_id, bool(each.worked)) for each in attempts]
    return _scored(lesson, uses + _later_uses(lesson, attempts, tries_of))


def worded_from(lesson: Lesson, worked: list[FixAttempt]) -> Lesson:
    """Takes a common wording, and the shortest example of it. `worked` has the latest first."""
    counts = Counter(each.text for each in worked[:40])
    most = max(counts.values())
    # Among the common wordings, one with its set-up is whole. Otherwise the shortest says enough.
    shown = min(
        (each for each in worked[:40] if 3 * counts[each.text] >= most),
        key=lambda each: (
            not (", then " in each.text and counts[each.text] == most),
            not each.next_call,
            len(each.text),
            len(each.next_call),
        ),
    )
    detail = FixDetail.load(shown.detail)
    leads = Counter(FixDetail.load(each.detail).doing for each in worked[:40] if each.detail)
    common = [lead.split(" ") for lead, runs in leads.items() if 5 * runs > leads.total()] or [
        lead.split(" ") for lead in leads
    ]
    return lesson._replace(
        text=shown.text,
        risk=shown.risk,
        risk_reason=shown.reason,
        doing=" ".join(posixpath.commonprefix(common)),
        goal=detail.goal,
        uses=frozenset(detail.uses),
        avoids=frozenset(detail.avoids),
        needs=detail.needs,
        failed_call=shown.failed_call,
        worked_call=shown.next_call if detail.doing else "",
        example_is_risky=detail.example_is_risky,
    )


def _later_uses(lesson: Lesson, attempts: list[FixAttempt], tries_of: TriesOf) -> list[_Use]:
    """The runs that used the fix from the start, and so have no attempt of their own."""
    swap = next((mark[7:] for mark in lesson.uses if mark.startswith("starts:")), "")
    program = basename((swap or lesson.doing).partition(" ")[0])
    if not (lesson.uses and program):
        return []
    wanted = lesson.uses if swap else lesson.uses | {f"starts:{lesson.doing}"}
    words = [
        mark.rpartition(":")[2] for mark in lesson.uses if not mark.startswith(("starts:", "step:", "in:"))
    ]
    known, since = {each.run_id for each in attempts}, min(each.at for each in attempts)
    uses = []
    for project in lesson.projects[:_SCORED_PROJECTS]:
        for row, way in tries_of(project, program):
            if (
                row.run_id in known
                or row.at < since
                or row.machine not in lesson.machines
                or not wanted.issubset(way.marks)
            ):
                continue
            gone = bool(swap) and any(
                re.search(
                    rf"{re.escape(word)}\W{{1,3}}(?:command )?(?:not found|No such)|(?:not found|script)\W{{1,3}}{re.escape(word)}",
                    way.error,
                )
                for word in swap.split(" ")
            )
            refused = gone or any(names(way.error, word) for word in words)
            if row.worked or refused or row.cause_id in lesson.cause_ids:
                uses.append(_Use(row.at, row.run_id, bool(row.worked), refused))
    return uses


def _scored(lesson: Lesson, uses: list[_Use]) -> Lesson:
    """A run counts once, and counts for the fix if it ever worked there."""
    by_run = {use.run_id: use for use in sorted(uses, key=lambda use: (use.worked, use.refused))}
    ordered = sorted(by_run.values())
    runs = frozenset(use.run_id for use in ordered if use.worked)
    since_success = ordered[max(index for index, use in enumerate(ordered) if use.worked) + 1 :]
    dropped = (
        len(since_success) >= FAILURES_TO_DROP
        or any(use.refused for use in since_success)
        or 2 * len(runs) < len(ordered)
    )
    return lesson._replace(
        worked=len(runs), tried=len(ordered), runs=runs, status="retired" if dropped else "active"
    )
