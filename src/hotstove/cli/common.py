"""What the commands share: their settings, their store, and their common options."""

import os

import click

from hotstove.errors import InputError, StoreError
from hotstove.machine.projects import find_project, this_machine
from hotstove.memory import Memory, context_of, store_of
from hotstove.pipeline.projects import adopt_former_names
from hotstove.reports.project_names import project_named
from hotstove.settings import Settings, load_settings
from hotstove.store.store import Store

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
project_option = click.option("--project", metavar="NAME", help="Only this project: its name or its folder.")


def settings() -> Settings:
    """Load the user's settings. A mistake in them or in this project's stops the command; the library only warns."""
    if problems := load_settings(find_project(os.getcwd()).root).problems:
        raise InputError("\n".join(problems))
    return load_settings()


def open_memory(live: bool = True) -> Memory:
    settings()
    memory = click.get_current_context().with_resource(Memory(live=live))
    if os.path.isdir(store_of(memory).aside_folder):
        _take_in_what_waits()
    return memory


def _take_in_what_waits() -> None:
    """It waits only briefly, because a command that reads works on a locked store too."""
    from hotstove.cli.output import warn
    from hotstove.pipeline.taking_in import take_in

    try:
        with Memory(wait=2) as memory:
            take_in(context_of(memory))
    except StoreError as error:
        warn(f"Events that hooks kept aside still wait, because {error}")


def open_store() -> Store:
    store = store_of(open_memory())
    adopt_former_names(store, find_project(os.getcwd()), this_machine())
    _go_on_redacting(store)
    return store


def _go_on_redacting(store: Store) -> None:
    from hotstove.cli.output import warn
    from hotstove.store.texts import Texts

    if Texts(store.database).redacted_until() is not None:
        from hotstove.maintenance.old_secrets import redact_old_rows, secrets_in_typed_text

        if not redact_old_rows(store, settings(), seconds=2):
            warn(
                "Records of an earlier release are still being redacted. `hotstove consolidate` finishes that."
            )
        else:
            for sentence in secrets_in_typed_text(store):
                warn(sentence)


def open_store_with_shared_lessons() -> Store:
    """Open the store, read this project's shared file into it, and warn of the file's mistakes."""
    from hotstove.cli.output import warn
    from hotstove.lessons.shared_loading import load_for_a_command

    store = open_store()
    for mistake in load_for_a_command(store, find_project(os.getcwd()).root).mistakes:
        warn(str(mistake))
    return store


def resolve_project(store: Store, given: str | None) -> str | None:
    """Turn `--project` (a full name, a short name or a folder) into the project's name in the store."""
    if given is None:
        return None
    if not os.path.isdir(given):
        return project_named(store, given)
    found = find_project(os.path.abspath(given))
    adopt_former_names(store, found, this_machine())
    return project_named(store, given, found.name)
