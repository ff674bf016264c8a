"""Finds our hooks that Codex skips. It trusts each hook by its place in the file and a hash of its definition."""

import hashlib
import json
import os
import re
from pathlib import Path

from hotstove._support.fields import as_mapping
from hotstove.installing.changes import text_if_there
from hotstove.installing.hook_table import HookTable
from hotstove.installing.installer import Settings

_DEFAULTS = {"timeout": 600, "async": False}
_HASHED = ("type", "command", "timeout", "async", "statusMessage", "additionalContextLimit")


def skipped_hooks(path: Path, config: Settings) -> dict[str, list[str]]:
    """Return the events of the skipped hooks in `path`, by reason. `config` is the user's `config.toml`."""
    states = as_mapping(as_mapping(config.get("hooks")).get("state"))
    table = HookTable(text_if_there(path), str(path))
    hooks = table.root.value().get("hooks", {}) if table.root else {}
    # Codex resolves links in CODEX_HOME, but not in its default folder.
    files = (str(path), os.path.join(os.path.realpath(path.parent), path.name))
    skipped: dict[str, list[str]] = {}
    for entry in table.entries():
        event = re.sub(r"(?<=.)(?=[A-Z])", "_", entry.event).lower()
        group = hooks[entry.event][entry.group]
        current = _hash(event, group.get("matcher"), group["hooks"][entry.handler])
        stored = [as_mapping(states.get(f"{file}:{event}:{entry.group}:{entry.handler}")) for file in files]
        hashes = [state["trusted_hash"] for state in stored if "trusted_hash" in state]
        if any(state.get("enabled") is False for state in stored):
            reason = "are turned off"
        elif current in hashes:
            continue
        else:
            reason = "have changed since you trusted them" if hashes else "are not trusted yet"
        skipped.setdefault(reason, []).append(entry.event)
    return skipped


def _hash(event: str, matcher: object, handler: Settings) -> str:
    fields = _DEFAULTS | {name: handler[name] for name in _HASHED if handler.get(name) is not None}
    # Our parser of settings reads every number as a float, and Codex hashes whole numbers.
    fields |= {
        name: int(value) for name, value in fields.items() if type(value) is float and value.is_integer()
    }
    definition: Settings = {"event_name": event, "hooks": [fields]}
    if matcher is not None and event != "user_prompt_submit":  # that event has nothing to match
        definition["matcher"] = matcher
    text = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()
