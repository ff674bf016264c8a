"""Decides whether a memory's retry condition is met.

In doubt it counts as met, since a step that hotstove does not understand may have changed anything.
"""

import os
from functools import lru_cache

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.calls.effects import Effect, effects_of, load_effects
from hotstove.calls.paths import is_absolute, is_within, rebase
from hotstove.calls.places import installs_only_here, may_be_one_place
from hotstove.calls.records import Action
from hotstove.guard.conditions import Condition
from hotstove.guard.lifecycle import age, notes_of
from hotstove.machine.files import find_program, fingerprint, holds_text, newer_file, on_disk
from hotstove.messages.wording import code
from hotstove.runs.active_run import ActiveRun
from hotstove.store.memories import FailureMemory

MAX_STEPS = 300
# Things also change outside the run, so after this long a run's own failure no longer holds a call.
STALE_SECONDS = 15 * 60
CLOCK_SKEW_SECONDS = 10  # the clocks of machines that share a store may differ by this much

_DOCUMENTS = (".md", ".rst", ".log")
_ANY_CHANGE = ("changed", "changed-there", "pause", "limit", "described")


class Moment(NamedTuple):
    """A call that is about to be made, or has just failed."""

    run: ActiveRun
    action: Action
    position: int  # of the command that has the memory's trigger
    now: float | None  # None on a recording without times


def why_met(memory: FailureMemory, moment: Moment) -> str:
    """Returns what has met the retry condition, such as "the user spoke", or "" if nothing has."""
    whys = [_why_part_is_met(part, memory, moment) for part in Condition.load(memory.retry_condition).parts]
    return " and ".join(dict.fromkeys(whys)) if all(whys) else ""


def _why_part_is_met(condition: Condition, memory: FailureMemory, moment: Moment) -> str:
    if condition.kind == "statement":
        return ""
    if condition.kind in ("path-absent", "file-contains"):
        return _by_state_of_file(condition, moment)
    return _by_what_has_changed(condition, memory, moment)


def _by_what_has_changed(condition: Condition, memory: FailureMemory, moment: Moment) -> str:
    run = moment.run
    notes = notes_of(memory)
    own = memory.run_id == run.row.id
    since = memory.seq if own else 0
    held_at = run.state.first_held(memory.id)
    if run.state.person_spoke >= since > 0 or (
        held_at is not None and run.state.person_turns > held_at.turns
    ):
        return "the user spoke"
    if condition.kind == "tool":
        succeeded = run.state.last_success.get(condition.target, 0) > since
        return f"{code(condition.target)} was called" if succeeded else ""
    if run.state.unseen_change >= since:
        return "a job was started in the background"
    steps = steps_since(run, since)
    if len(steps) > MAX_STEPS:
        return "much has happened since"
    # Steps that did not help earlier runs are ignored. After a hold, though, any step of the agent's counts.
    useless = set(notes.useless_steps or ())
    first_held_at = held_at.seq if held_at else run.row.calls
    effects = [
        effect
        for seq, effect in steps + [(0, effect) for effect in own_steps(moment.action, moment.position)]
        if seq > first_held_at or signature(effect, run.row.root) not in useless
    ]
    return (
        _by_step(condition, effects, moment)
        or _by_time(condition, memory, effects, moment)
        or (_by_machine(condition, memory, notes.snapshot or {}, moment) if run.live else "")
    )


def steps_since(run: ActiveRun, seq: int) -> list[tuple[int, Effect]]:
    rows = run.store.runs.effects_after(run.row.id, seq, MAX_STEPS + 1)
    return [(number, effect) for number, effects in rows for effect in load_effects(effects)]


def own_steps(action: Action, position: int) -> list[Effect]:
    """What the call itself does before the command at `position`, and any waiting that it does."""
    return [
        e for e in effects_of(action) if e.kind == "pause" or (0 <= e.position < position and e.kind != "cd")
    ]


@lru_cache(maxsize=1024)
def signature(effect: Effect, root: str) -> str:
    """Identifies a step across runs, so that it can be noted as useless.

    Only installs and commands have a signature. The rest get "", since a file or a setting may be given
    other contents each time.
    """
    if (
        effect.kind in ("env", "cd", "pause", "read", "saw")
        or (effect.kind == "write" and effect.target)
        or "<<" in effect.text
    ):
        return ""
    what = (
        effect.target
        if effect.target
        else " ".join(effect.text.split()[:2])
        if effect.kind != "install"
        else effect.text
    )
    if (
        what.startswith(("python ", "python3 ", "node "))
        and not what.endswith((" -m", "setup.py"))
        and "install" not in effect.text
    ):
        what = "a script"
    return digest(effect.kind, rebase(what, root), size=3)


def take_snapshot(condition: Condition, action: Action, root: str) -> dict[str, str]:
    """Notes the present state of the condition's target, or else of the files that the call names."""
    if condition.kind == "program":
        return {condition.target: find_program(condition.target, action.directory) or ""}
    if condition.kind == "variable":
        return {condition.target: "set" if os.environ.get(condition.target) else ""}
    if condition.kind in ("path-exists", "file-changed"):
        return {condition.target: fingerprint(on_disk(condition.target, root))}
    words = [(word, each.directory) for each in action.commands[:5] for word in each.argv[:8] if "." in word]
    paths = [*action.paths[:5], *(on_disk(word, folder) for word, folder in words if len(word) < 200)]
    return {
        rebase(path, root): seen for path in paths if os.path.isfile(path) and (seen := fingerprint(path))
    }


