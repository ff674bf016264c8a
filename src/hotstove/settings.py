"""Loads the settings from the environment, the user's TOML file and the project's. The first to set a key wins.

A project's file arrives with whatever repository is cloned, so `REACH` limits what it may set.
"""

import os

from hotstove._support.home import data_folder
from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.errors import InputError

if TYPE_CHECKING:
    from typing import Literal

    Mode = Literal["enforce", "advise", "observe"]
    Reach = Literal["user", "project", "both"]

USER_FILE = "settings.toml"
PROJECT_FILE = ".hotstove.toml"
MODES: "tuple[Mode, ...]" = ("enforce", "advise", "observe")
MAX_BYTES = 100_000
# A hook reads a project's file on every event, and lets the call run unchecked if that takes too long.
MAX_PROJECT_BYTES = 10_000
MAX_PATTERN = 500  # characters; compiling one can take quadratic time
MAX_PROJECT_NUMBER = 10  # a much larger number of failures is never reached, and so switches a feature off

# Who may give each setting:
#   user     only the user, as it chooses what hotstove writes to, deletes or talks to
#   project  also a project, for itself alone, if the user has not chosen
#   both     the user's list and the project's add up
REACH: "dict[str, Reach]" = {
    "db": "user",
    "skill_folders": "user",
    "keep_days": "user",
    "server": "user",
    "agent_token": "user",
    "send_projects": "user",
    "allow_plain_http": "user",
    "mode": "project",
    "breaker_after": "project",
    "draft_after": "project",
    "unreviewed_fixes": "project",
    "exempt_tools": "both",
    "exempt_commands": "both",
}
VARIABLES = {
    "mode": "HOTSTOVE_MODE",
    "db": "HOTSTOVE_DB",
    "server": "HOTSTOVE_SERVER",
    "agent_token": "HOTSTOVE_AGENT_TOKEN",
    "send_projects": "HOTSTOVE_SEND_PROJECTS",
    "allow_plain_http": "HOTSTOVE_ALLOW_PLAIN_HTTP",
}
_NEVER_SHOWN = ("db", "server", "agent_token")  # an address may hold a password
_SHELL_TOOLS = (
    "Bash", "bash", "Shell", "shell", "PowerShell", "powershell", "exec_command", "shell_command",
    "run_shell_command", "run_in_terminal",
)  # fmt: skip
# No list names these programs, so one that matches most of them exempts commands wholesale.
_MADE_UP_COMMANDS = (
    "anvil test", "brume -q src/main.c", "cobble run build", "dunlin up -d", "gannet push origin main",
    "marlin install", "nettle --version", "plover tests/test_a.py", "sedge -n 1,9p a.txt",
)  # fmt: skip
_LARGEST = 2**62  # what a database can still count to
_EXPECTED = {
    bool: "true or false",
    int: "a whole number of 1 or more",
    str: "text in quotes",
    tuple: "a list of texts",
}


class Settings(NamedTuple):
    db: str = ""
    skill_folders: tuple[str, ...] = ()
    draft_after: int = 3
    unreviewed_fixes: bool = True
    mode: "Mode" = "enforce"
    breaker_after: int = 3
    keep_days: int = 90
    exempt_tools: tuple[str, ...] = ()
    exempt_commands: tuple[str, ...] = ()
    server: str = ""
    agent_token: str = ""
    send_projects: tuple[str, ...] = ()
    allow_plain_http: bool = False
    problems: tuple[str, ...] = ()  # what was wrong in the files, and was therefore left at its default


