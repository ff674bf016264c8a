"""Compares a failed shell command with a later one, and reduces them to what differs."""

from hotstove.calls.effects import effects_of_command, spell
from hotstove.calls.paths import rebase, resolve
from hotstove.calls.programs import asks_for_help, has_subcommands, invocation, only_reads, operands
from hotstove.calls.records import Command
from hotstove.lessons.candidates import (
    TRANSIENT,
    Candidate,
    Failure,
    nearly_equal,
    overlap,
    same_file_elsewhere,
    tokens,
)
from hotstove.risk.commands import Risk, hazards_of, high, highest, risk_of_variable
from hotstove.wording import code

_ARGUMENT = Risk("low", "changes an argument")
_DIRECTORY = Risk("low", "changes the directory")
_PROGRAM = Risk("low", "uses another installed program")
_FOREIGN = Risk("medium", "brings in an address or a command that is not understood")

# They change what is printed, never whether the command works.
_NOISE = frozenset({"-q", "-qq", "--quiet", "-v", "-vv", "--verbose", "-s", "--silent", "--no-color", "-rA"})
_TAKE_A_DIRECTORY = frozenset({"git", "make"})
_EVERYDAY_TARGETS = frozenset(
    {"all", "build", "test", "clean", "install", "start", "dev", "help", "main", "master"}
)
_FETCH_AND_RUN = frozenset({"npx", "uvx", "bunx", "docker", "pipx"})
_MAX_PARTS = 2


def changed_command(failure: Failure, old: Command, new: Command) -> Candidate | None:
    """What was changed, if `new` is another go at what `old` was for."""
    if not old.argv or not new.argv or (asks_for_help(new) and not asks_for_help(old)):
        return None
    old, new = _without_directory_option(old), _without_directory_option(new)
    if invocation(old)[0] != invocation(new)[0] or (
        old.argv[0] != new.argv[0] and failure.cause.need == old.program
    ):
        parts = _other_program(failure, old, new)
    else:
        parts = _same_program(failure, old, new)
    # Where the error points to one of several changes, the others are just the agent moving on.
    parts = [part for part in parts if part.tied] or parts
    if failure.cause.kind in TRANSIENT - {"unreachable"}:  # it passes by itself, whatever else was changed
        parts = [part for part in parts if part.tied]
    if not parts or len(parts) > _MAX_PARTS:
        return None
    text = " and ".join(part.text for part in parts)
    risk = highest(part.risk for part in parts)
    if added := hazards_of((new,)) - hazards_of((old,)):
        risk = high(added)
    elif risk.level == "low" and any(mark in text for mark in ("://", "$(", ";", "|", "&&")):
        risk = _FOREIGN
    return Candidate(" & ".join(part.key for part in parts), text, risk, parts[0].tied)


def same_command(old: Command, new: Command) -> bool:
    def essence(command: Command) -> object:
        words = [word for word in command.argv if word not in _NOISE]
        return words, command.env, "sudo" in command.wrappers, command.directory

    return essence(old) == essence(new)


def _without_directory_option(command: Command) -> Command:
    if command.program in _TAKE_A_DIRECTORY and command.argv[1:2] == ("-C",) and len(command.argv) > 2:
        return command._replace(
            argv=command.argv[:1] + command.argv[3:],
            words=command.words[:1] + command.words[3:],
            directory=resolve(command.argv[2], command.directory),
        )
    return command


def _other_program(failure: Failure, old: Command, new: Command) -> list[Candidate]:
    """Another program in the place of the first, given the same things to work on."""
    missing = failure.cause.kind == "missing-command" and failure.cause.need == old.program
    arguments = old.argv[1:]
    wrapped = old.argv[0] in new.argv[1:]
    renamed = new.program.startswith(old.program)
    if not (missing or wrapped):
        return []
    if not renamed and _nature(old) != _nature(new):
        return []
    if arguments and new.argv[-len(arguments) :] == arguments and (missing or wrapped):
        head = new.argv[: -len(arguments)]
    elif missing and (wrapped or renamed):
        head = new.argv[: new.argv.index(old.argv[0]) + 1] if wrapped else new.argv[:1]
    else:
        head = _head_before_same_operand(old, new) if missing else ()
    if not head or len(head) > 4:
        return []
    key = f"use {' '.join(word for word in head if not word.startswith('-'))}"
    text = f"use {code(rebase(' '.join(head), failure.root))} instead of {code(old.argv[0])}"
    return [Candidate(key, text, _FOREIGN if new.program in _FETCH_AND_RUN else _PROGRAM, tied=True)]


