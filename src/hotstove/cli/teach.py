"""`hotstove teach`."""

import os
import sys
from collections import Counter

import click

from hotstove.cli.common import json_option, open_store, resolve_project
from hotstove.cli.output import print_json, print_table, say
from hotstove.errors import InputError
from hotstove.lessons import teaching
from hotstove.lessons.listing import lesson_of_taught
from hotstove.lessons.proposals import propose_for_agent
from hotstove.lessons.taught import words_of
from hotstove.machine.projects import find_project, short_name, this_machine
from hotstove.messages.wording import count
from hotstove.privacy.terminal import one_line
from hotstove.reports.listings import show_lesson
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson

SHOWN_CALLS = 10


@click.command()
@click.argument("text")
@click.option(
    "--avoid", metavar="COMMAND", multiple=True, help="Hold calls of this command or tool. You can repeat it."
)
@click.option("--use", metavar="COMMAND", default="", help="What to use instead.")
@click.option(
    "--scope",
    type=click.Choice(["project", "machine"]),
    default="project",
    help="This project (the default), or every project on this machine.",
)
@click.option("--project", metavar="NAME", help="Teach another project than the one that you are in.")
@click.option("--propose", is_flag=True, help="Save it to wait for a person's review. An agent may do this.")
@click.option("--yes", is_flag=True, help="Save it without asking.")
@json_option
def teach(
    text: str,
    avoid: tuple[str, ...],
    use: str,
    scope: str,
    project: str | None,
    propose: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Add a lesson of your own, such as "This repository uses pnpm."

    The next run is told it. With --avoid, calls of that command are held:

    \b
        hotstove teach "This repository uses pnpm." --avoid "npm install" --use "pnpm install"
    """
    if project is not None and scope == "machine":
        raise InputError("--project and --scope machine contradict each other; give only one")
    store = open_store()
    name = "" if scope == "machine" else _project(store, project)
    lesson = teaching.new_lesson(text, avoid, use, project=name, machine=this_machine())
    matches = teaching.would_have_held(store, lesson)
    if not as_json:
        _print_preview(lesson, matches)
    if not (yes or propose):
        if as_json or not sys.stdin.isatty():
            raise InputError(
                "nothing was saved, because there is no terminal to ask in. Add --yes to save it."
            )
        click.confirm("Save it?", default=True, abort=True)
    lesson = (propose_for_agent if propose else teaching.teach)(store, lesson)
    if as_json:
        print_json(
            show_lesson(lesson_of_taught(lesson)) | {"would_have_held": [each._asdict() for each in matches]}
        )
    elif not propose:
        say(f"Saved as {lesson.id}. To take it back: `hotstove review retire {lesson.id}`", "green")
    elif lesson.status == "draft":
        say(
            f"Proposed as {lesson.id}. No agent is told it until a person runs `hotstove review approve {lesson.id}`."
        )
    else:
        say(f"Nothing was proposed: the lesson {lesson.id} has this text, and is {lesson.status}.")


def _project(store: Store, given: str | None) -> str:
    if given is None or os.path.isdir(given):
        return find_project(os.path.abspath(given or ".")).name
    return resolve_project(store, given) or given


def _print_preview(lesson: TaughtLesson, matches: list[teaching.Match]) -> None:
    say(f"Agents {f'in {short_name(lesson.project)}' if lesson.project else 'on this machine'} will be told:")
    say(f"  {words_of(lesson)}", "bold")
    if lesson.avoid:
        print_held_calls(matches)


def print_held_calls(matches: list[teaching.Match]) -> None:
    if not matches:
        say("It would have held none of the recorded calls.")
        return
    runs, calls = {each.run_id for each in matches}, Counter(one_line(each.call, 100) for each in matches)
    say(f"It would have held {count(len(matches), 'recorded call')} in {count(len(runs), 'run')}:")
    print_table(("Times=", "Call"), ((str(times), call) for call, times in calls.most_common(SHOWN_CALLS)))
    if len(calls) > SHOWN_CALLS:
        say(f"and {count(len(calls) - SHOWN_CALLS, 'other command')}.")
