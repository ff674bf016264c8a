"""An error such as `no such table: orders`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="the database has no {1} `{2}`",
    guidance=(
        "List the real tables and columns. Check that this is the right database, and that its migrations"
        " ran."
    ),
)
