"""`hotstove review` lets a person approve, edit, reject or retire skills."""

import sys
from contextlib import suppress
from pathlib import Path

import click
from rich.panel import Panel
from rich.text import Text

from hotstove.cli.common import json_option, open_store_with_shared_lessons, settings
from hotstove.cli.output import console, print_json, say, styled, warn
from hotstove.cli.review_editing import edit_draft
from hotstove.cli.review_lessons import decide_on_lesson, record_decision, show_for_review
from hotstove.cli.skills import pick_up_handwritten, print_proof
from hotstove.errors import HotstoveError, InputError, NotFound, StoreError
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.listing import find_lesson, lesson_of_taught
from hotstove.lessons.proposals import propose_from_corrections, waiting_lessons
from hotstove.messages.wording import count
from hotstove.reports.costs import review_queue
from hotstove.reports.listings import show_proof, show_skill
from hotstove.risk.reasons import in_words
from hotstove.skills.as_read import as_read
from hotstove.skills.document import with_status
from hotstove.skills.links import link_problem
from hotstove.skills.review import ReviewDecision, Reviewer, RiskNotAccepted, check_decision, check_is_ours
from hotstove.skills.trials import waits_for
from hotstove.store.skills import Skill
from hotstove.store.store import Store

AT_A_TIME = 10
_ANSWERS = ("approve", "trial", "edit", "reject", "skip", "quit")


@click.command()
@click.argument("decision", required=False, type=click.Choice(["approve", "reject", "retire"]))
@click.argument("skill_id", metavar="[ID]", required=False)
@click.option("--to", type=click.Path(file_okay=False, path_type=Path), help="Publish to this skill folder.")
@click.option(
    "--trial", is_flag=True, help="Show it to a random half of the runs, and publish it if it helps."
)
@click.option("--accept-risk", is_flag=True, help="Approve it although it is high risk.")
@click.option("--note", default="", help="Keep this with the decision.")
@click.option("--yes", is_flag=True, help="Do not ask before publishing or retiring.")
@json_option
def review(
    decision: ReviewDecision | None,
    skill_id: str | None,
    to: Path | None,
    trial: bool,
    accept_risk: bool,
    note: str,
    yes: bool,
    as_json: bool,
) -> None:
    """Decide on the drafted skills and proposed lessons.

    Alone, it goes through those that wait. With a decision and an ID from `hotstove skills` or
    `hotstove lessons`, it approves, rejects or retires that one.
    """
    store = open_store_with_shared_lessons()
    pick_up_handwritten(store)
    reviewer = Reviewer(store, settings())
    if (trial or accept_risk) and decision != "approve":
        raise click.UsageError("--trial and --accept-risk go with: hotstove review approve ID")
    if decision is None:
        if yes:
            raise click.UsageError("--yes needs a decision and a skill: hotstove review approve ID --yes")
        _print_queue(reviewer) if as_json else _review_queue(reviewer, to)
        return
    if skill_id is None:
        raise click.UsageError(
            f"name the skill or lesson to {decision}. `hotstove skills` and `hotstove lessons` list them."
        )
    if as_json and decision == "approve" and not yes:
        raise click.UsageError("--json cannot ask before publishing, so it needs --yes")
    found, decision = _find(reviewer, skill_id, decision)
    if isinstance(found, Lesson):
        if trial or to:
            raise click.UsageError("--trial and --to go with a skill, and this is a lesson")
        decide_on_lesson(store, found, decision, note, accept_risk, yes, as_json)
        return
    server = store.team.server_of(found.id)
    if decision != "retire":
        check_is_ours(store, found)
    check_decision(found, decision)
    if decision == "reject":
        skill = reviewer.reject(found, note)
    elif decision == "retire":
        if sys.stdin.isatty() and not (yes or as_json):
            click.confirm(f"Retire {found.name}? You cannot undo this.", abort=True)
        skill = reviewer.retire(found, note)[0]
    else:
        skill = _approve(reviewer, reviewer.current(found), to, note, trial, accept_risk, yes, as_json)
    print_json(show_skill(store, reviewer.folders, skill)) if as_json else _print_outcome(store, skill)
    if server:
        warn(f"That holds only on this machine. Retire it for the team at {server}/review/{skill.id}")
    _warn_of_files(reviewer)


