"""`hotstove runs` lists the predicted runs, and shows the packets of one."""

import click
import yaml

from hotstove.cli.common import json_option, open_memory, project_option, resolve_project
from hotstove.cli.output import moment, print_json, print_table, say
from hotstove.memory import protocol_context
from hotstove.predictions.listing import list_runs, show_run
from hotstove.privacy.terminal import one_line, plain
from hotstove.reports.listings import Json

SHOWN_RUNS = 30
_WAITING = {"open": "open: needs a memory", "operator": "needs an operator", "started": "not observed"}


@click.command()
@click.argument("run_id", metavar="[RUN_ID]", required=False)
@project_option
@json_option
def runs(run_id: str | None, project: str | None, as_json: bool) -> None:
    """List the predicted runs, or show all packets of one."""
    context = protocol_context(open_memory())
    if run_id is not None:
        shown = show_run(context.store, context.require_prediction(plain(run_id), "to show"))
        print_json(shown) if as_json else _print_packets(shown)
        return
    listed = list_runs(context.store, resolve_project(context.store, project))
    if as_json:
        print_json(listed)
    elif not listed:
        say("No run has been predicted. `hotstove run --help` shows the shortest way to start.")
    else:
        waiting = [each for each in listed[:-SHOWN_RUNS] if each["revisit"] or each["status"] == "open"]
        print_table(("When=", "Run", "Action", "Status", "Memory"), map(_row, waiting + listed[-SHOWN_RUNS:]))


def _row(run: Json) -> tuple[str, ...]:
    memory = run["memory"]["id"] if run["memory"] else ""
    note = " provisional: revisit" if run["revisit"] else ""
    return (
        moment(run["at"]),
        run["run_id"],
        one_line(run["action"], 80),
        _WAITING.get(run["status"]) or run["status"],
        memory + note,
    )


def _print_packets(shown: Json) -> None:
    say(f"{shown['run_id']}: {_WAITING.get(shown['status'], shown['status'])}", "bold")
    for packet in shown["packets"]:
        say(f"\n{packet['kind'].title()}, {moment(packet['at'])}", "bold")
        fields = {
            k: v
            for k, v in packet.items()
            if k not in ("kind", "at", "run_id") and v not in ("", [], {}, None)
        }
        say(yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=1000).rstrip())
