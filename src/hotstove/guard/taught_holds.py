"""Holds a call that a taught lesson says to avoid."""

from hotstove.calls.patterns import avoided_by
from hotstove.calls.records import Action
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.lessons.taught import words_of
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import describe
from hotstove.store.taught import TaughtLesson


def check_taught(
    run: ActiveRun, action: Action, lessons: list[TaughtLesson], now: float | None
) -> Decision | None:
    """None if no lesson is against the call, or if a person has allowed it."""
    for lesson in lessons:
        if not avoided_by(action, lesson.avoid, lesson.instead):
            continue
        from hotstove.guard import retries

        name, call = hold_id(run, lesson.id), describe(action, run.row.root)
        if retry := retries.use(run, name):
            decide(run, "retry", Decision("allow", retry.why, name), call, now)
            continue
        whose = "this project's" if lesson.project else "the user's"
        reason = (
            f"hotstove: this call goes against {whose} rule ({name}). {words_of(lesson)}\n"
            f"If the task cannot be done that way, ask the user. They can allow the call with `hotstove retry {name}"
            f" --why REASON`, or drop the rule with `hotstove review retire {lesson.id}`."
        )
        return decide(run, "taught", Decision("deny", reason, name), call, now)
    return None
