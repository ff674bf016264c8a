"""Installs the hook in Gemini CLI's settings."""

from hotstove._support.fields import as_mapping
from hotstove.hosts.gemini_cli import NAME, user_folder
from hotstove.hosts.gemini_cli.hook import EVENTS
from hotstove.installing.installer import TIMEOUT, HookTableInstaller, Settings


class GeminiCliInstaller(HookTableInstaller):
    name = NAME
    title = "Gemini CLI"
    program = "gemini"
    user_folder = staticmethod(user_folder)
    user_file = "settings.json"
    project_file = ".gemini/settings.json"
    project_trust = (
        "Gemini CLI runs a project's hooks only if you trust the folder, and warns once that they are new."
    )
    timeouts = dict.fromkeys(EVENTS, TIMEOUT * 1000)  # milliseconds

    def off_switch(self, settings: Settings) -> str:
        return "hooksConfig" if as_mapping(settings.get("hooksConfig")).get("enabled") is False else ""


INSTALLER = GeminiCliInstaller()
