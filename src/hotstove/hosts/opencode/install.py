"""Installs the hook as a plugin, since OpenCode's hooks are JavaScript."""

import json
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from hotstove._support.host_registry import configured_folder
from hotstove.errors import InputError
from hotstove.hosts.opencode import NAME
from hotstove.hosts.opencode.program import is_version_2
from hotstove.installing.changes import Change, text_if_there
from hotstove.installing.hook_line import hook_argv
from hotstove.installing.installer import Finding, Installer
from hotstove.installing.receipts import Receipt

_JSON_STRING = r'"(?:[^"\\]|\\.)*"'


class OpenCodeInstaller(Installer):
    name = NAME
    title = "OpenCode"
    program = "opencode"
    user_file = "plugins/hotstove.js"
    project_file = ".opencode/plugins/hotstove.js"

    @staticmethod
    def user_folder() -> str:
        return os.path.join(configured_folder("XDG_CONFIG_HOME", "~/.config"), NAME)

    def add(self, path: Path, before: bytes | None, receipt: Receipt) -> Change:
        if before and not _is_ours(before):
            raise InputError(
                f"{path}, line 1: hotstove did not write this plugin. Rename it, and install again."
            )
        return Change(path, before, plugin_source(hook_argv(NAME)).encode(), generated=True)

    def remove(self, path: Path, before: bytes, receipt: Receipt) -> Change:
        return Change(path, before, None if _is_ours(before) else before, receipt.created, generated=True)

    def installed(self, path: Path) -> tuple[list[str], str]:
        for listed in re.findall(rf"\[\s*{_JSON_STRING}(?:\s*,\s*{_JSON_STRING})*\s*\]", text_if_there(path)):
            try:
                words: list[str] = json.loads(listed)
            except ValueError:
                continue
            if words[-2:] == ["hook", NAME]:
                return words, _problem(path, words)
        return [], ""

    def check_switches(self, path: Path) -> Iterable[Finding]:
        if _is_for_version_1(path) and not _has_version_2():
            text = f"{path} is from an earlier release, and will not load in OpenCode 2."
            yield Finding("warning", self.title, text, "Install the hook again.")


def _problem(path: Path, argv: list[str]) -> str:
    if _is_for_version_1(path):
        return (
            f"{path} is from an earlier release, and OpenCode 2 does not load it." if _has_version_2() else ""
        )
    if text_if_there(path).split() != plugin_source(argv).split():
        return f"{path} is not the plugin that this release writes, so it may not work."
    return ""


def _is_for_version_1(path: Path) -> bool:
    """Whether this is the whole plugin of a release that knew only OpenCode 1."""
    words = text_if_there(path).split()
    return "default" not in words and words[-3:] == ["}),", "};", "};"]


def _has_version_2() -> bool:
    return shutil.which("opencode2") is not None or is_version_2()


def plugin_source(argv: list[str]) -> str:
    """Return the text of a plugin that runs `argv` for each event."""
    return Path(__file__).with_name("plugin.js").read_text("utf-8").replace("__HOOK__", json.dumps(argv))


def _is_ours(plugin: bytes) -> bool:
    return plugin.removeprefix(b"\xef\xbb\xbf").startswith(b"// Written by hotstove")


INSTALLER = OpenCodeInstaller()
