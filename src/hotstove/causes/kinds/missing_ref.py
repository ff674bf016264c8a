"""An error such as `fatal: invalid reference: release`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="git does not know `{0}`",
    lacks="ref",
    guidance=(
        "List what exists with `git branch -a` or `git tag`. Fetch it: a shallow or partial clone may not"
        " have it."
    ),
    about="argument",
)
