"""Whether a program that was missing has worked on this machine since."""

from hotstove.calls.effects import load_effects
from hotstove.calls.records import Command
from hotstove.calls.shell import read_shell
from hotstove.causes.kinds import kind_of
from hotstove.store.causes import Cause
from hotstove.store.store import Store


def has_worked_since(store: Store, cause: Cause, machine: str) -> bool:
    """A success after `source .venv/bin/activate` or the like does not count: the next shell starts without it."""
    if kind_of(cause.kind).lacks != "program" or cause.place or not cause.need:
        return False
    return any(
        not any(effect.place for effect in load_effects(call.effects))
        and _shows_it_works(read_shell(call.text), cause.need)
        and not store.runs.changed_its_environment(call.run_id, call.seq)
        for call in store.runs.successes_since(cause.id, machine, cause.need)
    )


def _shows_it_works(commands: tuple[Command, ...], program: str) -> bool:
    """`rg x || grep x` and `rg x 2>/dev/null; ls` succeed without `rg`."""
    return not any(each.joint == "||" for each in commands) and any(
        each.argv[:1] == (program,)
        and not (each.nested or any(pair.startswith("PATH=") for pair in each.env))
        and not any(target.startswith("/dev/") for _, target in each.redirects)
        for each in commands
    )
