"""Rebuilds the details of calls that store format 1 recorded, from their one-line text and their effects."""

import json

from hotstove.calls.action import read_action
from hotstove.calls.effects import MAX_TEXT, effects_of, load_effects
from hotstove.calls.records import Action, Outcome
from hotstove.causes.records import Diagnosis
from hotstove.learning.details import CUT, Detail, detail_of, load_command
from hotstove.store.causes import Cause, FailureRow, FixAttempt
from hotstove.store.runs import CallRow


def rebuilt_detail(call: CallRow, failure: tuple[FailureRow, Cause] | None, root: str) -> Detail | None:
    action = _action(call, failure[0] if failure else None, root)
    if failure is None:
        return detail_of(action, Outcome(True), None, after_failure=True, live=False)
    row, cause = failure
    diagnosis = Diagnosis(cause.kind, cause.subject, cause.scope, row.line, row.rule, cause.need)
    outcome = Outcome(bool(row.hidden), row.exit_code, row.excerpt)
    return detail_of(action, outcome, diagnosis, after_failure=True, live=False)


def cannot_be_learnt_again(attempt: FixAttempt) -> bool:
    """Whether format 1 found this fix in something that it did not store with the call, such as its folder."""
    unstored = attempt.fix_key.startswith(("in ", "longer", "background"))
    return not attempt.detail and (unstored or CUT in (attempt.failed_call[-1:], attempt.next_call[-1:]))


def _action(call: CallRow, failure: FailureRow | None, root: str) -> Action:
    if call.text == call.tool or call.text.startswith(f"{call.tool} "):
        return read_action(call.tool, _arguments(call.text.removeprefix(call.tool).strip()), root, root)
    action = read_action(call.tool, {"command": call.text}, root, root)
    if failure and failure.reading:
        # The text has lost its line breaks and may be cut, but a failure kept its commands.
        commands = tuple(map(load_command, json.loads(failure.reading)[5]))
        if [each.argv for each in commands] != [each.argv for each in action.commands]:
            return action._replace(commands=commands)
    stored = [effect.text for effect in load_effects(call.effects) if effect.text]
    parsed = [effect.text for effect in effects_of(action) if effect.text]
    if failure or (not call.text.endswith(CUT) and _programs(stored) == _programs(parsed)):
        return action
    whole = (text for text in dict.fromkeys(stored) if len(text) <= MAX_TEXT)
    script = "\n".join(f"{text} &" if _ran_in_background(text, call.text) else text for text in whole)
    return read_action(call.tool, {"command": script}, root, root)


def _programs(commands: list[str]) -> list[str]:
    return [command.partition(" ")[0].rpartition("/")[2] for command in commands]


def _ran_in_background(command: str, script: str) -> bool:
    following = (word for word in script.partition(command)[2].split() if ">" not in word)
    return next(following, "") == "&"


def _arguments(text: str) -> object:
    try:
        return json.loads(text) if text.startswith("{") else {"path": text}
    except ValueError:
        return {}
