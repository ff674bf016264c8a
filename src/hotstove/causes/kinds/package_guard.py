"""An error such as `error: externally-managed-environment`."""

from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="machine",
    wording="`{1}` refuses to install: {2}",
    phrases={
        "pip externally managed environment": (
            "`pip` refuses to install into the system's Python, which is externally managed"
        ),
    },
    lacks="environment",
    retry="environment",
    mended_by=("env",),
    guidance=(
        "Use the project's own environment, or make one (for Python, `python3 -m venv .venv`), and "
        "install there. For a command-line program, use the system's package manager or an isolated "
        "installer."
    ),
    by_subject={
        "^pip externally": {
            "endings": (
                Ending(
                    "Make a virtual environment {where}, in each project that uses Python, and start agents with it activated.",
                    "python3 -m venv .venv",
                ),
            ),
        },
    },
)
