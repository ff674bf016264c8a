"""An error such as `certificate verify failed`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="no trusted connection can be made to `{0}`",
    guidance=(
        "Check the clock, the host name, and whether a proxy or a private authority signs the "
        "certificate. Point the client to the right certificate. Do not switch verification off."
    ),
)
