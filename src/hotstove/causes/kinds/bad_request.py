"""An error such as `400 Bad Request`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="`{before}` rejects the request with `{after}`",
    worth_a_warning=False,
    about="reply",
)
