"""`hotstove share`."""

import difflib
import os
import sys

import click

from hotstove.cli.common import json_option, open_store
from hotstove.cli.output import print_json, say, warn
from hotstove.errors import InputError, NotFound
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.listing import all_lessons, find_lesson, lesson_of_skill
from hotstove.lessons.shared_loading import load_for_a_command
from hotstove.lessons.shared_names import SHARED_FILE
from hotstove.lessons.sharing import Change, Plan, carry_out, plan_sharing, shared_by_default
from hotstove.machine.projects import find_project
from hotstove.messages.wording import count, listed
from hotstove.risk.reasons import in_words
from hotstove.store.store import Store

_STYLES = {"+": "green", "-": "red"}


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--agents-md", is_flag=True, help="Also keep them in AGENTS.md, for agents without hotstove.")
@click.option("--yes", is_flag=True, help="Write without asking.")
@json_option
def share(ids: tuple[str, ...], agents_md: bool, yes: bool, as_json: bool) -> None:
    """Write lessons to .hotstove/lessons.toml, for everyone who clones the project.

    With no ID, it shares the project's taught and approved lessons. It exits with 1 if it had to leave one out.
    """
    store, project = open_store(), find_project(os.getcwd())
    load_for_a_command(store, project.root)
    if ids:
        lessons = list({each.id: each for each in (_find(store, name) for name in ids)}.values())
    else:
        lessons = shared_by_default(store, all_lessons(store, project.name), project.name)
    plan = plan_sharing(store, project, lessons, agents_md)
    if ids and plan.refused:
        raise InputError("\n".join(("nothing was shared.", *plan.refused)))
    for refusal in plan.refused:
        warn(refusal)
    for change in () if as_json else plan.changes:
        _print_change(change)
    for lesson, entry in plan.shared:
        if entry.lesson.status == "draft":
            warn(
                f"The lesson {lesson.id} is high risk: it {in_words(entry.lesson.risk_reason)}. In a clone it is "
                "not told and holds nothing until that user approves it. Teach it without the risky advice "
                "if it should apply at once."
            )
    if plan.changes and not yes:
        if as_json or not sys.stdin.isatty():
            raise InputError(
                "nothing was shared, because there is no terminal to ask in. Add --yes to share."
            )
        click.confirm("Write this?", default=True, abort=True)
    carry_out(store, project, plan)
    if as_json:
        shared = [{"id": entry.lesson.id, "was": lesson.id} for lesson, entry in plan.shared]
        print_json({"shared": shared, "refused": plan.refused, "files": [each.name for each in plan.changes]})
    else:
        _print_outcome(plan)
    if plan.refused:
        raise click.exceptions.Exit(1)


def _find(store: Store, reference: str) -> Lesson:
    if lesson := find_lesson(store, reference) or lesson_of_skill(store, reference):
        return lesson
    raise NotFound(f"no lesson has the id `{reference}`. `hotstove lessons` lists them.")


def _print_change(change: Change) -> None:
    say(change.name, "bold")
    for line in list(difflib.unified_diff(change.before.splitlines(), change.after.splitlines(), n=2))[2:]:
        if not line.startswith("@@"):
            say(f"{line[0]} {line[1:]}".rstrip(), _STYLES.get(line[0], "dim"))
    say()


def _print_outcome(plan: Plan) -> None:
    if plan.changes:
        shared = f"Shared {count(len(plan.shared), 'lesson')}. " if plan.shared else ""
        say(
            f"{shared}Commit {listed([each.name for each in plan.changes])} for your team to get it.", "green"
        )
    elif not plan.refused:
        say(f"There is nothing new for {SHARED_FILE}. `hotstove teach` adds a lesson.")
