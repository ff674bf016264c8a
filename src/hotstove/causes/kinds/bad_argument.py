"""An error such as `error: unknown option '--fast'`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="`{program}` rejects a call because of `{last}`",
    forms={
        ": a pattern that": "`{before}` takes a pattern that starts with a dash for an option",
        ": a newline in": "`{before}` rejects a newline in its pattern without `--multiline`",
        ": ": "`{before}` rejects its arguments: `{after}`",
        " -": "`{program}` rejects `{last}`",
    },
    lacks="argument",
    mended_by=("install",),
    guidance=(
        "Read the help or schema of the installed version. It may differ from the one that you remember. "
        "If a plugin adds the option, check that it is installed."
    ),
)
