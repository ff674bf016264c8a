"""An error such as `database is locked`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` is locked",
    phrases={"the database": "the database is locked"},
    retry="pause",
    transient=True,
    mended_by=(),
    guidance=(
        "Wait, and do not run such commands in parallel. Find the process that holds the lock. Remove a "
        "lock only when you know that its owner is gone."
    ),
    forms={
        "^of ": "`{2}` cannot get a lock",
    },
)
