"""Decides whether a later try is another go at what a failed try was for."""

import re
from enum import IntEnum

from hotstove.calls.goals import CHECKS, NAMED_GOALS, words_in
from hotstove.calls.paths import resolve
from hotstove.calls.places import REMOTE_HOST
from hotstove.calls.programs import invocation, read_alike
from hotstove.learning.likeness import alike, names, nearly_equal, overlap, same_file_elsewhere, tokens
from hotstove.learning.options import selects_tests
from hotstove.learning.tries import Try

# With one of these in its name, a script runs other tests than the usual ones.
_KINDS_OF_TEST = frozenset({"e2e", "integration", "smoke", "browser", "ui", "slow", "perf", "acceptance"})
_EVERYDAY = frozenset({"all", "build", "test", "clean", "install", "start", "dev", "help", "main", "master"})
_FUNCTION = r"(?<![\w.])(\w{1,30}(?:\.\w{1,30}){1,3})\(\)"


class Match(IntEnum):
    NONE = 0
    RELATED = 1  # the same program on other work: it shows a remedy only if the error points to that
    LIKELY = 2  # probably the same work, which a second run must confirm
    SAME = 3


def match(failed: Try, later: Try) -> Match:
    if (later.only_asks and not failed.only_asks) or _is_in_another_place(failed, later):
        return Match.NONE
    if moved_path(failed, later):
        return Match.SAME
    if _gave_up_its_path(failed, later):
        return Match.NONE
    if failed.family != "shell" or later.family != "shell":
        return _match_of_tools(failed, later)
    if is_about_the_line(failed):
        similar = overlap(tokens(failed.script), tokens(later.script)) >= 0.5
        return (
            Match.SAME
            if similar and later.script and later.role != "env" and later.command.program != "cd"
            else Match.NONE
        )
    return _match_of_commands(failed, later)


def _is_in_another_place(failed: Try, later: Try) -> bool:
    """A success on another host mends nothing. A container that the shell starts can do this machine's work."""
    if failed.tool_place != later.tool_place:
        return True
    if failed.place == later.place or (failed.place and failed.cause and not failed.cause.place):
        return False  # `ssh` itself failed, and the remedy may be the right host's name
    return not later.place or any(each.place.startswith(REMOTE_HOST) for each in (failed, later))


def is_about_the_line(failed: Try) -> bool:
    """Whether the shell refused how the line was written, as PowerShell refuses `A=1 make` or `| head`."""
    in_its_syntax = failed.kind.lacks == "program" and ("=" in failed.need or failed.command.joint == "|")
    return not failed.command.argv or (
        bool(failed.script) and (failed.kind.lacks == "quoting" or in_its_syntax)
    )


def _match_of_commands(failed: Try, later: Try) -> Match:
    old, new = failed.purpose, later.purpose
    if old.head == new.head:
        return _match_of_operands(failed, later)
    if old.program == new.program:
        return _match_of_subcommands(failed, later)
    if wrapping(failed, later):
        return Match.SAME
    related = invocation(failed.command)[0] == invocation(later.command)[0] and not new.inline
    return _match_of_programs(failed, later) or (Match.RELATED if related else Match.NONE)


def wrapping(failed: Try, later: Try) -> tuple[str, ...]:
    """The `bundle exec` of `bundle exec rspec`, if the failed command is run again whole behind other words."""
    old, new = failed.command.argv, later.command.argv
    if not 0 < len(old) < len(new) or new[-len(old) :] != old:
        return ()
    only_names_it = later.role != failed.role and later.role in ("read", "install", "files")  # `which rspec`
    return () if only_names_it else later.command.words[: -len(old)]


def blames(failed: Try, word: str) -> bool:
    """Whether the failure's cause or its error line names `word`."""
    return bool(
        failed.cause and failed.failure and names(f"{failed.cause.subject}\n{failed.failure.line}", word)
    )


def moved_path(failed: Try, later: Try) -> tuple[str, str] | None:
    """The path that was missing, and the one that `later` uses in its place."""
    if failed.kind.lacks == "path":
        is_made = later.role == "edit" and failed.role != "edit"
        missing = failed.need if failed.need in failed.named_paths and not is_made else ""
    elif (
        failed.is_unfamiliar and failed.paths and not failed.in_progress
    ):  # the tool does not say what is wrong
        missing = failed.paths[0] if failed.tool == later.tool and _shared_arguments(failed, later) else ""
    else:
        return None
    found = later.named_paths if missing else []
    return (
        None
        if missing in found
        else next(((missing, each) for each in found if same_file_elsewhere(missing, each)), None)
    )


