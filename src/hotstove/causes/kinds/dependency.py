"""An error such as `module 'numpy' has no attribute 'float'`."""

from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    wording="a dependency does not fit: `{0}`",
    phrases={
        "lock file out of date": "the lock file is out of date",
        "Cython cannot compile the sources": "the installed Cython cannot compile the sources",
        "extension built for another numpy": "an extension was built for another NumPy",
        "setuptools finds several top-level packages": (
            "setuptools refuses to build, as it finds several top-level packages"
        ),
        "pip build": "`pip` fails to build a package from source",
    },
    forms={
        "^build ": "the package `{2}` fails to build",
        " has no ": "the installed version of `{1}` has no `{last}`",
        "^wrong ": "the installed `{second}` is not the version required",
        " version conflict": "the required versions conflict for `{1}`",
        " has a syntax error here": "the installed `{1}` was written for another Python",
    },
    lacks="version",
    retry="installed",
    guidance=(
        "Compare the language version here with the one that the project's pins were made for. Old pins "
        "often have no build for a new interpreter. Install from the project's lock or requirements file,"
        " into a clean environment."
    ),
    by_subject={
        "^lock file out of date": {
            "endings": (
                Ending("Update the lock file of {project} with its package manager, and commit it."),
            ),
            "guidance": (
                "Check whether the list of dependencies was meant to change. If so, update the lock file "
                "with the project's package manager."
            ),
        },
        "^setuptools finds": {
            "guidance": (
                "Check that this is the folder to install. Its packages must be listed in its build "
                "configuration, or be built as its README says."
            )
        },
        " version conflict": {
            "endings": (
                Ending(
                    "Find versions that work together for the packages that {project} needs. Pin them in its "
                    "lock file, or in the agents' image.",
                    given="recurs",
                ),
            ),
            "guidance": (
                "Read which requirements exclude each other. Install from the project's lock or "
                "requirements file, into a clean environment."
            ),
        },
        "^build ": {
            "guidance": (
                "Read the first error of the build. It may need a compiler, a system library or another "
                "language version."
            )
        },
        "^wrong ": {
            "guidance": (
                "Compare the installed version with the one that the error asks for. The project may have"
                " an environment of its own."
            )
        },
    },
    endings=(
        Ending(
            "Give agents a ready environment {where}, with the versions of the language and packages that fit {project}. Put {packages} in it."
        ),
        Ending(
            "Give agents a ready environment {where}, with the versions of the language and packages that fit {project}.",
            given="is_frequent",
        ),
    ),
)
