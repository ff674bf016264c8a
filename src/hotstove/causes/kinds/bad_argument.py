"""An error such as `error: unknown option '--fast'`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS
from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="machine",
    wording="`{program}` rejects a call because of `{last}`",
    forms={
        ": needs -": "`{before}` needs the option `{last}`",
        ": bad value for -": "`{before}` gets no valid value for `{last}`",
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
    about="argument",
    by_subject={
        ": malformed expression": {"guidance": "Check the expression's syntax, and how the shell quotes it."},
        ": a pattern that": {"guidance": "Put `--` or `-e` before the pattern."},
        ": a newline in": {"guidance": "Add `--multiline`, or search for one line."},
        ": needs -": {"guidance": "Read the program's help for what the option takes, and add it."},
        ": bad value for -": {"guidance": "Read the program's help for the values that {need} takes."},
    },
    endings=(CORRECT_THE_INSTRUCTIONS,),
)
