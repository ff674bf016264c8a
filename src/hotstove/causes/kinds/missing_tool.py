"""An error such as `No such tool available: search`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="the tool `{0}` is not available",
    lacks="tool",
    in_any_project=True,
    guidance=(
        "Check its exact name in the list of tools. If it belongs to a server, check that this is connected."
    ),
)
