"""Decides in which place a failure happened.

`docker exec web git log` can fail in the container, which lacks `git`, or on this machine, which lacks `docker`.
"""

from hotstove.calls.goals import NAMED_GOALS, purpose_of
from hotstove.calls.known_programs import SHELLS, has_trait, known
from hotstove.calls.paths import basename
from hotstove.calls.programs import is_own_script, is_quiet, names, plain_name, speaker_of
from hotstove.calls.records import Action, Command
from hotstove.calls.remote_commands import BUILD, SOME_CONTAINER, SOME_HOST, Remote, place_of, remote_of
from hotstove.causes.kinds import kind_of
from hotstove.causes.records import Diagnosis
from hotstove.causes.speakers import runs_other_programs

# The host gives these answers itself, wherever the call was to run.
_FROM_THE_HOST = names("missing-tool too-large not-read sandbox")
_RULES_OF_THE_HOST = ("host policy", "outside the workspace")
# A container program prints these when something failed inside. They show a container behind `make image` too.
_FROM_A_BUILD = ("did not complete successfully", "returned a non-zero code", "executor failed running")
_FROM_A_BUILD_OR_RUN = (
    *_FROM_A_BUILD,
    *("building at step", "oci runtime", "unable to start container process", "starting container process"),
    "command terminated with exit code",
)
# The errors of the programs that reach other places.
_FROM_SSH = (
    *("ssh: ", "permission denied (", "host key verification", "kex_exchange", "identity file"),
    *("connection closed by", "bad configuration option", "too many authentication"),
)
_FROM_A_CLIENT = (
    *("docker daemon", "docker.sock", "docker api", "response from daemon", "no such container"),
    *("no such service", "is not running", "pull access denied", "unable to find image", "manifest unknown"),
    *("no configuration file", "not a tty", "is not a docker command", "failed to read dockerfile"),
    *("unable to prepare context", "resolve source metadata", "connect to podman", "error from server"),
    *("connection to the server", "connect to the server", "logged in to the server", "error: context "),
    *("--help'", "vagrant up", "vagrant environment", "no distribution with", "port is already allocated"),
)


def placed(action: Action, diagnosis: Diagnosis, output: str) -> Diagnosis:
    """The diagnosis with its place. What happened in another place never has the scope `machine`."""
    if diagnosis.kind in _FROM_THE_HOST or diagnosis.rule in _RULES_OF_THE_HOST:
        return diagnosis
    place = _place_in_script(action, diagnosis, output.lower()) if action.family == "shell" else ""
    if not (place := " ".join(filter(None, (place, action.place)))):
        if launcher := _unfamiliar_launcher(action, diagnosis):
            return diagnosis._replace(subject=f"{launcher}: {diagnosis.subject}", scope="project", local=True)
        return diagnosis
    scope = "project" if diagnosis.scope == "machine" else diagnosis.scope
    return diagnosis._replace(place=place, scope=scope, local=True)


def _place_in_script(action: Action, diagnosis: Diagnosis, output: str) -> str:
    commands = action.commands or _first_words(action.script)
    remotes = {index: found for index, each in enumerate(commands) if (found := remote_of(each))}
    is_inside = any(sign in output for sign in _FROM_A_BUILD_OR_RUN)
    is_a_build = any(sign in output for sign in _FROM_A_BUILD) or _is_a_build_step(diagnosis.line)
    if not remotes:
        if diagnosis.line.startswith("remote: ") and kind_of(diagnosis.kind).lacks in ("program", "module"):
            return SOME_HOST
        return BUILD if is_a_build else SOME_CONTAINER if is_inside else ""
    if is_a_build:
        return BUILD
    if not is_inside:
        if diagnosis.kind == "timeout" or any(
            _is_the_clients(commands[at], diagnosis, output) for at in remotes
        ):
            return ""
        # A build or a detached container shows its errors only together with one of the signs above.
        loud = {index: each for index, each in remotes.items() if each.shows_output}
        others = [each for index, each in enumerate(commands) if index not in remotes and not is_quiet(each)]
        remotes = loud if any(each.joint != "|" for each in others) else remotes
    if not remotes:
        return ""
    naming = {index: each for index, each in remotes.items() if _mentions(each, commands[index], diagnosis)}
    suspects = naming or remotes
    there = " or ".join(list(dict.fromkeys(each.place for each in suspects.values()))[:3])
    either = "either " if " or " in there else ""
    if is_inside:
        return either + there
    here = _may_be_here(commands, diagnosis, output, min(suspects), bool(naming))
    if here is None:
        return "" if diagnosis.scope == "run" else f"either on this machine or {there}"
    return "" if here else either + there


def _unfamiliar_launcher(action: Action, diagnosis: Diagnosis) -> str:
    """If `act -j test` finds no `git`, that says nothing about this machine: `act` may have looked anywhere."""
    if kind_of(diagnosis.kind).lacks != "program":
        return ""
    commands, missing = action.commands, diagnosis.need
    if f"`{missing}" in action.script or f"$({missing}" in action.script:  # this machine's shell runs those
        return ""
    for each in commands:
        started = (
            *each.wrappers,
            *each.argv[:1],
            *purpose_of(each).lead.split()[:1],
            purpose_of(each).program,
        )
        if missing in map(basename, started):
            return ""
    working = [each for each in commands if not is_quiet(each) and not has_trait(each.program, "prints")]
    unfamiliar = [each for each in working if not _runs_here(each, diagnosis)]
    naming = [each for each in unfamiliar if _passes_on(each, missing)]
    if not unfamiliar or (not naming and any(map(runs_other_programs, set(working) - set(unfamiliar)))):
        return ""
    return purpose_of((naming or unfamiliar)[-1]).program[:60] if naming or len(unfamiliar) == 1 else "script"


