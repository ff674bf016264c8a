"""An error such as `File has not been read yet`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="file tools refuse to change a file that was {0}",
    phrases={
        "not read first": "file tools refuse to change a file that has not been read",
        "changed since it was read": "file tools refuse a file that has changed since it was read",
    },
    lacks="read",
    retry="file-read",
    mended_by=(),
    in_any_project=True,
    guidance=(
        "Read the file with the file-reading tool. A `cat` in the shell may not count. Read it again "
        "after a formatter or a script has changed it."
    ),
)
