"""Holds a call that a taught lesson says to avoid."""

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


def check_taught(
    run: ActiveRun, action: Action, lessons: list[TaughtLesson], now: float | None
) -> Decision | None:
    """None if no lesson is against the call, or if a person has allowed it."""
    in_the_project = action._replace(
        commands=tuple(each for each in action.commands if not _has_left(each, action, run.row.root))
    )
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


def _has_left(command: Command, action: Action, root: str) -> bool:
    """Whether the call works in a folder outside the project, as in `cd /tmp/demo && npm install`."""
    folder = command.directory
    for option, value in pairwise(command.argv):
        if option in _FOLDER_OPTIONS and takes_value(command.program, option):
            folder = resolve(value, folder)
    return (
        bool(root)
        and is_absolute(folder)
        and not any(is_within(folder, each) for each in (root, action.directory) if each)
    )
