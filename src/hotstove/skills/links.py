"""Follows the symbolic links on the way to a skill's file. A link in a project may have come with a clone."""

import os
from pathlib import Path

from hotstove.errors import HotstoveError


def users_folders() -> list[Path]:
    """Claude Code reads only its own folder. The other hosts all read `.agents`."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    return [claude.absolute() / "skills", Path.home() / ".agents" / "skills"]


def real_place(path: Path) -> Path:
    """Return where a write to `path` would go. A path that `check_links` refuses is returned as it is."""
    return path if link_problem(path) else _real(path)


def check_links(path: Path) -> None:
    if problem := link_problem(path):
        raise HotstoveError(problem)


def link_problem(path: Path) -> str:
    """Return why hotstove will not write a skill to `path`, or "" if it will."""
    real = _real(path)
    if real == path or any(path.is_relative_to(folder) for folder in users_folders()):
        return ""
    if real.parts[-2:] != path.parts[-2:]:
        return f"{path} leads through a link to {real}, which is not this skill's file"
    for step in (path, *path.parents[:-1]):
        folder = _real(step.parent)
        is_project = step.name in (".claude", ".agents") or os.path.lexists(folder / ".git")
        if is_project and folder != _real(Path.home()) and not real.is_relative_to(folder):
            return f"{path} leads through a link to {real}, which is outside the project"
    return ""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises an error on a loop of links
