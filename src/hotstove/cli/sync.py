"""`hotstove sync` exchanges with the team's server now."""

import os
from typing import Any

import click

from hotstove.cli.common import json_option, open_store, settings
from hotstove.cli.output import print_json, say, warn
from hotstove.errors import InputError
from hotstove.machine.projects import find_project, this_machine
from hotstove.messages.wording import code, count, sentence
from hotstove.team import exchange
from hotstove.team.connection import ServerError, is_sent
from hotstove.team.sending import waiting


@click.command()
@json_option
def sync(as_json: bool) -> None:
    """Send waiting runs to the team's server, and fetch its lessons."""
    chosen, store = settings(), open_store()
    try:
        server = exchange.server_for(store, chosen)
    except ServerError as error:
        raise InputError(str(error)) from None
    here = find_project(os.getcwd()).name
    if not chosen.send_projects:
        raise InputError(f"{exchange.NONE_LISTED} This project is {code(here)}.")
    projects = [each for each in dict.fromkeys((here, *store.runs.projects())) if is_sent(chosen, each)]
    sent, received = exchange.sync(store, chosen, projects, this_machine())
    problems = list(
        dict.fromkeys(filter(None, (step.attempt.problem for step in (sent, *received.values()))))
    )
    left = waiting(store, chosen)
    result: dict[str, Any] = {
        "ok": not problems and not left.problems,
        "server": server.url,
        "sent": {name: sent.counts.get(name, 0) for name in ("runs", "calls", "proposals", "forgotten")},
        "received": {project: step.counts for project, step in received.items() if not step.attempt.problem},
        "waiting": {"runs": left.runs, "calls": left.calls},
        "problems": problems or list(left.problems),
    }
    if as_json:
        print_json(result)
    else:
        _tell(result)
        if here not in projects:
            say(f"This project, {code(here)}, is not in `send_projects`, so it stays on this machine.")
    if not result["ok"]:
        raise click.exceptions.Exit(1)


def _tell(result: dict[str, Any]) -> None:
    sent, left = result["sent"], result["waiting"]
    for problem in result["problems"]:
        warn(sentence(problem), "red")
    if sent["runs"]:
        say(f"Sent {count(sent['calls'], 'new call')} of {count(sent['runs'], 'run')} to {result['server']}.")
    if sent["proposals"]:
        say(f"Sent {count(sent['proposals'], 'proposed lesson')} for review.")
    if sent["forgotten"]:
        say(f"The server left out {count(sent['forgotten'], 'run')} that a person made it forget.")
    for project, copy in result["received"].items():
        say(
            f"The team has {count(copy['lessons'], 'lesson')} and {count(copy['skills'], 'skill')} for {project}."
        )
        for text in copy["left"]:
            warn(text)
    if left["runs"]:
        say(
            f"Still to send: {count(left['calls'], 'call')} of {count(left['runs'], 'run')}. Nothing is lost."
        )
    else:
        say("No run waits to be sent.")
