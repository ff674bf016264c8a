"""What `hotstove doctor` checks: each hook, the store, the settings, skills, sharing and recent faults."""

import json
import os
import shlex
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from hotstove._support.host_registry import HOSTS
from hotstove.errors import HotstoveError, StoreError
from hotstove.installing.hook_line import hook_argv
from hotstove.installing.installer import TIMEOUT, Finding, Installer, installers
from hotstove.installing.launcher import is_temporary
from hotstove.installing.plugin import has_plugin
from hotstove.installing.plugin_checkup import check_plugin
from hotstove.lessons.shared_file import read_shared_file
from hotstove.lessons.shared_loading import load_for_a_command
from hotstove.lessons.shared_names import SHARED_FILE, source_of
from hotstove.machine.mounts import network_file_system
from hotstove.machine.projects import find_project
from hotstove.memory import Memory, context_of, store_location, store_of
from hotstove.messages.fault_log import as_logged, log_path, recent_faults
from hotstove.messages.wording import code, count
from hotstove.pipeline.taking_in import take_in
from hotstove.settings import USER_FILE, Choice, Settings, load_settings, read_choices
from hotstove.skills.folders import Folders
from hotstove.skills.syncing import sync_skills
from hotstove.store import aside, silence
from hotstove.store.store import aside_folder

FAULT_DAYS = 7
SHOWN_FAULTS = 5


def check_everything() -> list[Finding]:
    project = Path(find_project(os.getcwd()).root)
    choices, problems = read_choices(str(project))
    findings = [Finding("fault", "Settings", text, "Correct or remove it.") for text in problems]
    findings += map(_check_choice, choices)
    store, store_name = _check_store()
    hooks = [each for host in installers(HOSTS) for each in _check_host(host, project, store_name)]
    if not hooks:
        hooks = [Finding("warning", "Hooks", "none is installed.", "Run `hotstove install`.")]
    findings += _check_waiting_events(load_settings())
    findings += _check_disk(load_settings())
    if store_name:
        findings += _check_skill_files(load_settings())
        findings += _check_team(load_settings(), find_project(str(project)).name)
    findings += _check_shared_file(str(project), bool(store_name))
    return [*hooks, store, *findings, *_check_faults("" if store_name else store.text)]


def _check_choice(choice: Choice) -> Finding:
    text = f"{choice.source} sets {code(choice.line)}"
    if choice.overruled_by:
        return Finding("ok", "Settings", f"{text}, but {choice.overruled_by} overrules it.")
    if not choice.turns_holds_off:
        return Finding("ok", "Settings", f"{text}.")
    if choice.key == "mode":
        text += f". The mode is {choice.value}, so no call is held."
    else:
        text += ", which turns holds off."
    if not choice.by_project:
        return Finding("ok", "Settings", text)
    return Finding(
        "warning", "Settings", text, f'To overrule it, put `mode = "enforce"` in your {USER_FILE}.'
    )


def _check_store() -> tuple[Finding, str]:
    try:
        with Memory(wait=5) as memory:
            store = store_of(memory)
            store.database.check_health()
            with store.transaction():
                store.claim("doctor", time.time(), 0)  # a write, which shows a read-only or locked store
            take_in(context_of(memory))
            name = store.database.name
            return Finding("ok", "Store", f"{name} is sound, with {count(store.runs.count(), 'run')}."), name
    except StoreError as error:
        return Finding("fault", "Store", str(error), error.mend), ""


def _check_waiting_events(settings: Settings) -> Iterator[Finding]:
    folder = aside_folder(store_location(settings))
    if waiting := len(aside.names(folder)):
        yield Finding(
            "warning",
            "Store",
            f"hooks have kept {count(waiting, 'event')} aside in {folder}. There is room for "
            f"{aside.MAX_EVENTS:,} events, or {aside.MAX_BYTES // 10**6} MB.",
            "The next hook or command takes them in, once the store can be written to.",
        )


def _check_disk(settings: Settings) -> Iterator[Finding]:
    """It needs no open store, since a network file system may be why the store does not open."""
    location = store_location(settings)
    if "://" in location or location == ":memory:":
        return
    if kind := network_file_system(os.path.expanduser(location)):
        yield Finding(
            "warning",
            "Store",
            f"{location} is on a network file system ({kind}), where SQLite's write-ahead log can corrupt it.",
            "Close your agents, move it with any -wal and -shm files to a local disk, and name it as `db` in your "
            f"{USER_FILE} (or in HOTSTOVE_DB, if that is set). To share a store between machines, use PostgreSQL.",
        )


def _check_skill_files(settings: Settings) -> list[Finding]:
    with Memory(wait=5) as memory:
        store = store_of(memory)
        due = sync_skills(store, Folders(store, settings), dry_run=True)
    pending = [f"{path} is missing or out of date." for path in due.written]
    pending += [f"{path} belongs to a withdrawn skill, and agents still load it." for path in due.removed]
    return [Finding("warning", "Skills", text, "Run `hotstove skills sync`.") for text in pending] + [
        Finding("warning", "Skills", text) for text in due.left
    ]


