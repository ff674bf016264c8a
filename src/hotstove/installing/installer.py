"""The hosts: where each keeps its hooks, and what it needs before it runs them."""

import os
import shutil
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

TIMEOUT = 10
PLUGIN_MARK = "// Written by hotstove"

# Codex shortens anything longer, and warns of that in every session.
_CODEX_SESSION_END = 3


class Host(NamedTuple):
    name: str
    title: str
    program: str
    folder: str
    user_file: str
    project_file: str
    trust: str = ""
    project_trust: str = ""

    def user_folder(self) -> Path:
        if self.name == "opencode":
            return _chosen("XDG_CONFIG_HOME", Path.home() / ".config") / "opencode"
        if self.name == "gemini-cli":
            return _chosen("GEMINI_CLI_HOME", Path.home()) / self.folder
        variable = "CODEX_HOME" if self.name == "codex" else "CLAUDE_CONFIG_DIR"
        return _chosen(variable, Path.home() / self.folder)

    def file(self, project: Path | None) -> Path:
        return project / self.folder / self.project_file if project else self.user_folder() / self.user_file

    def is_present(self) -> bool:
        return self.user_folder().is_dir() or shutil.which(self.program) is not None

    def timeouts(self) -> dict[str, int]:
        """The events to register, each with its timeout in the host's unit."""
        events = import_module(f"hotstove.hosts.{self.name.replace('-', '_')}.hook").EVENTS
        timeouts = dict.fromkeys(events, TIMEOUT * 1000 if self.name == "gemini-cli" else TIMEOUT)
        if self.name == "codex" and "SessionEnd" in timeouts:
            timeouts["SessionEnd"] = _CODEX_SESSION_END
        return timeouts


HOSTS = {
    host.name: host
    for host in (
        Host(
            "claude-code",
            "Claude Code",
            "claude",
            ".claude",
            "settings.json",
            "settings.local.json",
            project_trust="Claude Code runs a project's hooks once you trust the folder, which it asks at its start.",
        ),
        Host(
            "codex",
            "Codex",
            "codex",
            ".codex",
            "hooks.json",
            "hooks.json",
            trust="Codex skips new or changed hooks until you trust them: start `codex` and review them, or type `/hooks`.",
            project_trust="Codex reads a project's hooks only if you trust the folder, which it asks at its start.",
        ),
        Host(
            "gemini-cli",
            "Gemini CLI",
            "gemini",
            ".gemini",
            "settings.json",
            "settings.json",
            project_trust="Gemini CLI runs a project's hooks only if you trust the folder, and warns once that they are new.",
        ),
        Host("opencode", "OpenCode", "opencode", ".opencode", "plugins/hotstove.js", "plugins/hotstove.js"),
    )
}


def _chosen(variable: str, default: Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or default)))
