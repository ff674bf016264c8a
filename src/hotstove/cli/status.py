"""`hotstove status` sums up the store: failure rates, costs, holds and waiting drafts."""

import os

import click
from rich.text import Text

from hotstove.cli.cause_titles import CauseTitles
from hotstove.cli.common import json_option, open_store, project_option, resolve_project
from hotstove.cli.cost_columns import CostColumns
from hotstove.cli.endings import print_endings
from hotstove.cli.lessons import review_step
from hotstove.cli.output import moment, print_json, print_table, say
from hotstove.cli.skills import print_drafts_without_remedy
from hotstove.learning.catching_up import catch_up
from hotstove.lessons.proposals import propose_from_corrections, waiting_lessons
from hotstove.machine.projects import find_project, this_machine
from hotstove.messages.wording import code, count, percent
from hotstove.privacy.terminal import one_line
from hotstove.reports import costs
from hotstove.reports.listings import Json, list_causes
from hotstove.reports.score import flags
from hotstove.reports.trend import trend_of, weeks_of
from hotstove.settings import load_settings, read_choices
from hotstove.store.store import Store

SHOWN_TOOLS = 10
SHOWN_ERRORS = 5
SHOWN_WEEKS = 8
BAR_WIDTH = 24
MAX_FLAGS = 100


@click.command()
@project_option
@json_option
def status(project: str | None, as_json: bool) -> None:
    """Show use and failure rate for each tool, what failures cost, and the trend."""
    store = open_store()
    project = resolve_project(store, project)
    report = _report(store, project)
    if as_json:
        print_json(report)
    elif report["calls"]:
        _print(report, CauseTitles(store, project))
    else:
        say("Nothing has been recorded. `hotstove scan` learns from your agents' transcripts.")
        _print_project_settings(report["project_settings"])


def _report(store: Store, project: str | None) -> Json:
    propose_from_corrections(store, project)
    roots = _roots(store, project)
    catch_up(store)
    tallies, trend = store.history.tallies(project), trend_of(store, project)
    lasting = [each for each in tallies if each.cause.scope != "run" and not each.cause.ignored]
    commonest = sorted(tallies, key=lambda tally: -tally.failures)[:SHOWN_ERRORS]
    return {
        "store": store.database.name,
        "runs": store.overview.count_runs(project),
        "calls": trend.total.calls,
        "failures": trend.total.failures,
        "repeats": trend.total.repeats,
        "tools": [tool._asdict() for tool in store.history.tool_use(project)],
        "errors": list_causes(store, commonest),
        "costliest": list_causes(store, costs.ranked(lasting)[:SHOWN_ERRORS]),
        "cost": costs.figures_of(tallies),
        "cost_of_recurring_causes": costs.figures_of(costs.came_back(tallies)),
        "own_cost": costs.own_cost(store, project),
        "trend": " ".join(filter(None, (trend.summary, trend.left_out))),
        "weeks": weeks_of(store, project),
        "drafts": store.skills.count_drafts(),
        "drafts_without_remedy": store.skills.count_drafts(with_remedy=False),
        "proposed_lessons": len(waiting_lessons(store, project)),
        "flagged_skills": [
            {"id": s.id, "name": s.name, "flag": s.flag}
            for s in store.skills.all("trial", "active")
            if s.flag
        ],
        "mode": load_settings(roots[0] if roots else "").mode,
        "project_settings": [
            {
                "file": each.source,
                "setting": each.line,
                "overruled_by": each.overruled_by,
                "turns_holds_off": each.turns_holds_off and not each.overruled_by,
            }
            for root in roots
            for each in read_choices(root)[0]
            if each.by_project and (root == roots[0] or (each.turns_holds_off and not each.overruled_by))
        ],
        **store.decisions.count_holds(project),
        "flags": flags(store.decisions.scored(project, below=0.5))[:MAX_FLAGS],
    }


def _roots(store: Store, project: str | None) -> list[str]:
    """The folders whose settings the report covers. The first is the one that it is mainly about."""
    here = find_project(os.getcwd())
    names = store.runs.projects() if project is None else [project]
    known = [root for name in names for root in store.runs.roots(name, this_machine())]
    return list(dict.fromkeys([here.root, *known] if project in (None, here.name) else known))


