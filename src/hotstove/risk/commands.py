"""How risky a command is, and why. A command that hotstove does not understand is at least medium risk."""

from collections.abc import Iterable

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.effects import Effect, effects_of_command
from hotstove.calls.known_programs import INTERPRETERS, SHELLS, has_trait, known
from hotstove.calls.programs import installed_packages, invocation, only_reads, sed_scripts
from hotstove.calls.records import Action, Command
from hotstove.calls.shell import read_shell
from hotstove.risk import hazards

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.risk.reasons import Hazard, Reason

    Level = Literal["low", "medium", "high"]

LEVELS = ("low", "medium", "high")

# The words after one of these, or after an interpreter, are its own arguments and not another command.
_TAKE_NO_COMMAND = frozenset({"pytest", "grep", "rg", "echo", "ls", "cat", "which", "pip", "npm"})
# In code, the strings after one of these may be commands.
_SPAWNS = ("system(", "subprocess.", "popen(", "execSync(", "exec(", "spawn(", "spawnSync(")
_MAX_LAUNCHED = 8
_MAX_WORDS = 60
_MAX_DEPTH = 2
_UNUSUAL_SOURCES = ("://", "git+", "--index-url", "--registry", "--find-links", "--extra-index-url")
_LOOKUP_VARIABLES = frozenset({"PYTHONPATH", "NODE_PATH", "CLASSPATH", "LANG", "LC_ALL", "TZ", "CI"})


class Risk(NamedTuple):
    level: "Level"
    reasons: "tuple[Reason, ...]"  # sorted; only a high risk has more than one

    @property
    def key(self) -> str:
        """The reasons as they are stored: `deletes,tls`."""
        return ",".join(self.reasons)

    @property
    def reason(self) -> str:
        """The reasons as a person reads them: "deletes something; weakens TLS"."""
        from hotstove.risk.reasons import in_words

        return in_words(self.key)

    @property
    def rank(self) -> int:
        return LEVELS.index(self.level)


def low(reason: "Reason") -> Risk:
    return Risk("low", (reason,))


def medium(reason: "Reason") -> Risk:
    return Risk("medium", (reason,))


def high(reasons: "Iterable[Reason]") -> Risk:
    return Risk("high", tuple(sorted(reasons)))


READS = low("reads")
NOT_UNDERSTOOD = medium("not-understood")
UNUSUAL_SOURCE = medium("unusual-source")
CHANGES_FILES = medium("changes-files")
CHANGES_SETTINGS = medium("changes-settings")


def highest(risks: Iterable[Risk], default: Risk = READS) -> Risk:
    return max(risks, key=lambda risk: (risk.rank, risk != READS), default=default)


def risk_of_action(action: Action) -> Risk:
    if action.reads:
        return READS
    if action.family == "shell":
        return risk_of_script(action.script)
    if action.family in ("write", "edit"):
        reasons = hazards.hazards_in_text(" ".join(action.paths)) & {hazards.CREDENTIALS, hazards.PRIVILEGE}
        return high(reasons) if reasons else CHANGES_FILES
    return risk_of_tool(action.tool) if action.family == "other" else READS


def risk_of_tool(tool: str) -> Risk:
    words = set(tool.lower().replace("-", "_").split("_"))
    deletes = words & {"delete", "remove", "destroy", "drop", "purge"}
    return high({hazards.DELETES}) if deletes else NOT_UNDERSTOOD


def risk_of_script(script: str) -> Risk:
    if reasons := hazards_of_script(script):
        return high(reasons)
    return highest(map(_ordinary_risk, read_shell(script)), NOT_UNDERSTOOD)


def hazards_of_script(script: str) -> "set[Hazard]":
    commands = read_shell(script)
    return hazards_of(commands) if commands else hazards.hazards_in_unread(script)


def risk_of_variable(name: str) -> Risk:
    return low("search-path") if name in _LOOKUP_VARIABLES else CHANGES_SETTINGS