def _check_team(settings: Settings, project: str) -> Iterator[Finding]:
    if settings.server:
        from hotstove.installing.team_checkup import check_team

        with Memory(wait=5) as memory:
            yield from check_team(store_of(memory), settings, project)


def _check_shared_file(root: str, has_store: bool) -> Iterator[Finding]:
    subject = "Shared lessons"
    entries, mistakes = read_shared_file(root, find_project(root).name)
    for mistake in mistakes:
        yield Finding("fault", subject, str(mistake), "Correct it. The lessons that can be read still apply.")
    if not (entries and has_store):
        return
    with Memory(wait=5) as memory:
        store = store_of(memory)
        load_for_a_command(store, root)
        lessons = [each for each in store.taught.all() if each.source == source_of(root)]
    active = sum(each.status == "active" for each in lessons)
    yield Finding(
        "ok", subject, f"{SHARED_FILE} has {count(len(entries), 'lesson')}, with {active} in force here."
    )
    for each in lessons:
        if each.status == "draft":
            text = f"the lesson {each.id} is high risk, so it waits for your approval."
            yield Finding("warning", subject, text, f"Read it with `hotstove lessons {each.id}`.")


def _check_host(host: Installer, project: Path, store_name: str) -> Iterator[Finding]:
    found = False
    for path, scope in {host.file(project): project, host.file(None): None}.items():
        again = (
            f"Run `hotstove install {host.name}{f' --project {shlex.quote(str(scope))}' if scope else ''}`."
        )
        try:
            argv, problem = host.installed(path)
        except HotstoveError as error:
            found = True
            yield Finding(
                "fault", host.title, str(error), "Correct the file: the agent cannot read it either."
            )
            continue
        if argv:
            found = True
            switches = list(host.check_switches(path))
            tried = (
                Finding("fault", host.title, problem, again)
                if problem
                else _round_trip(host, path, argv, store_name, again)
            )
            if tried.status != "ok" or all(each.status != "fault" for each in switches):
                yield tried  # a hook that the host skips is not "ok"
            if is_temporary(argv[0]):
                text = f"the hook runs {argv[0]}, which is in a temporary environment."
                yield Finding("warning", host.title, text, f"Install hotstove for good. {again}")
            yield from switches
    if has_plugin(host, project):
        yield from check_plugin(host, store_name, has_hook=found)
    elif not found and host.is_present():
        yield Finding("warning", host.title, "it has no hook.", f"Run `hotstove install {host.name}`.")


def _round_trip(host: Installer, path: Path, argv: list[str], store_name: str, again: str) -> Finding:
    """Run the hook with a test event.

    A project's file may have come with a download, so its command is run only if it is exactly the one
    that this installation would write.
    """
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
        text = "the hook lets every call run unchecked"
        if not store_name:
            return Finding("fault", host.title, f"{text}.", "See the fault of the store, below.")
        return Finding("fault", host.title, f"{text}: {reply['error']}", again)
    if store_name and reply["store"] != store_name:
        text = f"the hook uses the store {reply['store']}, and this command uses {store_name}."
        return Finding("warning", host.title, text, f"Give both the same HOTSTOVE_HOME. {again}")
    taken = (time.perf_counter() - start) * 1000
    return Finding("ok", host.title, f"the hook in {path} checked and recorded a call in {taken:.0f} ms.")


def _check_faults(outage: str) -> Iterator[Finding]:
    """One finding for each error, wherever it was met. `outage` is the store's fault, which is listed already."""
    logged = recent_faults(time.time() - FAULT_DAYS * 86400)
    alike: dict[str, list[tuple[str, str]]] = {}
    for where, error in logged:
        alike.setdefault(_same_for_repeats(error), []).append((where, error))
    alike.pop(_same_for_repeats(as_logged(outage)), None)
    if not alike:
        yield Finding("ok", "Faults", f"{'no other' if logged else 'none'} in the last {FAULT_DAYS} days.")
    mend = f"No call was stopped by it. If it goes on, report it with its lines from {log_path()}."
    for number, faults in enumerate(sorted(alike.values(), key=len, reverse=True)[:SHOWN_FAULTS]):
        places = "; ".join(list(dict.fromkeys(where for where, _ in faults))[:SHOWN_FAULTS])
        text = f"{count(len(faults), 'time')} ({places}): {faults[0][1]}"
        yield Finding("warning", "Faults", text, "" if number else mend)


def _same_for_repeats(error: str) -> str:
    """A silent database has one wording for the hook that waited, and another for the hooks after it."""
    return silence.CONSEQUENCE if error.endswith(silence.CONSEQUENCE) else error
