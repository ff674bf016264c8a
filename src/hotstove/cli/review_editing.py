"""Lets a reviewer edit a draft in their editor. An edit that cannot be saved is kept in a file."""

import tempfile

import click

from hotstove.cli.output import say, warn
from hotstove.errors import InputError, NotFound
from hotstove.skills.as_read import as_read, changed_lines, latest
from hotstove.skills.review import Conflict, Reviewer
from hotstove.store.skills import Skill


def edit_draft(reviewer: Reviewer, read: Skill) -> Skill:
    """Open the editor until the edit is saved or the person gives up, and return the draft as it then is."""
    text, unsaved = read.text, ""
    try:
        while True:
            text = click.edit(text, extension=".md", require_save=False) or text
            if not unsaved and text == read.text:
                return read
            unsaved = text
            try:
                saved = reviewer.edit(as_read(reviewer, read), text)
            except NotFound:
                raise
            except Conflict as error:
                now = latest(reviewer, read.id)
                if now.status != "draft":
                    raise
                warn(f"Not saved: {error}")
                say(changed_lines(read.text, now.text))
                read, question = now, "Edit your text again, and then replace that version with it?"
                if not click.confirm(question):
                    return read
            except InputError as error:
                warn(str(error))
                if not click.confirm("Edit it again?", default=True):
                    return read
            else:
                unsaved = ""
                return saved
    finally:
        if unsaved:
            _keep(unsaved, read.name)


def _keep(text: str, name: str) -> None:
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix=f"{name}-", suffix=".md", delete=False
    ) as file:
        file.write(text)
    warn(f"Your edit was not saved. It is in {file.name}")
