"""What is known about common programs: which only print, and how each is named in a subject."""

from collections.abc import Sequence

from hotstove.calls.paths import basename
from hotstove.calls.programs import is_own_script, names
from hotstove.calls.records import Command
from hotstove.calls.shell import SHELLS
from hotstove.calls.tools import WINDOWS_SHELLS

ANY_SHELL = SHELLS.union(WINDOWS_SHELLS, ("ash", "fish"))
# They print nothing that could be taken for another program's error.
QUIET = names(
    "cd pushd popd echo printf true : export set unset source . sleep pwd date exit wait mkdir touch rm cp "
    "mv chmod ln test [ [[ which type command whoami id uname hostname nproc read local for set-location write-output write-host"
)
# What they print comes from files, and may be an old log or source code.
PRINTERS = names(
    "cat head tail grep egrep fgrep zgrep rg ag ack sed awk nl less more bat tac zcat strings cut sort uniq "
    "tr wc tee column diff cmp comm ls find fd tree stat file du df xxd od hexdump journalctl dmesg history "
    "ps pgrep env printenv xargs jq yq get-content select-string select-object get-childitem"
)
_GIT_PRINTERS = names("log show diff grep blame cat-file reflog status ls-files shortlog")
_WITH_SUBCOMMANDS = names(
    "git npm pnpm yarn bun pip uv poetry conda cargo go docker podman kubectl helm gh apt apt-get brew gem "
    "bundle dotnet terraform make mvn gradle systemctl openssl aws gcloud az"
)
_INTERPRETERS = names("python node ruby perl php bash sh zsh npx tsx")
_TAKES_VALUE = names("-C -c -f --prefix --git-dir --work-tree --manifest-path -X -W")
_CODE = (".py", ".sh", ".mk", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")


def is_quiet(command: Command) -> bool:
    return not command.argv or (command.program.lower() in QUIET and not is_own_script(command.argv[0]))


def speaker_of(line: str) -> str:
    """The program that an error line starts with: `cd`, for `bash: line 1: cd: web: No such file`."""
    first, *rest = line[:400].split(": ")
    builtin = [part for part in rest[:2] if part in QUIET][:1] if basename(first) in ANY_SHELL else []
    return builtin[0] if builtin else basename(first)


def plain_name(program: str) -> str:
    """`pip` for `/usr/bin/pip3.11`."""
    name = basename(program).removesuffix(".exe")
    stem = name.rstrip("0123456789.")
    return stem if stem in ("python", "pip") else name


def subcommand(argv: Sequence[str]) -> str:
    """The first word after the program that is not an option or its value."""
    for index, word in enumerate(argv[1:]):
        if not word.startswith("-") and argv[index] not in _TAKES_VALUE:
            return word
    return ""


def unwrap(argv: Sequence[str]) -> Sequence[str]:
    """The script or module that an interpreter or runner is given, with its arguments."""
    if len(argv) > 2 and argv[1] in ("run", "exec") and plain_name(argv[0]) in ("uv", "poetry", "bundle"):
        argv = argv[2:]
    if argv and plain_name(argv[0]) in _INTERPRETERS:
        for index, word in enumerate(argv[1:], 1):
            if word in ("-c", "-e", "-"):
                break
            if not word.startswith("-"):
                return argv[index:]
    return argv


def title(argv: Sequence[str]) -> str:
    """A command's short name: `git status`, `pytest`, `manage.py`."""
    argv = unwrap(argv)
    if not argv:
        return ""
    program = plain_name(argv[0])
    if program == "test":
        return argv[0].removeprefix("./")
    word = subcommand(argv) if program in _WITH_SUBCOMMANDS else ""
    return f"{program} {word}" if word.replace("-", "").isalpha() else program


def prints_files(argv: Sequence[str]) -> bool:
    program = basename(argv[0]).lower() if argv else ""
    if program == "git":
        return subcommand(argv) in _GIT_PRINTERS
    if program.partition("-")[0] in ("docker", "podman", "kubectl", "gh"):
        return any(word in ("logs", "view", "describe", "diff", "list", "search") for word in argv[1:4])
    return program in PRINTERS


def is_code(name: str) -> bool:
    return name.endswith(_CODE)


def data_files(text: str) -> list[str]:
    """The words of a command line or inline program that look like files of data."""
    for separator in "'\"(),;=<>|\\":
        text = text.replace(separator, " ")
    return [word for word in text.split() if _is_data_file(word)]


def _is_data_file(word: str) -> bool:
    stem, dot, suffix = word.rpartition(".")
    if not dot or "://" in word or word.startswith(("-", "//")) or word.endswith(_CODE):
        return False
    return suffix in _DATA if "/" not in word else bool(stem) and suffix.isalnum()


_DATA = names(
    "json jsonl yaml yml toml xml csv tsv ini cfg conf txt gz tgz bz2 xz zst tar zip jar whl db sqlite "
    "sqlite3 pem crt key pkl pickle png jpg pdf bin dat sql patch diff properties lock b64 log"
)
