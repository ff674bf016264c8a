"""What a folder's path says about its repository when the folder is gone, or on another machine."""

from hotstove._support.light_typing import NamedTuple

_WORKTREE_FOLDERS = ("worktrees", "worktree", "trees", "wt", "conductor", "workspaces")
_BRANCH_GROUPS = ("feature", "feat", "fix", "bugfix", "hotfix", "chore", "release")
# People keep many repositories in a folder with one of these names.
_COLLECTIONS = frozenset(
    [
        "tmp",
        "var",
        "opt",
        "srv",
        "mnt",
        "usr",
        "root",
        "home",
        "users",
        "code",
        "src",
        "source",
        "sources",
        "dev",
        "development",
        "git",
        "github",
        "gitlab",
        "repos",
        "repositories",
        "projects",
        "work",
        "workspace",
        "workspaces",
        "documents",
        "desktop",
        "downloads",
        "developer",
        "go",
        "conductor",
    ]
)
# And these are usual at the top of a repository.
_PARTS = frozenset(
    [
        "src",
        "lib",
        "packages",
        "apps",
        "crates",
        "services",
        "cmd",
        "internal",
        "pkg",
        "tests",
        "test",
        "docs",
        "scripts",
    ]
)


class Worktree(NamedTuple):
    root: str
    main: str  # the repository's own folder or, if `is_apart`, a folder that only has its name
    is_apart: bool = False  # it is kept with the worktrees of other repositories
    is_a_guess: bool = False  # `my-worktrees/shop` is of `my` only if that is known to be a repository


def worktree_around(path: str) -> Worktree | None:
    """Knows `shop/.worktrees/2`, `shop/.HOST/worktrees/2`, `shop.worktrees/2` and `~/.HOST/worktrees/shop/2`."""
    parts = path.split("/")
    for at, part in enumerate(parts[:-1]):
        if at and (main := _main_for(parts[:at], part)) is not None:
            before, after = parts[: at + 1], parts[at + 1 :]
            if main and not is_collection(main):
                root = "/".join(before + after[: 2 if after[0] in _BRANCH_GROUPS else 1])
                is_plain = "." in part or parts[at - 1].startswith(".") or after[0].isdecimal()
                return Worktree(root, main, is_a_guess=not is_plain)
            if len(after) > 1:
                is_id = len(after[0]) >= 4 and not after[0].strip("0123456789abcdef-")
                name = after[1] if is_id or parts[at - 1] == ".codex" else after[0]
                return Worktree("/".join(before + after[:2]), "/".join([*before, name]), is_apart=True)
    return None


def _main_for(parents: list[str], name: str) -> str | None:
    """If `name` holds worktrees, the folder that they belong to, or "" if the path does not say. Else None."""
    parent = "/".join(parents)
    if name in ("worktrees", "worktree") and parents[-1].startswith("."):
        return "/".join(parents[:-1])
    if name == "worktrees" or (name.startswith(".") and name[1:] in _WORKTREE_FOLDERS):
        return parent
    if name == "workspaces" and parents[-1] == "conductor":
        return ""
    stem = name.removesuffix("s").removesuffix("worktree")
    if "worktree" in name and "worktree" not in stem and stem[-1:] in (".", "-", "_") and name.endswith("s"):
        return parent if stem.startswith(".") else f"{parent}/{stem.rstrip('.-_')}"
    return None


def is_collection(folder: str) -> bool:
    """Whether the folder is likely to hold several repositories, as `/`, a home folder and `~/code` do."""
    *parents, name = folder.lower().split("/")
    return not (parents and name) or name in _COLLECTIONS or parents[-1] in ("home", "users")


def looks_like_a_part(folder: str, top: str) -> bool:
    """True for `shop/packages/api` in `shop`."""
    return folder[len(top) + 1 :].partition("/")[0] in _PARTS
