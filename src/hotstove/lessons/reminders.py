"""Pushes a lesson again when it matters: before a call that lacks a part of it, and after a failure.

A run keeps a cue for each of its lessons, so that most calls are answered without loading any lesson.
"""

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.goals import NAMED_GOALS, purpose_of
from hotstove.calls.records import Action
from hotstove.runs.active_run import ActiveRun
from hotstove.store.causes import Cause

if TYPE_CHECKING:
    from hotstove.lessons.lesson import Lesson

MAX_REMINDERS = 16

# The lesson's id and one of its causes. Then the call that needs it: how it starts, its goal, and a word that it has.
Reminder = tuple[str, str, str, str, str]


def reminders_of(lessons: "list[Lesson]") -> list[Reminder]:
    reminders = []
    for lesson in lessons:
        if lesson.kind == "recipe":
            reminders.append((lesson.id, "", "", lesson.goal, ""))
        elif lesson.kind == "fix" and (lesson.uses or lesson.avoids) and not lesson.place:
            swapped = next((mark[7:] for mark in lesson.avoids if mark.startswith("starts:")), "")
            word = next((mark for mark in sorted(lesson.avoids) if ":" not in mark), "")
            if swapped or lesson.doing or word:
                reminders.append((lesson.id, lesson.causes[0].id, swapped or lesson.doing, "", word))
    return reminders[:MAX_REMINDERS]


def reminder_before(run: ActiveRun, action: Action) -> str:
    """What to tell the agent about a call that is allowed to run, or ""."""
    if not (cued := _cued(run, action)):
        return ""
    from hotstove.lessons.advice import lacking_lessons

    return lacking_lessons(run, action, cued)


def advice_after(run: ActiveRun, action: Action, cause: Cause) -> str:
    """A known remedy for a failure. The agent has the error in front of it, so without one there is no news."""
    store = run.store
    has_news = cause.scope != "run" and any(
        each != run.row.id for each in store.goals.unlearnt("project", run.row.project, 5)
    )
    cued = _cued(run, action)
    if not (cued or has_news or (cause.scope != "run" and store.causes.may_have_a_remedy(cause.id))):
        return ""
    from hotstove.lessons.advice import advice_for

    return advice_for(run, action, cause, cued)


def _cued(run: ActiveRun, action: Action) -> dict[str, str]:
    """The ids of the lessons that this call may need, each with one of its causes."""
    if action.place:
        return {}
    if run.state.reminders is None:  # the run was not briefed
        run.state.reminders = _first_reminders(run)
    purposes = [each for each in map(purpose_of, action.commands) if each.lead] if run.state.reminders else []
    leads = [f"{each.lead} " for each in purposes] or [f"{action.tool} "]
    goals = {each.goal for each in purposes if not each.reports or each.goal in NAMED_GOALS}
    text = action.script or " ".join(action.paths)
    return {
        lesson_id: cause_id
        for lesson_id, cause_id, start, goal, word in run.state.reminders
        if (
            goal in goals
            if goal
            else word in text and any(lead.startswith(f"{start} ".lstrip()) for lead in leads)
        )
    }


def _first_reminders(run: ActiveRun) -> list[Reminder]:
    if not run.store.runs.has_others(run.row):
        return []
    from hotstove.lessons.choosing import chooser_for

    return reminders_of(chooser_for(run).likely())
