"""An error such as `EADDRINUSE: address already in use :::3000`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="port `{0}` is already in use",
    forms={
        "^of ": "the port that `{2}` wants is already in use",
    },
    retry="pause",
    guidance=(
        "See what listens there: it may be the server that you want. Otherwise use a free port. Stop only"
        " a process that you started."
    ),
)
