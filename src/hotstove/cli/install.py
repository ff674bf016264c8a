"""`hotstove install` and `uninstall`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from hotstove._support.host_registry import HOSTS
from hotstove.cli.hook import HOST_NAMES
from hotstove.cli.output import say, warn
from hotstove.errors import HotstoveError, InputError
from hotstove.installing.changes import Change
from hotstove.installing.installer import Finding, Installer, installers
from hotstove.installing.launcher import is_temporary
from hotstove.installing.plan import Plan, plan_install, plan_uninstall
from hotstove.memory import Memory, store_location, store_of
from hotstove.settings import Settings, settings_or_defaults
from hotstove.skills.folders import Folders

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def _options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--dry-run", is_flag=True, help="Show the change line by line, and write nothing."),
        click.option(
            "--project",
            metavar="DIR",
            type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
            help="For this project alone, and not for the user.",
        ),
        click.argument("names", metavar="[HOST]...", nargs=-1, type=click.Choice(list(HOSTS))),
    ):
        command = option(command)
    return command


@click.command(
    help=f"Add the hook to your agents.\n\nHOST is {HOST_NAMES}. The default is each one found on this machine."
)
@_options
def install(names: tuple[str, ...], project: Path | None, dry_run: bool) -> None:
    hosts = installers(names) or [host for host in installers(HOSTS) if host.is_present()]
    if not hosts:
        raise InputError(f"found no agent on this machine. Name one of {', '.join(HOSTS)}.")
    plan = plan_install(hosts, project)
    _carry_out(plan, dry_run)
    if unchanged := [host for host in hosts if host not in plan.changed_hosts]:
        say(f"Already installed for {_titles(unchanged)}.")
    faults = {} if dry_run else {host: found for host in hosts if (found := _faults(host, project))}
    if not dry_run and (working := [host for host in plan.changed_hosts if host not in faults]):
        say(f"Installed for {_titles(working)}, from the next session on.", "bold")
    for host, found in faults.items():
        for fault in found:
            warn(f"Warning: {host.title} will not run the hook yet. {fault.text} {fault.mend}")
    for host in plan.changed_hosts:
        for step in (host.trust, host.project_trust if project else ""):
            if step:
                say(step)
    if plan.changes and not dry_run:
        say("To check it: `hotstove doctor`")
    if is_temporary():
        warn(
            f"Warning: hotstove runs from a temporary environment, {os.path.dirname(sys.executable)}. "
            "The hook will do nothing once that is gone. Install hotstove for good, with "
            "`uv tool install` or `pipx install`, and run `hotstove install` again."
        )


@click.command(
    help=f"Take the hook out of your agents. What hotstove has learnt stays.\n\nHOST is {HOST_NAMES}. The default is all of them."
)
@_options
def uninstall(names: tuple[str, ...], project: Path | None, dry_run: bool) -> None:
    plan = plan_uninstall(installers(names or HOSTS), project)
    _carry_out(plan, dry_run)
    if not plan.changed_hosts:
        scope = f"in {project}" if project else "for this user (a project's needs `--project DIR`)"
        say(f"No hook to remove {scope}.")
    elif not dry_run:
        say(f"Removed from {_titles(plan.changed_hosts)}. What hotstove has learnt stays.", "bold")
    _list_skills_left(project)


def _list_skills_left(project: Path | None) -> None:
    """Agents load a published skill without the hook. A broken store does not stop an uninstall."""
    location = store_location(settings_or_defaults(""))
    if "://" not in location and not os.path.exists(os.path.expanduser(location)):
        return  # opening the store would create it
    try:
        with Memory(wait=5) as memory:
            store = store_of(memory)
            files = [each for each in Folders(store, Settings()).all_files() if each.role != "draft"]
    except HotstoveError as error:
        warn(f"Published skills stay, and cannot be listed: {error}")
        return
    left = [each for each in files if os.path.exists(each.path)]
    if left := [each for each in left if project is None or Path(each.path).is_relative_to(project)]:
        say("These skills stay, and agents still load them:", "bold")
        for file in left:
            say(f"  {file.skill_id}  {file.path}")
        say(
            "To remove one, run `hotstove review retire ID`. If it is bundled or you edited it, delete its file."
        )


def _titles(hosts: list[Installer]) -> str:
    *others, last = (host.title for host in hosts)
    return f"{', '.join(others)} and {last}" if others else last


def _carry_out(plan: Plan, dry_run: bool) -> None:
    if not dry_run:
        plan.apply()
    for change in plan.changes:
        _show(change, dry_run)
    for warning in plan.warnings:
        warn(f"Warning: {warning}")
    if dry_run and plan.changes:
        say("This was a dry run: nothing was written.")


def _show(change: Change, dry_run: bool) -> None:
    verb = "create" if change.before is None else "remove" if change.after is None else "change"
    say(f"{f'Would {verb}' if dry_run else f'{verb.title()}d'} {change.path}", "bold")
    if not change.generated:
        for line in [change.summary] if change.summary and not dry_run else change.diff():
            say(f"  {line}", _DIFF_STYLES.get(line[:1], ""))


def _faults(host: Installer, project: Path | None) -> list[Finding]:
    """Return the user's own settings that make the host skip the hook."""
    return [each for each in host.check_switches(host.file(project)) if each.status == "fault"]
