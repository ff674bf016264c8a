"""An error such as `zsh: no matches found: *.log`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="the shell trips on {0}",
    lacks="quoting",
    mended_by=(),
    in_any_project=True,
    guidance=(
        "Put URLs, patterns and anything with brackets or `&` in single quotes. Check which shell runs "
        "the command: zsh, dash and PowerShell differ from Bash."
    ),
)
