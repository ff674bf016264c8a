"""Installs the hook in Claude Code's settings."""

from collections.abc import Iterator
from pathlib import Path

from hotstove.hosts.claude_code import NAME, user_folder
from hotstove.hosts.claude_code.hook import EVENTS
from hotstove.installing.changes import text_if_there
from hotstove.installing.hook_line import WINDOWS
from hotstove.installing.hook_table import HookTable
from hotstove.installing.installer import TIMEOUT, Finding, HookTableInstaller, Settings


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
    uses_powershell = False  # on Windows it runs hooks in Git Bash, or in PowerShell if that is missing

    def off_switch(self, settings: Settings) -> str:
        return "disableAllHooks" if settings.get("disableAllHooks") is True else ""

    def check_switches(self, path: Path) -> Iterator[Finding]:
        yield from super().check_switches(path)
        if WINDOWS and any(
            "||" in each.command for each in HookTable(text_if_there(path), str(path)).entries()
        ):
            text = f"the hook in {path} runs only if Git Bash is installed."
            project = "" if path == self.file(None) else " --project ."
            yield Finding("warning", self.title, text, f"Run `hotstove install {NAME}{project}`.")


INSTALLER = ClaudeCodeInstaller()
