"""`hotstove draft` has a model write drafts from the evidence. No other command calls a model."""

import click

from hotstove.cli.common import json_option, open_store, settings
from hotstove.cli.output import print_json, say, warn
from hotstove.cli.skills import print_proof
from hotstove.errors import HotstoveError
from hotstove.hosts.headless import ask, headless
from hotstove.lessons.sentences import fact_of
from hotstove.messages.wording import count
from hotstove.reports.listings import Json, find_cause, show_proof, show_skill
from hotstove.skills.folders import Folders
from hotstove.skills.model_drafts import ModelDrafts
from hotstove.skills.writing import Evidence
from hotstove.store.store import Store

AT_A_TIME = 5


@click.command()
@click.argument("causes", metavar="[CAUSE]...", nargs=-1)
@click.option(
    "--with",
    "model",
    metavar="HOST|COMMAND",
    help="A host, such as claude-code, or a command that reads a prompt on stdin and prints the answer.",
)
@click.option("--show-prompt", is_flag=True, help="Print what the model would be sent, and call nothing.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    default=120,
    help="For each draft. Default: 120.",
)
@json_option
def draft(
    causes: tuple[str, ...], model: str | None, show_prompt: bool, timeout: float, as_json: bool
) -> None:
    """Have a model write drafts from the redacted evidence, for you to review.

    Without a CAUSE, it writes the five commonest drafts that no model or person has written yet.
    """
    if model is None and not show_prompt:
        raise click.UsageError("name the model to ask, as in: hotstove draft --with claude-code")
    store = open_store()
    drafts = ModelDrafts(store, settings())
    named = [drafts.evidence_for(find_cause(store, each)) for each in causes]
    waiting = [] if causes else drafts.waiting()
    chosen = list({_cause_id(each): each for each in named or waiting[:AT_A_TIME]}.values())
    if not chosen:
        warn("No cause is waiting for a draft. `hotstove causes` lists those that you can name.", "")
    if model is None or show_prompt:
        prompts = [{"cause": _cause_id(each), "prompt": drafts.prompt(each)} for each in chosen]
        print_json(prompts) if as_json else say("\n\n".join(each["prompt"] for each in prompts))
        return
    written = _write(store, drafts, chosen, model, timeout, as_json)
    if as_json:
        print_json(written)
    elif written:
        more = len(waiting[AT_A_TIME:])
        again = f" Run this again for {count(more, 'more draft')}." if more else ""
        say(f"Next: `hotstove review`. No agent is told a draft until you approve it.{again}")
    if len(written) < len(chosen):
        raise click.exceptions.Exit(1)


def _write(
    store: Store, drafts: ModelDrafts, chosen: list[Evidence], model: str, timeout: float, quiet: bool
) -> list[Json]:
    """Stops at the first failure of the model, since the next request would probably fail too."""
    program, written = headless(model), []
    for evidence in chosen:
        if obstacle := drafts.obstacle(evidence):
            warn(f"Left the cause {_cause_id(evidence)} alone: {obstacle}.")
            continue
        warn(f"Asking for a draft: {fact_of(evidence.tallies[0].cause)}", "dim")
        try:
            skill = drafts.save(evidence, ask(program, drafts.prompt(evidence), timeout))
        except HotstoveError as error:
            warn(
                f"Error: {str(error).rstrip('.')}. Nothing was changed for the cause {_cause_id(evidence)}.",
                "red",
            )
            break
        shown = show_skill(store, Folders(store, settings()), skill) | {"proof": show_proof(store, skill)}
        written.append(shown)
        if not quiet:
            say(f"Wrote {shown['path']}", "bold")
            print_proof(shown["proof"])
    return written


def _cause_id(evidence: Evidence) -> str:
    return evidence.tallies[0].cause.id
