"""Works out every change of an install or an uninstall first, so that a refusal leaves all files alone."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hotstove._support.bundle import remove_bundles
from hotstove._support.home import data_folder
from hotstove.errors import InputError
from hotstove.installing import git, receipts
from hotstove.installing.changes import Change, missing_parts, read_if_there
from hotstove.installing.installer import Installer
from hotstove.installing.launcher import launcher_path, launcher_source
from hotstove.installing.receipts import Receipt


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    changed_hosts: list[Installer] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    to_save: dict[Path, Receipt] = field(default_factory=dict)
    to_discard: list[Path] = field(default_factory=list)

    def add(self, change: Change, host: Installer | None = None) -> None:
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
        if self.to_discard:
            remove_bundles(data_folder())


def plan_install(hosts: Sequence[Installer], project: Path | None) -> Plan:
    plan = Plan()
    launcher = launcher_path()
    plan.add(Change(launcher, read_if_there(launcher), launcher_source().encode(), generated=True))
    if project:
        _plan_exclusions(plan, [_private_file(host, project) for host in hosts], adding=True)
    for host in hosts:
        path = host.file(project)
        before = read_if_there(path)
        receipt = receipts.load(path) if _holds_hook(before) else Receipt(missing_parts(path))
        change = host.add(path, before, receipt)
        plan.add(change, host)
        plan.to_save[path] = receipt
        if not project and before != change.after and _is_tracked(path):
            plan.warnings.append(
                f"git tracks {path}, and the hook names paths of this machine: do not commit it."
            )
    return plan


def plan_uninstall(hosts: Sequence[Installer], project: Path | None) -> Plan:
    plan = Plan()
    for host in hosts:
        path = host.file(project)
        before = read_if_there(path)
        receipt = receipts.load(path)
        plan.to_discard.append(path)
        if before and _holds_hook(before):
            plan.add(host.remove(path, before, receipt), host)
    if project:
        try:
            _plan_exclusions(plan, [git.locate(host.file(project)) for host in hosts], adding=False)
        except InputError as error:
            plan.warnings.append(f"Any lines of ours in .git/info/exclude stay: {error}")
    return plan


def _holds_hook(data: bytes | None) -> bool:
    """Whether a file may hold our hook, judged without parsing it and in any encoding."""
    return data is not None and b"hotstove" in data.replace(b"\0", b"")


def _private_file(host: Installer, project: Path) -> git.GitFile | None:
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
        elif not adding and not _holds_hook(rules):
            plan.to_discard.append(path)
        created = receipts.load(path).created
        after = None if not rules and (created or before is None) else rules
        plan.add(Change(Path(os.path.normpath(path)), before, after, created))
