"""Installs the hook in Codex's `hooks.json`."""

import json
from collections.abc import Iterator
from pathlib import Path

from hotstove.hosts.codex import NAME, user_folder
from hotstove.hosts.codex.hook import EVENTS
from hotstove.installing.changes import text_if_there
from hotstove.installing.installer import TIMEOUT, Finding, HookTableInstaller


class CodexInstaller(HookTableInstaller):
    name = NAME
    title = "Codex"
    program = "codex"
    user_folder = staticmethod(user_folder)
    user_file = "hooks.json"
    project_file = ".codex/hooks.json"
    trust = "Codex skips new or changed hooks until you trust them: start `codex` and review them, or type `/hooks`."
    project_trust = "Codex reads a project's hooks only if you trust the folder, which it asks at its start."
    # Before adding `SessionEnd`, note that Codex warns in every session if its timeout is over 3 seconds.
    timeouts = dict.fromkeys(EVENTS, TIMEOUT)

    def check_switches(self, path: Path) -> Iterator[Finding]:
        config = text_if_there(Path(user_folder(), "config.toml"))
        if not any(spelling in config for spelling in (str(path), json.dumps(str(path))[1:-1])):
            yield Finding("warning", self.title, f"the hooks in {path} are not trusted yet.", self.trust)


INSTALLER = CodexInstaller()
