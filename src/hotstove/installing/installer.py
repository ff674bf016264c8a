"""What `install`, `uninstall` and `doctor` need to know of a host. Each host subclasses one of these."""

import os
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hotstove._support.files import decode
from hotstove._support.host_registry import load_host
from hotstove.installing.changes import Change, encode_like, text_if_there
from hotstove.installing.hook_line import WINDOWS, argv_of_line, hook_line
from hotstove.installing.hook_table import HookTable
from hotstove.installing.receipts import Receipt

TIMEOUT = 10  # seconds that a host waits for the hook

Settings = dict[str, Any]


class Finding(NamedTuple):
    """One line of `hotstove doctor`."""

    status: Literal["ok", "warning", "fault"]
    subject: str
    text: str
    mend: str = ""


class Installer(ABC):
    name: str
    title: str
    program: str  # the host's command
    user_file: str  # the file that gets the hook, relative to `user_folder()`
    project_file: str  # the same for `--project`, relative to the project
    trust = ""  # what the user must do before the host runs a new hook
    project_trust = ""  # what else they must do for a project's hook

    @staticmethod
    @abstractmethod
    def user_folder() -> str: ...

    @abstractmethod
    def add(self, path: Path, before: bytes | None, receipt: Receipt) -> Change:
        """Plan to add the hook to a file that holds `before`. Note in `receipt` what `remove` will need."""

    @abstractmethod
    def remove(self, path: Path, before: bytes, receipt: Receipt) -> Change:
        """Plan to take the hook out of a file that holds `before`."""

    @abstractmethod
    def installed(self, path: Path) -> tuple[list[str], str]:
        """Return the hook's command, if the file has one, and what is wrong with how it is registered."""

    def check_switches(self, path: Path) -> Iterable[Finding]:
        """Report settings that make the host skip a working hook."""
        return ()

    def file(self, project: Path | None) -> Path:
        return project / self.project_file if project else Path(self.user_folder(), self.user_file)

    def is_present(self) -> bool:
        return os.path.isdir(self.user_folder()) or shutil.which(self.program) is not None


class HookTableInstaller(Installer):
    """For a host that lists its hooks under `hooks` in a JSON file."""

    timeouts: Mapping[str, int]  # the events to register, each with its timeout in the host's unit
    uses_powershell = True  # to run hooks on Windows

    def off_switch(self, settings: Settings) -> str:
        """Return the key in these settings that turns all hooks off, or ""."""
        return ""

    def line(self, windows: bool = WINDOWS) -> str:
        return hook_line(self.name, windows, self.uses_powershell)

    def add(self, path: Path, before: bytes | None, receipt: Receipt) -> Change:
        table = HookTable(decode(before or b"", str(path)), str(path))
        if before is not None and not table.entries():
            receipt.reset()  # it describes a hook that has since been removed by hand
        table.add(self.line(), self.timeouts, receipt)
        summary = f"+ on {len(self.timeouts)} events: {self.line()}"
        return Change(path, before, encode_like(before or b"", table.text), summary=summary)

    def remove(self, path: Path, before: bytes, receipt: Receipt) -> Change:
        table = HookTable(decode(before, str(path)), str(path))
        summary = "".join(f"- {entry.command}" for entry in table.entries()[:1])
        table.remove(receipt)
        after = None if receipt.created and not table.text else encode_like(before, table.text)
        return Change(path, before, after, receipt.created, summary=summary)

    def installed(self, path: Path) -> tuple[list[str], str]:
        entries = HookTable(text_if_there(path), str(path)).entries()
        if not entries:
            return [], ""
        missing = self.timeouts.keys() - {entry.event for entry in entries if not entry.narrowed}
        problem = f"{path} lacks the hook for {', '.join(sorted(missing))}." if missing else ""
        return argv_of_line(entries[0].command), problem

    def check_switches(self, path: Path) -> Iterable[Finding]:
        root = HookTable(text_if_there(path), str(path)).root
        if key := self.off_switch(root.value() if root else {}):
            yield Finding("fault", self.title, f"{path} turns all hooks off.", f"Remove `{key}` from it.")


def installers(names: Iterable[str]) -> list[Installer]:
    return [load_host(name, "install").INSTALLER for name in dict.fromkeys(names)]
