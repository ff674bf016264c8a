"""`hotstove causes` lists why calls fail. `hotstove brief` shows what the next run would be told."""

import os

import click
from rich.text import Text

from hotstove.cli.cause_titles import CauseTitles
from hotstove.cli.common import (
    json_option,
    open_store,
    open_store_with_shared_lessons,
    project_option,
    resolve_project,
)
from hotstove.cli.cost_columns import CostColumns
from hotstove.cli.endings import print_ending, print_endings
from hotstove.cli.output import RISK_STYLES, moment, print_example, print_json, print_table, say, styled, warn
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.briefing import compose
from hotstove.machine.projects import find_project, short_name, this_machine
from hotstove.messages.wording import count, sentence
from hotstove.privacy.terminal import one_line
from hotstove.reports import costs
from hotstove.reports.listings import Json, find_cause, list_causes, show_cause
from hotstove.reports.project_names import shown_names
from hotstove.settings import load_settings
from hotstove.store.runs import RunRow

SHOWN_CAUSES = 30
LONG_FIX = 40  # characters
_SCOPES = {
    "run": "work in progress",
    "project": "a matter of the project",
    "machine": "a matter of the machine",
}


@click.command()
@click.argument("cause_id", metavar="[ID]", required=False)
@click.option(
    "--all", "everything", is_flag=True, help="List every cause, also ignored ones and work in progress."
)
@project_option
@json_option
def causes(cause_id: str | None, everything: bool, project: str | None, as_json: bool) -> None:
    """List the causes of failures, the costliest first, or show one with its examples."""
    store = open_store()
    catch_up(store)
    project = resolve_project(store, project)
    if cause_id is not None:
        detail = show_cause(store, find_cause(store, cause_id), project)
        print_json(detail) if as_json else _print_cause(detail, shown_names(store))
        return
    tallies = store.history.tallies(project)
    if as_json:
        print_json(list_causes(store, tallies))
        return
    if not tallies:
        say("No failure has been recorded. `hotstove scan` learns from your agents' transcripts.")
        return
    tallies = costs.ranked(tallies)
    lasting = [tally for tally in tallies if tally.cause.scope != "run" and not tally.cause.ignored]
    shown = tallies if everything else (lasting or tallies)[:SHOWN_CAUSES]
    print_causes(list_causes(store, shown), CauseTitles(store, project))
    more = f" --all adds {len(tallies) - len(shown):,} more." if len(shown) < len(tallies) else ""
    say(f"\n`hotstove causes ID` shows one in full.{more}")


@click.command()
@click.option(
    "--project", metavar="NAME", help="For this project, by name or folder, not the one you are in."
)
@click.option(
    "--machine", metavar="NAME", help="For this machine. Default: this one, if the project ran here."
)
@json_option
def brief(project: str | None, machine: str | None, as_json: bool) -> None:
    """Print what the next run would be told before its first call."""
    store = open_store_with_shared_lessons()
    here = find_project(os.getcwd())
    name = resolve_project(store, project) or here.name
    if machine is None:
        machines = store.runs.machines(name)
        machine = machines[0] if project and machines and this_machine() not in machines else this_machine()
    run = RunRow("", name, machine, here.root if name == here.name else "", 0, 0)
    catch_up(store)
    briefing, _ = compose(
        store,
        load_settings(run.root if machine == this_machine() else ""),
        run,
        live=machine == this_machine(),
    )
    if as_json:
        print_json({"text": briefing.text, "causes": briefing.causes})
    elif briefing.text:
        say(briefing.text)
        if copy := store.team.copy(name, machine):
            warn(
                f"This includes the team's lessons from {copy.server}. `hotstove lessons` marks them.", "dim"
            )
    else:
        others = [shown for each, shown in shown_names(store).items() if each and each != name]
        hint = (
            f" For another project: `hotstove brief --project {others[0]}`" if others and not project else ""
        )
        warn(f"Nothing is worth telling the next run in {short_name(name)}.{hint}", "dim")


def print_causes(listed: list[Json], titles: CauseTitles) -> None:
    """Print a table of causes, and how to end the first ones. A long fix that several of them share is written out once."""
    first_with = {cause["fix"]["text"]: cause["id"] for cause in reversed(listed) if cause["fix"]}
    cost = CostColumns(listed)
    print_table(
        ("ID=", "Cause", "Runs>", *cost.headers, "What fixed it"),
        (
            (
                Text(cause["id"], "dim"),
                titles.of(cause),
                cause["runs"],
                *cost.cells(cause),
                _fix(cause, first_with) if cause["fix"] else Text("none known", "dim"),
            )
            for cause in listed
        ),
    )
    cost.print_note()
    print_endings(listed, titles)


def _fix(cause: Json, first_with: dict[str, str]) -> Text:
    fix = cause["fix"]
    first = first_with[fix["text"]]
    is_repeat = first != cause["id"] and len(fix["text"]) > LONG_FIX
    text = styled(f"the same as for {first}" if is_repeat else fix["text"]).append(
        f" ({fix['worked']}/{fix['tried']})", "dim"
    )
    return text if fix["risk"] == "low" else text.append(f" {fix['risk']} risk", RISK_STYLES[fix["risk"]])


def _print_cause(cause: Json, project_names: dict[str, str]) -> None:
    say(sentence(cause["summary"]), "bold")
    where = f" of {project_names.get(cause['project'], cause['project'])}" if cause["project"] else ""
    say(
        f"{count(cause['failures'], 'failure')} in {count(cause['runs'], 'run')}{where}. "
        f"It is {cause['state']}, and {_SCOPES[cause['scope']]}.\nIt cost {costs.in_words(cause)}."
    )
    if note := costs.note(cause):
        say(note, "dim")
    if cause["merged_into"]:
        say(f"It is merged into {cause['merged_into']}, which counts its failures.")
    if cause["merged"]:
        say(f"It also counts {', '.join(cause['merged'])}, which a person merged into it.")
    print_ending(cause)
    say("\nWhy these are grouped", "bold")
    say(f"  All have the kind `{cause['kind']}` and the subject `{cause['subject']}`.")
    say(f"  Recognised by: {'; '.join(cause['grouping']['rules'])}.")
    say("\nWhat fixed it", "bold")
    for fix in cause["fixes"]:
        say(
            f"  {sentence(fix['text'])}: worked in {fix['worked']} of {count(fix['tried'], 'run')} (lesson {fix['lesson']})."
        )
        if fix["tried_in_all"] != fix["tried"]:
            in_all = f"{fix['worked_in_all']} of {count(fix['tried_in_all'], 'run')}"
            say(f"    With the runs that used it without meeting this cause, it worked in {in_all}.")
        say(f"    {sentence(fix['risk'])} risk: it {fix['reason']}.", RISK_STYLES[fix["risk"]])
        print_example(fix["text"], fix["failed_call"], fix["next_call"], indent=4)
    if not cause["fixes"]:
        say("  No fix is known.")
    if cause["examples"]:
        say("\nExamples", "bold")
    for example in cause["examples"]:
        hidden = ", reported as a success" if example["reported_ok"] else ""
        when = moment(example["at"]) if example["timed"] else "date unknown"
        say(f"  {when}  {example['run']}{hidden}", "dim")
        say(f"    $ {example['call']}\n    > {one_line(example['error'], 200)}")
    for skill in cause["skills"]:
        say(f"\nIts skill: `hotstove skills {skill}`")
