"""An error such as `npm error Missing script: "lint"`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS, TELL_THE_AGENTS
from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{1}` has no target or script `{2}`",
    phrases={
        "pytest tests that match": "`pytest` selects no tests",
    },
    lacks="target",
    guidance=(
        "Read the build file for the targets that it really has, and see which one CI runs. Check the "
        "directory: each package of a repository may have its own."
    ),
    by_subject={
        "^pytest ": {
            "endings": (),
            "guidance": (
                "List the tests with `pytest --collect-only -q`, and compare their names with what you "
                "selected."
            ),
        },
        "^compose ": {
            "endings": (CORRECT_THE_INSTRUCTIONS,),
            "guidance": (
                "List the services with `docker compose config --services`. Check which compose file is used."
            ),
        },
    },
    endings=(
        Ending("", given="target_exists_now"),
        CORRECT_THE_INSTRUCTIONS,
        Ending(
            "{target_line} names `{need}`, which `{runner}` does not have. Correct that line, or add `{need}`.",
            given="",
        ),
        Ending(
            "Agents expect `{need}` in {project}. Add a script or target of that name which does what `{new}` does."
        ),
        TELL_THE_AGENTS,
        Ending(
            "Agents expect `{need}` in {project}. Add a script or target of that name, or say in {instructions} what to run."
        ),
    ),
)
