"""The endings that several kinds share."""

from hotstove.causes.kinds._kind import Ending

CORRECT_THE_INSTRUCTIONS = Ending("{stale_line} tells agents to use `{old}`. Write `{new}` there.", given="")
TELL_THE_AGENTS = Ending("Add this line to {instructions}.", "{note}")
SET_THE_VARIABLE = Ending(
    "Check this value, and set it in the environment that agents start with {where}, for {project}.",
    "{assignment}",
)
ADD_THE_STEP = Ending("Make this a part of setting up {project} {where}.", "{step}")
