"""An error such as `JavaScript heap out of memory`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="the machine runs out of {0}",
    retry="pause",
)
