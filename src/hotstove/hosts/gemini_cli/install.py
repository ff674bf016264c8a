"""Installs the hook in Gemini CLI's settings."""

import os
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mapping
from hotstove.errors import HotstoveError
from hotstove.hosts.gemini_cli import NAME, user_folder
from hotstove.hosts.gemini_cli.hook import EVENTS
from hotstove.installing import jsonc
from hotstove.installing.changes import text_if_there
from hotstove.installing.installer import TIMEOUT, Finding, HookTableInstaller, Settings


class GeminiCliInstaller(HookTableInstaller):
    name = NAME
    title = "Gemini CLI"
    program = "gemini"
    user_folder = staticmethod(user_folder)
    user_file = "settings.json"
    project_file = ".gemini/settings.json"
    trust = (
        "Gemini CLI runs hooks only in a folder that you trust: it asks at its start, or type `/permissions`."
    )
    project_trust = "Gemini CLI warns once that a project's hooks are new."
    timeouts = dict.fromkeys(EVENTS, TIMEOUT * 1000)  # milliseconds

    def off_switch(self, settings: Settings) -> str:
        return "hooksConfig" if as_mapping(settings.get("hooksConfig")).get("enabled") is False else ""

    def check_switches(self, path: Path) -> Iterator[Finding]:
        yield from super().check_switches(path)
        try:
            if not _is_trusted(Path.cwd(), _read(self.file(None))):
                text = f"it does not trust {Path.cwd()}, so it skips the hook in {path} there."
                yield Finding("warning", self.title, text, self.trust)
        except HotstoveError as error:
            yield Finding(
                "fault", self.title, str(error), "Correct the file: the agent cannot read it either."
            )


def _is_trusted(folder: Path, settings: Settings) -> bool:
    """Decide as Gemini CLI does. Of the rules that cover the folder, the one with the longest path wins."""
    chosen = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if chosen == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    switch = as_mapping(as_mapping(settings.get("security")).get("folderTrust"))
    if chosen == "true" or switch.get("enabled") is False:
        return True
    file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or Path(user_folder(), "trustedFolders.json")
    for name, level in sorted(_read(Path(file)).items(), key=lambda rule: -len(rule[0])):
        covered = os.path.dirname(name) if level == "TRUST_PARENT" else name
        if folder.resolve().is_relative_to(os.path.realpath(covered)):
            return level in ("TRUST_FOLDER", "TRUST_PARENT")
    return False


def _read(path: Path) -> Settings:
    root = jsonc.parse(text_if_there(path), str(path))
    return as_mapping(root.value() if root else None)


INSTALLER = GeminiCliInstaller()
