"""An error such as `String to replace not found in file`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="an edit does not apply to `{before}`: {after}",
)
