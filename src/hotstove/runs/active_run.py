"""A run while it is being changed, inside one transaction."""
# ruff: noqa: RUF012

import json

from hotstove._support.host_registry import HOSTS
from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple
from hotstove.settings import Settings
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.decisions import DecisionRow

MAX_PENDING = 64
MAX_HOLDS = 40


class Hold(NamedTuple):
    """When a memory first held a call of this run."""

    seq: int
    turns: int  # how often a person had spoken
    decision: int
    at: float | None
    actions: list[str]


class RunState:
    """What a run remembers from one call to the next. It is stored, since each hook is a new process.

    Lists and dictionaries are replaced, never changed in place, so the defaults below stay empty.
    """

    attempt: int = 0  # calls that were issued together are one attempt
    turn: tuple[str | None, int] = (None, 0)  # what the caller last called an attempt, and its number
    gathering: bool = False  # calls have been checked, and none recorded since
    person_spoke: int = -1  # after this many calls
    person_turns: int = 0
    has_background_job: bool = False
    unseen_change: int = -1  # after this many calls, one began that has not come back
    changed_in: int = -1  # the latest attempt that changed something
    told_of_cycle: bool = False
    decisions: int = 0
    ignored_holds: int = 0
    pending: list[tuple[str, int]] = []  # actions that were checked and not yet recorded, with their attempt
    checked: dict[str, tuple[str, ...]] = {}  # the latest decisions, by call id
    detailed_until: int = 0  # up to this call, any call may be the remedy for an earlier failure
    reminders: list[tuple[str, str, str, str, str]] | None = (
        None  # lessons to push; None until they are chosen
    )
    streak: list[tuple[int, int]] = []  # attempt and number of each failure since the last change
    trail: list[str] = []  # the latest changes and failures
    holds: dict[str, Any] = {}  # by memory
    notices: dict[str, str] = {}  # for the person, by topic; "" once it has been shown
    door: dict[str, Any] = {}  # what a host's hook must carry from one event to the next
    pruned_until: float | None = None  # its calls up to this time were removed, and must not come back
    unscored: list[int] = []  # holds that the agent has not yet answered

    def expect_call(self, action: str) -> None:
        if not self.gathering:
            self.attempt, self.gathering = self.attempt + 1, True
        self.pending = [*self.pending[-MAX_PENDING:], (action, self.attempt)]

    def place_call(self, action: str, turn: str | None) -> int:
        """The attempt that a call which is being recorded belongs to."""
        self.gathering = False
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
        """A person hears of each topic once a run."""
        self.notices = {topic: text} | self.notices

    def end_hold(self, memory_id: str) -> None:
        self.holds = {each: hold for each, hold in self.holds.items() if each != memory_id}


class ActiveRun:
    def __init__(self, store: Store, row: RunRow, settings: Settings, live: bool) -> None:
        self.store = store
        self.row = row
        self.settings = settings
        self.live = live
        self.state = RunState()
        vars(self.state).update(json.loads(row.state))
        self.flags: list[DecisionRow] = []  # scores of 0.0, to be reported once the change is stored
        self._use: dict[str, tuple[int, int]] = {}

    @property
    def host(self) -> str:
        prefix = self.row.id.partition(":")[0]
        return prefix if prefix in HOSTS else ""

    @property
    def folder_name(self) -> str:
        return self.row.root.rpartition("/")[2]

    def count_call(self, tool: str, failed: bool, at: float) -> None:
        row = self.row
        first, last = min(row.started_at, at), max(row.last_at, at) if row.calls else at
        self.row = RunRow(*row[:4], first, last, row.calls + 1, row.failures + failed, row.state)
        calls, failures = self._use.get(tool, (0, 0))
        self._use[tool] = (calls + 1, failures + failed)

    def person_spoke(self) -> None:
        state = self.state
        state.person_spoke, state.person_turns = self.row.calls, state.person_turns + 1
        state.streak, state.ignored_holds, state.gathering = [], 0, False

    def went_to_background(self) -> None:
        self.state.has_background_job, self.state.unseen_change, self.state.streak = True, self.row.calls, []

    def save(self) -> None:
        self.store.runs.save(self.row._replace(state=json.dumps(vars(self.state), separators=(",", ":"))))
        for tool, (calls, failures) in self._use.items():
            self.store.runs.add_tool_use(self.row.id, tool, calls, failures)
        self._use.clear()
