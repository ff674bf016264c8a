"""An error such as `ModuleNotFoundError: No module named 'yaml'`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS, SET_THE_VARIABLE, TELL_THE_AGENTS
from hotstove.causes.kinds._kind import Ending, Kind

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
            "endings": (
                Ending("Install the package for `{need}` {where}, before agents start.", "{install}"),
                SET_THE_VARIABLE,
                Ending("Install the system package that provides `{need}` {where}."),
            ),
            "guidance": (
                "Check that the system package which provides {need} is installed, and that its folder is"
                " searched."
            ),
        },
        "^c ": {
            "endings": (
                Ending("Install the package for `{need}` {where}, before agents start.", "{install}"),
                SET_THE_VARIABLE,
                Ending("Install the system package that provides `{need}` {where}."),
            ),
            "guidance": (
                "Check that the system package which provides {need} is installed, and that its folder is"
                " searched."
            ),
        },
        ".__main__": {
            "endings": (CORRECT_THE_INSTRUCTIONS,),
        },
    },
    endings=(
        CORRECT_THE_INSTRUCTIONS,
        Ending(
            "Install the package for `{need}` {where} before agents start, and list it among the dependencies of {project}.",
            "{install}",
        ),
        Ending(
            "Install {packages} in the environment that agents use {where}, and list it among the dependencies of {project}."
        ),
        SET_THE_VARIABLE,
        TELL_THE_AGENTS,
        Ending(
            "Install {project} itself in the environment that agents use {where}.",
            given="recurs is_the_project",
        ),
        Ending(
            "Install `{need}` in the environment that agents use {where}, for {project}.",
            given="recurs is_a_known_program",
        ),
        Ending(
            "If `{need}` comes from a package, install that in the environment that agents use {where}. If it is your own code, put it on the import path of {project}.",
            given="is_frequent may_be_a_package",
        ),
    ),
)
