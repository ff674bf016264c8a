"""Reduces a failed command and a later one to what differs: the program, its setting and its arguments."""

import posixpath

from hotstove.calls.paths import is_absolute, resolve
from hotstove.calls.programs import invocation
from hotstove.calls.records import Command
from hotstove.learning.argument_changes import argument_changes
from hotstove.learning.changes import Change
from hotstove.learning.likeness import names
from hotstove.learning.matching import advised_function, blames, is_about_the_line, moved_path, wrapping
from hotstove.learning.options import is_diagnostic
from hotstove.learning.tool_changes import switch_changes, tool_changes
from hotstove.learning.tries import Try, assignment
from hotstove.messages.wording import code, command_code, listed
from hotstove.risk.commands import highest, low, medium, risk_of_script, risk_of_variable

_DIRECTORY = low("directory")
_PROGRAM = low("other-program")
_FETCHED = medium("fetched-program")
_HINTED = medium("hinted")
_MAX_LINE = 160  # characters
_FETCH_AND_RUN = frozenset({"npx", "uvx", "bunx", "docker", "podman", "pipx"})
_TAKE_A_DIRECTORY = frozenset({"git", "make"})
# They change how a command is timed or watched, not whether it works.
_HARMLESS_WRAPPERS = ("time", "timeout", "gtimeout", "nohup", "env", "exec", "command", "stdbuf", "nice")


def changes_between(failed: Try, later: Try) -> list[Change]:
    moved = moved_path(failed, later)
    if moved and failed.command.directory == later.command.directory:
        return [_moved(*moved)]
    if failed.family != "shell" or later.family != "shell":
        return [_moved(*moved)] if moved else tool_changes(failed, later)
    if is_about_the_line(failed):
        return _quoting(failed, later) or _rewriting(failed, later)
    if name := advised_function(failed, later):
        return [Change(f"call {name}()", f"call {code(f'{name}()')} in the code", _HINTED, tied=True)]
    changes = [*switch_changes(failed, later), *_quoting(failed, later), *_program(failed, later)]
    changes += _wrappers(failed, later) + _variables(failed, later) + _directory(failed, later)
    if failed.purpose.program == later.purpose.program and not (moved or wrapping(failed, later)):
        changes += argument_changes(failed, later, _arguments(failed), _arguments(later))
    return changes or ([_moved(*moved)] if moved else [])


def _moved(missing: str, found: str) -> Change:
    """Where only a folder differs, the lesson is about that folder, and so serves every file in it."""
    old, new = missing.split("/"), found.split("/")
    shared = len(posixpath.commonprefix([old, new]))
    extra = len(new) - len(old)
    if extra > 0 and old[:shared] != [""] and shared < len(old) - 1 and old[shared:] == new[shared + extra :]:
        top, under = "/".join(old[:shared]), "/".join(new[: shared + extra])
        wrong = f" instead of {code(top + '/')}" if top else ""
        return Change(f"under {under}", f"look for paths under {code(under + '/')}{wrong}", tied=True)
    # A file with a similar name may just be the next best thing.
    same_name = old[-1].partition(".")[0] == new[-1].partition(".")[0]
    text = f"use {code(found)} instead of {code(missing)}"
    return Change(f"use {found}", text, tied=same_name, uses=(found,), avoids=(missing,), guess=True)


def _program(failed: Try, later: Try) -> list[Change]:
    if not (swap := _swapped_words(failed, later)):
        return []
    old, new = swap
    # `bundle exec` before `rspec` and before `rake` is one habit, so its key leaves the program out.
    prefix = " ".join(wrapping(failed, later))
    key = (
        f"through {prefix}" if prefix else f"use {' '.join(word for word in new if not word.startswith('-'))}"
    )
    shown = " ".join((*new, *_own_letters(failed, later)))
    start = " ".join(later.purpose.lead.split(" ")[: len(new)])
    return [
        Change(
            key,
            f"use {code(shown)} instead of {code(' '.join(old))}",
            _FETCHED if new[0] in _FETCH_AND_RUN and old[0] != new[0] else _PROGRAM,
            _points_to_program(failed, later, old, new),
            uses=(f"starts:{start}",),
            avoids=(f"starts:{' '.join(old)}",),
            program="" if prefix else old[0].rstrip("0123456789."),
        )
    ]


def _swapped_words(failed: Try, later: Try) -> tuple[list[str], list[str]] | None:
    """The first words of the two commands, as far as they differ: `npm install` and `pnpm add`."""
    old, new = failed.purpose.lead.split(" "), later.purpose.lead.split(" ")
    if prefix := wrapping(failed, later):
        return old[:1], [*prefix, old[0]]
    if old == new or _resolved(old, failed.command) == _resolved(new, later.command):
        return None
    is_renamed = (
        failed.need == old[0] != new[0] and invocation(failed.command)[0] == invocation(later.command)[0]
    )
    if is_renamed and old[1:2] != new[1:2] and "-m" not in new[:2]:
        return old[:1], new[:1]  # the same interpreter under another name, whatever it then runs
    # `pip` is no stand-in for all of `apt-get`, only for this install.
    while (
        failed.kind.lacks != "package"
        and min(len(old), len(new)) > 1
        and old[-1] == new[-1]
        and old[:-1] != new[: len(old) - 1]
    ):
        old, new = old[:-1], new[:-1]
    return old, new


def _points_to_program(failed: Try, later: Try, old: list[str], new: list[str]) -> bool:
    same_work = failed.purpose.head == later.purpose.head or bool(wrapping(failed, later))
    if failed.kind.lacks in ("program", "path", "permission"):
        is_named = failed.need.rpartition("/")[2] in (word.rpartition("/")[2] for word in old)
        return (
            is_named and old[0] != new[0] and (same_work or failed.purpose.program != later.purpose.program)
        )
    # `python3` for `python` is usually the same interpreter. A runner or a path leads to another environment.
    return (
        failed.kind.lacks in ("module", "environment")
        and same_work
        and (len(new) > len(old) or "/" in new[0])
    )


