"""An error that the host's sandbox caused, such as `Unable to create '.git/index.lock': Operation not permitted`."""

from hotstove.causes.kinds._endings import SET_THE_VARIABLE
from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="the sandbox blocks `{0}`",
    holds=False,
    guidance=(
        "Keep the work inside the sandbox, such as by pointing a cache to a folder that you may write. If that "
        "cannot be done, tell the user what the sandbox blocked and why you need it."
    ),
    endings=(SET_THE_VARIABLE._replace(given="recurs moves_a_cache"),),
)
