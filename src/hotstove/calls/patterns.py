"""Tells whether a call is the command that a person named, however the agent spells it.

`npm install` names `cd web && sudo npm i left-pad` too, but neither `echo "npm install"` nor `pnpm install`.
In doubt it does not match, since a match holds the call.
"""

from itertools import pairwise, takewhile

from hotstove.calls.goals import past_runners
from hotstove.calls.known_programs import INTERPRETERS, SHELLS, full_form, has_trait, known
from hotstove.calls.paths import basename, is_absolute, resolve
from hotstove.calls.programs import (
    asks_for_help,
    has_subcommands,
    installed_packages,
    names,
    only_reads,
    operands,
    takes_value,
)
from hotstove.calls.records import Action, Command
from hotstove.calls.shell import read_shell
from hotstove.calls.spellings import VERSION, Spelt, readings

_RUN_EACH_OPERAND = names("gmake gradle gradlew make mvn mvnw ninja rake")  # `make build deploy` runs both
_RUN_THEIR_PACKAGES = names("bun pnpm yarn")  # `pnpm jest` is `pnpm exec jest`
_LIST_OR_CHANGE = (("git", "branch"), ("git", "config"), ("git", "remote"), ("git", "tag"))
_LISTING = names("-a -l -r -v --all --get --list --show-current")
_REPORTS = names("get get-url help list ls show status version view")
_SWITCHES = names("-- --all --force --global --hard --no-verify --yes")  # the next word is not their value


def avoided_by(action: Action, avoid: tuple[str, ...], instead: str) -> str:
    """The entry of `avoid` that names the call, or "". A command that is written as `instead` says is fine."""
    for pattern in avoid:
        if action.family != "shell" and f"{action.tool}__".startswith(f"{pattern.rstrip('_')}__"):
            return pattern  # the tool, or the MCP server that it belongs to
        if not any(word in action.script for word in key_words(pattern)):
            continue
        for named in read_shell(pattern)[:1]:
            for index, command in enumerate(action.commands):
                forms = [command, *_started_by(command, named, instead)]
                is_avoided = any(
                    _is_named(each, named) and not _is_harmless(each, named, instead) for each in forms
                )
                if is_avoided and not any(
                    _follows((*action.commands[:index], each), instead, named) for each in forms
                ):
                    return pattern
    return ""


def _started_by(command: Command, named: Command, instead: str) -> list[Command]:
    """`black .`, for `uvx black .`, and the script of `bash deploy.sh`.

    A rule against plain `pytest` may be there to ask for `uv run pytest`, so it does not look past a runner.
    """
    if command.program in SHELLS and command.argv[1:2] and not command.argv[1].startswith("-"):
        return [_from(command, 1)]
    if not (command.argv and named.argv) or _is_about_the_start(named, instead):
        return []
    runner, inner = past_runners(command)
    if runner:
        is_a_value = takes_value(command.program, command.argv[-len(inner.argv) - 1])
        program = inner.argv[0].partition("@")[0] or inner.argv[0]  # `npx jest@29`
        return [] if is_a_value else [inner._replace(argv=(program, *inner.argv[1:]))]
    # `pnpm rm` is pnpm's own. So the word must be a well-known tool, or come with a subcommand.
    entry, has_a_verb = known(named.program), "".join(named.argv[1:2]).isalpha()
    if (
        command.program in _RUN_THEIR_PACKAGES
        and operands(command.program, command.argv[1:])[:1] == [named.program]
        and (entry.goal or (has_a_verb and not entry.names))
    ):
        return [_from(command, command.argv.index(named.program))]
    return []


def _from(command: Command, start: int) -> Command:
    return command._replace(argv=command.argv[start:], words=command.words[start:])


def _is_about_the_start(named: Command, instead: str) -> bool:
    """Whether the rule may only ask for another way to start the same program."""
    if not (words := instead.split()):
        return len(named.argv) == 1
    return named.program in words[1:] or ("/" in words[0] and (basename(words[0]),) == named.argv)


def _is_harmless(command: Command, named: Command, instead: str) -> bool:
    """Whether the call only asks or rehearses, or installs the program that the rule says to use."""
    from hotstove.calls.rehearsals import rehearsing_words

    if len(named.argv) == 1 and named.argv[0] in command.wrappers:
        return False  # `sudo make -n` does run `sudo`
    spelt, wanted = readings(command), readings(named)
    if rehearsing_words(spelt[-1]) - rehearsing_words(wanted[-1]):
        return True
    if len(spelt) > len(wanted) and f" -m {named.program} " in f"{instead} ":
        return True  # it starts the module as the rule asks, whichever Python it names
    if (packages := installed_packages(command)) is not None:
        return instead.partition(" ")[0] in (each.partition("@")[0] for each in packages if each[:1] != "@")
    if named.argv[:2] in _LIST_OR_CHANGE and _LISTING.isdisjoint(named.argv) and only_reads(command):
        return True
    return _only_reports(spelt[-1] if len(spelt) > len(wanted) else spelt[0], wanted[0])


