"""Which project and machine a directory belongs to. It reads git's files, and never runs git."""

import os

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.paths import resolve


class Project(NamedTuple):
    name: str  # the address of its `origin` remote, else its main folder
    root: str  # the top of this worktree
    folder: str  # the top of the main worktree


def this_machine() -> str:
    """The first label of the host name: a laptop's domain changes with its network."""
    name = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    return name.partition(".")[0] or "localhost"


def find_project(directory: str) -> Project:
    """The repository around `directory`. Outside any, the directory is a project of its own."""
    if found := find_repository(directory):
        return found
    root = resolve(directory)
    # The worktrees that Claude Code makes are usually gone by the time their transcripts are read.
    main, marker, _ = root.partition("/.claude/worktrees/")
    return find_project(main)._replace(root=root) if marker else Project(root, root, root)


def find_repository(directory: str) -> Project | None:
    if not os.path.isabs(directory):
        return None
    root = os.path.normpath(directory)
    while not os.path.exists(os.path.join(root, ".git")):
        root, child = os.path.split(root)
        if not child:
            return None
    if "/.claude/worktrees/" in directory and not os.path.isdir(directory):
        return None
    git = os.path.join(root, ".git")
    if link := _read(git).partition("gitdir:")[2].strip():
        git = os.path.join(root, link)
        git = os.path.normpath(os.path.join(git, _read(os.path.join(git, "commondir")).strip()))
    folder = os.path.dirname(git) if os.path.basename(git) == ".git" else root
    folder = resolve(os.path.realpath(folder))
    return Project(_origin(_read(os.path.join(git, "config"))) or folder, resolve(root), folder)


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
            return f"{host.partition(':')[0].lower()}/{path.strip('/').removesuffix('.git')}"
    return ""
