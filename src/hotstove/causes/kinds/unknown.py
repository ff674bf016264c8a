"""An error that no rule knows. Its subject is its most telling line."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS
from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="a call fails with `{0}`",
    worth_a_warning=False,
    about="command",
    endings=(CORRECT_THE_INSTRUCTIONS,),
    by_subject={
        "no test specified": {
            "endings": (
                Ending(
                    "{placeholder_line} has npm's placeholder as the `test` script. Make it run the tests.",
                    given="",
                ),
                Ending("", given="has_a_folder_here"),
                Ending(
                    "Make the `test` script in the `package.json` of {project} run the tests. It is still npm's placeholder.",
                    given="",
                ),
            ),
        },
    },
)
