"""An error such as `zsh: no matches found: *.log`."""

from hotstove.causes.kinds._kind import Ending, Kind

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
    about="call",
    phrases={
        "a variable named path": "in zsh, setting a variable named `path` overwrites `PATH`, so programs are not found",
        "an overwritten PATH": "the command overwrites `PATH`, so programs are not found",
    },
    by_subject={
        "^a variable named path": {"guidance": "Give the variable another name, such as `file`."},
        "^an overwritten PATH": {
            "guidance": (
                "Give the variable another name. To add a folder, keep the old value: `PATH=folder:$PATH`."
            )
        },
        "^an assignment to": {
            "guidance": "Give the variable another name. zsh reserves some, such as `status`."
        },
        "^Windows line endings": {
            "endings": (
                Ending(
                    "Save the scripts of {project} with Unix line endings, and keep them so with this line in `.gitattributes`.",
                    "*.sh text eol=lf",
                ),
            ),
            "guidance": "Save the script with Unix line endings.",
        },
        "^an unclosed quote": {
            "guidance": "Close each quote. Put text that holds backticks or double quotes in single quotes."
        },
        "^a substitution that": {
            "guidance": "Check which shell runs the command: `${{…}}` has different forms in Bash, zsh and dash."
        },
        "^&& in": {
            "guidance": (
                "Windows PowerShell 5.1 has no `&&`. Run the commands one at a time, or test `$?` between"
                " them."
            )
        },
        "^a here-document": {"guidance": "Pipe the text or the file into the program."},
    },
)
