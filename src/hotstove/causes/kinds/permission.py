"""An error such as `bash: ./run.sh: Permission denied`."""

from hotstove.causes.kinds._kind import Ending, Kind

_GRANTS = "Check which database role connects, and what it has been granted. Ask the user if it needs more."

KIND = Kind(
    scope="project",
    local=True,
    wording="permission is denied for `{0}`",
    phrases={
        "apt": "`apt` needs root",
    },
    lacks="permission",
    retry="file-changed",
    guidance=(
        "Look at its owner and mode with `ls -ld`, and at who you are with `id`. Run a script through its"
        " interpreter, or write to a folder that you own."
    ),
    by_subject={
        **{
            f"^{what} ": {"guidance": _GRANTS}
            for what in ("table", "schema", "database", "relation", "sequence")
        },
        "^apt$": {
            "endings": (
                Ending(
                    "Install the system packages that agents need {where} before they start, so that they need no root."
                ),
            ),
            "retry": "environment",
            "guidance": (
                "Check whether you need the package at all: it may be installed already. Install a language's "
                "library with that language's own package manager, in the project's environment."
            ),
        },
    },
    about="argument",
    endings=(
        Ending("", given="is_executable_now"),
        Ending(
            "Make `{need}` executable in {project}, and commit that change.", "{step}", "recurs is_a_chmod"
        ),
    ),
)
