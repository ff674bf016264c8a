"""An error such as `TEAM: unbound variable`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="the variable `{0}` is not set",
    lacks="variable",
    retry="variable",
    mended_by=("env",),
    guidance=(
        "Look in the README and any example environment file for what {need} should be. Set it in the "
        "same command: a shell may not keep variables from one call to the next."
    ),
    about="argument",
)
