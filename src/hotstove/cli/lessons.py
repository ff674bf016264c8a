"""`hotstove lessons` lists what agents can be told, and shows the evidence for one lesson."""

import click
from rich.text import Text

from hotstove.cli.common import json_option, open_store_with_shared_lessons, project_option, resolve_project
from hotstove.cli.output import RISK_STYLES, moment, print_example, print_json, print_table, say, styled
from hotstove.cli.skills import print_decision
from hotstove.errors import NotFound
from hotstove.lessons.listing import all_lessons, find_lesson
from hotstove.machine.projects import short_name
from hotstove.messages.wording import count, listed, sentence
from hotstove.reports.listings import Json, history_of, show_lesson
from hotstove.reports.project_names import shown_names

SHOWN_LESSONS = 30
SHOWN_RUNS = 5
_MEANINGS = {
    "active": "Agents are told it where it applies.",
    "trial": "It is on trial, so half of the runs are told it.",
    "draft": "No agent is told it until you approve it.",
    "rejected": "It was rejected, so no agent is told it.",
    "retired": "It was retired, or it stopped working, so no agent is told it.",
}


@click.command()
@click.argument("lesson_id", metavar="[ID]", required=False)
@click.option(
    "--all", "everything", is_flag=True, help=f"List every lesson, not only the first {SHOWN_LESSONS}."
)
@project_option
@json_option
def lessons(lesson_id: str | None, everything: bool, project: str | None, as_json: bool) -> None:
    """List what agents can be told, or show one lesson with its evidence."""
    store = open_store_with_shared_lessons()
    if lesson_id is not None:
        if (lesson := find_lesson(store, lesson_id)) is None:
            raise NotFound(f"no lesson has the id `{lesson_id}`. `hotstove lessons` lists them.")
        in_full = show_lesson(lesson) | {"history": history_of(store, lesson)}
        print_json(in_full) if as_json else print_lesson(in_full)
        return
    found = [
        show_lesson(each) | {"history": history_of(store, each)}
        for each in all_lessons(store, resolve_project(store, project))
    ]
    if as_json:
        print_json(found)
    elif not found:
        say("There are no lessons yet. `hotstove scan` learns them from your agents' transcripts.")
    else:
        names = shown_names(store)
        shown = found if everything else found[:SHOWN_LESSONS]
        print_table(("ID=", "Where", "Status=", "Lesson"), (_row(each, names) for each in shown))
        more = f" --all adds {len(found) - len(shown):,} more." if len(shown) < len(found) else ""
        say(f"\n`hotstove lessons ID` shows the evidence, and `hotstove review reject ID` strikes one.{more}")
        if proposed := sum(each["kind"] == "rule" and each["status"] == "draft" for each in found):
            say(f"Next: {review_step(0, proposed)}", "bold")


def review_step(skills: int, lessons: int) -> str:
    """Such as: `hotstove review` (2 drafted skills and 1 proposed lesson waiting). It is "" if nothing waits."""
    waiting = [
        count(number, name)
        for number, name in ((skills, "drafted skill"), (lessons, "proposed lesson"))
        if number
    ]
    return f"`hotstove review` ({' and '.join(waiting)} waiting)" if waiting else ""


def print_lesson(lesson: Json, with_status: bool = True) -> None:
    """Leave the status out when a decision is about to change it."""
    meaning = f" {_MEANINGS[lesson['status']]}" if with_status else ""
    say(lesson["text"], "bold")
    say(f"\n{sentence(lesson['origin'])} {lesson['kind']}, for {_where(lesson)}.{meaning}")
    say(f"{sentence(lesson['risk'])} risk: it {lesson['risk_reason']}.", RISK_STYLES[lesson["risk"]])
    if lesson["causes"]:
        say("\nIt is about" if lesson["kind"] == "warning" else "\nIt gets past", "bold")
        for cause in lesson["causes"]:
            say(f"  {cause['id']}  {sentence(cause['summary'])}")
    if runs := lesson["runs"]:
        others = max(len(runs), lesson["worked"]) - SHOWN_RUNS  # a team's lesson names only a few
        more = [f"{others} more"] if others > 0 else []
        say("\nEvidence", "bold")
        seen = (
            "You made this correction in"
            if lesson["kind"] == "rule"
            else f"It worked in {lesson['worked']} of"
        )
        say(f"  {seen} {count(lesson['tried'], 'run')}, last seen {moment(lesson['last_at'])}.")
        say(f"  Runs: {listed(runs[:SHOWN_RUNS] + more)}", "dim")
        print_example("", lesson["failed_call"] or "", lesson["worked_call"] or "", indent=2)
    if history := lesson.get("history"):
        say("\nHistory", "bold")
        for step in history:
            print_decision(step)
    if with_status and lesson["team"]:
        say(f"\nIt is the team's. Decide on it at {lesson['team']}/lessons")
    elif with_status:
        decision = "reject" if lesson["status"] in ("active", "trial") else "approve"
        say(
            f"\nTo {'strike it' if decision == 'reject' else 'have it told'}: `hotstove review {decision} {lesson['id']}`"
        )


def _where(lesson: Json) -> str:
    if lesson["scope"] == "machine":
        return "the machine"
    return short_name(lesson["project"]) if lesson["project"] else "its projects"


def _row(lesson: Json, project_names: dict[str, str]) -> tuple[Text | str, ...]:
    text = styled(lesson["text"])
    if lesson["team"]:
        text.append(" (team)", "dim")
    if lesson["risk"] == "high":
        text.append(" high risk", RISK_STYLES["high"])
    name = lesson["scope"] != "machine" and project_names.get(lesson["project"])
    return Text(lesson["id"], "dim"), name or _where(lesson).removeprefix("the "), lesson["status"], text
