"""What an agent is told in the course of a run. Each lesson is told once, except in a hold."""

from hotstove.calls.records import Action, Outcome
from hotstove.learning.catching_up import CALLS_BEFORE, read_tries
from hotstove.learning.changes import marks_of
from hotstove.learning.details import detail_of
from hotstove.learning.timeline import Timeline
from hotstove.learning.tries import Try, tries_of
from hotstove.learning.ways import way_of
from hotstove.lessons import delivery
from hotstove.lessons.choosing import Chooser, chooser_for
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import advice_of, caveat_of, fact_of, record_of
from hotstove.messages.wording import sentence
from hotstove.privacy.redact import redact
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.store.causes import Cause
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.store import Store

MAX_SKILL_WORDS = 400  # characters
MAX_AT_ONCE = 2


def remedy_for(
    store: Store, settings: Settings, run: RunRow, chooser: Chooser, cause: Cause
) -> tuple[str, str]:
    """The id of what may be told about the cause, and its words. Agents seldom open a skill, so its text comes along."""
    if skill := delivery.skill_for(store, run, cause.id):
        if delivery.is_withheld(skill, run.id):
            return "", ""
        if settings.mode != "observe":
            delivery.note_shown(store, skill, run.id, "late")
        return skill.id, delivery.words_of(skill, MAX_SKILL_WORDS)
    lesson = chooser.remedy(cause)
    return (lesson.id, _words(lesson, run)) if lesson else ("", "")


def remedy_in_a_decision(run: ActiveRun, cause: Cause) -> str:
    """Every hold carries the remedy. Having had it there, the agent is not told again."""
    name, words = remedy_for(run.store, run.settings, run.row, chooser_for(run), cause)
    if name:
        _is_news(run, name)
    return words


def advice_for(run: ActiveRun, action: Action, cause: Cause, cued: dict[str, str]) -> str:
    """The cause's remedy or, for a new error, a lesson that the failed call did not follow."""
    chooser = chooser_for(run)
    name, words = (
        remedy_for(run.store, run.settings, run.row, chooser, cause) if cause.scope != "run" else ("", "")
    )
    if not name:
        return lacking_lessons(run, action, cued, chooser, cause) if cued and not cause.place else ""
    seen = f"seen before: {fact_of(cause)}." if cause.kind != "unknown" else "this error was seen before."
    return redact(f"hotstove: {seen} {words}") if _is_news(run, name) else ""


def lacking_lessons(
    run: ActiveRun,
    action: Action,
    cued: dict[str, str],
    chooser: Chooser | None = None,
    cause: Cause | None = None,
) -> str:
    """The cued lessons that the call does not follow. A run that has followed one needs no reminder of it.
    After a failure with this `cause`, a fix is told only if it is a habit that has mended errors of that kind."""
    lessons = (chooser or chooser_for(run)).find(cued)
    if cause:
        unrelated = {
            each.id
            for each in lessons
            if each.kind == "fix" and sum(one.kind == cause.kind for one in each.causes) < 2
        }
        lessons, cued = (
            [each for each in lessons if each.id not in unrelated],
            dict.fromkeys(cued.keys() - unrelated, ""),
        )
    timeline, own = _timeline_with(run, action)
    lacking, settled = [], set(cued) - {each.id for each in lessons}
    for lesson in lessons:
        verdicts = [verdict for each in own if (verdict := _lacks(lesson, timeline, each)) is not None]
        settled |= {lesson.id} if verdicts else set()
        lacking += [lesson] if any(verdicts) else []
    run.state.reminders = [each for each in run.state.reminders or [] if each[0] not in settled]
    told = [_words(each, run.row) for each in lacking[:MAX_AT_ONCE] if _is_news(run, each.id)]
    return redact("\n".join(f"hotstove: earlier runs did this another way. {each}" for each in told))


def follows_a_remedy(run: ActiveRun, action: Action, cause_id: str, only_if_told: bool = False) -> bool:
    """Whether the call makes the change of a fix or a recipe for this cause.

    `only_if_told` leaves out the remedies that an agent may not be told, such as risky ones.
    """
    chooser = chooser_for(run)
    cause = chooser.catalog.cause(cause_id)
    remedies = (
        chooser.team_remedies(cause) + chooser.catalog.remedies(cause, run.row.project) if cause else []
    )
    remedies = [each for each in remedies if not only_if_told or chooser.may_tell(each)]
    if not remedies:
        return False
    timeline, own = _timeline_with(run, action)
    marks = {mark for each in own for mark in (*way_of(timeline, each, []).marks, *marks_of(each))}
    if action.directory == run.row.root:
        marks.add(f"in:{run.folder_name}")  # the run may have begun in the folder that the remedy goes to
    return any(
        {_lacks(lesson, timeline, each) for each in own} - {None} == {False}
        if lesson.recipe
        else bool(own and (lesson.uses or lesson.avoids))
        and lesson.uses <= marks
        and not lesson.avoids & marks
        for lesson in remedies
    )


def _lacks(lesson: Lesson, timeline: Timeline, each: Try) -> bool | None:
    """None if the lesson is not about this try."""
    if each.only_asks:
        return None
    recipe = lesson.recipe
    if recipe and (each.purpose.goal != recipe.goal or each.purpose.reports):
        return None
    way = way_of(timeline, each, [])
    if recipe is None:
        marks = {*way.marks, *marks_of(each)}
        return True if lesson.is_needed_by(marks) else False if lesson.uses and lesson.uses <= marks else None
    if way.head == recipe.way.head:
        return not recipe.is_followed_by(way.head, way.marks)
    has_steps = all(f"step:{step.key}" in way.marks for step in recipe.steps)
    return True if not has_steps or way.head in {one.head for one in recipe.failed} else None


def _timeline_with(run: ActiveRun, action: Action) -> tuple[Timeline, list[Try]]:
    """The run so far, and then this call as if it worked."""
    row = run.row
    call = CallRow(
        row.id,
        row.calls + 1,
        None,
        0,
        run.state.attempt + 1,
        action.tool,
        action.key,
        action.script,
        "",
        None,
    )
    own = tries_of(
        call, detail_of(action, Outcome(True), None, after_failure=True, live=False), None, row.root
    )
    return Timeline(read_tries(run.store, row, max(0, row.calls - CALLS_BEFORE), row.calls) + own), own


def _words(lesson: Lesson, run: RunRow) -> str:
    return f"{sentence(record_of(lesson))}: {advice_of(lesson, run.project)}.{caveat_of(lesson)}"


def _is_news(run: ActiveRun, lesson_id: str) -> bool:
    return run.store.runs.mention(run.row.id, lesson_id, "lesson", run.row.calls)
