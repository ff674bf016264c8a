"""Whether a call failed, and why."""

from hotstove.calls.records import Action, Outcome
from hotstove.causes import answers
from hotstove.causes.exit_codes import printed_statuses
from hotstove.causes.hidden import hidden_failure, own_complaint
from hotstove.causes.records import Diagnosis

# Raise this whenever a change gives some failure another kind or subject.
GROUPING_VERSION = 3


def diagnose(action: Action, outcome: Outcome) -> Diagnosis | None:
    """The cause of a failure. None for a success, an answer, an interruption, a refusal or our own hold."""
    if outcome.ok and not outcome.exit_code:
        return _printed_failure(action, outcome) or hidden_failure(action, outcome)

    # Most calls succeed, and a hook should not pay for importing what only failures need.
    from hotstove.causes.case import Case
    from hotstove.causes.matching import match

    case = Case(action, outcome)
    if answers.was_stopped(case.text, outcome.exit_code):
        return None
    may_be_answer = answers.may_be_answer(action, outcome.exit_code, case.text)
    if may_be_answer and answers.only_looks(action):
        found = _printed_failure(action, outcome) or hidden_failure(action, outcome)
        return found or own_complaint(action, outcome)
    if diagnosis := match(case):
        return diagnosis

    from hotstove.causes.fallback import fallback, plain_complaint

    return plain_complaint(case) if may_be_answer else fallback(case)


def _printed_failure(action: Action, outcome: Outcome) -> Diagnosis | None:
    """In `make; echo rc=$?`, a printed `rc=2` shows that `make` failed. The last such failure counts."""
    for status in reversed(printed_statuses(action.commands, outcome.output)):
        if status.code:
            part = action._replace(commands=action.commands[status.first : status.last + 1])
            if found := diagnose(part, Outcome(False, status.code, status.output)):
                position = found.position + status.first if found.position >= 0 else -1
                return found._replace(position=position)
    return None
