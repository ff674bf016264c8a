"""An error such as `cat: a.toml: No such file or directory`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` does not exist",
    lacks="path",
    retry_if_named="path-exists",
    mended_by=("install", "env", "service", "run"),
    guidance=(
        "List the nearest folder that exists, or search for the file's name, before you try another path."
        " Check the working directory: a relative path may be meant from somewhere else."
    ),
    about="argument",
)