def _gave_up_its_path(failed: Try, later: Try) -> bool:
    """Whether the failed try was given a path that is missing, and the later one is about something else."""
    if failed.kind.lacks != "path":
        return False
    given = [word for word in failed.operands if resolve(word, failed.command.directory) == failed.need]
    return bool(given) and not any(tokens(given[0]) <= tokens(word) for word in later.operands)


def _shared_arguments(failed: Try, later: Try) -> float:
    """The share of the failed call's values that the later call has too, under whatever name."""
    old = [str(value) for value in failed.arguments.values() if not isinstance(value, bool)]
    telling = [value for value in old if len(value) > 8] or old
    new = [str(value) for value in later.arguments.values()]
    kept = [value for value in telling if any(alike(value, each) or is_respelt(value, each) for each in new)]
    return len(kept) / len(telling) if telling else 1.0


def is_respelt(old: str, new: str) -> bool:
    """Whether a value has the same digits in another form, as `2025-03-01 10:00` and `2025-03-01T10:00:00Z`."""
    one, other = ("".join(filter(str.isdigit, each)) for each in (old, new))
    return old != new and len(one) > 5 and other.startswith(one)


def _match_of_tools(failed: Try, later: Try) -> Match:
    if failed.kind.lacks == "read":
        return Match.SAME if later.role == "edit" and failed.paths == later.paths != () else Match.NONE
    if failed.tool != later.tool:
        stands_in = failed.kind.lacks == "tool" and later.family == "other" and bool(failed.arguments)
        return Match.LIKELY if stands_in and _shared_arguments(failed, later) == 1 else Match.NONE
    if "shell" in (failed.family, later.family):
        return Match.NONE  # the other is a script that could not be read, and may have done anything
    if failed.paths or later.paths:
        return Match.SAME if failed.paths == later.paths else Match.NONE
    return Match.SAME if _shared_arguments(failed, later) >= 0.5 else Match.RELATED


def advised_function(failed: Try, later: Try) -> str:
    """The `app.setup()` of "call app.setup() first", if only the later try's inline code calls it."""
    if not (failed.purpose.inline and later.purpose.inline and failed.cause and "()" in failed.error):
        return ""
    old, new = " ".join(failed.operands), " ".join(later.operands)
    said = "\n".join(line for line in failed.error.splitlines() if not line[:1].isspace())  # no traceback
    called = (name for name in re.findall(_FUNCTION, said) if f"{name}(" in new and f"{name}(" not in old)
    return next(called, "")


def _match_of_inline_code(failed: Try, later: Try) -> Match:
    old, new = " ".join(failed.operands), " ".join(later.operands)
    if advised_function(failed, later):
        return Match.LIKELY
    if failed.purpose.inline and later.purpose.inline and old and overlap(tokens(old), tokens(new)) >= 0.6:
        return Match.SAME if old == new else Match.RELATED
    # That `import numpy` works does not show that it now has the part that was missing.
    need = "" if failed.kind.lacks == "version" else failed.need
    return Match.RELATED if need and need in new else Match.NONE


def _match_of_operands(failed: Try, later: Try) -> Match:
    """Both have one head, such as `pytest` or `pip install`."""
    goal, old = failed.purpose.goal, failed.operands
    if failed.purpose.inline or later.purpose.inline:
        return _match_of_inline_code(failed, later)
    if (goal in CHECKS and _does_less(failed, later)) or (goal == "install" and later.operands and not old):
        return Match.RELATED
    lost = [word for word in old if not any(alike(word, each) for each in later.operands)]
    if goal == "commit" or not lost or (goal == "install" and 2 * len(lost) <= len(old)):
        return Match.SAME
    if goal == "install":
        return Match.RELATED  # of other packages
    if all(_is_value(word, failed.purpose.arguments) for word in lost):
        return Match.LIKELY if len(old) == len(lost) > 1 else Match.SAME
    return Match.LIKELY if len(lost) == 1 and blames(failed, lost[0]) else Match.RELATED


def _is_value(word: str, arguments: tuple[str, ...]) -> bool:
    """Whether `word` is the value of an option, and not a file that the command works on."""
    before = "".join(arguments[: arguments.index(word)][-1:])
    is_format = before[:1] == "-" and word[:1] in "%+"
    return is_format or (before.startswith("--") and "=" not in before and "/" not in word)


