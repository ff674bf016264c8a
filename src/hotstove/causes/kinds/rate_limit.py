"""An error such as `429 Too Many Requests`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="`{0}` limits the rate of requests",
    retry="time",
    transient=True,
    mended_by=(),
    guidance=("Wait as long as the reply says. Send fewer requests: batch them, and reuse earlier answers."),
    about="reply",
    forms={
        "^of ": "`{2}` runs into a rate limit",
    },
)