def hazards_of(commands: tuple[Command, ...], depth: int = 0) -> "set[Hazard]":
    found: set[Hazard] = set()
    downloads: set[str] = set()
    piped: list[Command] = []
    for command in commands:
        name, arguments = invocation(command)
        piped = piped if command.joint == "|" else []
        found |= hazards.hazards_of(command) | _hazards_of_pipe(piped, command)
        if _runs_download(command, downloads):
            found.add(hazards.DOWNLOAD)
        if _runs_code(name) or _launches(name, arguments):
            found |= hazards.hazards_in_unread(" ".join((*arguments, *_documents(command))))
        if depth < _MAX_DEPTH:
            for script in _launched(command, piped)[: 2 * _MAX_LAUNCHED]:
                found |= hazards_of(read_shell(script), depth + 1)
        if has_trait(name.lower(), "downloads"):
            targets = (target for _, target in command.redirects)
            downloads.update(word.rpartition("/")[2] for word in (name, *arguments, *targets))
        piped = [*piped[-_MAX_LAUNCHED:], command]
    return found


def _documents(command: Command) -> list[str]:
    return [body for operator, body in command.redirects if operator in ("<<", "<<<")]


def _printed(commands: list[Command]) -> list[str]:
    """The literal text that these commands put out."""
    echoed = [" ".join(each.argv[1:]) for each in commands if each.program in ("echo", "printf")]
    return echoed + [body for each in commands for body in _documents(each)]


def _hazards_of_pipe(piped: list[Command], command: Command) -> "set[Hazard]":
    if not piped:
        return set()
    if piped[0].argv in (("env",), ("printenv",), ("set",)) and command.program in ("grep", "egrep", "rg"):
        sought = " ".join(command.argv[1:]).upper()
        return set() if "-v" in command.argv else hazards.hazards_in_text(sought) & {hazards.CREDENTIALS}
    if not has_trait(command.program, "database"):
        return set()
    return hazards.hazards_in_text(" ".join(_printed(piped))) & {hazards.DELETES}


def _runs_download(command: Command, downloads: set[str]) -> bool:
    name, arguments = invocation(command)
    if not SHELLS.isdisjoint(command.wrappers) and name and command.argv[0].startswith(("$(", "`")):
        return bool(downloads)  # the inner command of `sh -c "$(curl URL)"`
    if _runs_code(name.lower()):
        substituted = " ".join(arguments).replace("`", "(").split("(")[1:]
        fetches = any(" " in each and has_trait(each.partition(" ")[0], "downloads") for each in substituted)
        return _runs_its_input(command) and (bool(downloads) or fetches)
    is_a_file = bool(name) and "/" in command.argv[0] and not has_trait(name.lower(), "downloads")
    return is_a_file and command.program in downloads


def _launched(command: Command, piped: list[Command]) -> list[str]:
    """The scripts that the command may start: `rm x`, for `ssh host rm x`."""
    name, arguments = invocation(command)
    if name in SHELLS:
        after_c = [arguments[index + 1] for index, word in enumerate(arguments[:-1]) if word in ("-c", "-lc")]
        return after_c + _documents(command) + _printed(piped)
    if name.lower() in ("foreach-object", "%"):
        return [" ".join(arguments).strip("{} ")]
    if _runs_code(name) and not has_trait(name, "launches"):
        return _spawned(name, "\n".join((*arguments, *_documents(command))))
    if only_reads(command):
        return []
    if name in ("awk", "sed"):
        return _run_by_script(name, arguments)
    words = command.words[len(command.words) - len(arguments) :]
    scripts = [
        arguments[at] if " " in arguments[at] else " ".join(words[at : at + _MAX_WORDS])
        for at in _command_starts(name, arguments)[:_MAX_LAUNCHED]
    ]
    return scripts + _run_by_git_settings(arguments) if name == "git" else scripts


def _runs_code(name: str) -> bool:
    return name in INTERPRETERS or has_trait(name, "evaluates")


def _launches(name: str, arguments: tuple[str, ...]) -> bool:
    return has_trait(name, "launches") or arguments[:1] in (("run",), ("exec",))


