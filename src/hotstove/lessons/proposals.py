"""Lessons that wait for a person: those that their corrections suggest, and those that agents propose."""

import shlex
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from hotstove.calls.action import read_action
from hotstove.calls.patterns import avoided_by, key_words
from hotstove.errors import InputError
from hotstove.learning.corrections import (
    LATER_CALLS,
    Correction,
    Words,
    commands_run,
    corrections_in,
    shared_start,
    shared_words,
)
from hotstove.lessons import teaching
from hotstove.messages.wording import code
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

RUNS_TO_PROPOSE = 2
MAX_WAITING = 20  # of the proposals of agents


def waiting_lessons(store: Store, project: str | None = None) -> list[TaughtLesson]:
    """The oldest first. A lesson that is in several copies of a shared file is listed once."""
    drafts = (each for each in store.taught.all()[::-1] if each.status == "draft")
    return list(
        {each.id: each for each in drafts if project is None or each.project in (project, "")}.values()
    )


def propose_for_agent(store: Store, lesson: TaughtLesson) -> TaughtLesson:
    others = [
        each for each in waiting_lessons(store) if not (each.runs or each.source or each.id == lesson.id)
    ]
    if len(others) >= MAX_WAITING:
        raise InputError(f"{MAX_WAITING} proposed lessons already wait for a person")
    return teaching.propose(store, lesson)


def propose_from_corrections(store: Store, project: str | None = None) -> None:
    """Proposes a lesson for each correction that was made in several runs of a project."""
    alike: dict[tuple[str, tuple[str, str]], list[Correction]] = defaultdict(list)
    for run in store.runs.with_refusals(project):
        for correction in corrections_in(store, run):
            alike[run.project, correction.change].append(correction)
    known = store.taught.all() if alike else []
    for (name, _), corrections in alike.items():
        if not name or len(_runs(corrections)) < RUNS_TO_PROPOSE:
            continue
        rules = [each for each in known if each.status == "active" and each.project in (name, "")]
        unruled = [
            each
            for each in corrections
            if not any(_holds(rule.avoid, rule.instead, each.refused) for rule in rules)
        ]
        with suppress(InputError):  # such as a command that is too long for a lesson
            if lesson := _lesson_from(store, unruled):
                _propose(store, lesson, known)


def _propose(store: Store, lesson: TaughtLesson, known: list[TaughtLesson]) -> None:
    """An earlier proposal keeps its id and its decision, even if the project has been renamed since."""
    earlier = next(
        (each for each in known if (each.project, each.text) == (lesson.project, lesson.text)), None
    )
    if earlier is None:
        teaching.propose(store, lesson)
    elif earlier.status == "draft" and not earlier.source and earlier != lesson._replace(id=earlier.id):
        teaching.propose(store, lesson._replace(id=earlier.id))


def _lesson_from(store: Store, corrections: list[Correction]) -> TaughtLesson | None:
    """It avoids only what was refused: `npm test` and `npm install`, and not all of `npm`."""
    by_lead: dict[str, list[Correction]] = defaultdict(list)
    for each in corrections:
        by_lead[each.lead].append(each)
    patterns = {
        shlex.join(shared_words([each.refused for each in group])): group for group in by_lead.values()
    }
    patterns = {pattern: group for pattern, group in patterns.items() if _stands(store, pattern, group)}
    kept = [each for group in patterns.values() for each in group]
    if len(runs := _runs(kept)) < RUNS_TO_PROPOSE:
        return None
    use = shlex.join((shared_words if len(patterns) == 1 else shared_start)([each.accepted for each in kept]))
    if any(_holds(patterns, use, each.accepted) or not _holds(patterns, use, each.refused) for each in kept):
        return None
    # The id comes from this text. It names only the change, so more evidence cannot bring a rejected lesson back.
    old, new = kept[0].change
    text = f"The user prefers {code(new)} to {code(old)} here."
    lesson = teaching.new_lesson(text, sorted(patterns), use, project=kept[0].run.project, origin="proposed")
    return lesson._replace(runs=runs, at=max(each.at for each in kept))


def _stands(store: Store, pattern: str, corrections: list[Correction]) -> bool:
    """False if a run of the project was allowed such a command after the last correction."""
    last = max(corrections, key=lambda each: each.at)
    if not pattern:
        return False
    use, word = shlex.join(shared_words([each.accepted for each in corrections])), key_words(last.lead)[0]
    for call in store.runs.calls_naming(word, last.run.project, last.at, LATER_CALLS):
        if avoided_by(read_action("bash", {"command": call.text}), (pattern,), use):
            run = store.runs.get(call.run_id)
            if run and commands_run(store, run, call):
                return False
    return True


def _holds(avoid: Iterable[str], use: str, command: Words) -> bool:
    return bool(avoided_by(read_action("bash", {"command": shlex.join(command)}), tuple(avoid), use))


def _runs(corrections: list[Correction]) -> tuple[str, ...]:
    return tuple(sorted({each.run.id for each in corrections}))
