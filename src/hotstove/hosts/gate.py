"""Refuses what only a person may do, such as `hotstove review` or editing the shared lessons.

It stops mistakes, not attacks.
"""

import re
from fnmatch import fnmatchcase
from itertools import pairwise, takewhile

from hotstove.calls.action import read_action
from hotstove.calls.effects import effects_of_command
from hotstove.calls.paths import basename, resolve
from hotstove.calls.programs import asks_for_help, names, only_reads, operands, own_arguments, sed_scripts
from hotstove.calls.records import Action, Command
from hotstove.calls.rehearsals import rehearsing_words
from hotstove.calls.shell import read_shell
from hotstove.calls.spellings import readings

_PERSONS_COMMANDS = {
    "review": "review a skill or a lesson",
    "decide": "give an operator's decision",
    "ignore": "silence a cause",
    "forget": "make hotstove forget",
    "merge": "merge causes",
    "import": "import a store, which can hold approved skills",
    "teach": "teach a lesson",
    "share": "share lessons",
    "token": "make or revoke a token",
    "draft": "have a model write drafts",
}
_ONLY_LISTS = (("review", "--json"), ("token", "list"), ("token", "list", "--json"))
_HOW_TO_PROPOSE = (
    'You may propose a lesson for them to review: `hotstove teach --propose "TEXT"`, '
    "with `--avoid COMMAND --use COMMAND` if it is about a command."
)
_RUNS_ITS_ARGUMENTS = names("eval script watch expect ssh tmux su")
_FOLDER, _FILE = ".hotstove", "lessons.toml"
_REMOVES = names("rm mv shred trash unlink remove-item move-item del")
_COPIES = names("cp mv ln install rsync copy-item move-item")
_REWRITES = names("sed tee truncate sponge patch set-content add-content clear-content out-file")
_OUTPUT_OPTIONS = {
    "curl": ("-o", "--output"),
    "sort": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
}
_GIT_REPLACES = names("checkout checkout-index clean restore rm")  # the files that they are given
_GIT_VALUED = names("-e -m -s --exclude --message --source")


def refusal(tool: str, input: object, cwd: str = "") -> str:
    """Why the agent may not make this call, or ""."""
    action = read_action(tool, input, cwd)
    commands = list(action.commands)
    for command in action.commands:
        if command.program in _RUNS_ITS_ARGUMENTS:
            commands += [inner for word in command.argv[1:] for inner in read_shell(word)]
    for name in _own_commands(action, commands):
        if name in _PERSONS_COMMANDS:
            return (
                f"hotstove: only a person may {_PERSONS_COMMANDS[name]}.\n"
                f"Ask the user to run `hotstove {name}` in their own terminal."
                + (f" {_HOW_TO_PROPOSE}" if name in ("teach", "share", "draft") else "")
            )
    edited = action.paths if action.family in ("write", "edit") else ()
    if any(map(_is_shared_file, (*edited, *(path for each in commands for path in _changed_paths(each))))):
        return (
            f"hotstove: only a person may change `{_FOLDER}/{_FILE}`.\n"
            f"Ask the user to make the change. {_HOW_TO_PROPOSE}"
        )
    return ""


def _own_commands(action: Action, commands: list[Command]) -> list[str]:
    """The hotstove commands that the call runs, without the forms that are open to an agent."""
    asked = [own for command in commands if (own := own_arguments(command)) and not asks_for_help(command)]
    found = [
        own[0] for own in asked if own not in _ONLY_LISTS and own[1:] != ("-h",) and not _only_proposes(own)
    ]
    if not action.commands or "run" in found:  # `hotstove run` runs its arguments and its checks
        return re.findall(r"\bhotstove\S{0,5}\s+(?!teach\b[^;&|\n]{0,2000}\s--propose\b)(\w+)", action.script)
    return found


def _only_proposes(arguments: tuple[str, ...]) -> bool:
    return arguments[0] == "teach" and any(
        word == "--propose" and before not in ("--avoid", "--use", "--project")
        for before, word in pairwise(takewhile(lambda word: word != "--", arguments))
    )


def _is_shared_file(path: str) -> bool:
    """`.hotstove/*.toml` is the file too."""
    folder, _, name = path.lower().rpartition("/")
    return basename(folder) == _FOLDER and fnmatchcase(_FILE, name)


def _changed_paths(command: Command) -> list[str]:
    """The files that the command writes or removes, as far as its words show."""
    redirected = effects_of_command(command._replace(argv=(), words=()))
    paths = [each.target for each in redirected if each.kind == "write"]
    if not command.argv or only_reads(command) or rehearsing_words(readings(command._replace(env=()))[0]):
        return paths
    program, arguments = command.program.lower(), command.argv[1:]
    words, directory = operands(program, arguments), command.directory
    if program == "git" and words:
        for option, folder in pairwise(arguments[: arguments.index(words[0])]):
            directory = resolve(folder, directory) if option == "-C" else directory
        program, words = _without_git(words[0], readings(command)[0].arguments)
    changed = _named_outputs(program, command)
    if program in _REWRITES or (
        program == "perl" and any(re.match(r"-\w{0,4}i", each) for each in arguments)
    ):
        changed += [each for each in words if program != "sed" or each not in sed_scripts(arguments)]
    if program in _REMOVES:
        removed = words[:-1] if program in _COPIES else words
        changed += [*removed, *(f"{word}/{_FILE}" for word in removed)]
    if program in _COPIES and words:
        *sources, target = words
        changed += [target, *(f"{target}/{basename(each)}" for each in sources)]
        if resolve(target, directory) == directory:
            changed += [f"{basename(each)}/{_FILE}" for each in sources]
    patch = "\n".join((*arguments, *(text for _, text in command.redirects)))
    if program == "apply_patch":
        changed += read_action("apply_patch", {"input": patch}).paths
    if program == "patch":
        changed += re.findall(r"(?m)^(?:---|\+\+\+) (\S+)", patch)
    return paths + [resolve(word, directory) for word in changed]


def _without_git(verb: str, arguments: tuple[str, ...]) -> tuple[str, list[str]]:
    """The plain program that would change the same files, and its operands: `rm FILE` for `git restore FILE`."""
    if verb not in arguments:
        return "", []
    rest = arguments[arguments.index(verb) :]
    words = [
        re.sub(r"^:(?:/|\([a-z,]*\))", "", word)
        for before, word in pairwise(rest)
        if before not in _GIT_VALUED and not word.startswith(("-", ":!", ":^", ":(exclude"))
    ]
    unstages = not {"-S", "--staged"}.isdisjoint(rest) and {"-W", "--worktree"}.isdisjoint(rest)
    if "--cached" in rest or unstages:
        return "", []
    if verb in _GIT_REPLACES or (verb == "stash" and "show" not in words):
        return "rm", words
    return {"apply": "patch", "mv": "mv"}.get(verb, ""), words


def _named_outputs(program: str, command: Command) -> list[str]:
    if program == "dd":
        return [word.removeprefix("of=") for word in command.argv if word.startswith("of=")]
    words = (part for word in readings(command)[0].arguments for part in word.split("=", 1))
    return [path for option, path in pairwise(words) if option in _OUTPUT_OPTIONS.get(program, ())]
