"""`hotstove skills` lists the skills with their effect, shows one, or updates their files."""

from contextlib import suppress

import click
from rich.text import Text

from hotstove.cli.common import json_option, open_store, project_option, resolve_project, settings
from hotstove.cli.output import RISK_STYLES, moment, print_json, print_table, say, styled, warn
from hotstove.errors import InputError
from hotstove.messages.wording import count, sentence
from hotstove.reports import costs
from hotstove.reports.listings import Json, list_skills, skill_in_full
from hotstove.skills.handwritten import pick_up_drafts
from hotstove.skills.review import Reviewer
from hotstove.skills.syncing import sync_folders
from hotstove.store.store import Store

_VERDICT_STYLES = {"PASS": "green", "FLAG": "yellow", "BLOCK": "red"}


@click.command()
@click.argument("skill_id", metavar="[ID|sync]", required=False)
@project_option
@json_option
def skills(skill_id: str | None, project: str | None, as_json: bool) -> None:
    """List the skills with their effect, or show one. `sync` brings your skill folders in line with the store."""
    store = open_store()
    if skill_id != "sync":
        pick_up_handwritten(store)
    if skill_id == "sync":
        _sync(store, as_json)
    elif skill_id is not None:
        shown = skill_in_full(Reviewer(store, settings()), skill_id)
        print_json(shown) if as_json else _show(shown)
    elif as_json:
        print_json(list_skills(store, settings(), resolve_project(store, project)))
    elif listed := list_skills(store, settings(), resolve_project(store, project)):
        without_remedy = [each for each in listed if each["status"] == "draft" and not each["has_remedy"]]
        if len(without_remedy) < len(listed):
            print_table(
                ("ID=", "Name", "Status=", "Risk=", "Effect"),
                (_row(each) for each in listed if each not in without_remedy),
            )
        if without_remedy:
            say("\nDrafts with no known remedy", "bold")
            print_table(("ID=", "Name"), (_row(each)[:2] for each in without_remedy))
    else:
        say("There are no skills yet. `hotstove scan` drafts one for each cause that keeps coming back.")


def pick_up_handwritten(store: Store) -> None:
    for problem in pick_up_drafts(store, settings()):
        warn(f"Not picked up as a draft: {problem}")
    reviewer = Reviewer(store, settings())
    for draft in store.skills.all("draft"):  # so that a list shows the risk of an edited file
        with suppress(InputError):  # a spoilt file is reported when its draft is opened
            reviewer.current(draft)


def print_drafts_without_remedy(number: int) -> None:
    if number:
        say(
            f"{count(number, 'draft')} with no known remedy. You can write one in with `hotstove review`.",
            "dim",
        )


def print_proof(proof: Json) -> None:
    say(
        f"Proving ground: {proof['verdict']}{', ready for your review' if proof['verdict'] == 'PASS' else ''}",
        _VERDICT_STYLES[proof["verdict"]],
    )
    for objection in proof["objections"]:
        say(f"  {sentence(objection)}.", _VERDICT_STYLES[proof["verdict"]])
    if proof["risk"] != "high":
        say(f"  Risk: {proof['risk']}; it {proof['risk_reason']}.")
    say(f"  Agents will be told: {proof['told'] or 'only its name'}")
    test = proof["backtest"]
    if test["failures_met"]:
        tried = test["fix_worked"] + test["fix_failed"]
        fix = f" Its fix worked in {test['fix_worked']} of {count(tried, 'run')}." if tried else ""
        say(
            f"  It would have met {count(test['failures_met'], 'failure')} in {count(test['independent_runs'], 'independent run')}.{fix}"
        )
        say(
            f"  It would have disturbed {count(test['disturbed'], 'successful call')}{', such as:' if test['examples'] else '.'}"
        )
        for example in test["examples"]:
            say(f"    {example}", "dim")


def print_decision(step: Json) -> None:
    who = f" by {step['reviewer']}" if step["reviewer"] else ""
    say(f"{moment(step['at'])}  {step['decision']}{who}  {step.get('note', '')}".rstrip(), "dim")


def _status(skill: Json) -> str:
    trial = skill["effect"] and skill["effect"]["trial"]
    return "waiting" if trial and trial["waits_for"] else str(skill["status"])


def _row(skill: Json) -> tuple[Text | str, ...]:
    effect = styled(skill["effect"]["summary"] if skill["effect"] else "")
    if skill["effect"] and skill["effect"]["savings"]:
        effect.append(f" {skill['effect']['savings']}")
    if skill["team"]:
        effect.append(f"The team's; see {skill['team']}/skills", "dim")
    if skill["flag"]:
        effect.append(f" Flagged: {skill['flag']}.", "yellow")
    return (
        Text(skill["id"], "dim"),
        skill["name"],
        _status(skill),
        Text(skill["risk"], RISK_STYLES[skill["risk"]]),
        effect,
    )


def _show(shown: Json) -> None:
    say(f"{shown['id']}  {_status(shown)}  {shown['risk']} risk", "bold")
    say(f"{shown['path'] or 'It has no file here.'}\n", "dim")
    say(shown["text"])
    if effect := shown["effect"]:
        say(effect["summary"], "bold")
        say(
            f"Followed in {count(effect['times_followed'], 'run')}; the cause came back in {effect['recurrences']}."
        )
        for name in ("before", "after"):
            rate = effect[name]
            cost = f", and cost {costs.in_words(rate)}" if rate["recurrences"] else ""
            say(
                f"{name.title()} approval it hit {rate['recurrences']} of {count(rate['runs'], 'run')}{cost}."
            )
        if effect["savings"]:
            say(effect["savings"])
        if note := costs.note(effect["before"], effect["after"]):
            say(note, "dim")
    elif shown["team"]:
        say(f"It is the team's. Its effect and history are at {shown['team']}/review/{shown['id']}", "bold")
    elif shown["status"] == "draft":
        print_proof(shown["proof"])
    for review in shown["reviews"]:
        print_decision(review)
    if shown["flag"]:
        say(f"Flagged: {shown['flag']}. To retire it: `hotstove review retire {shown['id']}`", "yellow")


def _sync(store: Store, as_json: bool) -> None:
    done = sync_folders(store, settings())
    if as_json:
        print_json(done._asdict())
        return
    for line in [f"Wrote {path}" for path in done.written] + [f"Removed {path}" for path in done.removed]:
        say(line)
    for reason in done.left:
        warn(f"Left alone: {reason}")
    if not any(done):
        say("The skill folders are in line with the store.")
