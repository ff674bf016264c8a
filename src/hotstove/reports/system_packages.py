"""The line that installs a common tool with a system's package manager.

A program's package often has another name, so a program that is not listed here gets no line.
"""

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


def is_listed(program: str) -> bool:
    return program in _PACKAGES


def usual_package(program: str) -> str | None:
    """The package's name, if all managers agree on one that is not the program's."""
    names = set(_PACKAGES.get(program, {}).values())
    return names.pop() if len(names) == 1 and program not in names else None


def install_line(program: str, manager: str) -> str | None:
    package = _PACKAGES.get(program, {}).get(manager)
    return f"{INSTALLERS[manager]} {package}" if package else None
