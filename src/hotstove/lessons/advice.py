"""What an agent is told in the course of a run. Each lesson is told once, except in a hold."""

from functools import cached_property

from hotstove.calls.records import Action
from hotstove.lessons import delivery
from hotstove.lessons.choosing import Chooser, chooser_for
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import advice_of, caveat_of, fact_of, record_of
from hotstove.messages.wording import sentence
from hotstove.privacy.redact import redact
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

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
        return skill.id, delivery.words_of(skill)
    lesson = chooser.remedy(cause)
    return (lesson.id, _words(lesson, run)) if lesson else ("", "")


class Remedies:
    """What the guard asks while it judges one call. The lessons are worked out once for all its questions."""

    def __init__(self, run: ActiveRun, action: Action) -> None:
        self._run, self._action = run, action

    @cached_property
    def _chooser(self) -> Chooser:
        return chooser_for(self._run)

    def tell(self, cause_id: str) -> str:
        """Every hold carries the remedy. Having had it there, the agent is not told again."""
        run = self._run
        if (cause := run.store.causes.get(cause_id)) is None:
            return ""
        name, words = remedy_for(run.store, run.settings, run.row, self._chooser, cause)
        if name:
            _is_news(run, name)
        return words

    def is_followed(self, cause_id: str, only_if_told: bool = False) -> bool:
        """Whether the call makes the change of a fix or a recipe for this cause.

        `only_if_told` leaves out the remedies that an agent may not be told, such as risky ones.
        """
        chooser = self._chooser
        if (cause := chooser.catalog.cause(cause_id)) is None:
            return False
        remedies = chooser.team_remedies(cause) + chooser.catalog.remedies(cause, self._run.row.project)
        remedies = [each for each in remedies if not only_if_told or chooser.may_tell(each)]
        if not remedies:
            return False
        from hotstove.lessons.following import NextCall

        return any(map(NextCall(self._run, self._action).follows, remedies))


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
    lacking, settled = [], set(cued) - {each.id for each in lessons}
    if lessons:
        from hotstove.lessons.following import NextCall

        call = NextCall(run, action)
        for lesson in lessons:
            verdicts = call.lacks(lesson)
            settled |= {lesson.id} if verdicts else set()
            lacking += [lesson] if any(verdicts) else []
    run.state.reminders = [each for each in run.state.reminders or [] if each[0] not in settled]
    told = [_words(each, run.row) for each in lacking[:MAX_AT_ONCE] if _is_news(run, each.id)]
    return redact("\n".join(f"hotstove: earlier runs did this another way. {each}" for each in told))


def _words(lesson: Lesson, run: RunRow) -> str:
    return f"{sentence(record_of(lesson))}: {advice_of(lesson, run.project)}.{caveat_of(lesson)}"


def _is_news(run: ActiveRun, lesson_id: str) -> bool:
    return run.store.runs.mention(run.row.id, lesson_id, "lesson", run.row.calls)
