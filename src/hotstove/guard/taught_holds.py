"""Holds a call that a taught lesson says to avoid."""

import os
import re
from itertools import pairwise

from hotstove.calls.paths import is_absolute, is_within, resolve
from hotstove.calls.patterns import avoided_by
from hotstove.calls.programs import takes_value
from hotstove.calls.records import Action, Command
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.lessons.taught import words_of
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import describe
from hotstove.store.taught import TaughtLesson

_FOLDER_OPTIONS = ("-C", "--cwd", "--dir", "--directory", "--prefix")
_HOME = re.compile(r"(?:~|\$HOME|\$\{HOME\})(?=/|$)")
# Ways to name the folder that a command is in, or the top of its repository.
_HERE = re.compile(r"\$(?:\(git rev-parse --show-toplevel\)|\(pwd\)|PWD|\{PWD\})(?=/|$)")


def check_taught(
    run: ActiveRun, action: Action, lessons: list[TaughtLesson], now: float | None
) -> Decision | None:
    """None if no lesson is against the call, or if a person has allowed it."""
    in_the_project = action._replace(commands=_in_the_project(action, run))
    for lesson in lessons:
        if not (
            pattern := avoided_by(in_the_project if lesson.project else action, lesson.avoid, lesson.instead)
        ):
            continue
        from hotstove.guard import retries

        name, call = hold_id(run, lesson.id), describe(action, run.row.root)
        if retry := retries.use(run, name):
            decide(run, "retry", Decision("allow", retry.why, name), call, now)
            continue
        whose = "this project's" if lesson.project else "the user's"
        reason = (
            f"hotstove: this call goes against {whose} rule ({name}). {words_of(lesson._replace(avoid=(pattern,)))}\n"
            f"If the task cannot be done that way, ask the user. They can allow the call with `hotstove retry {name}"
            f" --why REASON`, or drop the rule with `hotstove review retire {lesson.id}`."
        )
        return decide(run, "taught", Decision("deny", reason, name), call, now)
    return None


def _in_the_project(action: Action, run: ActiveRun) -> tuple[Command, ...]:
    """The call's commands, without those that may work outside the project, as in `cd /tmp/demo && npm install`."""
    if not run.row.root:
        return action.commands

    def is_inside(folder: str, was_inside: bool) -> bool:
        if _HERE.match(folder):
            return was_inside
        if run.live and (at_home := _HOME.match(folder)):
            folder = resolve(os.path.expanduser("~")) + folder[at_home.end() :]
        if not is_absolute(folder):  # if the call's folder is known, this was a path such as `$OTHER/../web`
            return not is_absolute(action.directory)
        return any(is_within(folder, each) for each in (run.row.root, action.directory) if each)

    commands, shell_is_inside = [], True
    for command in action.commands:
        shell_is_inside = is_inside(command.directory, shell_is_inside)
        if is_inside(_folder_of(command), shell_is_inside):
            commands.append(command)
    return tuple(commands)


def _folder_of(command: Command) -> str:
    folder = command.directory
    for option, value in pairwise(command.argv):
        if option in _FOLDER_OPTIONS and takes_value(command.program, option):
            folder = resolve(value, folder)
    return folder
