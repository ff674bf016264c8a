"""An error such as `SyntaxError: invalid syntax`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="run",
    local=True,
    wording="`{before}` has a syntax error: `{after}`",
    forms={
        "^inline code: ": "inline code has a syntax error: `{after}`",
    },
    about="code",
)
