"""Refuses commands such as `hotstove review`, which only a person may run. It stops mistakes, not attacks."""

import re

from hotstove.calls.action import read_action
from hotstove.calls.programs import asks_for_help, own_arguments
from hotstove.calls.shell import read_shell

_PERSONS_COMMANDS = {
    "review": "review a skill",
    "decide": "give an operator's decision",
    "ignore": "silence a cause",
    "forget": "make hotstove forget",
    "merge": "merge causes",
    "import": "import a store, which can hold approved skills",
}
_RUNS_ITS_ARGUMENTS = frozenset({"eval", "script", "watch", "expect", "ssh", "tmux", "su"})


def refusal(tool: str, input: object) -> str:
    """Why the agent may not make this call, or ""."""
    if "hotstove" not in repr(input):
        return ""
    action = read_action(tool, input)
    commands = list(action.commands)
    for command in action.commands:
        if command.program in _RUNS_ITS_ARGUMENTS:
            commands += [inner for word in command.argv[1:] for inner in read_shell(word)]
    asked = [own for command in commands if (own := own_arguments(command)) and not asks_for_help(command)]
    names = [own[0] for own in asked if own != ("review", "--json")]
    if not action.commands or "run" in names:  # `hotstove run` runs its arguments and its checks
        names = re.findall(r"\bhotstove\S{0,5}\s+(\w+)", action.script)
    for name in names:
        if name in _PERSONS_COMMANDS:
            return (
                f"hotstove: only a person may {_PERSONS_COMMANDS[name]}.\n"
                f"Ask the user to run `hotstove {name}` in their own terminal."
            )
    return ""
