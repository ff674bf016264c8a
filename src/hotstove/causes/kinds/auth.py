"""An error such as `401 Unauthorized`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="`{0}` wants valid credentials",
    guidance=(
        "Check how the project passes credentials, and that this call sends them. If they are missing or "
        "expired, ask the user. Do not search the machine for others."
    ),
    about="reply",
)
