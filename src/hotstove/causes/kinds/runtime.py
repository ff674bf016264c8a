"""An error such as `KeyError: total`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS
from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="code raises `{0}`",
    about="code",
    endings=(CORRECT_THE_INSTRUCTIONS,),
)
