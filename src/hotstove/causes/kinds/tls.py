"""An error such as `certificate verify failed`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="no trusted connection can be made to `{0}`",
    guidance=(
        "Check the clock, the host name, and whether a proxy or a private authority signs the "
        "certificate. Point the client to the right certificate. Do not switch verification off."
    ),
    forms={
        "^of ": "`{2}` cannot make a trusted connection",
        "^SSH host ": "ssh does not trust the host key of `{last}`",
    },
    phrases={
        "SSH host": "ssh does not trust a host's key",
    },
    by_subject={
        "^SSH host": {
            "guidance": (
                "The host's key is unknown or has changed. Ask the user to confirm it. Do not switch the "
                "check off."
            )
        },
    },
)
