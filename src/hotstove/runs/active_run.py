"""A run while it is being changed, inside one transaction."""
# ruff: noqa: RUF012

import json

from hotstove._support.host_registry import HOOK_CLOCK, HOSTS
from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.settings import Settings
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.store.decisions import DecisionRow

MAX_PENDING = 64
MAX_HOLDS = 40
MAX_CHECKS = 16
# Fields of `RunState` that older stores hold under another name.
_RENAMED = {
    "door": "host_data",
    "gathering": "attempt_is_open",
    "told_of_cycle": "warned_of_cycle",
    "trail": "recent_steps",
}


class Hold(NamedTuple):
    """When a memory first held a call of this run."""

    seq: int  # how many calls the run had made
    turns: int  # how often a person had spoken
    decision: int  # the number of the decision
    at: float | None
    actions: list[str]  # the keys of the actions that were held


class RunState:
    """What a run remembers from one call to the next. It is stored, since each hook is a new process.

    Lists and dictionaries are replaced, never changed in place, so the defaults below stay empty.
    """

    attempt: int = 0  # calls that were issued together are one attempt
    turn: tuple[str | None, int] = (None, 0)  # the caller's latest `turn`, and the number of its attempt
    attempt_is_open: bool = False  # calls have been checked, and none recorded since
    person_spoke: int = -1  # how many calls had been made when a person last spoke
    person_turns: int = 0
    has_background_job: bool = False
    unseen_change: int = -1  # how many calls had been made when a job last went to the background
    changed_in: int = -1  # the latest attempt that changed something
    warned_of_cycle: bool = False
    decisions: int = 0
    ignored_holds: int = 0
    pending: list[tuple[str, int]] = []  # actions that were checked and not yet recorded, with their attempt
    checked: dict[str, tuple[Any, ...]] = {}  # the latest decisions, by call id
    detailed_until: int = 0  # up to this call, any call may be the remedy for an earlier failure
    # The lessons to repeat before a call that needs them. None until they are chosen.
    reminders: list[tuple[str, str, str, str, str]] | None = None
    streak: list[tuple[int, int]] = []  # attempt and number of each failure since the last change
    last_repeat: int = 0  # the number of the latest failure that repeated a cause or a task of its streak
    recent_steps: list[str] = []  # the latest changes and failures: 6 letters of the action, 4 of the cause
    last_failure: tuple[str, ...] = ("", "", "", "")  # a `guard.progress.Failure`
    last_success: dict[str, int] = {}  # for each tool, the number of its latest call that did its work
    holds: dict[str, Any] = {}  # a `Hold` for each memory's id
    notices: dict[str, str] = {}  # for the person, by topic; "" once it has been shown
    host_data: dict[str, Any] = {}  # what a host's hook must carry from one event to the next
    pruned_until: float | None = None  # its calls up to this time were removed, and must not come back
    undated: bool = False  # its transcript has no times, so it has no known order among other runs
    reorderings: int = 0  # how often a late call has changed the order of its calls
    refusals: list[Any] = []  # a `runs.refusals.Refusal` for each command that a person refused
    taken_in: list[str] = []  # files of events that were kept aside, are now stored, and may still exist
    unscored: list[int] = []  # holds that the agent has not yet answered

    @staticmethod
    def load(text: str) -> "RunState":
        state = RunState()
        vars(state).update({_RENAMED.get(name, name): value for name, value in json.loads(text).items()})
        return state

    def note_check(self, call_id: str, decision: tuple[Any, ...]) -> None:
        self.checked = dict([*self.checked.items(), (call_id, decision)][-MAX_CHECKS:])

    def expect_call(self, action: str) -> None:
        """Notes a call that passed its check. Calls that are checked before any is recorded are one attempt."""
        if not self.attempt_is_open:
            self.attempt, self.attempt_is_open = self.attempt + 1, True
        self.pending = [*self.pending[-MAX_PENDING:], (action, self.attempt)]

    def attempt_of(self, action: str, turn: str | None) -> int:
        """Returns the attempt of a call that is being recorded, and takes the call off `pending`."""
        self.attempt_is_open = False
        checked = [index for index, (each, _) in enumerate(self.pending) if each == action]
        if checked:
            attempt = self.pending[checked[-1]][1]
            self.pending = self.pending[: checked[-1]] + self.pending[checked[-1] + 1 :]
            if turn is None:
                return attempt
        if turn is None or turn != self.turn[0]:
            self.attempt += 1
            self.turn = (turn, self.attempt)
        return self.turn[1]

    def first_held(self, memory_id: str) -> Hold | None:
        return Hold(*self.holds[memory_id]) if memory_id in self.holds else None

    def note_hold(self, memory_id: str, hold: Hold) -> None:
        self.holds = dict([*self.holds.items(), (memory_id, hold)][-MAX_HOLDS:])

    def notify(self, topic: str, text: str) -> None:
        """Queues a notice for the person, unless this run has already had one on the topic."""
        self.notices = {topic: text} | self.notices

    def end_hold(self, memory_id: str) -> None:
        self.holds = {each: hold for each, hold in self.holds.items() if each != memory_id}


