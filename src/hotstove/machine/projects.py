"""Which project and machine a directory belongs to. It reads git's files, and never runs git."""

import os

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.paths import is_within, resolve


class Project(NamedTuple):
    name: str  # the address of its `origin` remote, else its main folder or its bare repository
    root: str  # the top of this worktree
    folder: str  # the top of the main worktree


def this_machine() -> str:
    """`HOTSTOVE_MACHINE` gives the runners of one image one name, so that they count as one machine."""
    return " ".join(os.environ.get("HOTSTOVE_MACHINE", "").split())[:200] or host_name()


def host_name() -> str:
    """The first label of the host name: a laptop's domain changes with its network."""
    name = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    return name.partition(".")[0] or "localhost"


def find_project(directory: str) -> Project:
    """The repository around `directory`. Outside any, the directory is a project of its own."""
    root = resolve(directory)
    exists = os.path.isdir(directory)
    found = find_repository(directory)
    if found and exists:
        return found
    from hotstove.machine.layouts import worktree_around

    # A worktree is usually gone by the time its transcripts are read.
    tree = worktree_around(root)
    if (
        tree
        and not (found and is_within(found.root, tree.root))
        and (not tree.is_a_guess or find_repository(tree.main))
    ):
        return find_project(tree.main)._replace(root=tree.root)
    if found:
        return found
    if not (exists and os.path.isabs(directory)):
        return Project(root, root, root)
    folder = resolve(os.path.realpath(directory))
    is_bare = os.path.isfile(os.path.join(directory, "HEAD"))
    return Project((is_bare and _origin(_read(os.path.join(directory, "config")))) or folder, root, folder)


def find_repository(directory: str) -> Project | None:
    if not os.path.isabs(directory):
        return None
    given, real = os.path.normpath(directory), os.path.realpath(directory)
    root = _top(given)
    if real != given and (real_top := _top(real)):
        # Calls name their files through the symbolic link, so the root keeps that spelling if it can.
        root = root if root and os.path.realpath(root) == real_top else real_top
    if root is None:
        return None
    git = _git_folder(root)
    parent, name = os.path.split(git)
    folder = resolve(parent if name in (".git", ".bare") else os.path.realpath(root))
    is_bare = name not in (".git", ".bare") and os.path.isdir(os.path.join(git, "worktrees"))
    origin = _origin(_read(os.path.join(git, "config")))
    return Project(
        origin or (resolve(git) if is_bare and not _has_own_folder(git) else folder), resolve(root), folder
    )


def cloned_at(root: str) -> float:
    """When the repository at `root` was cloned, or 0 if it was not."""
    entry, _, message = _read(os.path.join(_git_folder(root), "logs", "HEAD")).partition("\t")
    seconds = entry.split(" ")[-2:][0]
    return float(seconds) if message.startswith("clone:") and seconds.isdecimal() else 0


def _top(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, child = os.path.split(folder)
        if not child:
            return None
    return folder


def _git_folder(root: str) -> str:
    """The folder of git's own files that all the worktrees share."""
    git = os.path.join(os.path.realpath(root), ".git")
    if link := _read(git).partition("gitdir:")[2].strip():
        git = os.path.join(os.path.dirname(git), link)
        git = os.path.realpath(os.path.join(git, _read(os.path.join(git, "commondir")).strip()))
    return git


def _has_own_folder(git: str) -> bool:
    """A submodule keeps git's files apart too, but it is not bare."""
    return "bare=true" not in _read(os.path.join(git, "config")).replace(" ", "")


def remote_name(address: str) -> str:
    """One spelling for `Example.com/Team/Shop.git` and `ssh.example.com/team/shop`."""
    host, _, path = address.lower().removesuffix(".git").partition("/")
    label, _, domain = host.partition(".")
    if label in ("ssh", "altssh", "www") and "." in domain:
        host = domain
    if host == "dev.azure.com":  # its ssh and https addresses have different paths
        path = path.removeprefix("v3/").replace("/_git/", "/")
    return f"{host}/{path}"


def short_name(project: str) -> str:
    """What a person calls the project."""
    return project.rstrip("/").rpartition("/")[2] or project


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read(65536).decode("utf-8", "replace")
    except OSError:
        return ""


def _origin(config: str) -> str:
    """`example.com/team/shop` for any spelling of that remote, without its credentials."""
    section = config.partition('[remote "origin"]')[2].partition("\n[")[0]
    for line in section.splitlines():
        name, _, url = line.partition("=")
        if name.strip() == "url":
            scheme, _, address = url.strip().strip('"').rpartition("://")
            host, _, path = address.rpartition("@")[2].partition("/" if scheme else ":")
            if scheme == "file" or len(host) < 2 or not path:
                return ""
            return remote_name(f"{host.partition(':')[0]}/{path.strip('/')}").rstrip("/")
    return ""
