"""The one list of hosts, which are the coding agents that hotstove hooks into.

It holds only names, so any layer may read it, and a hook event loads no other host's code.
"""

import os

from hotstove._support.light_typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing import Literal

# A host's name also starts the id of each of its runs, as in `codex:SESSION`.
HOSTS = {
    "claude-code": "hotstove.hosts.claude_code",
    "codex": "hotstove.hosts.codex",
    "copilot": "hotstove.hosts.copilot",
    "gemini-cli": "hotstove.hosts.gemini_cli",
    "opencode": "hotstove.hosts.opencode",
    "cursor": "hotstove.hosts.cursor",
}

# `hotstove draft` runs a host with this variable set, in a folder whose name starts like this. Hooks and scans skip such runs.
DRAFTING_VARIABLE = "HOTSTOVE_DRAFTING"
DRAFTING_FOLDER = "hotstove-drafting-"


def load_host(name: str, part: "Literal['hook', 'install', 'transcripts', 'headless']") -> Any:
    """Import one module of a host. `hotstove.hosts` says what each module must define."""
    return __import__(f"{HOSTS[name]}.{part}", fromlist=["__name__"])  # `importlib` is slow to load


def configured_folder(variable: str, default: str) -> str:
    """Return the folder that a host's environment variable names, or `default` if it is not set."""
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
