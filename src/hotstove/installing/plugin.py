"""How each host loads hotstove as a plugin, and how to tell that the user has enabled it."""

import os
import tomllib
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from hotstove._support.fields import as_mapping
from hotstove.errors import HotstoveError
from hotstove.installing import jsonc
from hotstove.installing.changes import text_if_there
from hotstove.installing.installer import Installer

NAME = "hotstove"
FULL_NAME = f"{NAME}@{NAME}"  # the plugin, at the marketplace


class Plugin(NamedTuple):
    manifest: str  # relative to the plugin's folder
    is_enabled: Callable[[Installer, Path], bool]  # for this host and project
    root: str = "${CLAUDE_PLUGIN_ROOT}"  # how a hook's command names the plugin's folder
    in_marketplace: bool = True


def has_plugin(host: Installer, project: Path) -> bool:
    try:
        return host.name in PLUGINS and PLUGINS[host.name].is_enabled(host, project)
    except (HotstoveError, tomllib.TOMLDecodeError):
        return False  # the host cannot read that file either


def _read_json(path: Path) -> Any:
    root = jsonc.parse(text_if_there(path), str(path))
    return as_mapping(root.value() if root else None)


def _enabled_in_settings(project_folder: str) -> Callable[[Installer, Path], bool]:
    def is_enabled(host: Installer, project: Path) -> bool:
        files = [project / project_folder / name for name in ("settings.local.json", "settings.json")]
        for path in [*files, Path(host.user_folder(), "settings.json")]:
            choice = as_mapping(_read_json(path).get("enabledPlugins")).get(FULL_NAME)
            if choice is not None:
                return choice is True
        return False

    return is_enabled


def _enabled_in_codex(host: Installer, project: Path) -> bool:
    config = tomllib.loads(text_if_there(Path(host.user_folder(), "config.toml")))
    entry = as_mapping(config.get("plugins")).get(FULL_NAME)
    return isinstance(entry, dict) and entry.get("enabled") is not False


def _enabled_in_gemini(host: Installer, project: Path) -> bool:
    """The last rule that matches the project decides. One that starts with `!` disables."""
    folder = Path(host.user_folder(), "extensions")
    rules = as_mapping(_read_json(folder / "extension-enablement.json").get(NAME)).get("overrides")
    matching = [
        rule
        for rule in (rules if isinstance(rules, list) else ())
        if isinstance(rule, str) and fnmatchcase(f"{project.as_posix()}/", rule.removeprefix("!"))
    ]
    return os.path.isdir(folder / NAME) and not (matching and matching[-1].startswith("!"))


PLUGINS = {
    "claude-code": Plugin(".claude-plugin/plugin.json", _enabled_in_settings(".claude")),
    "codex": Plugin(".codex-plugin/plugin.json", _enabled_in_codex),
    "copilot": Plugin(".github/plugin/plugin.json", _enabled_in_settings(".github/copilot")),
    "gemini-cli": Plugin(
        "gemini-extension.json", _enabled_in_gemini, "${extensionPath}", in_marketplace=False
    ),
}
