"""An error such as `UNIQUE constraint failed: users.email`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="a row breaks the constraint `{0}`",
)