def _resolved(lead: list[str], command: Command) -> list[str]:
    """`../run.sh` in a subfolder is the same script as `./run.sh` at the top."""
    return [resolve(word, command.directory) if "/" in word or "." in word[1:] else word for word in lead]


def _own_letters(failed: Try, later: Try) -> list[str]:
    """The `-R` of `grep -R`: the short options with which another reader does the same."""
    if not later.purpose.reports or failed.purpose.program == later.purpose.program:
        return []
    old, new = (
        "".join(w[1:] for w in each.command.argv[1:3] if w[:1] == "-" and w[1:].isalpha())
        for each in (failed, later)
    )
    letters = "".join(letter for letter in new if letter not in old)
    return [f"-{letters}"] if 0 < len(letters) < 4 else []


def _wrappers(failed: Try, later: Try) -> list[Change]:
    old, new = ([word for word in each.command.wrappers if word.isalpha()] for each in (failed, later))
    added = [word for word in new if word not in old and word not in ("powershell", "cmd")]
    lacks, need = failed.kind.lacks, failed.need
    if lacks == "program" and need in old and need not in new:
        text = f"use {code(added[0])} instead of {code(need)}" if added else f"leave out {code(need)}"
        return [Change(f"without {need}", text, _PROGRAM, tied=True, avoids=(need,))]
    return [
        Change(
            word, f"run it with {code(word)}", _PROGRAM, (lacks, word) == ("permission", "sudo"), uses=(word,)
        )
        for word in added[:1]
        if word not in _HARMLESS_WRAPPERS
    ]


def _variables(failed: Try, later: Try) -> list[Change]:
    added = {
        pair.partition("=")[0]: pair
        for pair in later.command.env
        if pair not in failed.command.env and not is_diagnostic(pair)
    }
    tied = [name for name in added if _points_to_variable(failed, name)]
    wanted = tied or list(added)
    if not wanted:
        return []
    # `SETTINGS=local` may name something that only a new `PYTHONPATH` finds.
    shown = [name for name in added if name in wanted or (name.endswith("PATH") and name != "PATH")]
    return [
        Change(
            f"set {' '.join(sorted(wanted))}",
            f"set {listed([code(assignment(added[name])) for name in shown])}",
            highest(map(risk_of_variable, shown)),
            bool(tied),
            uses=tuple(f"env:{name}" for name in wanted),
        )
    ]


def _points_to_variable(failed: Try, name: str) -> bool:
    if name == "PATH":
        return failed.kind.lacks == "program"
    return names(failed.error, name) or (name.endswith("PATH") and failed.kind.lacks == "module")


def _folder_option(each: Try) -> int:
    arguments = each.purpose.arguments
    return (
        arguments.index("-C") if each.command.program in _TAKE_A_DIRECTORY and "-C" in arguments[:-1] else -1
    )


def _folder_word(each: Try) -> str:
    at = _folder_option(each)
    return each.purpose.arguments[at + 1] if at >= 0 else ""


def folder_of(each: Try) -> str:
    word = _folder_word(each)
    return resolve(word, each.command.directory) if word else each.command.directory


def _arguments(each: Try) -> tuple[str, ...]:
    at, arguments = _folder_option(each), each.purpose.arguments
    return arguments[:at] + arguments[at + 2 :] if at >= 0 else arguments


def _directory(failed: Try, later: Try) -> list[Change]:
    folder = folder_of(later)
    # Without a root, a command that names no folder may have run in any.
    unknown = "$" in folder or (not folder and is_absolute(folder_of(failed)))
    if (
        folder == folder_of(failed)
        or unknown
        or (later.role == "install" and failed.purpose.program != later.purpose.program)
    ):
        return []
    has_the_same_option = _folder_word(failed) == _folder_word(later) != ""
    if has_the_same_option:  # it is the shell that has moved
        folder = later.command.directory
    text = f"run it in {code(folder)}" if folder else "run it in the project's top folder"
    if folder and not has_the_same_option and (_folder_word(later) or later.command.program == "git"):
        text += f", as {code(f'{later.command.program} -C {folder} ...')}"
    about_a_place = failed.kind.lacks in ("setup", "path", "target")
    same_work = failed.purpose.head == later.purpose.head and failed.operands == later.operands
    tied = about_a_place and (same_work or blames(failed, "repository"))
    return [Change(f"in {folder or '.'}", text, _DIRECTORY, tied, uses=(f"in:{folder}",))]


def _quoting(failed: Try, later: Try) -> list[Change]:
    for word in (part for each in failed.script.split() for part in (each, each.partition("=")[2])):
        if set(word) & set("()[]*?&<>!^~=\\") and any(q + word + q in later.script for q in "'\""):
            what = "the URL" if "://" in word else "the pattern" if "*" in word else "the argument"
            return [Change("quote", f"put {what} in quotes", tied=failed.kind.lacks == "quoting")]
    return []


def _rewriting(failed: Try, later: Try) -> list[Change]:
    """The same line in the form that this shell takes. Only an example can show that."""
    if failed.cause is None or failed.script == later.script or len(later.script) > _MAX_LINE:
        return []
    is_known = failed.kind.lacks in ("quoting", "program")
    text = f"write the line like {command_code(later.script)}"
    about = "NAME=" if "=" in failed.need else failed.cause.subject
    return [Change(f"rewrite {about}", text, risk_of_script(later.script), guess=not is_known)]
