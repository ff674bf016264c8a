"""An error such as `403 Forbidden`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="access to `{0}` is forbidden",
    guidance=(
        "Check which account is used, and which role or scope this needs. If it is still needed, tell the"
        " user what was refused and why you need it."
    ),
    about="reply",
    forms={
        "^of ": "a server forbids what `{2}` asks for",
    },
)
