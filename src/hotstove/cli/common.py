"""What the commands share: their settings, their store, and their common options."""

import os

import click

from hotstove.errors import InputError
from hotstove.machine.projects import find_project, short_name
from hotstove.memory import Memory, store_of
from hotstove.settings import Settings, load_settings
from hotstove.store.store import Store

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value, and nothing else.")
project_option = click.option("--project", metavar="NAME", help="Only this project: its name or its folder.")


def settings() -> Settings:
    """Load the settings, and stop the command if they have a mistake. The library would only warn."""
    found = load_settings(find_project(os.getcwd()).root)
    if found.problems:
        raise InputError("\n".join(found.problems))
    return found


def open_memory(live: bool = True) -> Memory:
    settings()
    return click.get_current_context().with_resource(Memory(live=live))


def open_store() -> Store:
    return store_of(open_memory())


def resolve_project(store: Store, given: str | None) -> str | None:
    """Turn `--project` (a full name, a short name or a folder) into the project's name in the store."""
    if given is None:
        return None
    known = store.runs.projects()
    if given in known:
        return given
    if os.path.isdir(given) and (name := find_project(os.path.abspath(given)).name) in known:
        return name
    matching = [project for project in known if short_name(project) == given]
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise InputError(f"`{given}` could be any of {', '.join(matching[:10])}")
    if os.path.isdir(given):
        return find_project(os.path.abspath(given)).name
    listed = f" The busiest are {', '.join(known[:5])}." if known else ""
    raise InputError(f"no run was recorded for a project `{given}`.{listed}")
