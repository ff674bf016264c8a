"""The protocol's stages as commands: `predict`, `observe`, `remember`, `met`, `decide` and `closeout`."""

from typing import Any

import click

from hotstove._support.files import name_of, read_text
from hotstove.cli.common import json_option, open_memory
from hotstove.cli.output import print_json, say
from hotstove.memory import protocol_context
from hotstove.predictions.beliefs import propose_belief
from hotstove.predictions.closeout import LABELS
from hotstove.predictions.loading import MAX_BYTES, fields_of
from hotstove.predictions.statements import OPERATOR_DECISIONS

EXIT_CODES = {"proceed": 0, "do-not-repeat": 3, "operator": 4}

packet_argument = click.argument("file", metavar="FILE")
lang_option = click.option(
    "--lang", type=click.Choice(list(LABELS)), default="en", help="The closeout's language."
)


def read_packet(file: str) -> dict[str, Any]:
    return fields_of(read_text(file, MAX_BYTES), name_of(file))


@click.command()
@packet_argument
@json_option
def predict(file: str, as_json: bool) -> None:
    """Say what an action will do, and hear whether to go on. FILE is YAML or JSON; - is stdin.

    Exits with 3 if the action must not be repeated, and 4 if an operator must decide.
    """
    prediction = open_memory().predict(read_packet(file))
    print_json(prediction._asdict()) if as_json else say(prediction.reason)
    raise click.exceptions.Exit(EXIT_CODES[prediction.decision])


@click.command()
@packet_argument
@click.option("--prediction", metavar="FILE", help="The prediction again, to run its checks.")
@json_option
def observe(file: str, prediction: str | None, as_json: bool) -> None:
    """Compare what happened with the prediction. Exits with 1 if a failure memory is needed."""
    again = read_packet(prediction) if prediction else None
    observation = open_memory().observe(read_packet(file), prediction=again)
    print_json(observation.as_json()) if as_json else say(observation.reason)
    raise click.exceptions.Exit(int(observation.needs_memory))


@click.command()
@packet_argument
@json_option
def remember(file: str, as_json: bool) -> None:
    """Write the failure memory of an observed run.

    FILE is YAML or JSON, and - is stdin. Give `retry_condition`, `avoid_rule` or both:

    \b
        run_id: deploy-1
        inferred_reason: the script skips the copy while deploy.lock exists
        retry_condition: {absent: deploy.lock}
    """
    remembered = open_memory().remember(read_packet(file))
    if as_json:
        print_json(remembered._asdict())
        return
    say(f"The failure memory {remembered.id} is written, and the run is closed.")
    if remembered.provisional:
        say("It is provisional, since its reason is unknown. Once you know it, remember the run again.")
    if remembered.belief:
        say(f"The belief {remembered.belief} waits for a person: `hotstove review`")


@click.command()
@click.argument("memory_id", metavar="MEMORY")
@click.option("--evidence", required=True, metavar="TEXT", help="How you know.")
def met(memory_id: str, evidence: str) -> None:
    """State that a written memory's retry condition is met."""
    open_memory().met(memory_id, evidence)
    say("That is recorded, and covers one more try.")


@click.command()
@click.argument("reference", metavar="RUN_ID|MEMORY")
@click.argument("decision", type=click.Choice(OPERATOR_DECISIONS))
@click.option("--why", required=True, metavar="TEXT", help="Kept with the decision.")
def decide(reference: str, decision: str, why: str) -> None:
    """As the operator: allow one more try, deny it, or drop the memory."""
    open_memory().decide(reference, decision, why)
    say({"allow": "Allowed one more try.", "deny": "Denied.", "drop": "Dropped the memory."}[decision])


@click.command()
@click.argument("memory_id", metavar="MEMORY")
@click.option("--text", default="", help="The belief. Default: the memory's reason and avoid rule.")
def believe(memory_id: str, text: str) -> None:
    """Propose a failure memory as a lasting belief about its project."""
    draft = propose_belief(protocol_context(open_memory()), memory_id, text)
    say(f"The belief {draft.id} waits for a person: `hotstove review`")


@click.command()
@click.argument("run_id")
@lang_option
@json_option
def closeout(run_id: str, lang: str, as_json: bool) -> None:
    """Sum a run up in five lines. Exits with 1 while it lacks a failure memory that it needs."""
    lines = open_memory().closeout(run_id, lang)
    print_json(lines._asdict()) if as_json else say(lines.text)
    raise click.exceptions.Exit(int(lines.is_open))
