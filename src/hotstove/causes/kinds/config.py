"""An error such as `fatal: not a git repository`."""

from hotstove.causes.kinds._endings import ADD_THE_STEP, SET_THE_VARIABLE, TELL_THE_AGENTS
from hotstove.causes.kinds._kind import Ending, Kind

KIND = Kind(
    scope="project",
    local=True,
    wording="setup is missing: `{0}`",
    phrases={
        "git repository at .": "the working directory is not a git repository",
        "git identity": "git has no user name and email to commit with",
        "git upstream": "the branch has no upstream",
        "Django settings": "Django's settings are not configured",
        "terminal": "there is no terminal for interactive commands",
        "display": "there is no display for graphical programs",
    },
    forms={
        "^git repository at ": "`{last}` is not a git repository",
        "^git remote ": "git has no remote `{last}`",
        "^git safe.directory ": "git distrusts `{last}`, which another user owns",
        "^database ": "the database `{2}` does not exist",
        "^role ": "the database role `{2}` does not exist",
    },
    lacks="setup",
    retry_if_named="path-exists",
    guidance=(
        "Check that the working directory is the one that the command expects. Look in the README, the "
        "contributing guide or the CI script for a setup step or a wrapper."
    ),
    about="call",
    by_subject={
        "^git identity": {
            "endings": (
                Ending(
                    "Give git an identity {where}. Fill in the name and email that agents should commit with.",
                    'git config --global user.name "<name>" && git config --global user.email "<email>"',
                    "",
                ),
            ),
            "guidance": "Ask the user which name and email to commit with. Set them for this repository only.",
        },
        "^git upstream": {
            "guidance": "Name the remote and the branch in the command, or set an upstream with `git push -u`."
        },
        "^git remote ": {
            "guidance": "List the remotes with `git remote -v`. Ask the user before you add one."
        },
        "^git safe.directory ": {
            "guidance": "Check who owns the folder. Ask the user before you mark it as safe."
        },
        "^terminal$": {
            "guidance": "Use the program's non-interactive options, and leave out those that ask for a terminal."
        },
        "^display$": {"guidance": "Use the program's headless mode, or write the result to a file."},
        "^git repository at ": {
            "endings": (
                TELL_THE_AGENTS,
                Ending(
                    "Start agents in the folder of the repository, or say in {instructions} where it is or that there is none."
                ),
            ),
        },
        "^Django settings": {
            "endings": (SET_THE_VARIABLE,),
        },
        "^database ": {
            "endings": (
                ADD_THE_STEP,
                Ending("Create the database `{need}` as a part of setting up {project} {where}."),
            ),
        },
        "^role ": {
            "endings": (
                Ending(
                    "Create the database role `{need}` for {project} {where}, or set the role that agents should connect as."
                ),
            ),
        },
    },
)