def _nature(command: Command) -> set[str]:
    """Reading a script, or adding it to git, is no way of running it."""
    if only_reads(command):
        return set()
    return {"git"} if command.program == "git" else {effect.kind for effect in effects_of_command(command)}


def _head_before_same_operand(old: Command, new: Command) -> tuple[str, ...]:
    wanted = operands(old.program, old.argv[1:])
    for index, word in enumerate(new.argv):
        if index and wanted and not word.startswith("-") and overlap(tokens(wanted[0]), tokens(word)) >= 0.5:
            before = new.argv[1:index]
            own = {letter for option in old.argv if _is_short(option) for letter in option[1:]}
            letters = "".join(c for option in before if _is_short(option) for c in option[1:] if c not in own)
            subcommands = [each for each in before if not each.startswith("-")]
            if subcommands and not has_subcommands(new.program):
                return ()
            return (new.argv[0], *subcommands, *([f"-{letters}"] if letters else []))
    return ()


def _is_short(word: str) -> bool:
    return word[:1] == "-" and word[1:].isalpha()


def _same_program(failure: Failure, old: Command, new: Command) -> list[Candidate]:
    (name, before), (_, after) = invocation(old), invocation(new)
    removed = [word for word in before if word not in after and word not in _NOISE]
    added = [word for word in after if word not in before and word not in _NOISE]
    old_operands, new_operands = operands(name, before), operands(name, after)
    if old_operands[:1] != new_operands[:1] and _starts_with_subcommand(name, before):
        about_it = bool(old_operands) and failure.mentions(old_operands[0])
        if not (about_it and failure.cause.kind in ("bad-argument", "missing-target")):
            return _setting_changes(failure, old, new, same_work=False)
    same_work = not old_operands or set(old_operands) <= set(new_operands)
    parts = _setting_changes(failure, old, new, same_work) + _option_changes(
        failure, before, after, same_work
    )
    lost = [word for word in removed if word in old_operands and not _follows_option(word, before, removed)]
    gained = [word for word in added if word in new_operands and not _follows_option(word, after, added)]
    if len(lost) == 1 and len(gained) == 1:
        parts += _value_change(failure, old, new, lost[0], gained[0])
    if old.argv[0] != new.argv[0] and "/" in new.argv[0] and same_work:
        text = f"run it with {code(rebase(new.argv[0], failure.root))}"
        parts.append(
            Candidate(text, text, _PROGRAM, failure.cause.kind in ("missing-module", "package-guard"))
        )
    elif (old.program == name) != (new.program == name) and "-m" in new.argv[:2] and same_work:
        text = f"run it as {code(' '.join(new.argv[:3]))}"
        parts.append(Candidate(text, text, _PROGRAM, failure.cause.kind == "missing-module"))
    return parts


def _starts_with_subcommand(name: str, arguments: tuple[str, ...]) -> bool:
    return has_subcommands(name) or (
        len(arguments) > 1 and arguments[0].replace("-", "").isalpha() and arguments[0][0] != "-"
    )


def _follows_option(word: str, words: tuple[str, ...], changed: list[str]) -> bool:
    """Whether `word` is the value of an option that came or went with it."""
    index = words.index(word)
    return index > 0 and words[index - 1].startswith("-") and words[index - 1] in changed


def _setting_changes(failure: Failure, old: Command, new: Command, same_work: bool) -> list[Candidate]:
    """Changes around the command: its directory, its variables and its privilege."""
    kind = failure.cause.kind
    parts = []
    if old.directory != new.directory and (same_work or (kind == "config" and has_subcommands(new.program))):
        folder = rebase(new.directory, failure.root) or "."
        text = "run it in the project's top folder" if folder == "." else f"run it in {code(folder)}"
        if new.program in _TAKE_A_DIRECTORY and folder != ".":
            text += f", as {code(f'{new.program} -C {folder} ...')}"
        parts.append(
            Candidate(f"in {folder}", text, _DIRECTORY, kind in ("config", "missing-path", "missing-target"))
        )
    if not same_work:
        return parts
    for pair in new.env:
        name = pair.partition("=")[0]
        if pair not in old.env:
            setting = spell(Command((), (), "", "", (rebase(pair, failure.root),)))
            tied = name in failure.output or (name.endswith("PATH") and kind.startswith("missing-"))
            parts.append(Candidate(f"set {name}", f"set {code(setting)}", risk_of_variable(name), tied))
    if "sudo" in new.wrappers and "sudo" not in old.wrappers:
        parts.append(Candidate("sudo", "run it with `sudo`", _ARGUMENT, kind == "permission"))
    return parts


