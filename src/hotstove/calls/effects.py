"""What an action may change. If hotstove does not understand a command, it assumes that anything may have changed."""

import json
from functools import lru_cache

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.known_programs import has_trait, known
from hotstove.calls.paths import resolve
from hotstove.calls.programs import installed_packages, only_reads
from hotstove.calls.records import Action, Command
from hotstove.calls.tools import asks_for_a_change, sounds_like_a_read
from hotstove.calls.words import canonical

if TYPE_CHECKING:
    from typing import Literal

    EffectKind = Literal[
        "read",  # the host's own file tool read the file
        "saw",  # a search looked at the path
        "pause",
        "write",
        "install",
        "env",
        "cd",
        "unknown",
    ]

MAX_STORED = 40
MAX_TEXT = 200

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_WINDOWS_NAMES = {
    "set-location": "cd",
    "sl": "cd",
    "chdir": "cd",
    "start-sleep": "sleep",
    "set": "set-variable",
}


class Effect(NamedTuple):
    kind: "EffectKind"
    target: str = ""  # the path, seconds, packages or variable; "" if not known
    text: str = ""  # the command or the tool that has the effect; "" for a redirection
    position: int = -1  # of that command in its script; -1 for a tool that is no shell
    place: str = ""  # where it has the effect; "" for this machine

    @property
    def changes(self) -> bool:
        return self.kind not in ("read", "saw", "pause")


def effects_of(action: Action) -> list[Effect]:
    """The action's effects, in order.

    `cat a.py` has none, but a host's own read tool has a "read". Some hosts refuse to edit a file that
    has not been read, and only their own tool satisfies them.
    """
    if action.reads and action.family != "read":
        return []
    if action.place:
        return _effects_elsewhere(action)
    if action.family == "shell":
        if not action.commands:
            return [Effect("unknown", "", action.script, 0)] if action.script.strip() else []
        return [
            effect
            for position, command in enumerate(action.commands)
            for effect in _effects_at(command, position)
        ]
    if action.family in ("write", "edit"):
        return [Effect("write", path, action.tool) for path in action.paths or ("",)]
    if action.family in ("read", "search") and not action.reads and asks_for_a_change(action.arguments):
        return [Effect("unknown", "", action.tool)]
    if action.family == "read":
        return [Effect("read", path, action.tool) for path in action.paths or ("",)]
    if action.family == "search":
        return [Effect("saw", path) for path in action.paths]
    if action.family == "wait":
        return [Effect("pause", "", action.tool)]
    if action.family == "other" and not sounds_like_a_read(action.tool, action.arguments):
        return [Effect("unknown", "", action.tool)]
    return []


def _effects_elsewhere(action: Action) -> list[Effect]:
    """Its paths and packages are not this machine's. Even a read gets an effect, which records where it ran."""
    return [
        each if each.kind == "pause" else Effect("unknown", "", each.text, each.position, action.place)
        for each in effects_of(action._replace(place=""))
        if each.kind != "cd"
    ] or [Effect("saw", place=action.place)]


@lru_cache(maxsize=512)
def _effects_at(command: Command, position: int) -> tuple[Effect, ...]:
    return tuple(Effect(*effect[:3], position, effect.place) for effect in effects_of_command(command))


def dump_effects(effects: list[Effect]) -> str:
    if not effects:
        return ""
    if len(effects) > MAX_STORED:
        effects = [*effects[:MAX_STORED], Effect("unknown", "", "…", 0)]
    return json.dumps(
        [e._replace(text=e.text[:MAX_TEXT] + "…") if len(e.text) > MAX_TEXT else e for e in effects]
    )


@lru_cache(maxsize=1024)  # a run's steps are read again for each memory that matches a later call
def load_effects(text: str) -> tuple[Effect, ...]:
    return tuple(Effect(*each) for each in json.loads(text)) if text else ()


def seconds(text: str) -> float | None:
    """A duration as `sleep` and `timeout` take it."""
    number = text.rstrip("smhd")
    return float(number) * _SECONDS.get(text[-1], 1) if number.replace(".", "", 1).isdecimal() else None


def spell(command: Command) -> str:
    """The command on one line, without its redirections."""
    env = [f"{name}={_quoted(value)}" for name, _, value in (pair.partition("=") for pair in command.env)]
    wrappers = [word for word in command.wrappers if word in ("sudo", "doas")]
    return " ".join((*env, *wrappers, *map(canonical, command.words, command.argv)))


def _is_device(target: str) -> bool:
    return target.startswith("/dev/") or target.lower() in ("nul", "$null")


def _quoted(value: str) -> str:
    return f'"{value}"' if " " in value else value


def effects_of_command(command: Command) -> list[Effect]:
    redirected = [
        Effect("write", resolve(target, command.directory))
        for operator, target in command.redirects
        if ">" in operator
        and not (operator.endswith("&") and target.strip("-0123456789") == "")
        and not _is_device(target)
    ]
    builtin = _effects_of_builtin(command)
    return redirected + (_effects_of_program(command) if builtin is None else builtin)


def _effects_of_builtin(command: Command) -> list[Effect] | None:
    """For an assignment, `export`, `cd`, `sleep` and the like. None for any other command."""
    name, arguments = command.program, command.argv[1:]
    if not name or name in ("export", "unset"):
        text = spell(command)
        return [Effect("env", pair.partition("=")[0], text) for pair in (arguments if name else command.env)]
    if command.in_windows_shell:
        name = _WINDOWS_NAMES.get(name.lower(), name)
    if name in ("cd", "pushd", "popd"):
        return [Effect("cd")]
    if name in ("sleep", "wait"):
        duration = seconds(arguments[0]) if arguments and name == "sleep" else None
        return [Effect("pause", "" if duration is None else str(duration), spell(command))]
    # `set NAME=value` is cmd's way to export.
    return [] if name == "set" and not any("=" in word for word in arguments) else None


def _effects_of_program(command: Command) -> list[Effect]:
    if only_reads(command):
        return []
    name, arguments, text = command.program, command.argv[1:], spell(command)
    if name in ("source", ".", "eval", "deactivate") or arguments[:1] in (("activate",), ("use",)):
        return [Effect("env", "", text)]
    if (packages := installed_packages(command)) is not None:
        return [Effect("install", " ".join(packages), text)]
    if name == "git" and not {"config", "push", "-c"} & set(arguments):
        return [Effect("write", "", text)]  # some files, but no program and no environment
    return [Effect("write", path, text) for path in _written_paths(command)] or [
        Effect("unknown", "", text, place=_place_of(command))
    ]


def _place_of(command: Command) -> str:
    if not has_trait(command.program, "reaches-elsewhere"):
        return ""
    from hotstove.calls.remote_commands import place_of

    return place_of(command)


def _written_paths(command: Command) -> list[str]:
    """The paths that the command writes, if it can be told that there are no others."""
    if command.in_windows_shell:
        return []
    writes = known(command.program).writes
    if not writes:
        return []
    words = [word for word in command.argv[1:] if word and not word.startswith("-")]
    words = {"all": words, "last": words[-1:], "rest": words[1:]}[writes]
    if (
        len(words) > MAX_STORED
        or "xargs" in command.wrappers
        or any(mark in word for word in words for mark in "*?$`{[,")
    ):
        return []
    return [resolve(word, command.directory) for word in words]
