"""Works out every change of an install or an uninstall first, so that a refusal leaves all files alone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hotstove._support.files import decode
from hotstove.errors import InputError
from hotstove.installing import git, receipts
from hotstove.installing.changes import Change, encode_like, missing_parts, read_if_there
from hotstove.installing.hook_line import hook_argv, hook_line
from hotstove.installing.hook_table import HookTable
from hotstove.installing.installer import PLUGIN_MARK, Host
from hotstove.installing.launcher import launcher_path, launcher_source
from hotstove.installing.receipts import Receipt


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    changed_hosts: list[Host] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    to_save: dict[Path, Receipt] = field(default_factory=dict)
    to_discard: list[Path] = field(default_factory=list)

    def add(self, change: Change, host: Host | None = None) -> None:
        if change.before != change.after:
            change.check_writable()
            self.changes.append(change)
            if host:
                self.changed_hosts.append(host)

    def apply(self) -> None:
        for path, receipt in self.to_save.items():
            receipts.save(path, receipt)
        for change in self.changes:
            change.apply()
        for path in self.to_discard:
            if receipts.discard(path):
                launcher_path().unlink(missing_ok=True)


def plan_install(hosts: Sequence[Host], project: Path | None) -> Plan:
    plan = Plan()
    launcher = launcher_path()
    plan.add(Change(launcher, read_if_there(launcher), launcher_source().encode(), generated=True))
    if project:
        _plan_exclusions(plan, [_private_file(host, project) for host in hosts], adding=True)
    for host in hosts:
        path = host.file(project)
        before = read_if_there(path)
        receipt = receipts.load(path) if holds_hook(before) else Receipt(missing_parts(path))
        summary = ""
        if host.name == "opencode":
            after = _plugin(path, before)
        else:
            table = HookTable(decode(before or b"", str(path)), str(path))
            if before is not None and not table.entries():
                receipt = Receipt()
            table.add(hook_line(host.name), host.timeouts(), receipt)
            after = encode_like(before or b"", table.text)
            summary = f"+ on {len(host.timeouts())} events: {hook_line(host.name)}"
        plan.add(Change(path, before, after, generated=not summary, summary=summary), host)
        plan.to_save[path] = receipt
        if not project and before != after and _is_tracked(path):
            plan.warnings.append(
                f"git tracks {path}, and the hook names paths of this machine: do not commit it."
            )
    return plan


def plan_uninstall(hosts: Sequence[Host], project: Path | None) -> Plan:
    plan = Plan()
    for host in hosts:
        path = host.file(project)
        before = read_if_there(path)
        receipt = receipts.load(path)
        plan.to_discard.append(path)
        if before is None or not holds_hook(before):
            continue
        if host.name == "opencode":
            if is_our_plugin(before):
                plan.add(Change(path, before, None, receipt.created, generated=True), host)
            continue
        table = HookTable(decode(before, str(path)), str(path))
        summary = "".join(f"- {entry.command}" for entry in table.entries()[:1])
        table.remove(receipt)
        after = None if receipt.created and not table.text else encode_like(before, table.text)
        plan.add(Change(path, before, after, receipt.created, summary=summary), host)
    if project:
        try:
            _plan_exclusions(plan, [git.locate(host.file(project)) for host in hosts], adding=False)
        except InputError as error:
            plan.warnings.append(f"Any lines of ours in .git/info/exclude stay: {error}")
    return plan


def holds_hook(data: bytes | None) -> bool:
    """Whether a file may hold our hook, judged without parsing it and in any encoding."""
    return data is not None and b"hotstove" in data.replace(b"\0", b"")


def is_our_plugin(data: bytes) -> bool:
    return data.removeprefix(b"\xef\xbb\xbf").startswith(PLUGIN_MARK.encode())


def _plugin(path: Path, before: bytes | None) -> bytes:
    from hotstove.hosts.opencode.hook import plugin_source

    if before and not is_our_plugin(before):
        raise InputError(f"{path}, line 1: hotstove did not write this plugin. Rename it, and install again.")
    return plugin_source(hook_argv("opencode")).encode()


def _private_file(host: Host, project: Path) -> git.GitFile | None:
    path = host.file(project)
    found = git.locate(path)
    if found and (found.is_tracked() or found.is_unignored()):
        reason = "git tracks" if found.is_tracked() else "a .gitignore asks git to track"
        raise InputError(
            f"{reason} {path}, and the hook names paths of this machine. "
            f"Install it for your user instead: `hotstove install {host.name}`"
        )
    return found


def _is_tracked(path: Path) -> bool:
    try:
        found = git.locate(path)
        return bool(found and found.is_tracked())
    except InputError:
        return False


def _plan_exclusions(plan: Plan, files: Sequence[git.GitFile | None], adding: bool) -> None:
    for path in dict.fromkeys(file.exclude_file for file in files if file):
        before = read_if_there(path)
        rules = before or b""
        for file in files:
            if file and file.exclude_file == path:
                rules = file.excluded(rules) if adding else file.included(rules)
        if before is None and adding:
            plan.to_save[path] = Receipt(missing_parts(path))
        elif not adding and not holds_hook(rules):
            plan.to_discard.append(path)
        created = receipts.load(path).created
        after = None if not rules and (created or before is None) else rules
        plan.add(Change(Path(os.path.normpath(path)), before, after, created))
