"""`hotstove why`, `retry`, `ignore` and `forget`: the commands that explain a held call and release it."""

import sys

import click

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.causes.kinds import headline
from hotstove.cli.common import json_option, open_memory, open_store, resolve_project, settings
from hotstove.cli.output import moment, print_json, say, warn
from hotstove.errors import InputError
from hotstove.guard import retries
from hotstove.guard.explaining import explain
from hotstove.maintenance.forgetting import forget_for_good
from hotstove.memory import context_of
from hotstove.messages.wording import count
from hotstove.pipeline.taking_in import take_in
from hotstove.reports.listings import Json, find_cause
from hotstove.store.causes import Cause
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.forgetting import Forgettable

_DONE = {"allow": "Allowed", "advise": "Advised", "ask": "Sent to a person", "deny": "Denied"}


@click.command()
@click.argument("hold_id", metavar="[ID]", required=False)
@json_option
def why(hold_id: str | None, as_json: bool) -> None:
    """Explain the latest decision, or the one with this id."""
    store = open_store()
    decision = store.decisions.latest(hold_id)
    if decision is None and hold_id is not None:
        raise InputError(f"no decision has the id `{hold_id}`")
    if as_json:
        print_json(explain(store, decision) if decision else None)
    elif decision:
        _print_decision(explain(store, decision))
    else:
        say("The guard has had nothing to say so far.")


@click.command()
@click.argument("hold_id", metavar="ID")
@click.option("--why", "reason", required=True, metavar="TEXT", help="Why another try could end differently.")
@click.option("--times", default=1, show_default=True, help="How many more tries.")
def retry(hold_id: str, reason: str, times: int) -> None:
    """Let a held call run again on purpose."""
    retries.grant(open_store(), hold_id, reason, times, "person")
    say(f"The call held as {hold_id} may run {count(times, 'more time')}.")


@click.command()
@click.argument("reference", metavar="ID")
@click.option("--undo", is_flag=True, help="Heed the cause again.")
def ignore(reference: str, undo: bool) -> None:
    """Silence a cause, by its id or a hold's: no holds, advice, briefing or draft."""
    store = open_store()
    cause = _cause_behind(store, reference)
    store.causes.set_ignored(cause.id, not undo)
    fact = headline(cause.kind, cause.subject, cause.place)
    say(
        f"No longer ignoring: {fact}."
        if undo
        else f"Ignoring: {fact}. To undo: `hotstove ignore {cause.id} --undo`"
    )


@click.command()
@click.argument("reference", metavar="[ID]", required=False)
@click.option("--run", "run_id", metavar="ID", help="A run, with its subagents.")
@click.option("--cause", "cause_id", metavar="ID", help="A cause, by its id or a hold's.")
@click.option("--project", metavar="NAME", help="A project, by its name or folder.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(
    reference: str | None, run_id: str | None, cause_id: str | None, project: str | None, yes: bool
) -> None:
    """Remove a run, a cause or a project for good. A later scan does not bring it back.

    ID is the id of a run, a cause or a hold, or a project's full name.
    """
    if sum(each is not None for each in (reference, run_id, cause_id, project)) != 1:
        raise click.UsageError("name one thing to forget: an ID, or one of --run, --cause and --project")
    store = open_store()
    take_in(
        context_of(open_memory())
    )  # what still waits must be forgotten too, so here a fault stops the command
    if reference is not None and store.runs.get(reference):
        run_id = reference
    elif reference is not None and reference in store.runs.projects():
        project = reference
    kind: Forgettable
    if run_id is not None:
        if not store.runs.get(run_id):
            raise InputError(f"no run has the id `{run_id}`")
        kind, name, what = "run", run_id, f"the run {run_id}"
    elif project is not None:
        name = resolve_project(store, project) or ""
        kind, what = "project", f"the project {name}"
    else:
        cause = _cause_behind(store, cause_id or reference or "")
        kind, name, what = "cause", cause.id, f"that {headline(cause.kind, cause.subject, cause.place)}"
    if not yes and sys.stdin.isatty():
        say(f"This forgets {what}, with any skill that rests on it alone.")
        click.confirm("Go on?", abort=True)
    forgotten = forget_for_good(store, settings(), kind, name)
    say(f"Forgot {what}: {count(forgotten.runs, 'run')} and {count(forgotten.causes, 'cause')}.")
    for path in forgotten.kept_files:
        warn(f"Left {path}, which someone has edited.")
    for note in forgotten.notes:
        warn(note)


def _cause_behind(store: Store, reference: str) -> Cause:
    decision = store.decisions.latest(reference)
    return find_cause(store, decision.cause_id if decision and decision.cause_id else reference)


def _print_decision(shown: Json) -> None:
    done = _DONE[shown["action"]]
    if shown["action"] != shown["would"]:
        done += f" (in enforce mode: {_DONE[shown['would']].lower()})"
    say(f"{done}: {shown['call']}", "bold")
    say(f"{shown['id']}, {moment(shown['at'])}, in the run {shown['run']}", "dim")
    say(f"\n{shown['reason']}")
    if memory := shown["memory"]:
        say(f"\nThe memory, for this {memory['scope']}", "bold")
        condition = memory["retry_condition"]
        for label, text in (
            ("Tried", memory["action_tried"]),
            ("Predicted", memory["predicted"]),
            ("Actual", memory["actual"]),
            ("Reason", memory["inferred_reason"]),
            ("Avoid", memory["avoid_rule"]),
            ("Retry when", condition and condition["text"]),
        ):
            if text:
                say(f"  {label + ':':<12}{text}")
    if shown["evidence"]:
        say("\nEvidence", "bold")
    for failure in shown["evidence"]:
        say(f"  {moment(failure['at'])}  {failure['run']}", "dim")
        say(f"    $ {failure['call']}\n    > {failure['error']}")
    for each in shown["retries"]:
        say(f"\nRetry by the {each['asked_by']}, {each['used']} of {each['times']} used: {each['why']}")
    if shown["would"] in ("ask", "deny"):
        say(f"\nTo let it run:  hotstove retry {shown['id']} --why TEXT")
        if shown["cause"]:
            say(f"To silence it:  hotstove ignore {shown['cause']}")