def _only_reports(command: Spelt, wanted: Spelt) -> bool:
    """Whether a further subcommand makes it a question, as in `git stash list` or `terraform version`."""
    words = command.operands
    if command.name in _RUN_EACH_OPERAND:
        return words[:1] == ["help"] and "help" not in wanted.operands
    further = words[len(wanted.operands) :]
    if not further or has_trait(command.name, "no-subcommands"):
        return False
    if wanted.arguments:
        before = command.arguments[command.arguments.index(further[0]) - 1]  # `git commit -m status` commits
        return further[0] in _REPORTS and (before[:1] != "-" or before in wanted.arguments)
    if further == ["version"]:
        return not has_trait(command.name, "tasks")  # `yarn version` sets one
    return further[0] == "help" and has_subcommands(command.name)


def key_words(pattern: str) -> list[str]:
    """Any call that the pattern names contains one of these. It is a quick test that needs no parsing."""
    return [
        word.rpartition("/")[2].rstrip(VERSION).partition("-")[0] or word
        for word in pattern.split()
        if word[0] != "-"
    ]


def _is_named(command: Command, named: Command) -> bool:
    if not (command.argv and named.argv) or (asks_for_help(command) and not asks_for_help(named)):
        return False
    if len(named.argv) == 1 and named.argv[0] in command.wrappers:
        return True
    if not {*named.wrappers} <= {*command.wrappers}:
        return False
    if "/" in named.argv[0] and not _is_at(command.argv[0], named.argv[0]):
        return False
    if len(named.argv) == 1 and full_form(named.program) != named.program:
        return command.program == named.program  # a rule against `docker-compose` is against that spelling
    wanted = readings(named)[0]
    return any(_has_words_of(each, wanted) for each in readings(command))


def _follows(commands: tuple[Command, ...], instead: str, avoided: Command) -> bool:
    """Whether the last of `commands` is written as `instead` says, with any set-up that this has.

    With `python` avoided and `python3` wanted, `python3` is fine. `git push` does not excuse `git push --force`.
    """
    if not (wanted := read_shell(instead)) or not wanted[-1].argv:
        return False
    exported = (pair for each in commands if each.program == "export" for pair in each.argv[1:])
    command, last = commands[-1]._replace(env=(*commands[-1].env, *exported)), wanted[-1]
    is_prepared = all(any(_is_named(each, step) for each in commands[:-1]) for step in wanted[:-1])
    differs = len(wanted) > 1 or last.argv[0] != avoided.argv[0] or not _is_named(avoided, last)
    # `/usr/bin/python3.9` will do for `python3`, unless the rule is against that path or version.
    is_any_fine = last.argv[0] == avoided.argv[0] or not avoided.program.startswith(last.program)
    starts_well = _is_at(command.argv[0], last.argv[0]) or (
        is_any_fine and command.program.startswith(last.program)
    )
    return is_prepared and differs and starts_well and _is_named(command, last)


def _is_at(path: str, wanted: str) -> bool:
    """`./deploy.sh` is also `../deploy.sh` or `/srv/shop/deploy.sh`, but not `docs/deploy.sh`.

    A bare name is only itself.
    """
    if path == wanted or "/" not in wanted:
        return path == wanted
    path, end = resolve(path, ""), resolve(wanted, "").lstrip("/")
    start = path.removesuffix(end)
    return f"/{path}".endswith(f"/{end}") and (is_absolute(path) or "$" in start or not start.strip("./"))


def _has_words_of(command: Spelt, wanted: Spelt) -> bool:
    # `pip` names `pip3` and `pip3.12`, but `python2` does not name `python3`.
    rest = command.program.removeprefix(wanted.program)
    if not command.program.startswith(wanted.program) or rest.strip(VERSION):
        return False
    if rest and wanted.program[-1:].isdigit() and rest[0] != ".":
        return False
    leading = list(takewhile(lambda word: word[:1] != "-", wanted.arguments))
    if not ({*wanted.variables} <= {*command.variables} and _has_operands(command, leading)):
        return False
    arguments = command.arguments
    if command.name in INTERPRETERS and not wanted.operands and command.operands:
        arguments = arguments[: arguments.index(command.operands[0])]  # the rest are the script's options
    parts, asked = _parts(arguments), _parts(wanted.arguments[len(leading) :])
    return {*asked} <= {*parts} and (
        bool(known(command.name).writes) or not any(_differs(*pair, parts) for pair in pairwise(asked))
    )


def _has_operands(command: Spelt, leading: list[str]) -> bool:
    words = command.operands
    if command.name not in _RUN_EACH_OPERAND:
        return words[: len(leading)] == leading
    # After the first, a word that follows an option may be its value: `gradle help --task test`.
    later = (word for before, word in pairwise(command.arguments) if before[:1] != "-" and word in words)
    return {*leading} <= {*words[:1], *later}


def _parts(arguments: tuple[str, ...]) -> list[str]:
    """`--env` and `prod`, for `--env=prod`. `--force=false` stays whole, since it is no `--force`."""
    return [
        part
        for word in arguments
        for part in (word.split("=", 1) if word[:1] == "-" and not word.endswith("=false") else [word])
    ]


def _differs(option: str, value: str, parts: list[str]) -> bool:
    """Whether the call gives the option only other values. `--env dev --from prod` has no `--env prod`."""
    if option[:1] != "-" or value[:1] == "-" or option in _SWITCHES:
        return False
    given = [word for before, word in pairwise(parts) if before == option and word[:1] != "-"]
    return bool(given) and value not in given
