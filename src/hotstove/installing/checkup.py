"""What `hotstove doctor` checks: each hook, the store, the settings and recent faults."""

import json
import os
import shlex
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hotstove._support.files import decode
from hotstove.errors import HotstoveError, StoreError
from hotstove.installing.changes import read_if_there
from hotstove.installing.hook_line import argv_of_line, argv_of_plugin, hook_argv
from hotstove.installing.hook_table import HookTable
from hotstove.installing.installer import HOSTS, TIMEOUT, Host
from hotstove.installing.launcher import is_temporary
from hotstove.machine.projects import find_project
from hotstove.memory import Memory, store_of
from hotstove.messages.fault_log import log_path, recent_faults
from hotstove.messages.wording import count
from hotstove.settings import load_settings

FAULT_DAYS = 7
SHOWN_FAULTS = 5


class Finding(NamedTuple):
    status: str  # ok, warning or fault
    subject: str
    text: str
    mend: str = ""


def check_everything() -> list[Finding]:
    project = Path(find_project(os.getcwd()).root)
    settings = load_settings(str(project))
    findings = [Finding("fault", "Settings", text, "Correct or remove it.") for text in settings.problems]
    if settings.mode != "enforce":
        findings.append(Finding("ok", "Settings", f"the mode is {settings.mode}, so no call is held."))
    store, store_name = _check_store()
    hooks = [each for host in HOSTS.values() for each in _check_host(host, project, store_name)]
    if not hooks:
        hooks = [Finding("warning", "Hooks", "none is installed.", "Run `hotstove install`.")]
    return [*hooks, store, *findings, *_check_faults()]


def _check_store() -> tuple[Finding, str]:
    try:
        with Memory(wait=5) as memory:
            store = store_of(memory)
            store.database.check_health()
            with store.transaction():
                store.claim("doctor", time.time(), 0)  # a write, which shows a read-only or locked store
            name = store.database.name
            return Finding("ok", "Store", f"{name} is sound, with {count(store.runs.count(), 'run')}."), name
    except StoreError as error:
        return Finding("fault", "Store", str(error), error.mend), ""


def _check_host(host: Host, project: Path, store_name: str) -> Iterator[Finding]:
    found = False
    for path, scope in {host.file(project): project, host.file(None): None}.items():
        again = (
            f"Run `hotstove install {host.name}{f' --project {shlex.quote(str(scope))}' if scope else ''}`."
        )
        try:
            argv, problem = _installed(host, path)
        except HotstoveError as error:
            found = True
            yield Finding(
                "fault", host.title, str(error), "Correct the file: the agent cannot read it either."
            )
            continue
        if argv:
            found = True
            yield (
                Finding("fault", host.title, problem, again)
                if problem
                else _round_trip(host, path, argv, store_name, again)
            )
            if is_temporary(argv[0]):
                text = f"the hook runs {argv[0]}, which is in a temporary environment."
                yield Finding("warning", host.title, text, f"Install hotstove for good. {again}")
            yield from _check_switches(host, path)
    if not found and host.is_present():
        yield Finding("warning", host.title, "it has no hook.", f"Run `hotstove install {host.name}`.")


def _installed(host: Host, path: Path) -> tuple[list[str], str]:
    """The hook's command, if the file has one, and what is wrong with how it is registered."""
    text = decode(read_if_there(path) or b"", str(path))
    if host.name == "opencode":
        return argv_of_plugin(text), ""
    entries = HookTable(text, str(path)).entries()
    if not entries:
        return [], ""
    missing = host.timeouts().keys() - {entry.event for entry in entries if not entry.narrowed}
    problem = f"{path} lacks the hook for {', '.join(sorted(missing))}." if missing else ""
    return argv_of_line(entries[0].command), problem


def _round_trip(host: Host, path: Path, argv: list[str], store_name: str, again: str) -> Finding:
    """A project's file may have come with a download, so its command is run only if it is our very own."""
    if path != host.file(None) and argv != hook_argv(host.name):
        text = f"the hook in {path} belongs to another installation of hotstove, so it was not tried."
        return Finding("warning", host.title, text, again)
    start = time.perf_counter()
    try:
        event = b'{"hook_event_name": "HotstoveDoctor"}'
        done = subprocess.run(argv, input=event, capture_output=True, timeout=TIMEOUT)
        reply = json.loads(done.stdout)["hotstove"]
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding("fault", host.title, f"the hook in {path} cannot run: {error}", again)
    except (ValueError, LookupError, TypeError):
        return Finding("fault", host.title, f"the hook in {path} does not answer: hotstove has moved.", again)
    if "error" in reply:
        mend = again if store_name else "Mend the store, as below."
        return Finding("fault", host.title, f"the hook lets every call pass unseen: {reply['error']}", mend)
    if store_name and reply["store"] != store_name:
        text = f"the hook uses the store {reply['store']}, and this command uses {store_name}."
        return Finding("warning", host.title, text, f"Give both the same HOTSTOVE_HOME. {again}")
    taken = (time.perf_counter() - start) * 1000
    return Finding("ok", host.title, f"the hook in {path} checked and recorded a call in {taken:.0f} ms.")


def _check_switches(host: Host, path: Path) -> Iterator[Finding]:
    """What makes a host skip a hook that works."""
    if host.name == "codex":
        config = decode(read_if_there(host.user_folder() / "config.toml") or b"", "config.toml")
        if not any(spelling in config for spelling in (str(path), json.dumps(str(path))[1:-1])):
            yield Finding("warning", host.title, f"the hooks in {path} are not trusted yet.", host.trust)
    elif host.name != "opencode":
        root = HookTable(decode(read_if_there(path) or b"", str(path)), str(path)).root
        values = root.value() if root else {}
        for name, off in (
            ("disableAllHooks", values.get("disableAllHooks") is True),
            ("hooksConfig", isinstance(c := values.get("hooksConfig"), dict) and c.get("enabled") is False),
        ):
            if off:
                yield Finding(
                    "fault", host.title, f"{path} turns all hooks off.", f"Remove `{name}` from it."
                )


def _check_faults() -> list[Finding]:
    faults = Counter(recent_faults(time.time() - FAULT_DAYS * 86400))
    if not faults:
        return [Finding("ok", "Faults", f"none in the last {FAULT_DAYS} days.")]
    mend = f"No call was stopped by it. If it goes on, report it with its lines from {log_path()}."
    return [
        Finding("warning", "Faults", f"{where}, {count(times, 'time')}: {error}", "" if number else mend)
        for number, ((where, error), times) in enumerate(faults.most_common(SHOWN_FAULTS))
    ]
