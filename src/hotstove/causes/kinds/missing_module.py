"""An error such as `ModuleNotFoundError: No module named 'yaml'`."""

from hotstove.causes.kinds._kind import Kind

KIND = Kind(
    scope="project",
    wording="{language} cannot import `{2}`",
    forms={
        ".__main__": "Python cannot run a package, as there is no `{2}`",
        "^library ": "the library `{2}` cannot be found",
        "^c ": "the header `{2}` cannot be found",
    },
    lacks="module",
    retry="installed",
    retry_if_named="module",
    guidance=(
        "Check which interpreter or toolchain runs the code: the project may have an environment of its "
        "own. If {need} is the project's own code, check the working directory and the import path."
    ),
    by_subject={
        "^library ": {
            "guidance": (
                "Check that the system package which provides {need} is installed, and that its folder is"
                " searched."
            )
        },
        "^c ": {
            "guidance": (
                "Check that the system package which provides {need} is installed, and that its folder is"
                " searched."
            )
        },
    },
)
