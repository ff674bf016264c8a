"""An error such as `cat: a.toml: No such file or directory`."""

from hotstove.causes.kinds._endings import ADD_THE_STEP, CORRECT_THE_INSTRUCTIONS, TELL_THE_AGENTS
from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="`{0}` does not exist",
    lacks="path",
    retry_if_named="path-exists",
    mended_by=("install", "env", "service", "run"),
    guidance=(
        "List the nearest folder that exists, or search for the file's name, before you try another path."
        " Check the working directory: a relative path may be meant from somewhere else."
    ),
    about="argument",
    endings=(
        Ending("", given="path_exists_now"),
        CORRECT_THE_INSTRUCTIONS,
        ADD_THE_STEP,
        Ending(
            "{naming_line} names `{need}`. Correct that line, or say there how the path is made.", given=""
        ),
        TELL_THE_AGENTS,
        Ending(
            "Find what sends agents to `{need}` in {project}, such as their prompt or a script. Correct that, or supply the path.",
            given="is_frequent",
        ),
    ),
)
