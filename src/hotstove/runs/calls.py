"""A call that has run: as it is reported, and once it is analysed."""

import json
from collections.abc import Callable

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.effects import Effect
from hotstove.calls.paths import rebase
from hotstove.calls.records import Action, Outcome
from hotstove.causes.answers import how_stopped, says_only_stopped, was_stopped
from hotstove.causes.records import Diagnosis
from hotstove.privacy.terminal import one_line
from hotstove.store.causes import Cause

MAX_CALL_TEXT = 240


class Failed(NamedTuple):
    cause: Cause
    diagnosis: Diagnosis
    excerpt: str
    output_key: str = ""  # equal for two outputs that differ only in times, ids and counts
    changed_files: bool = False  # its output says so, as that of a formatter does


class Report(NamedTuple):
    """A call that has run, as an entry point reports it."""

    tool: str
    input: object
    cwd: str
    outcome: Outcome
    at: float | None
    call_id: str | None
    turn: str | None
    user_turn: bool = False  # a person spoke just before
    declared: Callable[[Action], Action] | None = None  # adds what the tool's author says
    seconds: float | None = None
    tokens: int | None = None


class AnalysedCall(NamedTuple):
    """Everything that hotstove can work out about a call without reading the store."""

    report: Report
    action: Action
    failed: Failed | None
    effects: list[Effect]
    text: str
    triggers: dict[str, int]

    @property
    def stopped(self) -> bool:
        """It neither failed nor did its work: it was interrupted, refused, or gave "no" for an answer."""
        return self.failed is None and not self.report.outcome.ok

    @property
    def did_its_work(self) -> bool:
        outcome = self.report.outcome
        # Some hosts and frameworks report a refusal as a call's ordinary result.
        return self.failed is None and outcome.ok and not was_stopped(outcome.output[:200], outcome.exit_code)

    @property
    def ending(self) -> str:
        """The value of `CallRow.ending`."""
        ok, exit_code, output = self.report.outcome[:3]
        if self.failed:
            return ""
        if ok and not exit_code and not says_only_stopped(output):
            return "held" if output.startswith("hotstove: held") else ""
        if not (was_stopped(output, exit_code) or says_only_stopped(output)):
            return "answered"
        return how_stopped(output, exit_code) or ("answered" if "hotstove" in self.action.script else "held")


def describe(action: Action, root: str) -> str:
    """The call on one line."""
    if action.family == "shell":
        text = action.script
    elif action.paths:
        text = " ".join((action.tool, *action.paths))
    elif action.family in ("other", "search") and action.arguments:
        shown = {str(name): value for name, value in action.arguments.items()}
        text = f"{action.tool} {json.dumps(shown, ensure_ascii=False, default=repr, skipkeys=True)}"
    else:
        text = action.tool
    return one_line(rebase(text[: MAX_CALL_TEXT * 4], root), MAX_CALL_TEXT)
