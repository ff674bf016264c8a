"""Codex."""

from hotstove._support.host_registry import configured_folder

NAME = "codex"


def user_folder() -> str:
    return configured_folder("CODEX_HOME", "~/.codex")
