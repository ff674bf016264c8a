"""An agent's own calls of the `hotstove` command."""

from hotstove.calls.programs import own_arguments
from hotstove.calls.records import Action
from hotstove.errors import InputError
from hotstove.guard import retries
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.guard.reasons import ASK_THE_USER
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import describe


def check_own_command(run: ActiveRun, action: Action, now: float | None) -> Decision | None:
    """Grants an agent's `hotstove retry` in the hook, since its sandbox may not let the command write to the store."""
    granted = False
    for command in action.commands:
        arguments = own_arguments(command)
        if arguments and arguments[0] == "retry":
            try:
                granted |= _grant(run, arguments[1:])
            except retries.BudgetSpent as refusal:
                name = hold_id(run, "retry")
                reason = f"hotstove: no retry was granted ({name}): {refusal}.\n{ASK_THE_USER}"
                return decide(
                    run, "gate", Decision("deny", reason, name), describe(action, run.row.root), now
                )
    return Decision() if granted else None


def _grant(run: ActiveRun, arguments: tuple[str, ...]) -> bool:
    words = iter(
        part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])
    )
    options, hold = {"--why": "", "--times": "1"}, ""
    for word in words:
        if word in options:
            options[word] = next(words, "")
        elif not word.startswith("-"):
            hold = word
    try:
        retries.grant(run.store, hold, options["--why"], int(options["--times"]), "agent", by_hook=True)
    except retries.BudgetSpent:
        raise
    except (InputError, ValueError):
        return False  # the command itself will say what is wrong
    return True
