"""An error such as `No space left on device`."""

from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="machine",
    short_lived=True,
    wording="no space is left for `{0}`",
    phrases={
        "the disk": "the disk is full",
    },
    in_any_project=True,
    about="call",
    endings=(Ending("Free some space {where}, or give it a larger disk."),),
)
