"""An error such as `CONFLICT (content): Merge conflict in a.py`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="git stops at `{0}`",
    phrases={
        "behind remote": "the branch is behind its remote",
        "diverged branches": "the branch and its remote have diverged",
        "local changes": "uncommitted changes are in git's way",
        "unfinished operation": "a merge or rebase is unfinished",
        "nothing to commit": "there is nothing to commit",
        "empty stash": "the stash is empty",
        "unrelated histories": "the branches share no history",
    },
    forms={
        "^merge ": "`{2}` has a merge conflict",
        "^ignored ": "git ignores `{2}`",
    },
    guidance=(
        "Run `git status` and finish or abort what is in progress. Bring in the other side's changes and "
        "resolve them. Do not force, or discard work, unasked."
    ),
)