def _does_less(failed: Try, later: Try) -> bool:
    """Running fewer tests is no remedy."""
    own = later.purpose.arguments
    if any(selects_tests(word) for word in own if word not in failed.purpose.arguments):
        return True
    old = [tokens(word) for word in failed.operands]
    gained = [word for word in later.operands if tokens(word) not in old and ("/" in word or "::" in word)]
    narrower = any(each < tokens(word) for word in gained for each in old)
    chosen = any(own.index(word) == 0 or own[own.index(word) - 1][:1] != "-" for word in gained)
    return (narrower or chosen) and failed.command.directory == later.command.directory


def _match_of_subcommands(failed: Try, later: Try) -> Match:
    """Both have one program, and differ in what they ask of it."""
    old, new = (each.purpose.head.rpartition(" ")[2] for each in (failed, later))
    if old == new:  # `bun test` and `bun run test`
        return _match_of_operands(failed, later)
    is_refused = (failed.kind.lacks in ("target", "argument") or failed.is_unfamiliar) and blames(failed, old)
    if not is_refused or later.purpose.reports != failed.purpose.reports or old == failed.purpose.program:
        return Match.RELATED
    if nearly_equal(old, new) or _same_goal(failed, later):
        return Match.SAME
    other_goal = {failed.purpose.goal, later.purpose.goal} <= set(NAMED_GOALS) and new != "check"
    if other_goal or new in _EVERYDAY or (failed.is_unfamiliar and not _share_operands(failed, later)):
        return Match.RELATED
    return Match.SAME if names(failed.error, new) and "usage" not in failed.error.lower() else Match.LIKELY


def _same_goal(failed: Try, later: Try) -> bool:
    wanted, run = (_KINDS_OF_TEST.intersection(words_in(each.purpose.head)) for each in (failed, later))
    return failed.purpose.goal == later.purpose.goal and (wanted == run or bool(wanted & tokens(later.text)))


def _share_operands(failed: Try, later: Try) -> bool:
    telling = [word for word in failed.operands if len(word) > 1]
    return any(alike(word, each) for word in telling[:3] for each in later.operands)


def _match_of_programs(failed: Try, later: Try) -> Match:
    """Another program can stand in only if it has the same job."""
    old, new = failed.purpose, later.purpose
    if old.inline or new.inline or not later.command.argv:
        return Match.NONE
    on_the_same = _share_operands(failed, later) or not failed.operands
    if read_alike(old.program, new.program):
        seeks_the_same = all(
            any(alike(word, each) for each in later.operands[:3]) for word in failed.operands[:1]
        )
        return Match.SAME if failed.kind.lacks == "program" and seeks_the_same and on_the_same else Match.NONE
    verbs = words_in(old.head)[1:]
    if verbs and words_in(new.head)[-len(verbs) :] == verbs and on_the_same and not _does_less(failed, later):
        return Match.SAME  # `npm run build` and `bun run build`
    if old.reports or new.reports:
        return Match.NONE
    return _match_of_goals(failed, later) if _same_goal(failed, later) else _match_of_arguments(failed, later)


def _match_of_goals(failed: Try, later: Try) -> Match:
    """Two programs with one goal, such as two test runners."""
    goal = failed.purpose.goal
    if _share_operands(failed, later):
        return Match.SAME if goal in ("test", "install") or failed.kind.lacks == "program" else Match.LIKELY
    if goal == "install":
        return Match.NONE if failed.operands or later.operands else Match.LIKELY
    if failed.in_progress or any("/" in word or "." in word[1:] for word in failed.operands):
        return Match.NONE
    return Match.SAME if names(failed.error, later.purpose.program) else Match.LIKELY


def _match_of_arguments(failed: Try, later: Try) -> Match:
    """An unfamiliar program that gets just the arguments of a missing one, as `magick` does of `convert`."""
    arguments, old, new = failed.command.argv[1:], failed.purpose.program, later.purpose.program
    same_arguments = bool(arguments) and later.command.argv[-len(arguments) :] == arguments
    if not (failed.kind.lacks == "program" and same_arguments and later.role == failed.role) or new == "git":
        return Match.NONE
    if tokens(old) <= tokens(later.purpose.lead) or old in new:
        return Match.SAME
    return Match.LIKELY if len(arguments) > 1 else Match.NONE
