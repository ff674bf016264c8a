"""An error such as `error[E0425]: cannot find value`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="`{before}` does not compile: `{after}`",
    forms={
        "^the program: ": "the program does not link: `{after}`",
    },
    about="code",
)
