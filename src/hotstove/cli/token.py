"""`hotstove token` makes, lists and revokes the named tokens that the server accepts."""

import click

from hotstove.cli.common import json_option, open_store
from hotstove.cli.output import moment, print_json, print_table, say, warn
from hotstove.machine.user import local_user
from hotstove.store.tokens import Role, Tokens


@click.command()
@click.argument("action", type=click.Choice(["add", "list", "revoke"]), default="list")
@click.argument("name", required=False)
@click.option(
    "--role",
    type=click.Choice(["agent", "reviewer"]),
    help="For `add`. Only a reviewer may approve and teach.",
)
@json_option
def token(action: str, name: str | None, role: Role | None, as_json: bool) -> None:
    """Make, list or revoke the server's named tokens.

    Run it with the server's store:

    \b
        hotstove token add ada --role reviewer
        hotstove token revoke ada
    """
    if (action == "list") != (name is None):
        raise click.UsageError("`add` and `revoke` take a token's name, and `list` takes none")
    if (action == "add") != (role is not None):
        raise click.UsageError("`add` needs --role agent or --role reviewer, and only `add` takes it")
    database = open_store().database
    tokens = Tokens(database)
    if name is None:
        _list(tokens, as_json)
    elif role is None:
        tokens.revoke(name)
        told = f"Revoked {name}. Every server refuses it now, and its browsers are signed out."
        print_json({"name": name, "revoked": True}) if as_json else say(told)
    elif as_json:
        print_json({"name": name, "role": role, "token": tokens.add(name, role, local_user())})
    else:
        click.echo(tokens.add(name, role, local_user()))  # alone on stdout, so that a script can capture it
        warn(f"Copy it now: it is not shown again. Servers that use {database.name} accept it.", "")


def _list(tokens: Tokens, as_json: bool) -> None:
    found = tokens.all()
    if as_json:
        print_json(
            [{key: value for key, value in each._asdict().items() if key != "digest"} for each in found]
        )
    elif found:
        rows = (
            (name, role, moment(created_at), created_by, moment(revoked_at) if revoked_at else "")
            for _, name, role, created_at, created_by, revoked_at in found
        )
        print_table(("Name", "Role=", "Made=", "By", "Revoked="), rows)
    else:
        say("There are no named tokens. `hotstove token add NAME --role reviewer` makes one.")