def _print_queue(reviewer: Reviewer) -> None:
    store = reviewer.store
    print_json(
        [
            show_skill(store, reviewer.folders, each) | {"proof": show_proof(store, each)}
            for each in review_queue(reviewer)
        ]
    )


def _find(
    reviewer: Reviewer, reference: str, decision: ReviewDecision
) -> tuple[Skill | Lesson, ReviewDecision]:
    """Return the skill or lesson with this id, and the decision to carry out on it.

    Some lessons stand for a skill. Rejecting such a lesson after its approval retires the skill.
    """
    with suppress(NotFound):
        return reviewer.find(reference), decision
    if (lesson := find_lesson(reviewer.store, reference)) is None:
        raise NotFound(
            f"no skill or lesson has the id or name `{reference}`. `hotstove skills` and `hotstove lessons` list them."
        )
    if lesson.kind not in ("skill", "belief"):
        return lesson, decision
    return reviewer.find(lesson.key), "retire" if decision == "reject" and lesson.approved else decision


def _approve(
    reviewer: Reviewer,
    skill: Skill,
    to: Path | None,
    note: str,
    trial: bool,
    accept_risk: bool,
    yes: bool,
    as_json: bool,
) -> Skill:
    targets = reviewer.targets(skill, to)
    if not as_json:
        _show(reviewer, skill, targets, with_text=not yes)
    if not yes:
        click.confirm("Start its trial?" if trial else "Publish it?", abort=True)
    accepted = accept_risk or (not yes and _accepts_risk(skill))
    try:
        return reviewer.approve(as_read(reviewer, skill), targets, note, trial, accepted)
    except RiskNotAccepted as error:
        raise InputError(f"{error} To approve it all the same, add --accept-risk.") from None


def _review_lessons(store: Store, lessons: list[Lesson]) -> bool:
    """Offer each proposed lesson in turn. Return false if the person stopped before the end."""
    for number, lesson in enumerate(lessons, 1):
        say(f"\nProposed lesson {number} of {len(lessons)}", "bold")
        show_for_review(store, lesson)
        answer = _ask("[a]pprove [r]eject [s]kip [q]uit", ("approve", "reject", "skip", "quit"), "skip")
        if answer in ("quit", None):
            return False
        if answer == "approve" and lesson.risk == "high" and not _accepts(lesson.reason):
            warn("Skipped, because you did not accept its risk.")
        elif answer != "skip":
            record_decision(store, lesson, "approve" if answer == "approve" else "reject")
    return True


def _review_queue(reviewer: Reviewer, to: Path | None) -> None:
    propose_from_corrections(reviewer.store)
    lessons = list(map(lesson_of_taught, waiting_lessons(reviewer.store)))
    if _review_lessons(reviewer.store, lessons) and (reviewer.queue() or not lessons):
        _review_drafts(reviewer, to)


def _review_drafts(reviewer: Reviewer, to: Path | None) -> None:
    drafts = review_queue(reviewer)
    queue, without_remedy = (
        [each for each in drafts if each.has_remedy],
        [each for each in drafts if not each.has_remedy],
    )
    if not drafts:
        say("No drafts are waiting.")
        return
    if _review_in_turn(reviewer, queue, to) and without_remedy:
        say(
            f"\n{count(len(without_remedy), 'draft')} with no known remedy. If you know one, you can write it in.",
            "bold",
        )
        if not queue or _ask("Go through these too? [y]es [n]o", ("yes", "no"), "no") == "yes":
            _review_in_turn(reviewer, without_remedy, to)
    if waiting := len(reviewer.queue()):
        say(f"\n{count(waiting, 'draft')} left. `hotstove review approve ID` or `reject ID` decides one.")


