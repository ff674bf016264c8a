"""An error such as `Segmentation fault`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="`{before}` crashes: {after}",
    about="command",
)
