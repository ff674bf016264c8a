"""An error such as `Command timed out after 2m`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` runs past its time limit",
    forms={"^script: ": "a script that includes `{after}` runs past its time limit"},
    lacks="time",
    retry="limit",
    mended_by=(),
    guidance=(
        "Run the smallest part that answers your question, such as one test file. Check that it is not "
        "waiting for input, a pager or a watcher."
    ),
    about="command",
)
