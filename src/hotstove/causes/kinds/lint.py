"""An error such as `Found 3 errors`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="`{0}` reports findings",
)
