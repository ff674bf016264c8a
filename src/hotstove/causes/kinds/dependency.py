"""An error such as `module 'numpy' has no attribute 'float'`."""

from hotstove.causes.kinds._kind import Kind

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
)
