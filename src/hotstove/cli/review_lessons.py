"""`hotstove review DECISION ID`, where the id is a lesson's and not a skill's."""

import click

from hotstove.cli.common import settings
from hotstove.cli.lessons import print_lesson
from hotstove.cli.output import print_json, say
from hotstove.cli.teach import print_held_calls
from hotstove.errors import InputError
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.listing import STATUS_AFTER, check_may_approve, decide_on
from hotstove.lessons.shared_names import SHARED_FILE
from hotstove.lessons.teaching import would_have_held
from hotstove.reports.listings import show_lesson
from hotstove.skills.drafting import draft_skills
from hotstove.skills.review import ReviewDecision
from hotstove.store.store import Store


def show_for_review(store: Store, lesson: Lesson) -> None:
    print_lesson(show_lesson(lesson), with_status=False)
    if lesson.taught and lesson.taught.avoid:
        print_held_calls(would_have_held(store, lesson.taught))


def decide_on_lesson(
    store: Store,
    lesson: Lesson,
    decision: ReviewDecision,
    note: str,
    accept_risk: bool,
    yes: bool,
    as_json: bool,
) -> None:
    if decision == "approve":
        check_may_approve(store, lesson)
        if not as_json:
            show_for_review(store, lesson)
        if lesson.risk == "high" and not accept_risk:
            raise InputError(
                f"this lesson is high risk: it {lesson.reason}. To approve it all the same, add --accept-risk."
            )
        if not yes:
            click.confirm("Tell it to agents?", abort=True)
    record_decision(store, lesson, decision, note, as_json)


def record_decision(
    store: Store, lesson: Lesson, decision: ReviewDecision, note: str = "", as_json: bool = False
) -> None:
    was_proposed = lesson.kind == "rule" and lesson.status == "draft"
    lesson = decide_on(store, lesson, STATUS_AFTER[decision], note)
    draft_skills(store, settings())  # a draft may recommend the lesson that was just rejected
    if as_json:
        print_json(show_lesson(lesson))
    elif decision == "approve":
        say(f"Approved the lesson {lesson.id}.", "green")
    elif was_proposed:
        say(f"The lesson {lesson.id} is {lesson.status}, and will not be proposed again.")
    else:
        say(
            f"No agent is told the lesson {lesson.id} again. To undo this: `hotstove review approve {lesson.id}`"
        )
        if lesson.team:
            say(f"That holds only on this machine. Decide for the team at {lesson.team}/lessons")
        elif lesson.taught and lesson.taught.file:
            say(
                f"That holds only on this machine. To remove it for everyone, delete it from {SHARED_FILE}, "
                "run `hotstove share` if AGENTS.md has it too, and commit."
            )
