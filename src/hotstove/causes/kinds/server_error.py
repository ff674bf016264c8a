"""An error such as `503 Service Unavailable`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="`{0}` answers with a server error",
    retry="pause",
    transient=True,
    mended_by=(),
    worth_a_warning=False,
    guidance=("Read the server's log for the request. Try once more after a pause, if repeating it is safe."),
    about="reply",
)
