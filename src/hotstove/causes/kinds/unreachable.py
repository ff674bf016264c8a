"""An error such as `Failed to connect to localhost port 8000`."""

from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    wording="nothing answers at `{0}`",
    lacks="service",
    retry="pause",
    transient=True,
    mended_by=("service", "run"),
    guidance=(
        "Check that the service runs, and look in the README or compose file for how it is started. "
        "Compare the host and port with the project's configuration."
    ),
    forms={
        "^of ": "`{2}` gets no answer from a service",
    },
    by_subject={
        "^docker daemon$": {
            "endings": (
                Ending(
                    "Start Docker {where} before agents begin, or say in {instructions} that there is none."
                ),
            ),
            "guidance": (
                "Check with `docker info` whether Docker runs here. If it does not, ask the user or work "
                "without it."
            ),
        },
    },
    endings=(
        Ending(
            "Start the service at `{subject}` {where} before agents begin, from the folder of {project}.",
            "{step}",
            "recurs is_on_localhost",
        ),
        Ending(
            "Start the service at `{subject}` {where} before agents begin, or say in {instructions} how to start it.",
            given="recurs is_on_localhost",
        ),
    ),
)
