"""Installs the hook as a file of its own, which the CLI, the cloud agent and VS Code all read."""

import json
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.fields import as_mapping, as_mappings, as_text
from hotstove._support.files import decode
from hotstove.errors import InputError
from hotstove.hosts.copilot import NAME, user_folder
from hotstove.installing import jsonc
from hotstove.installing.changes import Change, text_if_there
from hotstove.installing.hook_line import WINDOWS, argv_of_line, hook_line, is_ours
from hotstove.installing.installer import TIMEOUT, Finding, Installer, Settings
from hotstove.installing.receipts import Receipt

# In camelCase, tools keep the names that the transcript has. VS Code knows `SubagentStart` only in this spelling.
EVENTS = (
    *("sessionStart", "SubagentStart", "userPromptSubmitted", "preToolUse", "postToolUse"),
    *("postToolUseFailure", "sessionEnd"),
)
_PROJECT_SETTINGS = ("settings.json", "settings.local.json")


class CopilotInstaller(Installer):
    name = NAME
    title = "Copilot"
    program = "copilot"
    user_folder = staticmethod(user_folder)
    user_file = "hooks/hotstove.json"
    project_file = ".github/hooks/hotstove.json"
    project_trust = (
        "Copilot runs a project's hooks only in a folder that you trust. With `-p`, add `--trust-folder`."
    )
    timeouts = dict.fromkeys(EVENTS, TIMEOUT)

    def add(self, path: Path, before: bytes | None, receipt: Receipt) -> Change:
        # Copilot denies a call if the hook exits with 1, which this line never does.
        line = hook_line(NAME, WINDOWS, True)
        entry = {"type": "command", "powershell" if WINDOWS else "bash": line, "timeoutSec": TIMEOUT}
        settings = {"version": 1, **_without_ours(_read(decode(before or b"", str(path)), path))}
        hooks = as_mapping(settings.get("hooks"))
        settings["hooks"] = hooks | {event: [entry, *as_mappings(hooks.get(event))] for event in EVENTS}
        return Change(path, before, _encode(settings), summary=f"+ on {len(EVENTS)} events: {line}")

    def remove(self, path: Path, before: bytes, receipt: Receipt) -> Change:
        settings = _read(decode(before, str(path)), path)
        left = _without_ours(settings)
        if not any(map(_our_line, _entries(settings))):
            return Change(path, before, before)
        return Change(path, before, _encode(left) if left["hooks"] else None, receipt.created, generated=True)

    def installed(self, path: Path) -> tuple[list[str], str]:
        hooks = as_mapping(_read(text_if_there(path), path).get("hooks"))
        lines = {
            event: _our_line(entry)
            for event, entries in hooks.items()
            for entry in as_mappings(entries)
            if _our_line(entry) and not entry.get("matcher")
        }
        if not lines:
            return [], ""
        missing = [event for event in EVENTS if event not in lines]
        problem = f"{path} lacks the hook for {', '.join(missing)}." if missing else ""
        return argv_of_line(next(iter(lines.values()))), problem

    def check_switches(self, path: Path) -> Iterator[Finding]:
        project = Path.cwd() if path == self.file(None) else path.parents[2]
        for file in (path, *(project / ".github/copilot" / name for name in _PROJECT_SETTINGS)):
            try:
                root = jsonc.parse(text_if_there(file), str(file))
            except InputError:
                continue
            if root and as_mapping(root.value()).get("disableAllHooks") is True:
                yield Finding(
                    "fault", self.title, f"{file} turns the hook off.", "Remove `disableAllHooks` from it."
                )


def _read(text: str, path: Path) -> Settings:
    try:
        return as_mapping(json.loads(text if text.strip() else "{}"))
    except json.JSONDecodeError as error:
        raise jsonc.complaint(text, str(path), error.pos, f"this is not plain JSON ({error.msg})") from None


def _encode(settings: Settings) -> bytes:
    return (json.dumps(settings, indent=2) + "\n").encode()


def _entries(settings: Settings) -> list[Settings]:
    return [entry for entries in as_mapping(settings.get("hooks")).values() for entry in as_mappings(entries)]


def _our_line(entry: Settings) -> str:
    return next(
        (as_text(entry[key]) for key in ("bash", "powershell", "command") if is_ours(entry.get(key))), ""
    )


def _without_ours(settings: Settings) -> Settings:
    """Keep any hook that the user has added to our file."""
    others = {
        event: [entry for entry in as_mappings(entries) if not _our_line(entry)]
        for event, entries in as_mapping(settings.get("hooks")).items()
    }
    return settings | {"hooks": {event: entries for event, entries in others.items() if entries}}


INSTALLER = CopilotInstaller()
