"""Reads a command with the help of `known_programs`: which program it runs, and what that program does."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from hotstove.calls.known_programs import SHELLS, has_trait, known
from hotstove.calls.paths import basename
from hotstove.calls.records import Command
from hotstove.calls.tools import WINDOWS_SHELLS


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ANY_SHELL = SHELLS.union(WINDOWS_SHELLS, ("ash", "fish"))
_GIT_PRINTERS = names("log show diff grep blame cat-file reflog status ls-files shortlog")
_CHANGING_REFS = names("-d -D -m -M -f -u --delete --move --force --set-upstream-to --unset-upstream")
# These options take no value in any program that has not listed them as `valued`.
_SWITCHES = names("-- -q -s -v -y --debug --frozen --locked --offline --quiet --silent --verbose --yes")
_SCRIPT_SUFFIXES = names("bash cjs js mjs php pl py rb sh t ts tsx zsh")
_COMMON_SUBCOMMANDS = names(
    "add apply build check checkout clean clone commit compose create delete deploy exec fetch init install "
    "lint list merge package plan publish pull push rebase remove restart run start status stop test update "
    "upgrade verify"
)


def invocation(command: Command) -> tuple[str, tuple[str, ...]]:
    """The program that does the work, and its arguments: `pip` for `pip3`, `uv pip` and `python -m pip`."""
    name, arguments = command.program, command.argv[1:]
    if name.startswith("py") and name.rstrip("0123456789.") in ("python", "py", "pypy"):
        if len(arguments) > 1 and arguments[0] == "-m":
            return arguments[1], arguments[2:]
        return "python", arguments
    if name == "uv" and arguments[:1] == ("pip",):
        return "pip", arguments[1:]
    return ("pip" if name.rstrip("0123456789.") == "pip" else name), arguments


def operands(name: str, arguments: tuple[str, ...]) -> list[str]:
    """The arguments that are neither options nor, as far as is known, the values of options."""
    valued = known(name).valued
    return [
        word
        for index, word in enumerate(arguments)
        if not word.startswith(("-", "+")) and (index == 0 or arguments[index - 1] not in valued)
    ]


def is_own_script(word: str) -> bool:
    """Whether the word names a project's own script. `bin/test` is one, and is not the standard `test`."""
    word = word.replace("\\", "/")
    return "/" in word and not word.startswith(("/usr/", "/bin/", "/opt/homebrew/"))


def has_subcommands(name: str) -> bool:
    program = known(name)
    return "subcommands" in program.traits or bool(program.reads_with or program.installs)


def read_alike(first: str, second: str) -> bool:
    """Whether one program can stand in for the other, as `grep` can for `rg`."""
    return any(job in known(second.lower()).jobs for job in known(first.lower()).jobs)


def is_general_tool(name: str, missing: bool) -> bool:
    """Whether agents use the program in any project.

    `python` counts only when it is itself missing, since the packages that it needs differ between projects.
    """
    program = known(name)
    reads = "reads" in program.traits or bool(program.reads_unless or program.jobs)
    return reads or "general" in program.traits or (missing and name == "python")


def takes_value(name: str, option: str) -> bool:
    return option in known(name).valued


def own_arguments(command: Command) -> tuple[str, ...] | None:
    """The arguments, if the command starts hotstove itself in any of the usual ways."""
    name, arguments = invocation(command)
    if name == "hotstove":
        return arguments
    if name in ("uv", "uvx", "pipx", "poetry", "pdm", "python"):
        for index, word in enumerate(arguments):
            if word.rpartition("/")[2] == "hotstove" and arguments[index - 1 : index] not in (
                ("--from",),
                ("--with",),
                ("install",),
            ):
                return arguments[index + 1 :]
    return None


def asks_for_help(command: Command) -> bool:
    if command.argv[1:] == ("help",):  # `mkdir help` asks for none
        return has_subcommands(command.program) or "/" in command.argv[0]
    return command.argv[-1:] in (("--help",), ("--version",)) or command.argv[1:] in (("-h",), ("-V",))


def only_reads(command: Command) -> bool:
    """Whether the program changes nothing. The command's redirections are not considered."""
    name, arguments = invocation(command)
    if name == "hostname":
        return all(word.startswith("-") for word in arguments)
    if asks_for_help(command):
        return True
    if name in ("uniq", "xxd"):  # a second file is the output
        return sum(not word.startswith("-") and not word[:1].isdigit() for word in arguments) < 2
    if has_trait(name.lower(), "reads"):
        return not is_own_script(command.argv[0])
    if (own := own_arguments(command)) is not None:
        return own[:1] != (
            "run",
        )  # if asking hotstove about a hold counted as a change, it would lift the hold
    return _arguments_only_read(name, arguments)


