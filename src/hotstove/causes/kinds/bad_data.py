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
)
