"""What a command is for.

`uv run pytest -q tests` has the lead `uv run pytest` (how it starts), the head `pytest` (what does the
work) and the goal `test`. A command with no well-known goal has its head as its goal: `shipit preview`.
"""

from functools import lru_cache

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.known_programs import INTERPRETERS, has_trait, known
from hotstove.calls.paths import basename
from hotstove.calls.programs import (
    has_subcommands,
    installed_packages,
    invocation,
    names,
    only_reads,
    operands,
    subcommand,
)
from hotstove.calls.records import Command

CHECKS = ("test", "lint", "format")
NAMED_GOALS = (*CHECKS, "build", "install", "commit")

_GROUPS = names("run run-script compose workspace task stash")  # the word after these still says what is done
_WORDS = {
    **dict.fromkeys(("test", "tests", "runtests", "spec", "specs", "nextest"), "test"),
    **dict.fromkeys(("lint", "clippy", "vet", "typecheck"), "lint"),
    **dict.fromkeys(("fmt", "format"), "format"),
    **dict.fromkeys(("build", "compile"), "build"),
}
_SCRIPT_FILLERS = names("run all unit do sh py js rb pl cmd bat ps1")
# Subcommands that only report, in most programs that have them.
_REPORTS = names("list ls status show view get describe info version help logs log search inspect ps whoami")
_INLINE = ("-c", "-e", "-p", "-")


class Purpose(NamedTuple):
    lead: str
    head: str
    goal: str
    arguments: tuple[str, ...]  # without the words of the lead
    reports: bool = False  # it only reads or reports, as far as its words tell
    inline: bool = False  # it runs code that is written in the call

    @property
    def program(self) -> str:
        return self.head.partition(" ")[0]


@lru_cache(maxsize=2048)
def purpose_of(command: Command) -> Purpose:
    if not command.argv:
        return Purpose("", "", "", (), reports=True)
    lead, inner = past_runners(command)
    name, arguments = invocation(inner)
    lead += inner.argv[: len(inner.argv) - len(arguments)]
    inline = False
    if name in INTERPRETERS:
        words = operands(name, arguments)  # `dotenv/config` is no script in `node -r dotenv/config a.js`
        script = next(
            (word for word in arguments if word in _INLINE or (_is_file(word) and word in words)), ""
        )
        inline = script in _INLINE or (not script and not arguments)
        if script and not inline:
            name, lead = basename(script), [*lead, script]
            arguments = arguments[arguments.index(script) + 1 :]
    reads = only_reads(inner)
    verbs = [] if inline or (reads and not has_subcommands(name)) else _subcommands(name, arguments)
    rest = list(arguments)
    for verb in verbs:
        rest.remove(verb)
    head = " ".join((name, *verbs))
    goal = "" if reads or inline else _named_goal(inner, name, verbs, arguments)
    reports = reads or (not goal and _sounds_like_a_report(name, verbs, tuple(rest)))
    return Purpose(" ".join((*lead, *verbs)), head, goal or head, tuple(rest), reports, inline)


def _sounds_like_a_report(name: str, verbs: list[str], rest: tuple[str, ...]) -> bool:
    """Whether an unfamiliar command seems only to print something: `shipit -v`, `shipit status`."""
    if not verbs:
        return rest in (("-v",), ("-version",), ("-h",))
    # `shipit targets` lists them, but `make deps` does something.
    is_plural = len(verbs) == 1 and verbs[0][-1] == "s" != verbs[0][-2:-1] and verbs != ["deps"]
    if rest == ("-h",) or (is_plural and not rest and not has_subcommands(name)):
        return True
    return not _REPORTS.isdisjoint([*verbs, *operands(name, rest)[:1]])


def past_runners(command: Command) -> tuple[list[str], Command]:
    """`uv run` and `pytest -q`, for `uv run --frozen pytest -q`."""
    verbs, argv = known(command.program).runs, command.argv
    if verbs is None or (verbs and argv[1:2] not in [(verb,) for verb in verbs]):
        return [], command
    start = 2 if verbs else 1
    valued = ("--with", "--python", "--from", "--project", "--extra", "--group", "--package", "-n", "-p")
    for index in range(start, len(argv)):
        if not argv[index].startswith("-") and argv[index - 1] not in valued:
            return list(argv[:start]), command._replace(argv=argv[index:], words=command.words[index:])
    return [], command


def _is_file(word: str) -> bool:
    return not word.startswith("-") and ("." in word or "/" in word) and " " not in word


def _is_verb(word: str) -> bool:
    return word[:1].isalpha() and word.replace("-", "").replace("_", "").replace(":", "").isalnum()


def _subcommands(name: str, arguments: tuple[str, ...]) -> list[str]:
    if has_trait(name, "no-subcommands") or known(name).goal == "test" or name in INTERPRETERS:
        return []
    words = operands(name, arguments)
    if has_trait(name, "tasks"):
        words = [word for word in words if "=" not in word]
    if words[1:] and arguments[0] != words[0] and has_subcommands(name):  # `prod` may be an option's value
        verb = subcommand((name, *arguments))
        words = words[words.index(verb) :] if verb in words else words if has_trait(name, "tasks") else []
    if not words or not _is_verb(words[0]) or not (has_subcommands(name) or arguments[0] == words[0]):
        return []
    nested = words[0] in _GROUPS or has_trait(name, "two-levels")
    return words[:2] if nested and words[1:] and _is_verb(words[1]) else words[:1]


def words_in(name: str) -> list[str]:
    """`test` and `unit`, for `test:unit`."""
    return "".join(each if each.isalnum() else " " for each in name.lower()).split()


def _named_goal(command: Command, name: str, verbs: list[str], arguments: tuple[str, ...]) -> str:
    if installed_packages(command) is not None:
        return "install"
    if name == "git":
        return "commit" if verbs == ["commit"] else ""
    said = words_in(verbs[-1]) if verbs else [word[2:] for word in arguments[:1] if word[:2] == "--"]
    if goal := next((_WORDS[word] for word in said if word in _WORDS), ""):
        return goal
    if has_trait(name, "tasks") and verbs:
        return "test" if said == ["check"] else ""
    if goal := known(name).goal:
        return goal
    # `run_tests.sh` runs the tests. `test_cart.py` may be a scratch file.
    own = [word for word in words_in(name) if word not in _SCRIPT_FILLERS]
    return _WORDS.get(own[0], "") if len(own) == 1 else ""