class Choice(NamedTuple):
    """One value that a file or a variable gives."""

    key: str
    value: Any
    source: str  # the file's path, or the variable's name
    by_project: bool = False
    overruled_by: str = ""  # the source, or the limit, that wins over it

    @property
    def turns_holds_off(self) -> bool:
        """Whether it ends the holds of all calls, or of most shell commands."""
        if self.key == "mode":
            return bool(self.value != "enforce")
        if self.key not in ("exempt_tools", "exempt_commands"):
            return False
        import re
        from fnmatch import fnmatchcase

        if any("*" in each and not re.sub(r"\[[^][]*\]|[*? ]", "", each) for each in self.value):
            return True
        samples = _SHELL_TOOLS if self.key == "exempt_tools" else _MADE_UP_COMMANDS
        matched = sum(any(fnmatchcase(sample, each) for each in self.value) for sample in samples)
        return matched > (0 if self.key == "exempt_tools" else len(samples) // 2)

    @property
    def line(self) -> str:
        """As a file would have it. A value that may be a secret is left out."""
        import json

        if self.key in _NEVER_SHOWN:
            return self.key
        return f"{self.key} = {json.dumps(self.value, ensure_ascii=False)}"


def load_settings(project_root: str = "") -> Settings:
    """With a `project_root`, the result is only for that project. Work on the whole store takes the user's."""
    choices, problems = read_choices(project_root)
    values: dict[str, Any] = {}
    for each in choices:
        if not each.overruled_by:
            values[each.key] = values[each.key] + each.value if each.key in values else each.value
    return Settings(**values, problems=tuple(problems))


def read_choices(project_root: str = "") -> tuple[list[Choice], list[str]]:
    """Every valid value that was given, the strongest source first, and what was wrong with the others."""
    problems: list[str] = []
    given = []
    for key, variable in VARIABLES.items():
        if text := os.environ.get(variable, "").strip():
            value = _from_text(key, text)
            if problem := _problem(key, value):
                problems.append(f"{variable}: {problem}")
            else:
                given.append(Choice(key, tuple(value) if isinstance(value, list) else value, variable))
    path = os.path.join(data_folder(), USER_FILE)
    given += [Choice(key, value, path) for key, value in _read(path, MAX_BYTES, problems).items()]
    if project_root:
        path = os.path.join(project_root, PROJECT_FILE)
        for key, value in _read(path, MAX_PROJECT_BYTES, problems).items():
            if REACH[key] == "user":
                problems.append(f"{path}: `{key}` can only be set in the user's {USER_FILE}")
            else:
                given.append(Choice(key, value, path, by_project=True))
    return [each._replace(overruled_by=_winner(each, given[:at])) for at, each in enumerate(given)], problems


def _from_text(key: str, text: str) -> object:
    """A variable's text as the value that a file would give. Commas separate the items of a list."""
    kind = type(Settings._field_defaults[key])
    if kind is tuple:
        return [each.strip() for each in text.split(",") if each.strip()]
    if kind is bool:
        return {"true": True, "1": True, "false": False, "0": False}.get(text.lower(), text)
    return text.lower() if key == "mode" else text


def _winner(choice: Choice, stronger: list[Choice]) -> str:
    """What overrules the choice, or "". Exempting everything is just another way to set the mode."""
    if REACH[choice.key] != "both":
        too_high = choice.by_project and isinstance(choice.value, int) and choice.value > MAX_PROJECT_NUMBER
        limit = f"the limit of {MAX_PROJECT_NUMBER} for a project" if too_high else ""
        return next((each.source for each in stronger if each.key == choice.key), limit)
    mode = next((each for each in stronger if each.key == "mode" and not each.by_project), None)
    undoes_it = mode and mode.value == "enforce" and choice.by_project and choice.turns_holds_off
    return mode.source if mode and undoes_it else ""


def _read(path: str, limit: int, problems: list[str]) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    from hotstove._support.simple_toml import read_simple_toml

    document = read_simple_toml(path)
    values = {}
    for key, value in (_read_any_toml(path, limit, problems) if document is None else document).items():
        if problem := _problem(key, value):
            problems.append(f"{path}: {problem}")
        else:
            values[key] = tuple(value) if isinstance(value, list) else value
    return values


def _read_any_toml(path: str, limit: int, problems: list[str]) -> dict[str, Any]:
    import tomllib

    from hotstove._support.files import read_text

    try:
        return tomllib.loads(read_text(path, limit))
    except InputError as error:
        problems.append(str(error))
    except (ValueError, RecursionError) as error:  # a number with too many digits is a plain ValueError
        problems.append(f"{path}: not valid TOML: {error}")
    return {}


def _problem(key: str, value: object) -> str:
    """Return what is wrong with this setting, or "" if it is valid."""
    known = {name: default for name, default in Settings._field_defaults.items() if name != "problems"}
    if key not in known:
        import difflib

        close = difflib.get_close_matches(key, known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
        return f"unknown key `{key}`; {hint}"
    if key == "mode":
        return "" if value in MODES else f"`mode` must be one of {', '.join(MODES)}, not {_shown(value)}"
    if isinstance(value, int) and value > _LARGEST and type(known[key]) is int:
        return f"`{key}` is too large"
    if (
        key.startswith("exempt_")
        and isinstance(value, list)
        and any(isinstance(item, str) and len(item) > MAX_PATTERN for item in value)
    ):
        return f"`{key}` has a pattern of more than {MAX_PATTERN} characters"
    kind = type(known[key])
    if kind is tuple:
        valid = isinstance(value, list) and all(isinstance(item, str) for item in value)
    else:
        valid = type(value) is kind and (type(value) is not int or value >= 1)
    given = "" if key in _NEVER_SHOWN else f", not {_shown(value)}"
    return "" if valid else f"`{key}` must be {_EXPECTED[kind]}{given}"


def _shown(value: object) -> str:
    import reprlib

    try:
        return reprlib.repr(value)
    except ValueError:
        return "such a large number"


def settings_or_defaults(project_root: str) -> Settings:
    """A mistake in a settings file must not stop an agent, so the library only warns of it."""
    settings = load_settings(project_root)
    if settings.problems:
        import logging

        for problem in settings.problems:
            logging.getLogger("hotstove").warning("%s", problem)
    return settings
