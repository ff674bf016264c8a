"""GitHub Copilot: its CLI, its cloud agent, and VS Code."""

from hotstove._support.host_registry import configured_folder

NAME = "copilot"


def user_folder() -> str:
    return configured_folder("COPILOT_HOME", "~/.copilot")
