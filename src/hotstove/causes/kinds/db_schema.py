"""An error such as `no such table: orders`."""

from hotstove.causes.kinds._endings import ADD_THE_STEP
from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="the database has no {1} `{2}`",
    guidance=(
        "List the real tables and columns. Check that this is the right database, and that its migrations"
        " ran."
    ),
    by_subject={
        "^function ": {
            "guidance": (
                "Check the function's name and argument types, and whether this database has it or needs "
                "an extension."
            )
        },
    },
    endings=(ADD_THE_STEP,),
)
