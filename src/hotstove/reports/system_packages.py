"""The line that installs a common tool with a system's package manager.

A program's package often has another name, so a program that is not listed here gets no line.
"""

import re

from hotstove.calls.programs import names

INSTALLERS = {
    "apt-get": "apt-get install",
    "dnf": "dnf install",
    "apk": "apk add",
    "brew": "brew install",
}

_SAME_NAME = ("curl", "git", "jq", "make", "cmake", "rsync", "tmux", "tree", "unzip", "wget", "zip", "zsh")
_PACKAGES = {
    **{name: dict.fromkeys(INSTALLERS, name) for name in _SAME_NAME},
    "rg": dict.fromkeys(INSTALLERS, "ripgrep"),
    "shellcheck": {"apt-get": "shellcheck", "dnf": "ShellCheck", "apk": "shellcheck", "brew": "shellcheck"},
    "sqlite3": {"apt-get": "sqlite3", "dnf": "sqlite", "apk": "sqlite"},
    "psql": {"apt-get": "postgresql-client", "dnf": "postgresql"},
    "ps": {"apt-get": "procps", "dnf": "procps-ng"},
    "gh": {"dnf": "gh", "apk": "github-cli", "brew": "gh"},
    "python": {"apt-get": "python-is-python3", "dnf": "python-unversioned-command"},
}
# Words of another shell or system, an agent's own tools, and programs that give more rights.
_NOT_TO_INSTALL = names(
    "source declare local let shopt pushd popd function select mapfile readarray setopt export set then do done fi "
    "ll la dir cls copy del findstr where open pbcopy pbpaste xdg-open systemctl service launchctl "
    "apply_patch applypatch sudo su doas"
)


def may_be_installed(program: str) -> bool:
    """A name such as `Get-ChildItem` is PowerShell's, and a system has only its own package manager."""
    is_a_manager = program in names("apt apt-get apk dnf yum brew")
    return not (is_a_manager or program in _NOT_TO_INSTALL or re.fullmatch(r"[A-Z][a-z]+-[A-Z]\w+", program))


def is_listed(program: str) -> bool:
    return program in _PACKAGES


def usual_package(program: str) -> str | None:
    """The package's name, if all managers agree on one that is not the program's."""
    names = set(_PACKAGES.get(program, {}).values())
    return names.pop() if len(names) == 1 and program not in names else None


def install_line(program: str, manager: str) -> str | None:
    package = _PACKAGES.get(program, {}).get(manager)
    return f"{INSTALLERS[manager]} {package}" if package else None