def _runs_here(command: Command, diagnosis: Diagnosis) -> bool:
    """Whether the programs that the command starts are known to run on this machine, as those of `make` do."""
    purpose, speaker = purpose_of(command), speaker_of(diagnosis.line)
    name = plain_name(purpose.program)
    if has_trait(name, "two-levels") or has_trait(name, "reaches-elsewhere"):  # the client of a service
        return False
    if known(name).names or purpose.goal in NAMED_GOALS or speaker == name:
        return True
    # A script's errors start with a file's name or with `sh`. A bare `bash:` comes from a shell that it started.
    is_a_script = is_own_script(command.argv[0]) or has_trait(plain_name(command.program), "interpreter")
    return is_a_script and speaker not in ("bash", "zsh") and not _passes_on(command, diagnosis.need)


def _passes_on(command: Command, program: str) -> bool:
    return any(program in word.split() for word in command.argv[1:])


def _is_a_build_step(line: str) -> bool:
    """Such as `#6 0.21 /bin/sh: 1: git: not found`: the step's number, and the seconds since it began."""
    step, seconds, *_ = (*line.split(" ", 2), "")
    return step[:1] == "#" and step[1:].isdigit() and "." in seconds and seconds.replace(".", "").isdigit()


def _first_words(script: str) -> tuple[Command, ...]:
    """For a script that cannot be parsed: a command for each word that starts one in another place."""
    words = tuple(script[:4_000].split())
    starts = (Command(words[at : at + 40], words[at : at + 40], "", ";") for at in range(len(words)))
    return tuple(filter(place_of, starts))


def _is_the_clients(command: Command, diagnosis: Diagnosis, output: str) -> bool:
    """Whether the error is that of `ssh` or `docker` itself, which runs on this machine."""
    remote, line = remote_of(command), diagnosis.line.lower()
    inner = _inner_words(remote, command) if remote else set()
    if kind_of(diagnosis.kind).lacks == "program":
        return diagnosis.need in (command.program, *command.wrappers) and diagnosis.need not in inner
    if speaker_of(diagnosis.line) in set(command.wrappers) - inner - SHELLS:
        return True
    if diagnosis.kind == "shell-syntax":  # this machine's shell expands what is not in quotes
        return any(word in diagnosis.line for word in command.words if "*" in word or "?" in word)
    if any(
        f": {target}: " in diagnosis.line or diagnosis.line.endswith(f": {target}")
        for _, target in command.redirects
        if not target.isdigit()
    ):
        return True
    if "ssh" in command.program or "ssh" in command.argv[1:3]:
        connects_on = not inner.isdisjoint(("git", "ssh", "scp", "rsync"))
        names_the_host = remote is not None and remote.place.rstrip("`").rpartition("`")[2].lower() in line
        if any(sign in line for sign in _FROM_SSH):
            return names_the_host or not connects_on
        return command.program == "vagrant" and "vagrant" in line and "/vagrant" not in line
    is_an_own_option = diagnosis.kind == "bad-argument" and diagnosis.need in set(command.argv) - inner
    is_signed = speaker_of(diagnosis.line) == command.program or f"'{command.program} " in output
    return is_an_own_option or is_signed or any(sign in line for sign in _FROM_A_CLIENT)


def _inner_words(remote: Remote, command: Command) -> set[str]:
    text = " ".join((*remote.inner, *(body for sign, body in command.redirects if "<<" in sign)))
    return {word.strip("'\"();") for word in text.split()}


def _mentions(remote: Remote, command: Command, diagnosis: Diagnosis) -> bool:
    """Whether what runs in the other place names the program that complains, or the thing that is lacking."""
    wanted = {speaker_of(diagnosis.line), diagnosis.need.rpartition("/")[2]} - {"", "bash", "sh", "zsh"}
    return any(word.rpartition("/")[2] in wanted for word in _inner_words(remote, command))


def _may_be_here(
    commands: tuple[Command, ...], diagnosis: Diagnosis, output: str, first_remote: int, named_there: bool
) -> bool | None:
    """Whether one of the script's other commands failed. None if the output does not show which it was."""
    local = {index: each for index, each in enumerate(commands) if each.argv and not remote_of(each)}
    if kind_of(diagnosis.kind).lacks == "program":
        named = [index for index, each in local.items() if diagnosis.need in (each.program, *each.wrappers)]
    else:
        named = [diagnosis.position] if diagnosis.position in local else []
    if named and named_there:
        has_run_here = (
            named[0] < first_remote and diagnosis.line.lower()[:40] not in output.strip().split("\n")[0]
        )
        return False if has_run_here and kind_of(diagnosis.kind).lacks == "program" else None
    if named or named_there:
        return bool(named)
    return None if any(each.joint != "|" and _does_work(each) for each in local.values()) else False


def _does_work(command: Command) -> bool:
    is_a_client = command.program in ("docker", "docker-compose", "podman", "kubectl", "scp", "rsync")
    return not (is_quiet(command) or is_a_client or purpose_of(command).reports)
