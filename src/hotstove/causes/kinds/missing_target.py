"""An error such as `npm error Missing script: "lint"`."""

from hotstove.causes.kinds._kind import Kind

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
            "guidance": (
                "List the tests with `pytest --collect-only -q`, and compare their names with what you "
                "selected."
            )
        },
        "^compose ": {
            "guidance": (
                "List the services with `docker compose config --services`. Check which compose file is used."
            )
        },
    },
)