def _command_starts(name: str, arguments: tuple[str, ...]) -> list[int]:
    """The positions among the arguments where another command may start."""
    if marks := known(name).launches_after:
        return [index + 1 for index, word in enumerate(arguments[:-1]) if word in marks]
    starts = []
    # Which options take a value is not known, so the command may start at any operand.
    for index, word in enumerate(arguments if _launches(name, arguments) else ()):
        if not word.startswith("-"):
            starts.append(index)
            if word in _TAKE_NO_COMMAND or _runs_code(word):
                break
    return starts


def _run_by_script(name: str, arguments: tuple[str, ...]) -> list[str]:
    """The commands that an awk or sed script may run."""
    if name == "sed":
        return [part for script in sed_scripts(arguments) for part in _executed_by_sed(script)]
    return [text for word in arguments if "|" in word or "system" in word for text in word.split('"')[1::2]]


def _run_by_git_settings(arguments: tuple[str, ...]) -> list[str]:
    settings = [word for word in arguments if word.startswith(("alias.", "core.", "diff."))]
    aliases = [word[1:] for word in arguments if settings and word.startswith("!")]
    return [word.partition("=")[2].lstrip("!") for word in settings] + aliases


def _spawned(language: str, code: str) -> list[str]:
    if language == "perl" and code.startswith("-") and "unlink" in code.replace("(", " ").split():
        return ["unlink"]
    calls = [rest.partition(")")[0] for mark in _SPAWNS for rest in code.split(mark)[1:]]
    return [" ".join(call.replace("'", '"').split('"')[1::2]) for call in calls]


def _executed_by_sed(script: str) -> list[str]:
    parts = script.split(script[1]) if script[:1] == "s" and script[1:] else []
    if len(parts) == 4 and parts[3].strip("gp") == "e":
        return [parts[2].replace("&", "")]
    step = script.lstrip("0123456789$")
    return [step[2:]] if step.startswith("e ") else []


def _runs_its_input(command: Command) -> bool:
    """Whether it runs what is piped to it. `curl | python` does, but `curl | python -c CODE` does not."""
    return command.program in SHELLS or not {"-c", "-e", "-m", "-p", "-ne", "-pe"} & set(command.argv[1:])


def _ordinary_risk(command: Command) -> Risk:
    risks = [_risk_of_effect(effect) for effect in effects_of_command(command)]
    if installed_packages(command) is not None and any(map(_relaxes, command.argv)):
        risks.append(NOT_UNDERSTOOD)
    if _has_own_source(command):
        risks.append(UNUSUAL_SOURCE)
    return highest(risks + [risk_of_variable(pair.partition("=")[0]) for pair in command.env])


def _relaxes(option: str) -> bool:
    """Whether an installer's option sounds like an override, even if it is not a known hazard."""
    marks = ("--ignore-", "--allow-", "--skip-", "--force", "--unsafe", "--disable-")
    return option.startswith(marks) and option not in ("--ignore-scripts", "--disable-pip-version-check")


def _has_own_source(command: Command) -> bool:
    """Whether it installs from an archive, a repository's shorthand or a channel."""
    name, arguments = invocation(command)
    packages = installed_packages(command) or []
    if any(word.endswith((".whl", ".tgz", ".tar.gz", ".zip", ".deb", ".rpm", ".gem")) for word in packages):
        return True
    if name in ("npm", "pnpm", "yarn", "bun"):
        return any("/" in word and word[0] not in "@." for word in packages)
    if name in ("conda", "mamba", "micromamba") and packages:
        channels = {
            arguments[at + 1] for at, word in enumerate(arguments[:-1]) if word in ("-c", "--channel")
        }
        return bool(channels - {"conda-forge", "defaults"})
    return False


def _risk_of_effect(effect: Effect) -> Risk:
    if effect.kind == "install":
        if any(mark in effect.text for mark in _UNUSUAL_SOURCES) or " -i " in effect.text:
            return UNUSUAL_SOURCE
        return low("installs")
    if effect.kind == "env":
        return risk_of_variable(effect.target)
    if effect.kind == "cd":
        return low("directory")
    if effect.kind == "pause":
        return low("waits")
    return CHANGES_FILES if effect.kind == "write" else NOT_UNDERSTOOD
