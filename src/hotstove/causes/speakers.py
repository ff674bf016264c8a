"""Decides whether a command of a call could have printed an error as its own.

`pdftotext notes.pdf - | head` may print "fatal: not a git repository", but only as the text of the document.
This matters where the exit status shows no failure, so the output is the only evidence.
"""

import re

from hotstove.calls import programs
from hotstove.calls.goals import NAMED_GOALS, purpose_of
from hotstove.calls.known_programs import has_trait, known
from hotstove.calls.records import Action, Command
from hotstove.calls.remote_commands import remote_of
from hotstove.causes.kinds import kind_of
from hotstove.causes.records import Diagnosis
from hotstove.causes.text import clean

_SHELL_FINDS_NOTHING = (
    r"(?m)^\S*sh(?:: line \d+|: ?\d+)?: (?:command not found: (\S+)|(\S+): (?:command )?not found)$"
)


def could_have_said(action: Action, active: list[Command], diagnosis: Diagnosis, output: str) -> bool:
    """`active` are the commands that do more than print files."""
    if any(map(runs_other_programs, active)):
        return True
    line, text = diagnosis.line, clean(output)
    speaker = programs.speaker_of(line)
    if any(speaker == command.program for command in action.commands):
        return True
    if speaker == "fatal":  # git's label. `git log` and the like contact no remote.
        gits = [each for each in action.commands if each.program == "git"]
        if gits and all(programs.prints_files(each.argv) for each in gits):
            return "remote" not in diagnosis.subject
        return bool(re.search(r"\b(?:git|gh)\b", action.script))
    if kind_of(diagnosis.kind).lacks == "program":
        return diagnosis.need in action.script
    if not active or speaker in programs.ANY_SHELL or any(_is_named(each, line) for each in active):
        return True
    # If the output quotes another shell's error, it is a log or a screen, and its other errors are quoted too.
    if any("".join(name) not in action.script for name in re.findall(_SHELL_FINDS_NOTHING, text)):
        return False
    return any(_may_report_unsigned(each, line, text) for each in active)


def runs_other_programs(command: Command) -> bool:
    """Whether it runs tests, a build, a script or a command elsewhere. Any program's error may come from those."""
    purpose, name = purpose_of(command), programs.plain_name(command.program)
    if not command.argv or purpose.inline or programs.prints_files(command.argv):
        return False
    if purpose.goal in NAMED_GOALS or programs.is_own_script(command.argv[0]) or remote_of(command):
        return True
    if has_trait(name, "interpreter") or has_trait(name, "launches"):
        return True
    is_a_runner = name == "git" or has_trait(name, "tasks") or known(name).runs is not None
    return (is_a_runner or bool(known(name).installs)) and not purpose.reports


def _is_named(command: Command, line: str) -> bool:
    """Whether the line names the program or one of its arguments."""
    words = (word.rpartition("/")[2].partition("=")[0] for word in command.argv[:50])
    return any(len(word) > 2 and word in line for word in words)


def _may_report_unsigned(command: Command, line: str, text: str) -> bool:
    """A program that fails prints its error in place of its result, or names itself near the error."""
    is_known_to_work = programs.has_subcommands(command.program) or has_trait(command.program, "http")
    return (
        is_known_to_work
        or purpose_of(command).inline
        or any(operator + target == "2>&1" for operator, target in command.redirects)
        or line[:60] in " ".join(" ".join(text.split("\n", 2)[:2]).split())
        or command.program in text
        or "Traceback (most recent call last)" in text
    )
