"""An error such as `bash: rg: command not found`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="`{0}` is not installed",
    forms={
        "^script: ": "a command of a script cannot find `{after}`",
        ": ": "`{before}` cannot find `{after}` where it runs commands",
    },
    lacks="program",
    retry="installed",
    retry_if_named="program",
    mended_by=("install", "env"),
    guidance=(
        "Look for it under another name or in the project's own environment (`.venv/bin`, "
        "`node_modules/.bin`), and check `PATH`. See whether an installed program does the same job."
    ),
    about="argument",
)
