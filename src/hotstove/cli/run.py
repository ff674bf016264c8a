"""`hotstove run` runs one command, and compares what it did with what was predicted."""

import os
import shlex
import time
from typing import Any

import click

from hotstove.cli.common import open_memory
from hotstove.cli.output import warn
from hotstove.cli.packets import EXIT_CODES, lang_option, read_packet
from hotstove.memory import protocol_context
from hotstove.predictions.packets import read_prediction
from hotstove.predictions.running import log_path, run_and_observe


@click.command(context_settings={"allow_interspersed_args": False})
@click.option(
    "--packet", "file", metavar="FILE", help="The prediction. The flags below add to it, or stand for it."
)
@click.option("--id", "run_id", help="The run's id. Default: the packet's, or a new one.")
@click.option("--action", metavar="TEXT", help="What the command is for. Default: the command.")
@click.option("--given", multiple=True, metavar="TEXT", help="A precondition.")
@click.option(
    "--expect", "text", multiple=True, metavar="TEXT", help="A result in plain words, for you to observe."
)
@click.option("--exists", multiple=True, metavar="PATH", help="Expect this path to exist.")
@click.option("--absent", multiple=True, metavar="PATH", help="Expect it not to.")
@click.option("--changed", multiple=True, metavar="PATH", help="Expect it to change.")
@click.option(
    "--contains", multiple=True, nargs=2, metavar="FILE TEXT", help="Expect this text in this file."
)
@click.option("--output-matches", multiple=True, metavar="REGEX", help="Expect the output to match.")
@click.option(
    "--check", "succeeds", multiple=True, metavar="COMMAND", help="Expect this to succeed afterwards."
)
@lang_option
@click.argument("argv", metavar="-- COMMAND...", nargs=-1, required=True, type=click.UNPROCESSED)
def run(
    file: str | None,
    run_id: str | None,
    action: str | None,
    given: tuple[str, ...],
    contains: tuple[tuple[str, str], ...],
    lang: str,
    argv: tuple[str, ...],
    **checks: tuple[str, ...],
) -> None:
    """Predict, run, observe and remember one command.

    Exits as the command did, but with 1 if it exited with 0 and a check failed. With 3 or 4 from the
    prediction, the command has not run.
    """
    expected: list[Any] = [{kind: value} for kind, values in checks.items() for value in values]
    expected += [{"file": path, "contains": text} for path, text in contains]
    if not (file or expected):
        raise click.UsageError("say what you expect: give --packet FILE, or a check such as --changed PATH")
    command = shlex.join(argv)
    new_id = f"run-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    defaults = {"run_id": new_id, "repo": ".", "action": command, "success_criteria": expected}
    fields = (read_packet(file) if file else defaults) | {"command": command}
    fields |= {name: value for name, value in (("run_id", run_id), ("action", action)) if value}
    for name, more in (("expected_delta", expected), ("preconditions", list(given))):
        if more or not file:
            listed = fields.get(name) or []
            fields[name] = (listed if isinstance(listed, list) else [listed]) + more
    memory = open_memory()
    prediction = memory.predict(fields)
    if prediction.relevant_failures:
        warn(f"hotstove: {prediction.reason}")
    if prediction.held:
        raise click.exceptions.Exit(EXIT_CODES[prediction.decision])
    ended, observation = run_and_observe(
        protocol_context(memory, run_checks=True), read_prediction(fields), argv
    )
    warn(f"hotstove: the run {prediction.run_id}, logged in {log_path(prediction.run_id)}", "dim")
    warn(memory.closeout(prediction.run_id, lang).text, "")
    raise click.exceptions.Exit(ended.exit_code or int(observation.needs_memory))
