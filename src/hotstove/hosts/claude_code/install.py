"""Installs the hook in Claude Code's settings."""

from hotstove.hosts.claude_code import NAME, user_folder
from hotstove.hosts.claude_code.hook import EVENTS
from hotstove.installing.installer import TIMEOUT, HookTableInstaller, Settings


class ClaudeCodeInstaller(HookTableInstaller):
    name = NAME
    title = "Claude Code"
    program = "claude"
    user_folder = staticmethod(user_folder)
    user_file = "settings.json"
    project_file = ".claude/settings.local.json"
    project_trust = (
        "Claude Code runs a project's hooks once you trust the folder, which it asks at its start."
    )
    timeouts = dict.fromkeys(EVENTS, TIMEOUT)
    uses_powershell = False  # on Windows it runs hooks in Git Bash

    def off_switch(self, settings: Settings) -> str:
        return "disableAllHooks" if settings.get("disableAllHooks") is True else ""


INSTALLER = ClaudeCodeInstaller()
