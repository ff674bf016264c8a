"""An error such as `CONFLICT (content): Merge conflict in a.py`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    short_lived=True,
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
    by_subject={
        "^ignored ": {
            "short_lived": False,
            "guidance": (
                "See which rule ignores it with `git check-ignore -v`. Leave the path out of `git add`, "
                "unless the user wants it tracked."
            ),
        },
        "^behind remote": {
            "guidance": (
                "Fetch, then rebase or merge as the project does, and push again. Do not force the push "
                "unasked."
            )
        },
        "^diverged branches": {
            "guidance": (
                "Say how to combine them, with `git pull --rebase` or `git pull --no-rebase`, as the "
                "project does."
            )
        },
        "^local changes": {
            "guidance": "See them with `git status`. Commit or stash them first. Do not discard them unasked."
        },
        "^nothing to commit": {
            "guidance": (
                "Check with `git status` that the change is saved and staged, and is not committed already."
            )
        },
        "^empty stash": {
            "guidance": "Check `git stash list`. `git stash` saves nothing if no tracked file has changed."
        },
        "^unrelated histories": {
            "guidance": (
                "Check that the remote and branch are the right ones. A shallow clone may lack the commit"
                " that they share."
            )
        },
    },
)
