"""Where a call runs: on this machine, or in a container, a sandbox or a remote host.

A place is kept as the words that end a sentence about it, such as "in the container `web`". This machine is "".
The place of a command such as `ssh prod ls` comes from `remote_commands`.
"""

from hotstove._support.light_typing import Any
from hotstove.calls.known_programs import has_trait

CONTAINER = "in the container"
REMOTE_HOST = "on the remote host"
MAX_NAME = 60

# The shell tools that run on this machine, in lower case and without `_`, `-` and `.`.
_LOCAL_SHELLS = frozenset(
    {"bash", "sh", "zsh", "shell", "powershell", "pwsh", "cmd", "terminal", "run", "exec", "localshell"}
    | {"bashtool", "shelltool", "shellcommand", "execcommand", "containerexec", "runshell", "runbash"}
    | {"runshellcommand", "runcommand", "runterminalcmd", "runterminalcommand", "runinterminal"}
    | {"executebash", "executecommand", "executeshell"}
)
# So does a tool whose name has only these words, in any order, such as `shell_exec`.
_SHELL_WORDS = frozenset({"bash", "shell", "terminal", "command", "cmd", "run", "exec", "execute", "local"})
_PLACE_ARGUMENTS = {
    **dict.fromkeys(("container", "container_id", "container_name", "containerId"), CONTAINER),
    **dict.fromkeys(("pod", "pod_name", "podName"), "in the pod"),
    **dict.fromkeys(("sandbox_id", "sandboxId"), "in the sandbox"),
    **dict.fromkeys(("host", "hostname", "server", "connectionName"), REMOTE_HOST),
}
# With these, a call asks its host to run it outside the host's sandbox, or in a wider one.
SANDBOX_ARGUMENTS = frozenset(
    {
        "dangerouslyDisableSandbox",
        "with_escalated_permissions",
        "sandbox_permissions",
        "additional_permissions",
    }
)


def place_of_tool(tool: str, arguments: dict[str, Any]) -> str:
    """Where a tool runs its `command`. An MCP tool or an unfamiliar one may run it anywhere."""
    if not _PLACE_ARGUMENTS.keys().isdisjoint(arguments):
        for name, sort in _PLACE_ARGUMENTS.items():
            if (value := arguments.get(name)) and isinstance(value, str):
                return named(sort, value)
    if tool.lower().replace("_", "").replace("-", "").replace(".", "") in _LOCAL_SHELLS:
        return ""
    if _SHELL_WORDS.issuperset(tool.lower().replace("-", "_").split("_")):
        return ""
    return f"{named('where the tool', tool)} runs commands"


def named(sort: str, name: str) -> str:
    """The name comes from the call, and must not be able to close its quotation."""
    name = "".join(each for each in name[:MAX_NAME] if each.isprintable() and each not in "` ")
    return f"{sort} `{name}`"


def may_be_one_place(first: str, second: str) -> bool:
    """The service `web` may be the container `shop-web-1`, and any container may run an image that was built."""
    if not (first and second):
        return first == second
    (sort, _, name), (other_sort, _, other) = (each.rstrip("`").partition(" `") for each in (first, second))
    if sort == other_sort:
        return name in other or other in name or "$" in name + other
    return REMOTE_HOST not in (sort, other_sort) or "where the tool" in (sort, other_sort)


def installs_only_here(command_line: str) -> bool:
    """`brew install git` changes no container. `npm install` may, through a folder that the two share."""
    return any(has_trait(word, "system-installer") for word in command_line.split(" ")[:4])


def leaves_the_sandbox(arguments: dict[str, Any]) -> bool:
    return not SANDBOX_ARGUMENTS.isdisjoint(arguments) and any(
        arguments.get(name) and arguments[name] != "use_default" for name in SANDBOX_ARGUMENTS
    )


def leaving(arguments: dict[str, Any]) -> dict[str, Any]:
    """Only the arguments with which the call leaves the sandbox."""
    return {name: value for name, value in arguments.items() if leaves_the_sandbox({name: value})}


def without_leaving(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments of the same call inside the sandbox."""
    return {name: value for name, value in arguments.items() if name not in SANDBOX_ARGUMENTS}
