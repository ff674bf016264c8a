"""An error such as `TEAM: unbound variable`."""

from hotstove.causes.kinds._endings import SET_THE_VARIABLE
from hotstove.causes.kinds._kind import Ending, Kind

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
    endings=(
        SET_THE_VARIABLE,
        Ending(
            "Set `{need}` in the environment that agents start with {where}, for {project}. Choose its value yourself.",
            given="recurs is_upper_case",
        ),
    ),
)
