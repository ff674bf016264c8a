"""Installs the hook in Cursor's `hooks.json`."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from hotstove._support.files import decode
from hotstove.hosts.cursor import NAME, user_folder
from hotstove.hosts.cursor.hook import EVENTS
from hotstove.hosts.cursor.hooks_file import HooksFile, argv_of, for_cursor
from hotstove.hosts.cursor.validity import mistakes
from hotstove.installing.changes import Change, encode_like, read_if_there, text_if_there
from hotstove.installing.hook_line import WINDOWS, hook_line
from hotstove.installing.installer import TIMEOUT, Finding, Installer
from hotstove.installing.receipts import Receipt


class CursorInstaller(Installer):
    name = NAME
    title = "Cursor"
    program = "cursor-agent"
    user_folder = staticmethod(user_folder)
    user_file = "hooks.json"
    project_file = ".cursor/hooks.json"
    trust = (
        "Cursor silently ignores the whole file if any entry in it is wrong. `hotstove doctor` checks them."
    )
    project_trust = "Cursor runs a project's hooks only if you trust the workspace."

    def is_present(self) -> bool:
        return super().is_present() or shutil.which("cursor") is not None

    def line(self, windows: bool = WINDOWS) -> str:
        return for_cursor(hook_line(self.name, windows, True))

    def add(self, path: Path, before: bytes | None, receipt: Receipt) -> Change:
        file = HooksFile(decode(before or b"", str(path)), str(path))
        if before is not None and not file.entries():
            receipt.reset()  # it describes a hook that has since been removed by hand
        file.add(self.line(), EVENTS, TIMEOUT, receipt)
        summary = f"+ on {len(EVENTS)} events: {self.line()}"
        return Change(path, before, encode_like(before or b"", file.text), summary=summary)

    def remove(self, path: Path, before: bytes, receipt: Receipt) -> Change:
        file = HooksFile(decode(before, str(path)), str(path))
        summary = "".join(f"- {command}" for _, _, command in file.entries()[:1])
        file.remove(receipt)
        after = None if receipt.created and not file.text else encode_like(before, file.text)
        return Change(path, before, after, receipt.created, summary=summary)

    def installed(self, path: Path) -> tuple[list[str], str]:
        file = HooksFile(text_if_there(path), str(path))
        if not (entries := file.entries()):
            return [], ""
        missing = sorted(set(EVENTS) - file.events())
        return argv_of(entries[0][2]), f"{path} lacks the hook for {', '.join(missing)}." if missing else ""

    def check_switches(self, path: Path) -> Iterable[Finding]:
        found = list(mistakes(read_if_there(path) or b"{}"))
        if path != self.file(None) and (path.is_symlink() or path.parent.is_symlink()):
            found.append(
                ("a project's file must not be behind a symbolic link", "Replace the link with a copy.")
            )
        for reason, mend in found:
            yield Finding("fault", self.title, f"Cursor runs no hook in {path}, because {reason}.", mend)


INSTALLER = CursorInstaller()