def _by_state_of_file(condition: Condition, moment: Moment) -> str:
    """Whether a path is gone, or a file holds a text.

    The file decides, unless the call may change it first, as in `rm deploy.lock && ./deploy.sh`. Where hotstove
    cannot see the file, an earlier step that wrote or removed it counts too.
    """
    run = moment.run
    effects = [
        each for each in own_steps(moment.action, moment.position) if each.kind in ("write", "unknown")
    ]
    if not (path := on_disk(condition.target, run.row.root) if run.live else ""):
        effects += [each for _, each in steps_since(run, 0) if each.kind == "write"]
    elif holds_text(path, condition.content) if condition.content else not os.path.lexists(path):
        return condition.wording
    return _by_step(Condition("file-changed", condition.target), effects, moment)


def _by_step(condition: Condition, effects: list[Effect], moment: Moment) -> str:
    for effect in reversed(effects):
        if _lifts(condition, effect, moment):
            if effect.kind in ("write", "read", "saw") and effect.target:
                done = "written" if effect.kind == "write" else "read"
                return f"{code(rebase(effect.target, moment.run.row.root))} was {done}"
            return f"{code(effect.text)} was run" if effect.text else "the directory changed"
    return ""


def _lifts(condition: Condition, effect: Effect, moment: Moment) -> bool:
    """Whether one step may have met the condition."""
    kind, wanted = condition.kind, condition.target
    path = rebase(effect.target, moment.run.row.root)
    if kind == "time":
        return False
    if not _may_reach(effect, condition):
        return False
    if effect.kind in ("saw", "read"):
        return _reading_lifts(condition, effect, path)
    if effect.kind == "pause":  # a job in the background may have done anything meanwhile
        return kind == "pause" or moment.run.state.has_background_job
    if effect.kind == "cd":  # it matters only where the host does not say in which directory a call runs
        commands = moment.action.commands
        anywhere = kind in ("program", "environment", "variable")
        return bool(commands) and not anywhere and not is_absolute(commands[moment.position or -1].directory)
    if effect.kind == "unknown" or kind in _ANY_CHANGE:
        return True
    if effect.kind == "env":
        return kind != "variable" or effect.target in ("", wanted)
    if effect.kind == "install":
        return kind not in ("environment", "variable", "file-read") and not wanted.endswith(".git")
    return _writing_lifts(condition, path)


def _may_reach(effect: Effect, condition: Condition) -> bool:
    """A program that is installed in one place is not in another. Files and services may be shared, though."""
    if condition.kind == "changed-there":
        if effect.place:
            return may_be_one_place(effect.place, condition.target)
        return not (effect.kind == "install" and installs_only_here(effect.text))
    if effect.place and not effect.changes:
        return False
    return not effect.place or condition.kind not in ("program", "module", "variable", "environment")


def _reading_lifts(condition: Condition, effect: Effect, path: str) -> bool:
    if condition.kind == "path-exists":
        return is_within(path, condition.target)
    same_name = path.rpartition("/")[2] in ("", condition.target.rpartition("/")[2])
    return effect.kind == "read" and condition.kind == "file-read" and same_name


def _writing_lifts(condition: Condition, path: str) -> bool:
    kind, wanted = condition.kind, condition.target
    if kind in ("path-exists", "file-changed", "file-read"):
        known = path and is_absolute(path) == is_absolute(wanted)
        return not known or path == "." or is_within(wanted, path) or is_within(path, wanted)
    if kind in ("program", "module"):  # the thing itself, or a file such as `.bashrc`
        return wanted in path.removesuffix(".py").split("/") or path.rpartition("/")[2].startswith(".")
    return kind != "environment" and not path.endswith(_DOCUMENTS)


def _by_time(condition: Condition, memory: FailureMemory, effects: list[Effect], moment: Moment) -> str:
    limit = moment.action.limit
    if condition.kind == "limit" and (limit > condition.amount if limit else condition.amount):
        return "it has a longer time limit"
    passed = age(memory, moment.now)
    depends_on_time = condition.kind in ("time", "pause") or not memory.is_shared
    if depends_on_time and moment.now is not None and moment.now < memory.at - CLOCK_SKEW_SECONDS:
        return "the clock was set back, so it is unknown how much time has passed"
    if not memory.is_shared and passed > max(STALE_SECONDS, condition.amount * (condition.kind == "time")):
        return f"{passed / 60:.0f} minutes have passed"
    if condition.kind not in ("time", "pause"):
        return ""
    pauses = [effect for effect in effects if effect.kind == "pause"]
    slept = sum(float(effect.target or condition.amount) for effect in pauses)
    ahead = sum(float(effect.target or 0) for effect in effects_of(moment.action) if effect.kind == "pause")
    return f"{condition.amount:g} s have passed" if max(passed + ahead, slept) >= condition.amount else ""


def _by_machine(condition: Condition, memory: FailureMemory, then: dict[str, str], moment: Moment) -> str:
    """Compares this machine with `then`, its snapshot at the time of the failure. Only a difference counts."""
    run = moment.run
    for name, value in take_snapshot(condition, moment.action, run.row.root).items():
        if condition.kind == "file-changed" and then.get(name) and not value and on_disk(name, run.row.root):
            return f"{code(name)} is gone"
        if value and value != then.get(name, "") and (name in then or name == condition.target):
            return f"{code(name)} has changed on this machine"
    anywhere = condition.kind in (*_ANY_CHANGE, "installed", "variable") and run.row.root
    changed = newer_file(run.row.root, memory.at) if anywhere else ""
    return f"{code(rebase(changed, run.row.root))} has changed on this machine" if changed else ""