def _review_in_turn(reviewer: Reviewer, queue: list[Skill], to: Path | None) -> bool:
    """Offer each draft in turn. Return false if the person stopped before the end."""
    for number, skill in enumerate(queue, 1):
        say(f"\nDraft {number} of {len(queue)}", "bold")
        try:
            if not _review_one(reviewer, skill, to):
                return False
        except StoreError:
            raise
        except HotstoveError as error:
            warn(f"Skipped: {error}")
        left = len(queue) - number
        if (
            left
            and number % AT_A_TIME == 0
            and _ask(f"{left} more. Go on? [y]es [n]o", ("yes", "no"), "no") != "yes"
        ):
            return False
    return True


def _review_one(reviewer: Reviewer, skill: Skill, to: Path | None) -> bool:
    """Show one draft, and carry out the person's answer. Return false if they want to stop."""
    while True:
        skill, problem = reviewer.last_readable(reviewer.find(skill.id))
        targets = reviewer.targets(skill, to)
        _show(reviewer, skill, targets)
        if problem:
            warn(f"{problem}\nThis is the draft as it was before. You can edit it or reject it.")
        answer = _ask("[a]pprove [t]rial [e]dit [r]eject [s]kip [q]uit", _ANSWERS, "skip")
        if answer == "edit":
            skill = edit_draft(reviewer, skill)
            continue
        if answer in ("approve", "trial"):
            accepted = _accepts_risk(skill)
            approved = reviewer.approve(as_read(reviewer, skill), targets, "", answer == "trial", accepted)
            _print_outcome(reviewer.store, approved)
        elif answer == "reject":
            _print_outcome(reviewer.store, reviewer.reject(as_read(reviewer, skill)))
        _warn_of_files(reviewer)
        return answer not in ("quit", None)


def _warn_of_files(reviewer: Reviewer) -> None:
    while reviewer.left:
        warn(f"Warning: {reviewer.left.pop(0)}")


def _ask(question: str, answers: tuple[str, ...], default: str, whole: bool = False) -> str | None:
    """Ask until the person types the start of an answer, or return None at the end of the input.

    With `whole`, ask once, and return `default` unless they type an answer in full.
    """
    while True:
        try:
            typed = click.prompt(question, default=default).strip().lower()
        except click.Abort:
            say()
            return None
        if whole:
            return typed if typed in answers else default
        if chosen := [answer for answer in answers if typed and answer.startswith(typed)]:
            return chosen[0]
        say(f"Type one of: {', '.join(answers)}.")


def _accepts_risk(skill: Skill) -> bool:
    return skill.risk == "high" and _accepts(in_words(skill.risk_reason))


def _accepts(risk: str) -> bool:
    question = f"It is high risk: it {risk}. Type accept to go on"
    return _ask(question, ("accept", "no"), "no", whole=True) == "accept"


def _show(reviewer: Reviewer, skill: Skill, targets: list[Path], with_text: bool = True) -> None:
    if with_text:
        text = styled(with_status(skill.text, "active").rstrip())
        text.highlight_regex(r"(?m)^#+ .*$", "bold")
        console().print(
            Panel(text, title=Text(skill.id), title_align="left", border_style="dim", expand=False)
        )
    print_proof(show_proof(reviewer.store, skill))
    if skill.revises:
        say(f"It is a revision, and replaces the active skill {skill.revises}.")
    if skill.kind == "belief":
        say(f"Once it is approved, every run in {skill.project} is told of it.")
    else:
        if skill.project:
            say(f"It is for the project {skill.project}.")
        say("Approval publishes it to:" + "".join(f"\n  {path}" for path in targets))
        for problem in filter(None, map(link_problem, targets)):
            warn(f"{problem}. It cannot be published there: choose a real folder with --to.")


def _print_outcome(store: Store, skill: Skill) -> None:
    told = {
        "rejected": f"Rejected {skill.name}. It will not be drafted again, and no agent is told its fix.",
        "retired": f"Retired {skill.name}. No agent is told its fix again. Its history stays.",
        "trial": f"{skill.name} is on trial. It is published if it helps; `hotstove skills` shows how it stands.",
        "active": f"{'Approved' if skill.kind == 'belief' else 'Published'} {skill.name}.",
    }
    say(told[skill.status], "green" if skill.status == "active" else "")
    if ahead := waits_for(store, skill):
        say(f"It waits for room, behind the trials of {' and '.join(ahead)}.")
