"""An error such as `JSONDecodeError: Expecting value`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` is malformed",
    phrases={
        "git objects": "the repository has missing or corrupt objects",
    },
    forms={
        " read by ": "`{last}` is given malformed input",
    },
    guidance=(
        "Look at the data where the error points: it may be empty, cut short or in another format. Make "
        "it again from its source, rather than repairing it blindly."
    ),
    about="call",
    by_subject={
        "^git objects$": {
            "guidance": "Run `git fsck` to see what is missing. A shallow or partial clone may have to fetch it."
        },
        " read by ": {
            "guidance": (
                "Print the input before it is parsed. It may be empty, an error message, or in another "
                "format."
            )
        },
    },
)
