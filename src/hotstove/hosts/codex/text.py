"""Reads the commands, folders and patches in Codex's records."""

import json
import re
import shlex
from urllib.parse import unquote

from hotstove._support.fields import as_mapping, as_text

_PATCH_LITERAL = re.compile(r"""(["'`])(?:\s|\\n){0,9}\*\*\* Begin Patch(?:\\.|(?!\1)[^\\])*+""", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_SHELL_FLAGS = ("-c", "-lc", "-command", "/c")
_SHELLS = ("bash", "sh", "zsh", "dash", "fish", "pwsh", "powershell", "cmd")


def script_of(command: object) -> str:
    """The script that a command runs: `["bash", "-lc", "ls"]` runs `ls`."""
    if not isinstance(command, list):
        return as_text(command)
    argv = [as_text(word) for word in command]
    if len(argv) > 2 and argv[-2].lower() in _SHELL_FLAGS:
        program = argv[0].replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        if program in _SHELLS:
            return argv[-1]
    return shlex.join(argv)


def directory_of(value: object, base: str | None) -> str | None:
    """A directory given as a path or a `file://` URL, resolved against the run's."""
    path = as_text(value)
    if path.startswith("file://"):
        path = unquote(path.removeprefix("file://"))
        return path[1:] if re.match(r"/[A-Za-z]:", path) else path
    if path in ("", "."):
        return base
    if not base or re.match(r"[/\\~]|[A-Za-z]:", path):
        return path
    return base.rstrip("/\\") + "/" + path.removeprefix("./")


def patches_in(script: str) -> list[str]:
    """The patches that a code-mode script spells out as JavaScript strings."""
    patches = []
    for literal in _PATCH_LITERAL.finditer(script):
        body = literal[0][1:]
        try:
            patches.append(json.loads(f'"{body}"', strict=False))
        except ValueError:
            patches.append(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), body))
    return patches


def patch_from(changes: object) -> str:
    """Rebuild a patch that a script computed from the changes that it made."""
    lines = ["*** Begin Patch"]
    for path, value in as_mapping(changes).items():
        change = as_mapping(value)
        kind = as_text(change.get("type")) or "update"
        lines.append(f"*** {kind.capitalize()} File: {path}")
        if kind == "add":
            lines += ("+" + line for line in as_text(change.get("content")).splitlines())
        else:
            lines += as_text(change.get("unified_diff")).splitlines()
    return "\n".join([*lines, "*** End Patch"])
