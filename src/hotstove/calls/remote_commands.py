"""Reads the commands that run another command in another place, such as `docker exec` and `ssh`.

To teach it another program, add it to `_READERS` and give it the trait `reaches-elsewhere` in `known_programs`.
"""

from collections.abc import Callable
from functools import lru_cache

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.known_programs import known
from hotstove.calls.places import CONTAINER, REMOTE_HOST, named
from hotstove.calls.programs import asks_for_help, names, only_reads
from hotstove.calls.records import Command

BUILD = "in the image that is being built"
SOME_CONTAINER = "in a container"
SOME_HOST = "on a remote host"

Words = tuple[str, ...]

# The long options of container programs that take no value, and the short ones that take one.
_SWITCHES = names(
    "--rm --detach --interactive --tty --privileged --init --read-only --no-deps --no-TTY --no-tty --build "
    "--service-ports --use-aliases --quiet --quiet-pull --remove-orphans --publish-all --stdin --debug --tls "
    "--tlsverify --compatibility --dry-run --follow --timestamps --previous --attach --no-healthcheck --wait "
    "--oom-kill-disable --sig-proxy --no-color --force-recreate --abort-on-container-exit --verbose --remote"
)
_CONTAINER_LETTERS = "cefhHlmnpuvw"
_SSH_LETTERS = "BbcDEeFIiJLlmOoPpQRSWw"


class Remote(NamedTuple):
    place: str
    inner: Words = ()  # the words of what it runs there, as far as the command shows them
    shows_output: bool = True  # false if it only starts something there, as `docker run -d` does


@lru_cache(maxsize=256)
def remote_of(command: Command) -> Remote | None:
    reader = _READERS.get(command.program)
    if reader is None:
        return _launched(command)
    return None if len(command.argv) < 4 and asks_for_help(command) else reader(command.argv[1:])


def _launched(command: Command) -> Remote | None:
    """For a command behind a launcher, as in `watch docker exec ...` or `op run -- ssh ...`."""
    argv, program = command.argv, known(command.program)
    launches = "launches" in program.traits or (program.runs and "".join(argv[1:2]) in program.runs)
    for at, word in enumerate(argv[1:8], 1):
        if word in _READERS and (launches or (argv[at - 1] == "--" and not only_reads(command))):
            return _READERS[word](argv[at + 1 :])
    return None


def place_of(command: Command) -> str:
    """Where the command does its work. "" is this machine."""
    remote = remote_of(command)
    return remote.place if remote else ""


def _past_options(words: Words, letters: str = _CONTAINER_LETTERS) -> Words:
    """The words from the first operand on. `letters` are the short options that take a value."""
    at = 0
    while at < len(words) and (word := words[at]).startswith("-"):
        if word.startswith("--"):
            valued = word != "--" and "=" not in word and word not in _SWITCHES
        else:
            valued = word[-1] in letters and not set(word[1:-1]) & set(letters)
        at += 2 if valued and not "".join(words[at + 1 : at + 2]).startswith("-") else 1
    return words[at:]


def _value(words: Words, *options: str) -> str:
    for word, following in zip(words, (*words[1:], ""), strict=False):
        name, equals, value = word.partition("=")
        if name in options:
            return value if equals else following
    return ""


def _after_dashes(words: Words) -> Words:
    return words[words.index("--") + 1 :] if "--" in words else ()


def _docker(arguments: Words, compose: bool = False) -> Remote | None:
    verb, *others = _past_options(arguments) or ("",)
    rest = tuple(others)
    if verb in ("compose", "container", "image", "buildx", "builder"):
        return _docker(rest, compose or verb == "compose")
    if verb in ("build", "bake", "bud"):
        return Remote(BUILD, shows_output=False)
    if verb not in ("exec", "run", "up", "start", "attach", "logs"):
        return None
    operands = _past_options(rest, "n" if verb == "logs" else _CONTAINER_LETTERS)
    options = rest if verb == "up" else rest[: len(rest) - len(operands)]
    detached = any(word in ("--detach", "--wait", "-d", "-dit", "-itd", "-dt", "-di") for word in options)
    sort = "in a container of the image" if verb == "run" and not compose else CONTAINER
    place = named(sort, operands[0]) if operands else SOME_CONTAINER
    return Remote(place, operands[1:], not detached)


def _compose(arguments: Words) -> Remote | None:
    return _docker(arguments, compose=True)


def _kubectl(arguments: Words) -> Remote | None:
    verb, *rest = _past_options(arguments) or ("",)
    operands = _past_options(tuple(rest), "cln")
    if verb not in ("exec", "run", "debug", "attach", "logs", "rsh") or not operands:
        return None
    return Remote(named("in the pod", operands[0]), _after_dashes(arguments) or operands[1:])


def _ssh(arguments: Words) -> Remote | None:
    operands = _past_options(arguments, _SSH_LETTERS)
    if not operands:
        return None
    return Remote(named(REMOTE_HOST, operands[0].rpartition("@")[2]), operands[1:])


def _sshpass(arguments: Words) -> Remote | None:
    operands = _past_options(arguments, "dfpP")
    return _ssh(operands[1:]) if operands[:1] == ("ssh",) else None


def _wsl(arguments: Words) -> Remote | None:
    if arguments[:1] in (("-l",), ("--list",), ("--install",), ("--status",), ("--shutdown",), ("--update",)):
        return None
    name = _value(arguments[:4], "-d", "--distribution")
    return Remote(named("in the WSL distribution", name) if name else "in WSL", arguments)


def _after(verbs: str, sort: str, unnamed: str) -> Callable[[Words], Remote | None]:
    """A reader for `PROGRAM ... VERB [NAME] COMMAND`, such as `multipass exec dev -- ls`."""

    def read(arguments: Words) -> Remote | None:
        at = next((index for index, word in enumerate(arguments[:3]) if word in verbs.split()), None)
        if at is None:
            return None
        rest = arguments[at + 1 :]
        is_named = sort and rest and not rest[0].startswith("-")
        return Remote(named(sort, rest[0].rpartition("@")[2]) if is_named else unnamed, rest)

    return read


_VIRTUAL = ("in the virtual machine", "in a virtual machine")
_READERS: dict[str, Callable[[Words], Remote | None]] = {
    **dict.fromkeys(("docker", "podman", "nerdctl", "finch", "buildah"), _docker),
    **dict.fromkeys(("docker-compose", "podman-compose"), _compose),
    **dict.fromkeys(("kubectl", "oc"), _kubectl),
    **dict.fromkeys(("ssh", "autossh", "mosh"), _ssh),
    **dict.fromkeys(("vagrant", "multipass", "limactl"), _after("ssh exec shell provision", *_VIRTUAL)),
    **dict.fromkeys(("colima", "minikube"), _after("ssh", "", _VIRTUAL[1])),
    **dict.fromkeys(("lxc", "incus", "distrobox"), _after("exec enter", CONTAINER, SOME_CONTAINER)),
    **dict.fromkeys(
        ("devcontainer", "toolbox", "ddev", "lando", "apptainer", "singularity"),
        _after("exec run ssh", "", SOME_CONTAINER),
    ),
    **dict.fromkeys(("gcloud", "az", "gh", "tsh"), _after("ssh", REMOTE_HOST, SOME_HOST)),
    **dict.fromkeys(("fly", "flyctl", "heroku"), _after("ssh run", "", SOME_HOST)),
    "adb": _after("shell", "", "on the Android device"),
    "sshpass": _sshpass,
    "wsl": _wsl,
}
