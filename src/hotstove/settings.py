"""Loads the settings from the user's TOML file, then the project's. Both are optional.

A project's file may set only some of the keys.
"""

import os

from hotstove._support.home import data_folder
from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.errors import InputError

if TYPE_CHECKING:
    from typing import Literal

    Mode = Literal["enforce", "advise", "observe"]

USER_FILE = "settings.toml"
PROJECT_FILE = ".hotstove.toml"
MODES: "tuple[Mode, ...]" = ("enforce", "advise", "observe")
MAX_BYTES = 100_000

# A project's file arrives with whatever repository is cloned, so it may not choose what we write to or delete.
_USER_ONLY = frozenset({"db", "skill_folders", "keep_days"})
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
    problems: tuple[str, ...] = ()  # what was wrong in the files, and was therefore left at its default


def load_settings(project_root: str = "") -> Settings:
    problems: list[str] = []
    values = _read(os.path.join(data_folder(), USER_FILE), problems)
    if project_root:
        path = os.path.join(project_root, PROJECT_FILE)
        for key, value in _read(path, problems).items():
            if key in _USER_ONLY:
                problems.append(f"{path}: `{key}` can only be set in the user's {USER_FILE}")
            elif key != "unreviewed_fixes" or not value:  # a project can only be stricter than its user
                values[key] = value
    if mode := os.environ.get("HOTSTOVE_MODE", "").strip().lower():
        if problem := _problem("mode", mode):
            problems.append(f"HOTSTOVE_MODE: {problem}")
        else:
            values["mode"] = mode
    return Settings(**values, problems=tuple(problems))


def _read(path: str, problems: list[str]) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    import tomllib

    from hotstove._support.files import read_text

    try:
        document = tomllib.loads(read_text(path, MAX_BYTES))
    except InputError as error:
        problems.append(str(error))
        return {}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problems.append(f"{path}: not valid TOML: {error}")
        return {}
    values = {}
    for key, value in document.items():
        if problem := _problem(key, value):
            problems.append(f"{path}: {problem}")
        else:
            values[key] = tuple(value) if isinstance(value, list) else value
    return values


def _problem(key: str, value: object) -> str:
    """Return what is wrong with this setting, or "" if it is valid."""
    known = {name: default for name, default in Settings._field_defaults.items() if name != "problems"}
    if key not in known:
        import difflib

        close = difflib.get_close_matches(key, known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
        return f"unknown key `{key}`; {hint}"
    if key == "mode":
        return "" if value in MODES else f"`mode` must be one of {', '.join(MODES)}, not {value!r}"
    kind = type(known[key])
    if kind is tuple:
        valid = isinstance(value, list) and all(isinstance(item, str) for item in value)
    else:
        valid = type(value) is kind and (type(value) is not int or value >= 1)
    return "" if valid else f"`{key}` must be {_EXPECTED[kind]}, not {value!r}"


def settings_or_defaults(project_root: str) -> Settings:
    """A mistake in a settings file must not stop an agent, so the library only warns of it."""
    settings = load_settings(project_root)
    if settings.problems:
        import logging

        for problem in settings.problems:
            logging.getLogger("hotstove").warning("%s", problem)
    return settings
