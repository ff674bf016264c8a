"""An error that no rule knows. Its subject is its most telling line."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="a call fails with `{0}`",
    worth_a_warning=False,
    about="command",
)
