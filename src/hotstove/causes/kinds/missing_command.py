"""An error such as `bash: rg: command not found`."""

from hotstove.causes.kinds._endings import CORRECT_THE_INSTRUCTIONS, TELL_THE_AGENTS
from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="machine",
    wording="`{0}` is not installed",
    forms={
        "^script: ": "a command of a script cannot find `{after}`",
        ": ": "`{before}` cannot find `{after}` where it runs commands",
    },
    lacks="program",
    retry="installed",
    retry_if_named="program",
    mended_by=("install", "env"),
    guidance=(
        "Look for it under another name or in the project's own environment (`.venv/bin`, "
        "`node_modules/.bin`), and check `PATH`. See whether an installed program does the same job."
    ),
    about="argument",
    endings=(
        Ending("", given="program_works_now"),
        Ending("", given="is_a_typo"),
        Ending("", given="cannot_be_installed"),
        CORRECT_THE_INSTRUCTIONS._replace(given="is_another_name"),
        CORRECT_THE_INSTRUCTIONS._replace(given="has_its_own_way"),
        Ending(
            "`{need}` is at `{program_path}` on this machine, but agents did not find it. Put it on the `PATH` that they start with, or in their sandbox or image."
        ),
        Ending("Install `{need}` {where}, before agents start.", "{install}"),
        Ending("Make `{need}` start `{new}` {where}{as_root}.", "{system_install}", "recurs is_another_name"),
        Ending(
            "Make `{need}` start `{new}` {where}, with a link on the `PATH`.", given="recurs is_another_name"
        ),
        Ending("Install `{need}` {where}{as_root}.", "{system_install}", "recurs is_a_common_tool"),
        Ending("{running_line} runs `{need}`. Install it {where}, or change that line.", given=""),
        TELL_THE_AGENTS._replace(given="recurs has_its_own_way"),
        Ending(
            "`{caller}` needs `{need}`. Install it {where}, or mend the script that runs it in {project}."
        ),
        Ending(
            "Install `{need}` {where}, before agents start. Its package is `{usual_package}`.",
            given="recurs was_called",
        ),
        Ending("Install `{need}` {where}, before agents start.", given="recurs was_called"),
    ),
    by_subject={
        ": ": {
            "endings": (),
        },
    },
)
