"""An error such as `E: Unable to locate package frob`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="`{1}` cannot find the package `{2}`",
    lacks="package",
    guidance=(
        "Check its exact name and version in the project's dependency list. Do not try similar names. "
        "Check that this version exists for this platform and language version."
    ),
    forms={
        " in that version": "`{1}` cannot find the version of `{second}` that was asked for",
    },
    by_subject={
        "^docker ": {"guidance": "Check the image's name and tag. A private image also needs a login."},
        "^podman ": {"guidance": "Check the image's name and tag. A private image also needs a login."},
    },
)
