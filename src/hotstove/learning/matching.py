"""Decides whether a later try is another go at what a failed try was for."""

from enum import IntEnum

from hotstove.calls.goals import CHECKS, NAMED_GOALS, words_in
from hotstove.calls.paths import resolve
from hotstove.calls.programs import invocation, read_alike
from hotstove.learning.likeness import alike, names, nearly_equal, overlap, same_file_elsewhere, tokens
from hotstove.learning.tries import Try

# With one of these in its name, a script runs other tests than the usual ones.
_KINDS_OF_TEST = frozenset({"e2e", "integration", "smoke", "browser", "ui", "slow", "perf", "acceptance"})
_SELECTING = frozenset(
    {"-k", "-t", "-run", "--grep", "--filter", "--deselect", "--ignore", "--exclude", "--lf"}
)
_EVERYDAY = frozenset({"all", "build", "test", "clean", "install", "start", "dev", "help", "main", "master"})


class Match(IntEnum):
    NONE = 0
    RELATED = 1  # the same program on other work: it shows a remedy only if the error points to that
    LIKELY = 2  # probably the same work, which a second run must confirm
    SAME = 3


def match(failed: Try, later: Try) -> Match:
    if later.only_asks and not failed.only_asks:
        return Match.NONE
    if moved_path(failed, later):
        return Match.SAME
    if _gave_up_its_path(failed, later):
        return Match.NONE
    if failed.family != "shell" or later.family != "shell":
        return _match_of_tools(failed, later)
    if not failed.command.argv:  # the shell could not read it
        similar = later.script and overlap(tokens(failed.script), tokens(later.script)) >= 0.7
        return Match.SAME if similar and later.command.program != "cd" else Match.NONE
    old, new = failed.purpose, later.purpose
    if old.head == new.head:
        return _match_of_operands(failed, later)
    if old.program == new.program:
        return _match_of_subcommands(failed, later)
    related = invocation(failed.command)[0] == invocation(later.command)[0]
    return _match_of_programs(failed, later) or (Match.RELATED if related and not new.inline else Match.NONE)


def blames(failed: Try, word: str) -> bool:
    """Whether the failure's cause or its error line names `word`."""
    said = f"{failed.cause.subject}\n{failed.failure.line}" if failed.cause and failed.failure else ""
    return names(said, word)


def moved_path(failed: Try, later: Try) -> tuple[str, str] | None:
    """The path that was missing, and the one that `later` uses in its place."""
    cause = failed.cause
    if cause is None or cause.kind not in ("missing-path", "unknown"):
        return None
    if cause.kind == "missing-path":
        missing = [path for path in _paths(failed) if path == cause.need]
        if later.role == "edit" and failed.role != "edit":
            return None
    else:  # a tool that does not say what is wrong
        same_request = failed.tool == later.tool and _shared_arguments(failed, later) > 0
        missing = list(failed.paths) if same_request and cause.scope != "run" else []
    for old in missing[:1]:
        found = _paths(later)
        if old not in found:
            return next(((old, new) for new in found if same_file_elsewhere(old, new)), None)
    return None


def _gave_up_its_path(failed: Try, later: Try) -> bool:
    """Whether the failed try was given a path that is missing, and the later one is about something else."""
    if failed.cause is None or failed.cause.kind != "missing-path":
        return False
    directory = failed.command.directory
    given = [word for word in failed.operands if resolve(word, directory) == failed.cause.need]
    return bool(given) and not any(tokens(given[0]) <= tokens(word) for word in later.operands)


def _paths(each: Try) -> list[str]:
    lead = each.purpose.lead.split(" ")
    words = (*(word for word in lead if "/" in word or "." in word), *each.purpose.arguments)
    words = tuple(word for word in words if word[:1] != "-" and not set(word) & set(" *?"))
    return [*each.paths, *(resolve(word, each.command.directory) for word in words)]


def _shared_arguments(failed: Try, later: Try) -> float:
    """The share of the failed call's texts that the later call has too, under whatever name."""
    old = [value for value in failed.arguments.values() if not isinstance(value, bool)]
    long = [value for value in old if len(str(value)) > 8] or old
    new = [str(value) for value in later.arguments.values()]
    return sum(any(alike(str(value), each) for each in new) for value in long) / len(long) if long else 1.0


def _match_of_tools(failed: Try, later: Try) -> Match:
    if failed.cause and failed.cause.kind == "not-read":
        return Match.SAME if later.role == "edit" and failed.paths == later.paths != () else Match.NONE
    if failed.tool != later.tool:
        missing = failed.cause and failed.cause.kind == "missing-tool" and later.family == "other"
        return (
            Match.LIKELY
            if missing and failed.arguments and _shared_arguments(failed, later) == 1
            else Match.NONE
        )
    if failed.paths or later.paths:
        return Match.SAME if failed.paths == later.paths else Match.NONE
    return Match.SAME if _shared_arguments(failed, later) >= 0.5 else Match.RELATED


