"""Gives a command one spelling, so that `git push -uf` and `git push --force -u` can be compared."""

from itertools import pairwise

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.known_programs import full_form, has_trait, known
from hotstove.calls.programs import operands
from hotstove.calls.records import Command
from hotstove.calls.words import is_assignment

VERSION = "0123456789."

# Programs whose short options can be run together at any length, each with its options that take a value.
# `pytest -rs` is `-r s`, and has no `-s`.
_VALUED = {
    "curl": "-A -F -H -T -X -b -c -d -e -m -o -u -w -x",
    "git clean": "-e",
    "git commit": "-C -F -S -c -m -t -u",
    "git push": "-o",
    "make": "-C -E -I -W -f -o --assume-new --assume-old --directory --file --include-dir --makefile "
    "--new-file --old-file",
    "pytest": "-W -c -k -m -n -o -p -r",
    "rm": "",
    "rsync": "-B -M -T -e -f",
    "sed": "-e -f",
    **dict.fromkeys(("gradle", "gradlew"), "-p -x --exclude-task --project-dir"),
}
_ONE_DASH = ("find", "go", "java", "mvn", "terraform", "tofu")  # `go test -run` has no `-r`, `-u` or `-n`


class Spelt(NamedTuple):
    """A command with its aliases spelt out, and its short options apart."""

    program: str
    arguments: tuple[str, ...]
    variables: tuple[str, ...]  # NAME=value, before the command or as in `make ENV=prod`

    @property
    def name(self) -> str:
        """The program without its version."""
        return self.program.rstrip(VERSION)

    @property
    def operands(self) -> list[str]:
        valued = [*known(self.name).valued, *_VALUED.get(self.name, "").split()]
        pairs = pairwise(("", *self.arguments))
        return [word for before, word in pairs if word[:1] not in ("-", "+") and before not in valued]


def readings(command: Command) -> list[Spelt]:
    """`python -m pip install` is a call of `python` and of `pip`. `uv pip install` is only one of `uv`."""
    program = command.program.removesuffix(".cmd")
    # In quotes, `--no-verify` is a text, such as a commit's message.
    words = [
        word.removeprefix("./") or word[:1]
        for word, typed in zip(command.argv[1:], command.words[1:], strict=False)
        if not (word[:1] == "-" != typed[:1])
    ]
    assigned = [word for word in words if is_assignment(word)] if has_trait(program, "tasks") else []
    arguments, variables = [word for word in words if word not in assigned], (*command.env, *assigned)
    found = [_spelt_out(program, arguments, variables)]
    if program.rstrip(VERSION) in ("python", "py") and arguments[:1] == ["-m"] and arguments[1:]:
        found.append(_spelt_out(arguments[1], arguments[2:], variables))
    return found


def _spelt_out(program: str, arguments: list[str], variables: tuple[str, ...]) -> Spelt:
    program, *start = full_form("source" if program == "." else program).split() or [""]
    words, subcommand = [*start, *arguments], program
    if verbs := operands(program.rstrip(VERSION), tuple(words))[:1]:
        at, subcommand = words.index(verbs[0]), full_form(f"{program} {verbs[0]}")
        if subcommand != f"{program} {verbs[0]}":
            words[at : at + 1] = subcommand.split()[1:]
    if subcommand == "git push" and any(word[:1] == "+" for word in words):
        words = [*(word.removeprefix("+") for word in words), "--force"]
    if program not in _ONE_DASH:
        valued = _VALUED.get(subcommand, _VALUED.get(program))
        words = [each for word in words for each in _apart(word, valued)]
    options = (full_form(f"{subcommand} {word}").removeprefix(f"{subcommand} ") for word in words)
    return Spelt(program, tuple(options), variables)


def _apart(word: str, valued: str | None) -> list[str]:
    """`-r` and `-f`, for `-rf`. In an unfamiliar program, a longer word such as `-name` may be one option."""
    if word[:1] != "-" or not word[1:2].isalpha():
        return [word]
    if valued is None:
        return [f"-{letter}" for letter in word[1:]] if word[1:].isalpha() and len(word) < 5 else [word]
    parts: list[str] = []
    for index, letter in enumerate(word[1:], 1):
        if not letter.isalpha() or (parts and parts[-1] in valued.split()):
            return [*parts, word[index:]]
        parts.append(f"-{letter}")
    return parts
