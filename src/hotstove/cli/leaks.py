"""`hotstove leaks` searches files for secrets and home paths."""

import click

from hotstove._support.files import encoding_of, read_bytes
from hotstove.cli.common import json_option
from hotstove.cli.output import print_json, say, warn
from hotstove.errors import InputError
from hotstove.privacy.leaks import find_leaks

MAX_BYTES = 50_000_000


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@json_option
def leaks(files: tuple[str, ...], as_json: bool) -> None:
    """Find secrets and home paths in files; - is stdin. Exits with 1 if there are any.

    A line that says "hotstove: no leak" is passed over.
    """
    found, unread = [], False
    for name in files:
        try:
            data = read_bytes(name, MAX_BYTES)
        except InputError as error:
            warn(f"Error: {error}", "red")
            unread = True
            continue
        text = data.decode(encoding_of(data), "replace")
        found += [{"file": name, **leak._asdict()} for leak in find_leaks(text)]
    if as_json:
        print_json(found)
    else:
        for leak in found:
            say(f"{leak['file']}:{leak['line']}: a {leak['kind']}")
    raise click.exceptions.Exit(2 if unread else int(bool(found)))