class MustLearnFirst(Exception):
    """Ends a change, so that hotstove can learn from other runs while the store is not locked."""

    def __init__(self, run: RunRow) -> None:
        self.run = run


class ActiveRun:
    # When to learn from other runs, if a lesson is needed: within this transaction, outside it, or not again.
    learning: 'Literal["inside", "outside", "done"]' = "inside"

    def __init__(self, store: Store, row: RunRow, settings: Settings, live: bool) -> None:
        self.store = store
        self.row = row
        self.settings = settings
        self.live = live
        self.state = RunState.load(row.state)
        self.flags: list[DecisionRow] = []  # scores of 0.0, to be reported once the change is stored
        self._characters_told = 0  # since the last `save`
        self._use: dict[str, tuple[int, int]] = {}
        self._times: list[float | None] = []  # of the calls since the last `save`

    @property
    def host(self) -> str:
        prefix = self.row.id.partition(":")[0]
        return prefix if prefix in HOSTS else ""

    @property
    def folder_name(self) -> str:
        return self.row.root.rpartition("/")[2]

    def count_call(self, tool: str, failed: bool, at: float, timed: int) -> None:
        row = self.row
        first, last = min(row.started_at, at), max(row.last_at, at) if row.calls else at
        self.row = RunRow(*row[:4], first, last, row.calls + 1, row.failures + failed, row.state)
        calls, failures = self._use.get(tool, (0, 0))
        self._use[tool] = (calls + 1, failures + failed)
        self._times.append(at if timed else None)

    def tell(self, text: str) -> None:
        """Counts text for the agent towards what hotstove itself costs."""
        self._characters_told += len(text)

    def person_spoke(self) -> None:
        state = self.state
        state.person_spoke, state.person_turns = self.row.calls, state.person_turns + 1
        state.streak, state.ignored_holds, state.attempt_is_open = [], 0, False

    def went_to_background(self) -> None:
        self.state.has_background_job, self.state.unseen_change, self.state.streak = True, self.row.calls, []

    def save(self) -> None:
        self.row = self.row._replace(state=json.dumps(vars(self.state), separators=(",", ":")))
        self.store.runs.save(self.row)
        for tool, (calls, failures) in self._use.items():
            self.store.runs.add_tool_use(self.row.id, tool, calls, failures)
        self.store.runs.add_to_hours(self.row.id, self._times)
        own_cost = (self._characters_told, *(HOOK_CLOCK.lap() if self.live else (0.0, 0)))
        if any(own_cost):
            self.store.runs.add_own_cost(self.row.id, *own_cost)
        self._characters_told = 0
        self._use.clear()
        self._times.clear()