def _arguments_only_read(name: str, arguments: tuple[str, ...]) -> bool:
    program = known(name)
    if program.reads_unless_exactly:
        return not any(word.partition("=")[0] in program.reads_unless_exactly for word in arguments)
    if program.reads_unless:
        return not (_script_acts(name, arguments) or _has_option(arguments, tuple(program.reads_unless)))
    words = operands(name, arguments)
    if name == "gh":
        return words[1:2] in (["list"], ["view"], ["status"], ["diff"], ["checks"])
    if name == "git":
        return _git_only_reads(words, arguments)
    return bool(words) and words[0] in program.reads_with


def _has_option(arguments: tuple[str, ...], options: tuple[str, ...]) -> bool:
    """Finds `-i` in `-i.bak` and in `-ni` too."""
    letters = {option[1] for option in options if len(option) == 2}
    return any(
        word.startswith(options) or (_is_cluster(word) and not letters.isdisjoint(word[1:]))
        for word in arguments
    )


def _git_only_reads(words: list[str], arguments: tuple[str, ...]) -> bool:
    if not words or any(map(_git_acts, arguments)):
        return False
    if words[0] == "config":
        asks = any(word in ("-l", "--list") or word.startswith("--get") for word in arguments)
        return asks or (
            len(words) == 2 and not any(word.startswith(("--unset", "--remove")) for word in arguments)
        )
    if words in (["branch"], ["tag"], ["remote"], ["stash", "list"], ["worktree", "list"]):
        return _CHANGING_REFS.isdisjoint(word.partition("=")[0] for word in arguments)
    return words[0] in known("git").reads_with


def _script_acts(name: str, arguments: tuple[str, ...]) -> bool:
    """Whether an awk or sed script writes a file or runs a command."""
    if name == "awk":
        return any(map(_awk_acts, arguments))
    return name == "sed" and any(map(_sed_acts, sed_scripts(arguments)))


def _awk_acts(program: str) -> bool:
    packed = program.replace(" ", "")
    return any(mark in packed for mark in ("system(", ">", "|getline")) or (
        "print" in packed and '|"' in packed
    )


def sed_scripts(arguments: tuple[str, ...]) -> list[str]:
    named = [arguments[index + 1] for index, word in enumerate(arguments[:-1]) if word == "-e"]
    return named or operands("sed", arguments)[:1]


def _sed_acts(script: str) -> bool:
    """Whether it has `w` (write) or `e` (execute), as a command or as a flag of `s`."""
    for step in script.replace("\n", ";").split(";"):
        step = step.lstrip("0123456789,$!{ ")
        delimiter = step[1] if step[:1] == "s" and step[1:] else "/"
        parts = step.replace("\\" + delimiter, "").split(delimiter)
        if any(
            part.lstrip("gpiI0123456789 ").startswith(("w ", "W ", "e ")) for part in parts[:1] + parts[2:]
        ):
            return True
        if parts[-1].strip("gpiI0123456789} ") == "e":
            return True
    return False


def _git_acts(word: str) -> bool:
    """Whether it names a file to write, or is a setting that names a program to run."""
    key, equals, value = word.lower().partition("=")
    if key in ("--output", "--open-files-in-pager", "--upload-pack"):
        return True
    runs = key.endswith((".pager", ".external", "command", ".fsmonitor", ".textconv"))
    return runs and bool(equals) and "." in key and value not in ("", "cat", "false")


def _is_cluster(word: str) -> bool:
    return word[:1] == "-" and word[1:2].isalpha()


def installed_packages(command: Command) -> list[str] | None:
    """What the command installs (nothing by name, for `npm ci`), or None if it is no installer."""
    name, arguments = invocation(command)
    if not (subcommands := known(name).installs):
        return None
    words = operands(name, arguments)
    if name == "yarn" and not words:
        return []
    if name == "go" and words[:2] in (["mod", "tidy"], ["mod", "download"]):
        return []
    if words[:1] in (["tool"], ["python"], ["component"], ["target"], ["toolchain"]):
        words = words[1:]
    return words[1:] if words and words[0] in subcommands else None


def needs_files(command: Command) -> bool:
    """Whether the program fails if a file that it is given does not exist."""
    name, _ = invocation(command)
    if command.in_windows_shell and has_trait(name.lower(), "windows-needs-file"):
        return True
    return known(name).files_after is not None or has_trait(name, "needs-script")


def needed_files(command: Command) -> list[str]:
    """The one file that the command cannot do without, if its arguments show that. Ask `needs_files` first."""
    name, arguments = invocation(command)
    if command.in_windows_shell:
        words = _windows_files(arguments) if has_trait(name.lower(), "windows-needs-file") else []
    elif has_trait(name, "needs-script"):
        words = [word for word in arguments[:1] if "." in word and word[0] != "-"]
    elif name == "find":
        words = list(takewhile(lambda word: word[:1] not in "-(!", arguments))
    elif any(word in ("-e", "-f", "-F", "--arg", "-v", "-o") for word in arguments):
        return []
    else:
        words = [word for word in arguments if word[:1] not in "-+" and not word.isdigit()][
            known(name).files_after :
        ]
    # With several files, the others are still read.
    return words if len(words) == 1 and not any(mark in words[0] for mark in "*?$`[{") else []