def _match_of_operands(failed: Try, later: Try) -> Match:
    """Both have one head, such as `pytest` or `pip install`."""
    old, new = failed.operands, later.operands
    if failed.purpose.inline or later.purpose.inline:
        both = failed.purpose.inline and later.purpose.inline and old and new
        if both and overlap(tokens(" ".join(old)), tokens(" ".join(new))) >= 0.6:
            return Match.SAME if old == new else Match.RELATED
        need = failed.cause.need.partition(".")[0] if failed.cause else ""
        return Match.RELATED if need and need in " ".join(new) else Match.NONE
    if failed.purpose.goal in CHECKS and _does_less(failed, later):
        return Match.RELATED
    if failed.purpose.goal == "commit" or not (old or new):
        return Match.SAME
    if not old:
        return Match.RELATED if failed.purpose.goal == "install" else Match.SAME
    kept = [word for word in old if any(alike(word, each) for each in new)]
    if len(kept) == len(old) or (failed.purpose.goal == "install" and 2 * len(kept) >= len(old)):
        return Match.SAME
    lost = [word for word in old if word not in kept]
    arguments = failed.purpose.arguments
    if all(_is_value(word, arguments) for word in lost):
        return Match.SAME if kept or len(old) == len(lost) == 1 else Match.LIKELY
    return Match.LIKELY if len(lost) == 1 and blames(failed, lost[0]) else Match.RELATED


def _is_value(word: str, arguments: tuple[str, ...]) -> bool:
    """Whether `word` follows a long option, and is not a file that the command works on."""
    index = arguments.index(word)
    return (
        index > 0
        and arguments[index - 1].startswith("--")
        and "=" not in arguments[index - 1]
        and "/" not in word
    )


def _does_less(failed: Try, later: Try) -> bool:
    """Running fewer tests is no remedy."""
    if (_SELECTING & set(later.command.argv)) - set(failed.command.argv):
        return True
    old = [tokens(word) for word in failed.operands]
    gained = [word for word in later.operands if tokens(word) not in old and ("/" in word or "::" in word)]
    own = later.purpose.arguments
    narrower = [word for word in gained if any(each < tokens(word) for each in old)]
    gained = narrower or [
        word for word in gained if own.index(word) == 0 or own[own.index(word) - 1][:1] != "-"
    ]
    return bool(gained) and failed.command.directory == later.command.directory


def _match_of_subcommands(failed: Try, later: Try) -> Match:
    old, new = (each.purpose.head.rpartition(" ")[2] for each in (failed, later))
    if old == new:  # `bun test` and `bun run test`
        return _match_of_operands(failed, later)
    cause = failed.cause
    unknown_verb = (
        cause and cause.kind in ("missing-target", "bad-argument", "unknown") and blames(failed, old)
    )
    if not unknown_verb or later.purpose.reports != failed.purpose.reports or old == failed.purpose.program:
        return Match.RELATED
    if nearly_equal(old, new) or (failed.purpose.goal == later.purpose.goal and _same_tests(failed, later)):
        return Match.SAME
    other_goal = {failed.purpose.goal, later.purpose.goal} <= set(NAMED_GOALS) and new != "check"
    if (
        other_goal
        or new in _EVERYDAY
        or (cause and cause.kind == "unknown" and not _same_operands(failed, later))
    ):
        return Match.RELATED
    return Match.SAME if names(failed.error, new) and "usage" not in failed.error.lower() else Match.LIKELY


def _same_tests(failed: Try, later: Try) -> bool:
    wanted = _KINDS_OF_TEST.intersection(words_in(failed.purpose.head))
    return wanted == _KINDS_OF_TEST.intersection(words_in(later.purpose.head)) or bool(
        wanted & tokens(later.text)
    )


def _same_operands(failed: Try, later: Try) -> bool:
    telling = [word for word in failed.operands if len(word) > 1]
    return bool(telling) and any(alike(word, each) for word in telling[:3] for each in later.operands)


def _match_of_programs(failed: Try, later: Try) -> Match:
    """Another program can stand in only if it has the same job."""
    old, new = failed.purpose, later.purpose
    missing = bool(failed.cause and failed.cause.kind == "missing-command")
    shared = _same_operands(failed, later)
    if old.inline or new.inline or not later.command.argv:
        return Match.NONE
    if read_alike(old.program, new.program):
        first = failed.operands[:1]
        same = not first or any(alike(first[0], each) for each in later.operands[:3])
        return Match.SAME if missing and same and (shared or not first) else Match.NONE
    verbs = words_in(old.head)[1:]
    same_verbs = bool(verbs) and words_in(new.head)[-len(verbs) :] == verbs
    if same_verbs and (shared or not failed.operands) and not _does_less(failed, later):
        return Match.SAME  # `npm run build` and `bun run build`
    if old.reports or new.reports:
        return Match.NONE
    if old.goal == new.goal and _same_tests(failed, later):
        if shared:
            return Match.SAME if old.goal in ("test", "install") or missing else Match.LIKELY
        if old.goal == "install":
            return Match.NONE if failed.operands or later.operands else Match.LIKELY
        in_progress = failed.cause is not None and failed.cause.scope == "run"
        if in_progress or any("/" in word or "." in word[1:] for word in failed.operands):
            return Match.NONE
        return Match.SAME if names(failed.error, new.program) else Match.LIKELY
    arguments = failed.command.argv[1:]
    same_arguments = bool(arguments) and later.command.argv[-len(arguments) :] == arguments
    if not (missing and same_arguments and later.role == failed.role) or new.program == "git":
        return Match.NONE
    renamed = (
        tokens(old.program) <= tokens(new.lead)
        or new.program.startswith(old.program)
        or old.program in new.program
    )
    return Match.SAME if renamed else Match.LIKELY if len(arguments) > 1 else Match.NONE
