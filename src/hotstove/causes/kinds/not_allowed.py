"""An error such as `PreToolUse:Bash hook error: use bun`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS
from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="a policy or sandbox does not allow `{0}`",
    phrases={
        "sudo": "`sudo` needs a password or is not allowed",
    },
    guidance=(
        "Do the work in a way that the policy allows. Do not disguise the same action. If it is still "
        "needed, tell the user what was refused and why you need it."
    ),
    endings=(CORRECT_THE_INSTRUCTIONS,),
)
