"""`hotstove scan` learns from transcripts, and reports the mistakes that cost the most."""

import os
import shlex
from pathlib import Path

import click

from hotstove._support.worker import Worker, has_a_spare_core
from hotstove.cli.cause_titles import CauseTitles
from hotstove.cli.causes import print_causes
from hotstove.cli.common import json_option, open_memory, settings
from hotstove.cli.lessons import review_step
from hotstove.cli.output import print_json, say
from hotstove.cli.skills import pick_up_handwritten, print_drafts_without_remedy
from hotstove.cli.transcript_files import (
    chosen_files,
    paths_argument,
    read_with_progress,
    report_skips,
    skips_as_json,
)
from hotstove.learning.in_bulk import catch_up_in_bulk
from hotstove.lessons.listing import all_lessons
from hotstove.lessons.proposals import propose_from_corrections, waiting_lessons
from hotstove.machine.projects import find_project, this_machine
from hotstove.memory import store_of
from hotstove.messages.wording import count
from hotstove.pipeline.projects import unite_projects
from hotstove.reports import costs
from hotstove.reports.listings import list_causes
from hotstove.reports.project_names import shown_names
from hotstove.reports.trend import trend_of
from hotstove.skills.drafting import draft_skills
from hotstove.store.store import Store
from hotstove.transcripts.scanning import Scan

SHOWN_CAUSES = 10


@click.command()
@paths_argument
@json_option
def scan(paths: tuple[Path, ...], as_json: bool) -> None:
    """Learn from transcripts: files, folders, or those of the installed agents."""
    memory = open_memory(live=False)
    store, files = store_of(memory), chosen_files(paths)
    with Worker(has_a_spare_core()) as worker:
        job = Scan(memory, worker)
        read_with_progress(files, job.read)
        worker.finish()
        unite_projects(store, this_machine())
        catch_up_in_bulk(store, worker)
    drafts = draft_skills(store, settings())
    pick_up_handwritten(store)
    propose_from_corrections(store)
    report_skips(job.skips)
    if as_json:
        counts = {"runs": job.runs, "calls": job.calls, "failures": job.failures, "drafts": len(drafts)}
        print_json(counts | skips_as_json(job.skips))
        return
    if job.calls:
        in_runs = f" in {count(job.runs, 'run')}" if job.runs else ""
        say(f"Read {count(job.calls, 'new call')}{in_runs}; {job.failures:,} failed.", "bold")
    elif job.skips.count:
        say("Nothing new was read. What was skipped may hold calls.", "bold")
    elif files:
        say(f"No new calls in {count(len(files), 'file')}.", "bold")
    first_cause = _print_causes(store)
    if own_cost := costs.own_cost_in_words(costs.own_cost(store, None)):
        say(f"{own_cost}\n")
    _print_next_steps(store, first_cause)


def _print_causes(store: Store) -> str | None:
    """Print the costliest causes, and return the id of the first."""
    tallies = store.history.tallies()
    lasting = [tally for tally in tallies if tally.cause.scope != "run" and not tally.cause.ignored]
    recurring = costs.came_back(tallies)
    if not lasting:
        if tallies:
            say("Every failure was work in progress, such as a red test. There is nothing to learn from yet.")
        return None
    if recurring:
        say(
            f"{trend_of(store, None).total.repeats:,} of {count(sum(t.failures for t in tallies), 'failure')} repeated a "
            f"mistake of an earlier run. These mistakes cost {costs.in_words(costs.figures_of(recurring))}:"
        )
    else:
        say("No mistake has come back in a second run. These were made once:")
    shown = costs.ranked(recurring or lasting)[:SHOWN_CAUSES]
    say()
    print_causes(list_causes(store, shown), CauseTitles(store))
    say()
    if len(recurring) > len(shown):
        say(f"{len(recurring) - len(shown):,} more are in `hotstove causes`.")
    return shown[0].cause.id


def _print_next_steps(store: Store, first_cause: str | None) -> None:
    steps = []
    if lesson := next((each for each in all_lessons(store) if each.status == "active"), None):
        steps.append(
            f"`hotstove brief{_project_flag(store, lesson.projects)}` shows what the next run is told."
        )
    if step := review_step(store.skills.count_drafts(), len(waiting_lessons(store))):
        steps.append(step)
    if first_cause and not steps:
        steps.append(f"`hotstove causes {first_cause}` shows the first of them in full.")
    for label, step in zip(("Next", "Then"), steps, strict=False):
        say(f"{label}: {step}", "bold")
    print_drafts_without_remedy(store.skills.count_drafts(with_remedy=False))


def _project_flag(store: Store, projects: tuple[str, ...]) -> str:
    """Name one of the lesson's projects, unless the user is already in one."""
    if not any(projects) or find_project(os.getcwd()).name in projects:
        return ""
    name = next(filter(None, projects))
    return f" --project {shlex.quote(shown_names(store).get(name, name))}"