def _option_changes(
    failure: Failure, before: tuple[str, ...], after: tuple[str, ...], same_work: bool
) -> list[Candidate]:
    old, new = _options(before), _options(after)
    removed = [name for name in old if name not in new]
    added = [name for name in new if name not in old]
    need = failure.cause.need if failure.cause.kind == "bad-argument" else ""
    blamed = [
        name for name in removed if name.lstrip("-") == need.lstrip("-") or failure.mentions(name + " ")
    ]
    wanted = [name for name in added if need and name.lstrip("-") == need.lstrip("-")]
    if len(removed) == 1 and len(added) == 1 and (blamed or wanted):
        text = f"use {code(added[0])} instead of {code(removed[0])}"
        return [Candidate(f"add {added[0]}", text, _ARGUMENT, tied=True)]
    parts = [
        Candidate(f"drop {name}", f"drop {code(name)}", _ARGUMENT, name in blamed)
        for name in (removed if same_work else blamed)
    ]
    for name in added:
        hinted = name in wanted or _error_suggests(failure, name)
        if hinted or same_work:
            parts.append(Candidate(f"add {name}", f"add {code(new[name])}", _ARGUMENT, hinted))
    for name in old.keys() & new.keys():
        if old[name] != new[name] and name.lstrip("-") == need.lstrip("-") and "=" in new[name]:
            parts.append(Candidate(f"value {name}", f"use {code(new[name])}", _ARGUMENT, tied=True))
    return parts


def _error_suggests(failure: Failure, option: str) -> bool:
    """A usage text lists every option, and a notice is about something else."""
    if len(option) < 3 or "usage" in failure.output.lower():
        return False
    lines = (line.lower() for line in failure.output.splitlines() if option in line)
    return any("notice" not in line and "warn" not in line for line in lines)


def _options(arguments: tuple[str, ...]) -> dict[str, str]:
    """Each option's name, and the option as it was given."""
    return {
        word.partition("=")[0]: word
        for word in arguments
        if word[:1] == "-" and word.strip("-") and word not in _NOISE
    }


def _value_change(failure: Failure, failed: Command, later: Command, old: str, new: str) -> list[Candidate]:
    kind = failure.cause.kind
    if kind == "missing-path":
        missing, found = resolve(old, failed.directory), resolve(new, later.directory)
        return moved_path(failure, rebase(missing, failure.root), rebase(found, failure.root))
    lead = later.argv[: later.argv.index(new)] if kind == "missing-target" else ()
    text = f"use {code(rebase(' '.join((*lead, new)), failure.root))} instead"
    if not lead:
        text += f" of {code(rebase(old, failure.root))}"
    if not (failure.mentions(old) or old in failure.output):
        return []
    if old.startswith(tuple(new + mark for mark in "=<>@")):
        return [Candidate("unpin", f"leave out the version, as in {code(new)}", _ARGUMENT, tied=True)]
    if len(new) > 1 and old.endswith(tuple(mark + new for mark in "=:#@")):
        extra = old.removesuffix(new)
        return [Candidate(f"drop {extra}", f"drop {code(extra)} from the value", _ARGUMENT, tied=True)]
    if kind in ("missing-target", "missing-ref", "missing-package", "bad-argument", "http-not-found"):
        slip = nearly_equal(old, new) or {old, new} == {"main", "master"}
        if slip or new not in _EVERYDAY_TARGETS:
            return [Candidate(f"use {new}", text, _ARGUMENT, slip)]
    return [Candidate(f"use {new}", text, _ARGUMENT, tied=False)] if kind == "unreachable" else []


def moved_path(failure: Failure, missing: str, found: str) -> list[Candidate]:
    if not (failure.mentions(missing) and same_file_elsewhere(missing, found)):
        return []
    return [Candidate(f"use {found}", f"use {code(found)} instead", _ARGUMENT, tied=True)]
