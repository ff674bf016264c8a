"""Keeps each repository under one name in the store.

A repository's name changes when it gets a remote, and older stores hold one under several names. In doubt,
two names stay two projects.
"""

import os

from hotstove.calls.paths import is_absolute, is_within, resolve
from hotstove.machine.projects import (
    Project,
    cloned_at,
    find_project,
    find_repository,
    remote_name,
    this_machine,
)
from hotstove.store.store import Store


def adopt_former_names(store: Store, project: Project, machine: str) -> None:
    """Moves what is stored under the repository's earlier names to its present one. Call it as a run begins."""
    if not store.projects.were_checked(machine):
        unite_projects(store, machine)
    names = store.projects.names()
    if project.name not in names and store.projects.current_name(project.name, machine) != project.name:
        store.projects.drop_former_name(project.name, machine)  # another repository has the folder now
    for name in names:
        if name != project.name and (name in (project.root, project.folder) or _is_a_spelling(name, project)):
            _adopt(store, name, project, machine)


def unite_projects(store: Store, machine: str) -> None:
    """Checks every project's name against its folders. The longest go first, so each moves only once."""
    for name in sorted(store.projects.names(), key=len, reverse=True):
        if is_absolute(name):
            if machine == this_machine() or os.path.isdir(name):
                _check_folder(store, name, machine)
        elif "/" in name and remote_name(name) != name:
            for _, root, _ in store.projects.folders(name):
                if (found := find_repository(root)) and _is_a_spelling(name, found):
                    _adopt(store, name, found, machine)
                    break
    store.projects.note_checked(machine)


def _check_folder(store: Store, name: str, machine: str) -> None:
    from hotstove.machine.layouts import worktree_around

    trees = (worktree_around(root) for _, root, _ in store.projects.folders(name))
    start = next((tree.root for tree in trees if tree and tree.is_apart and tree.main == name), name)
    # A folder that had a name of its own inside a repository, and is gone now, was another repository.
    if os.path.isdir(start) or worktree_around(start) or not find_repository(start):
        _adopt(store, name, recorded_project(store, start, machine), machine)


def recorded_project(store: Store, start: str, machine: str) -> Project:
    """The project of a recorded run that began in `start`. If that is gone, its path and other runs must tell."""
    from hotstove.machine.layouts import is_collection, worktree_around

    here, start = machine == this_machine(), resolve(start)
    if here and (find_repository(start) or (os.path.isdir(start) and not worktree_around(start))):
        return find_project(start)
    if tree := worktree_around(start):
        if tree.is_apart:
            return Project(_namesake(store, tree.main, machine), tree.root, tree.root)
        if (
            not tree.is_a_guess
            or store.projects.at_root(machine, tree.main)
            or (here and find_repository(tree.main))
        ):
            return recorded_project(store, tree.main, machine)._replace(root=tree.root)
    found = Project(store.projects.current_name(start, machine), start, start)
    top = start
    while "/" in top and not is_collection(top):
        names = [name for name in store.projects.at_root(machine, top) if "/" in name]
        name = names[0] if len(names) == 1 else top
        if len(names) < 2 and _is_its_repository(store, start, top, name, here):
            return Project(name, top, top)
        top = top.rpartition("/")[0]
    return found


def _is_its_repository(store: Store, start: str, top: str, name: str, here: bool) -> bool:
    """Whether other runs show that `top`, whose project is `name`, was the repository around `start`."""
    from hotstove.machine.layouts import looks_like_a_part, worktree_around

    if name != top:
        return top == start or not is_absolute(name) or looks_like_a_part(start, top)
    if top == start or (here and os.path.isdir(top)):
        return False
    roots = [root for _, root, _ in store.projects.folders(name)]
    return bool(roots) and (
        looks_like_a_part(start, top) or any(map(worktree_around, roots)) or store.projects.has_used_git(name)
    )


def _namesake(store: Store, main: str, machine: str) -> str:
    """For worktrees that are kept apart from their repository: the machine's only project of that name."""
    ending = f"/{main.rpartition('/')[2].lower()}"
    alike = [
        name
        for name in store.projects.names()
        if name != main
        and name.lower().endswith(ending)
        and any(
            on == machine and root not in ("", main) and not is_within(root, main.rpartition("/")[0])
            for on, root, _ in store.projects.folders(name)
        )
    ]
    return alike[0] if len(alike) == 1 else main


def _is_a_spelling(name: str, project: Project) -> bool:
    return "/" in name and not is_absolute(name) and remote_name(name) == project.name


def _adopt(store: Store, name: str, project: Project, machine: str) -> None:
    if name == project.name:
        return
    from hotstove.lessons.renaming import rename_project

    if not is_absolute(name):
        rename_project(store, name, project.name, "")
        return
    folders = store.projects.folders(name)
    # The same path on another machine, or before a clone took its place, may have been another repository.
    if not folders or any(on != machine for on, _, _ in folders):
        return
    if max(at for _, _, at in folders) < cloned_at(project.root):
        return
    is_a_subfolder = name != project.root and is_within(name, project.root)
    if is_a_subfolder and any(root != name for _, root, _ in folders):
        return  # a caller chose this folder as its project
    rename_project(store, name, project.name, machine, project.root if is_a_subfolder else "")