def _print_project_settings(chosen: list[Json]) -> None:
    for each in chosen:
        text = f"{each['file']} sets {code(each['setting'])}"
        if each["turns_holds_off"]:
            say(f"{text}, which turns holds off in that project.", "yellow")
        else:
            say(f"{text}, but {each['overruled_by']} overrules it." if each["overruled_by"] else f"{text}.")


def _print_causes(costliest: list[Json], commonest: list[Json], titles: CauseTitles) -> None:
    def cells(cause: Json) -> tuple[str, Text, int, int]:
        return cause["id"], titles.of(cause), cause["failures"], cause["runs"]

    if commonest:
        say()
        print_table(("ID=", "Commonest errors", "Failures>", "Runs>"), map(cells, commonest))
    if costliest:
        cost = CostColumns(costliest)
        say()
        print_table(
            ("ID=", "Costliest causes", "Failures>", "Runs>", *cost.headers),
            ((*cells(each), *cost.cells(each)) for each in costliest),
        )


def _print_costs(report: Json) -> None:
    cost, recurring = report["cost"], report["cost_of_recurring_causes"]
    say()
    if cost["calls_spent"]:
        say(f"All failures cost {costs.in_words(cost)}.")
    if recurring["calls_spent"]:
        say(f"Of that, causes that came back cost {costs.in_words(recurring)}.")
    own = costs.own_cost_in_words(report["own_cost"])
    say(own or costs.NO_OWN_COST)
    if note := f"{costs.note(cost)} {own and costs.OWN_COST_NOTE}".strip():
        say(note, "dim")


def _print(report: Json, titles: CauseTitles) -> None:
    say(
        f"{count(report['calls'], 'call')} in {count(report['runs'], 'run')}; {report['failures']:,} failed "
        f"({percent(report['failures'], report['calls'])}), {report['repeats']:,} for a cause met in an earlier run.\n",
        "bold",
    )
    print_table(
        ("Tool", "Calls>", "Failed>", "Rate>"),
        (
            (t["tool"], t["calls"], t["failures"], percent(t["failures"], t["calls"]))
            for t in report["tools"][:SHOWN_TOOLS]
        ),
    )
    _print_causes(report["costliest"], report["errors"], titles)
    _print_costs(report)
    print_endings(report["costliest"], titles)
    say(f"\n{report['trend']}")
    if report["weeks"]:
        _print_weeks(report["weeks"][-SHOWN_WEEKS:])
    if (earlier := len(report["weeks"]) - SHOWN_WEEKS) > 0:
        say(f"--json adds {count(earlier, 'earlier week')}.", "dim")
    unheld = f"; {report['would_have_held']:,} more would have been held" if report["would_have_held"] else ""
    say(f"\nThe guard is in {report['mode']} mode. It has held {count(report['held'], 'call')}{unheld}.")
    _print_project_settings(report["project_settings"])
    if report["flags"]:
        say("Score 0.0: an agent repeated a held call after it was told.", "red")
    for flag in report["flags"][:SHOWN_ERRORS]:
        say(f"  {moment(flag['at'])}  `hotstove why {flag['id']}`  {one_line(flag['call'], 60)}")
    for skill in report["flagged_skills"]:
        say(
            f"{skill['name']}: {skill['flag']}. To retire it: `hotstove review retire {skill['id']}`",
            "yellow",
        )
    if step := review_step(report["drafts"], report["proposed_lessons"]):
        say(f"\nNext: {step}", "bold")
    print_drafts_without_remedy(report["drafts_without_remedy"])


def _print_weeks(weeks: list[Json]) -> None:
    worst = max(week["failures"] / week["calls"] for week in weeks) or 1
    say()
    print_table(
        ("Week of=", "Runs>", "Calls>", "Repeats>", "All failures>", ""),
        (
            (
                w["week"],
                w["runs"],
                w["calls"],
                percent(w["repeats"], w["calls"]),
                percent(w["failures"], w["calls"]),
                "▇" * round(w["failures"] / w["calls"] / worst * BAR_WIDTH),
            )
            for w in weeks
        ),
    )
