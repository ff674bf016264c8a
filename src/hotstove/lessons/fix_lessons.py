"""Makes one lesson of all the attempts at one fix, and keeps its score."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.calls.known_programs import has_trait
from hotstove.calls.paths import basename
from hotstove.learning.comparing import FAILURES_TO_DROP
from hotstove.learning.likeness import names
from hotstove.learning.records import FixDetail, Way
from hotstove.lessons.lesson import Lesson
from hotstove.store.causes import Cause, FixAttempt
from hotstove.store.goals import GoalTry

_SCORED_PROJECTS = 5
_COMPARED_ATTEMPTS = 40
_PROJECT_PATH = r"[` =](?!/|~|\w+://)[\w.@-]+/[\w./@-]*|`\./"
_RUNS_A_SCRIPT = r"(?:^|& )use \S+ [\w-]+\.[a-z]+(?: |$)"  # `use python runtests.py`

# By project and program: each try, with the cause of its failure.
TriesOf = Callable[[str, str], list[tuple[GoalTry, Way, Cause | None]]]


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
    goes_elsewhere = key.startswith("through ") and has_trait(key.split(" ")[1], "reaches-elsewhere")
    return (
        any(part.startswith(("in ", "under ")) for part in key.split(" & "))
        or goes_elsewhere
        or bool(re.search(_RUNS_A_SCRIPT, key))
        or ("/" in text and bool(re.search(_PROJECT_PATH, text)))
    )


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
    recent = worked[:_COMPARED_ATTEMPTS]
    shown = _typical(recent)
    loaded = {text: FixDetail.load(text) for text in {each.detail for each in recent}}  # most are the same
    detail, details = loaded[shown.detail], [loaded[each.detail] for each in recent if each.detail]
    runs = Counter(word for each in recent for word in set(_quoted_words(each.text)))
    programs = dict.fromkeys(each.doing.partition(" ")[0] for each in (detail, *details))
    is_wrapper = lesson.key.startswith("through ")
    return lesson._replace(
        text=shown.text,
        risk=shown.risk,
        risk_reason=shown.reason,
        doing=_common_start([each.doing for each in details]),
        goal=detail.goal,
        uses=frozenset(detail.uses),
        avoids=frozenset(detail.avoids),
        operands=frozenset(detail.operands).intersection(*(each.operands for each in details))
        if details[1:]
        else frozenset(),
        others=tuple(programs)[1:4] if is_wrapper else (),
        varying=()
        if is_wrapper or " such as " in shown.text
        else tuple(word for word in _quoted_words(shown.text) if 2 * runs[word] <= len(recent) > 1),
        needs=detail.needs,
        failed_call=shown.failed_call,
        worked_call=shown.next_call if detail.doing else "",
        example_is_risky=detail.example_is_risky,
    )


def _typical(attempts: list[FixAttempt]) -> FixAttempt:
    """Among the common wordings, one with its set-up is whole. Otherwise the shortest says enough."""
    counts = Counter(each.text for each in attempts)
    most = max(counts.values())
    return min(
        (each for each in attempts if 3 * counts[each.text] >= most),
        key=lambda each: (
            not (", then " in each.text and counts[each.text] == most),
            not each.next_call,
            len(each.text),
            len(each.next_call),
        ),
    )


def _quoted_words(text: str) -> list[str]:
    """The values in what the fix brings in. Plain options and programs are its own words, and never values."""
    words = " ".join(text.partition(" instead of ")[0].split("`")[1::2]).split(" ")
    return [
        word.strip("'\"") for word in words if "=" in word or (word[:1] not in "-&" and not word.isalpha())
    ]


def _common_start(leads: list[str]) -> str:
    """`uv run`, for `uv run pytest` and `uv run ruff`. A lead that is rare does not count."""
    counts = Counter(leads)
    common = [lead for lead, runs in counts.items() if 5 * runs > len(leads)] or list(counts)
    return " ".join(posixpath.commonprefix([lead.split(" ") for lead in common])).removesuffix(" -m")


def _later_uses(lesson: Lesson, attempts: list[FixAttempt], tries_of: TriesOf) -> list[_Use]:
    """The runs that used the fix from the start, and so have no attempt of their own."""
    swap = next((mark[7:] for mark in lesson.uses if mark.startswith("starts:")), "")
    program = basename((swap or lesson.doing).partition(" ")[0])
    if not (lesson.uses and program):
        return []
    wanted = lesson.uses if swap else lesson.uses | {f"starts:{lesson.doing}"}
    known, since = {each.run_id for each in attempts}, min(each.at for each in attempts)
    tries = (each for project in lesson.projects[:_SCORED_PROJECTS] for each in tries_of(project, program))
    uses = []
    for row, way, cause in tries:
        if (
            row.run_id not in known
            and row.at >= since
            and row.machine in lesson.machines
            and wanted.issubset(way.marks)
        ):
            refused = cause is not None and _is_refused(lesson, cause)
            if row.worked and way.hazards and lesson.risk != "high":
                continue  # it also overrode a safeguard, so the fix may not be why it worked
            if row.worked or refused or row.cause_id in lesson.cause_ids:
                uses.append(_Use(row.at, row.run_id, bool(row.worked), refused))
    return uses


def _is_refused(lesson: Lesson, cause: Cause) -> bool:
    """Whether the cause is about a word that the fix brought in, as "no target `check`" is about `make check`."""
    new, old = (
        {
            word
            for mark in marks
            if not mark.startswith(("step:", "in:"))
            for word in mark.rpartition(":")[2].split(" ")
        }
        for marks in (lesson.uses, lesson.avoids)
    )
    # An unfamiliar error starts with the program's name, whatever it is about.
    about = (
        cause.subject.partition(": ")[2]
        if cause.kind == "unknown" and ": " in cause.subject
        else cause.subject
    )
    said = about if cause.kind == "unknown" else f"{cause.need} {about.rpartition(' ')[2]}"
    return any(names(said, word) for word in new - old)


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