def _windows_files(arguments: tuple[str, ...]) -> list[str]:
    """The operands, or none if an option, a list or a variable makes them uncertain."""
    words = [word.replace("\\", "/") for word in arguments if word.lower() not in ("-path", "-raw")]
    return [] if any(word[:1] in "-/" or "," in word or "%" in word for word in words) else words


def is_quiet(command: Command) -> bool:
    return not command.argv or (
        has_trait(command.program.lower(), "quiet") and not is_own_script(command.argv[0])
    )


def prints_files(argv: Sequence[str]) -> bool:
    program = basename(argv[0]).lower() if argv else ""
    if program == "git":
        return subcommand(argv) in _GIT_PRINTERS
    if program.partition("-")[0] in ("docker", "podman", "kubectl", "gh"):
        return any(word in ("logs", "view", "describe", "diff", "list", "search") for word in argv[1:4])
    return has_trait(program, "prints")


def speaker_of(line: str) -> str:
    """The program that an error line starts with: `cd`, for `bash: line 1: cd: web: No such file`."""
    first, *rest = line[:400].split(": ")
    builtin = (
        [part for part in rest[:2] if has_trait(part, "quiet")][:1] if basename(first) in ANY_SHELL else []
    )
    return builtin[0] if builtin else basename(first)


def title(argv: Sequence[str]) -> str:
    """A command's short name in the subject of a cause: `git status`, `pytest`, `manage.py`.

    Subjects are stored keys. So this does not use `purpose_of`, which may learn to read more commands.
    """
    argv = unwrap(argv)
    if not argv:
        return ""
    program = plain_name(argv[0])
    if program == "test":
        return argv[0].removeprefix("./")
    word = subcommand(argv) if has_trait(program, "subcommand-title") else ""
    return f"{program} {word}" if word.replace("-", "").isalpha() else program


def plain_name(program: str) -> str:
    """`pip` for `/usr/bin/pip3.11`."""
    name = basename(program).removesuffix(".exe")
    stem = name.rstrip("0123456789.")
    return stem if stem in ("python", "pip") else name


def subcommand(argv: Sequence[str]) -> str:
    """`get`, for `kubectl -n prod get pods`. It is "" if it cannot be told from an option's value."""
    program = known(plain_name(argv[0]) if argv else "")
    usual = _COMMON_SUBCOMMANDS.union(program.reads_with, program.installs)
    index = _first_operand(argv, 1, usual.__contains__)
    return argv[index] if index else ""


def unwrap(argv: Sequence[str]) -> Sequence[str]:
    """The script or module that an interpreter or runner is given, with its arguments."""
    for _ in range(3):  # `uv run npx tsx a.ts`
        name = plain_name(argv[0]) if argv else ""
        if len(argv) > 2 and argv[1] in ("run", "exec") and name in ("uv", "poetry", "bundle"):
            index = _first_operand(argv, 2, _is_runnable)
        elif has_trait(name, "script-title"):
            index = _first_operand(argv, 1, _is_runnable)
            if any(word in ("-c", "-e", "-") for word in argv[1:index]):
                index = 0
        else:
            index = 0
        if not index or " " in argv[index]:
            break
        argv = argv[index:]
    return argv


def _is_runnable(word: str) -> bool:
    suffix = word.rpartition(".")[2] if "." in word else ""
    return suffix in _SCRIPT_SUFFIXES or bool(known(plain_name(word)).names)


def _first_operand(argv: Sequence[str], start: int, fits: Callable[[str], bool]) -> int:
    """The index of the first word that is neither an option nor an option's value, or 0 if that is unclear.

    In `tool --zone eu deploy`, nothing says whether `--zone` takes a value. So `eu` and `deploy` are both
    candidates, and one is chosen only if it alone `fits`. A vague name is better than a wrong one.
    """
    name = plain_name(argv[0]) if argv else ""
    valued = known(name).valued
    candidates = []
    for index in range(start, len(argv)):
        word, before = argv[index], argv[index - 1]
        if word.startswith(("-", "+")) or before in valued or word.isdigit():
            continue
        candidates.append(index)
        is_switch = before in _SWITCHES or before.startswith("--no-") or "=" in before
        if not before.startswith("-") or is_switch or (name, before) == ("python", "-m"):
            break
    if len(candidates) == 1:
        return candidates[0]
    fitting = [index for index in candidates if fits(argv[index])]
    # In `python -u a.py b.py`, both fit. An interpreter's options that take a script are all listed.
    return fitting[0] if len(fitting) == 1 or (fitting and has_trait(name, "interpreter")) else 0
