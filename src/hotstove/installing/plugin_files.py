"""Generates the repository's plugin files. In its root, run `python -m hotstove.installing.plugin_files`."""

import json
import tomllib
from pathlib import Path
from typing import Any

from hotstove._support.host_registry import HOSTS
from hotstove.installing.installer import installers
from hotstove.installing.plugin import NAME, PLUGINS, Plugin

MARKETPLACE = ".claude-plugin/marketplace.json"
SHARED_FOLDER = "plugins/hotstove"


def plugin_files(root: Path) -> dict[str, str]:
    """Return the text of each file, by its path in the repository at `root`."""
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    about = {"name": NAME, "version": project["version"], "description": project["description"]}
    owner = {"name": NAME}
    script = Path(__file__).with_name("plugin_hook.sh").read_text(encoding="utf-8")
    listing = {**about, "source": f"./{SHARED_FOLDER}"}
    catalogue = {"name": NAME, "owner": owner, "metadata": {"description": about["description"]}}
    files = {MARKETPLACE: _json({**catalogue, "plugins": [listing]})}
    for host in installers(name for name in HOSTS if name in PLUGINS):
        plugin = PLUGINS[host.name]
        if plugin.in_marketplace:
            # Each host has a manifest that names its own hooks. All of them would load a `hooks/hooks.json`.
            folder, hooks = SHARED_FOLDER, f"hooks/{host.name}.json"
            manifest = {**about, "author": owner, "license": project["license"], "hooks": f"./{hooks}"}
        else:
            folder, hooks, manifest = f"plugins/{host.name}", "hooks/hooks.json", about
        files[f"{folder}/{plugin.manifest}"] = _json(manifest)
        files[f"{folder}/{hooks}"] = _json(_hooks(host, plugin))
        files[f"{folder}/hook.sh"] = f"# Generated from src/hotstove/installing/plugin_hook.sh.\n{script}"
    return files


def _hooks(host: Any, plugin: Plugin) -> dict[str, object]:
    """The events and time limits that `hotstove install` registers."""
    table = {}
    for event, timeout in host.timeouts.items():
        start = " start" if event.lower() == "sessionstart" else ""
        # Some exit codes block the call. This ending parses in PowerShell too.
        line = f'sh "{plugin.root}/hook.sh" {host.name}{start}; exit 0'
        table[event] = [{"hooks": [{"type": "command", "command": line, "timeout": timeout}]}]
    return {"hooks": table}


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


if __name__ == "__main__":
    for name, text in plugin_files(Path()).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8", newline="\n")
