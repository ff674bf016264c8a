"""What people call projects. The command line and the pages take and show the same names."""

from collections import Counter

from hotstove.errors import InputError, NotFound
from hotstove.machine.projects import this_machine
from hotstove.store.store import Store

NO_PROJECT = "(none)"  # stands for the project "", which an address cannot tell from no choice at all


def known_projects(store: Store) -> list[str]:
    """The one with most runs comes first."""
    return list(dict.fromkeys((*store.runs.projects(), *(each.project for each in store.team.copies()))))


def project_named(store: Store, given: str, of_the_folder: str | None = None) -> str:
    """The project's name in the store. `example.com/team/shop` may be given as `shop` or `team/shop`.

    If `given` is also a folder, `of_the_folder` is that folder's project, which need not have any runs.
    """
    known = known_projects(store)
    former = store.projects.current_name(given, this_machine())
    for name in (given, former, of_the_folder, "" if given == NO_PROJECT else None):
        if name is not None and name in known:
            return name
    matching = [each for each in known if given in _endings(each)] or [
        each for each in known if given.lower() in _endings(each)
    ]
    if len(matching) == 1:
        return matching[0]
    if matching:
        raise InputError(f"`{given}` could be any of {', '.join(matching[:10])}")
    if of_the_folder is not None:
        return of_the_folder
    listed = f" The busiest are {', '.join(each or NO_PROJECT for each in known[:5])}." if known else ""
    raise NotFound(f"no run was recorded for a project `{given}`.{listed}")


def shown_names(store: Store) -> dict[str, str]:
    """What to call each project of the store. `--project` takes each of these names."""
    return distinct_names(known_projects(store))


def distinct_names(projects: list[str]) -> dict[str, str]:
    """The shortest ending that tells each project from the others: `shop`, but `blue/api` and `green/api`."""
    uses = Counter(ending for each in projects for ending in _endings(each))
    return {each: next((ending for ending in _endings(each) if uses[ending] == 1), each) for each in projects}


def _endings(project: str) -> list[str]:
    parts = project.rstrip("/").split("/")
    return ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]
