"""`hotstove score` shows how often agents repeated a failure that was already known."""

import click

from hotstove.cli.common import json_option, open_store, project_option, resolve_project
from hotstove.cli.output import print_json, print_table, say
from hotstove.messages.wording import count
from hotstove.reports.listings import Json
from hotstove.reports.score import NAME, report

SHOWN = 10


@click.command()
@click.argument("run_id", metavar="[RUN_ID]", required=False)
@project_option
@json_option
def score(run_id: str | None, project: str | None, as_json: bool) -> None:
    """Show how agents dealt with known failures, by run and over time."""
    store = open_store()
    scored = store.decisions.scored(resolve_project(store, project))
    scores = report([row for row in scored if run_id in (None, row.run_id)])
    if as_json:
        print_json(scores)
    elif not scores["encounters"]:
        say("No agent has met a known failure yet.")
    else:
        say(f"{NAME}: {scores['score']:.2f} over {count(scores['encounters'], 'encounter')}", "bold")
        _print("Day", "day", scores["days"][-SHOWN:])
        _print("Run", "run", scores["runs"][-SHOWN:])


def _print(title: str, field: str, groups: list[Json]) -> None:
    say()
    print_table(
        (title, "Score>", "Changed or met (1.0)>", "Asked (0.5)>", "Repeated (0.0)>"),
        ((g[field], f"{g['score']:.2f}", g["changed_or_met"], g["asked"], g["repeated"]) for g in groups),
    )
