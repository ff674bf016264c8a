"""The one list of hosts, which are the coding agents that hotstove hooks into.

It holds only names and the hook's clock, so any layer may read it, and a hook event loads no other host's code.
"""

import os
import time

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


class HookClock:
    """Times a hook's process. It is here because every hook imports this module anyway."""

    def __init__(self) -> None:
        self._since: float | None = None  # None in any other process
        self._is_first_lap = True
        self.ran_out = ""  # once the hook's time is up, the words for its log

    def start(self) -> None:
        """Python has done nothing but start so far, so its processor time stands for the time until now."""
        self._since = time.perf_counter() - time.process_time()

    @property
    def is_running(self) -> bool:
        return self._since is not None

    def lap(self) -> tuple[float, int]:
        """The seconds and the number of events that have not been counted yet."""
        if self._since is None:
            return 0.0, 0
        now = time.perf_counter()
        lap = now - self._since, int(self._is_first_lap)
        self._since, self._is_first_lap = now, False
        return lap


HOOK_CLOCK = HookClock()


def load_host(name: str, part: "Literal['hook', 'install', 'transcripts', 'headless']") -> Any:
    """Import one module of a host. `hotstove.hosts` says what each module must define."""
    return __import__(f"{HOSTS[name]}.{part}", fromlist=["__name__"])  # `importlib` is slow to load


def configured_folder(variable: str, default: str) -> str:
    """Return the folder that a host's environment variable names, or `default` if it is not set."""
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))
