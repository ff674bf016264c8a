"""What a hook can do with a run while it answers one event. It is the same for every host."""

import os
import time
from collections.abc import Callable

from hotstove._support.host_registry import HOOK_CLOCK
from hotstove._support.light_typing import TYPE_CHECKING, Any, Self
from hotstove.calls.digest import digest
from hotstove.calls.records import Outcome
from hotstove.calls.usage import seconds_between
from hotstove.causes.answers import REFUSED_BY_A_PERSON
from hotstove.errors import StoreError
from hotstove.guard.decisions import Decision
from hotstove.lessons.shared_names import SHARED_FILE
from hotstove.lessons.taught import written_for
from hotstove.memory import Memory, context_of, store_location
from hotstove.pipeline.analysing import analyse_action, same_place
from hotstove.pipeline.arguments import as_exit_code, as_folder, as_label, as_name, as_output, as_seconds
from hotstove.pipeline.flow import check, record_stop
from hotstove.pipeline.stored_run import LockedRun, StoredRun
from hotstove.run import Run, fetch_from_the_team, has_a_server, without_network
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import Report
from hotstove.settings import PROJECT_FILE, read_choices, settings_or_defaults
from hotstove.store.runs import MADE_UP_ID
from hotstove.store.store import Store, aside_folder
from hotstove.store.taught import TaughtLesson

if TYPE_CHECKING:
    from hotstove.causes.answers import Stop
    from hotstove.pipeline.keeping_aside import Kind

# Seconds to wait for another writer. Past it, the call runs unchecked, and its outcome is kept aside.
WAIT = 1.0
SAME_EVENT_SECONDS = 3  # within this, a second start is the same event, seen by a second hook
REMINDER_SECONDS = 3 * 86400
MAX_TRANSCRIPT = 10_000_000  # bytes; a longer one is left to `scan`
MAX_TIMED_CALLS = 16  # that run at once


class Session:
    """Lives for one event. Each change loads the run under its lock, and what only reads reuses that row.

    While the store is unavailable, what has happened is kept aside, and a later event takes it in. Methods that
    need an answer from the store, such as `before` and `start`, then raise StoreError.
    """

    def __init__(
        self,
        host: str,
        session_id: str,
        agent_id: str,
        cwd: str,
        memory: Memory | None = None,
        project: str | None = None,
        within_a_call: bool = False,
    ) -> None:
        """`within_a_call` marks a subagent that has a session of its own, and so no `agent_id`."""
        self.cwd = cwd
        self._run_id = f"{host}:{session_id}/{agent_id}" if agent_id else f"{host}:{session_id}"
        self._project = project
        # A subagent works within a tool call, which must not wait for the team's server.
        self._may_wait = not (agent_id or within_a_call)
        self._is_subagent = bool(agent_id)
        self._memory = memory
        self._opened: StoredRun | None = None
        self._can_read = True
        self._call_follows = False  # and so does the event after that call
        self._fault: StoreError | None = None  # once there is one, the store is not waited for again
        try:
            self._open()
        except StoreError as fault:
            self._fault = fault

    def _open(self) -> None:
        if HOOK_CLOCK.ran_out:
            raise StoreError(HOOK_CLOCK.ran_out)
        self._memory = self._memory or Memory(wait=WAIT)
        context = context_of(self._memory)
        self._opened = StoredRun(context, self._run_id, self._project, None, self.cwd or None)
        if os.path.isdir(context.store.aside_folder):
            from hotstove.pipeline.taking_in import take_in_for_a_hook

            take_in_for_a_hook(context, self._opened.id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._call_follows and HOOK_CLOCK.is_running and not self._fault:
            self._store.database.close_for_a_moment()
        elif self._memory:
            self._memory.close()

    @property
    def _stored(self) -> StoredRun:
        if self._fault:
            raise self._fault
        assert self._opened
        return self._opened

    @property
    def _store(self) -> Store:
        return self._stored.store

    @property
    def memory(self) -> Memory:
        assert self._stored and self._memory
        return self._memory

    @property
    def run(self) -> Run:
        return Run(self._stored) if self._may_wait else without_network(Run(self._stored))

    def _keep_aside(
        self, fault: StoreError, kind: "Kind", detail: object = None, report: Report | None = None
    ) -> None:
        from hotstove.messages.fault_log import log_fault
        from hotstove.pipeline.keeping_aside import Event, keep_aside

        self._fault = fault
        log_fault("an event was kept aside", fault)
        if self._opened:
            folder, live = self._opened.store.aside_folder, self._opened.context.live
        else:
            folder, live = aside_folder(store_location(settings_or_defaults(""))), True
        keep_aside(
            folder, Event(self._run_id, self._project, self.cwd, live, kind=kind, detail=detail), report
        )

    def _change(self, change: Callable[[ActiveRun], object]) -> None:
        with self._store.transaction(self._stored.id):
            run = self._stored.load()
            change(run)
            self._stored.save(run)

    def locked(self) -> LockedRun:
        """Use it in a `with` block to make several changes in one transaction, which loads the run once."""
        return self._stored.locked()

    def start(self, source: str = "", after_a_call: bool = False) -> str:
        """Returns the briefing. A compaction makes the agent forget its advice, so that may be given again."""
        now = time.time()
        tells_the_person = source not in ("compact", "clear") and not self._is_subagent
        written = self._written_lessons() if tells_the_person else []  # before the lock: it may parse a file
        with self.locked():
            last_source, last_at = self._stored.last_state().host_data.get("started") or ("", 0)
            if source == last_source and abs(now - last_at) < SAME_EVENT_SECONDS:
                return ""
            self._change(lambda run: _keep(run, started=(source, now)))
            if source in ("compact", "clear"):
                self._store.runs.forget_advice(self._stored.id)
            elif tells_the_person:
                self._remind_of_drafts(now)
                self._tell_of_waiting_lessons(written, now)
                self._tell_of_holds_turned_off(now)
        if source != "compact" and not after_a_call:
            self.fetch_from_the_team()
        return without_network(self.run).briefing().text

    def fetch_from_the_team(self) -> None:
        """Waits up to a second for the team's lessons. The person hears of a lasting problem every few days."""
        if not (self._may_wait and has_a_server(self._stored)):
            return
        problem = fetch_from_the_team(self._stored)
        if problem and self._store.claim(f"told of {digest(problem)}", time.time(), REMINDER_SECONDS):
            self._change(lambda run: run.state.notify("server", problem))

    def before(
        self,
        tool: str,
        input: object,
        call_id: str,
        cwd: str = "",
        can_ask: bool = False,
        time_it: bool = False,
    ) -> Decision:
        """Checks a call. Some hosts ignore `ask` or hang on it, so they get `deny`, whose reason says to ask the user.

        `time_it` is for hosts that do not say how long a call ran. `after` then takes the time since now.
        """
        cwd = cwd or self.cwd
        if "hotstove" in repr(input) or ".hotstove" in cwd:
            from hotstove.hosts.gate import refusal

            if reason := refusal(tool, input, cwd):
                return Decision("deny", reason)

        def note_the_time(run: ActiveRun) -> None:
            name = _name_of(tool, input, call_id)
            others = [each for each in run.state.host_data.get("began", {}).items() if each[0] != name]
            _keep(run, began=dict([*others, (name, time.time())][-MAX_TIMED_CALLS:]))

        call = as_name(tool, "tool"), input, as_folder(cwd), None, as_label(call_id, "call_id")
        decision = check(self._stored, *call, if_it_runs=note_the_time if time_it else None)
        self._call_follows = not decision.held
        return decision._replace(action="deny") if decision.action == "ask" and not can_ask else decision

    def after(
        self,
        tool: str,
        input: object,
        call_id: str,
        outcome: Outcome,
        cwd: str = "",
        turn: str | None = None,
        seconds: float | None = None,
    ) -> str:
        """Records a call, and returns the advice for the agent."""
        ok, exit_code, output = outcome
        where = cwd or self.cwd
        if seconds is None and (began := self.recall("began")):
            seconds = seconds_between(began.get(_name_of(tool, input, call_id)), time.time(), tool, input)
        try:
            return self.run.record(
                tool,
                input,
                ok=ok,
                exit_code=exit_code,
                output=output,
                cwd=where,
                call_id=call_id,
                turn=turn,
                seconds=seconds,
            ).advice
        except StoreError as fault:
            declared = self._opened.context.tools.get(tool) if self._opened else None
            failed = not ok or bool(declared and declared.fails_if and declared.fails_if(output))
            outcome = Outcome(not failed, as_exit_code(exit_code), as_output(output))
            report = _report(tool, input, call_id, where, outcome)
            report = report._replace(turn=as_label(turn, "turn"), seconds=as_seconds(seconds))
            self._keep_aside(fault, "call", report=report)
            return ""

    def stopped(self, tool: str, input: object, call_id: str, how: "Stop | None") -> None:
        """Notes a call that was refused, interrupted or cancelled. With None, it does nothing."""
        if how is None:
            return
        report = _report(tool, input, call_id, self.cwd, Outcome(False))
        try:
            expected = self._stored.expected_row(None, "")
            action = analyse_action(expected, report.tool, input, report.cwd)
            with self._store.transaction(self._stored.id):
                run = self._stored.load()
                if record_stop(run, report, how, action if same_place(run.row, expected) else None):
                    self._stored.save(run)
        except StoreError as fault:
            self._keep_aside(fault, "stop", how, report)

    def user_turn(self) -> None:
        try:
            self.run.user_turn()
        except StoreError as fault:
            self._keep_aside(fault, "turn")

    def end(self, transcript: str, for_tokens: bool = False) -> None:
        """Ends the run. A refused call may fire no event, so the transcript is read if it seems to have one.

        With `for_tokens` it is also read if it has usage, which the run's calls then gain before they go to a server.
        """
        if _has_any(transcript, (*REFUSED_BY_A_PERSON, '"usage"') if for_tokens else REFUSED_BY_A_PERSON):
            from pathlib import Path

            from hotstove.transcripts.scanning import Scan

            Scan(self.memory).read_after_hooks(Path(transcript))
        self.run.end()

    @property
    def has_unfinished_calls(self) -> bool:
        return bool(self._stored.last_state().pending)

    def went_to_background(self) -> None:
        try:
            self._change(ActiveRun.went_to_background)
        except StoreError as fault:
            self._keep_aside(fault, "background")

    def recall(self, name: str, default: Any = None) -> Any:
        """Returns a value that `keep` stored for this run, or the default if the store cannot be read."""
        try:
            if self._opened and self._can_read:
                return self._opened.last_state().host_data.get(name, default)
        except StoreError as fault:
            self._fault, self._can_read = fault, False
        return default

    def keep(self, **values: object) -> None:
        """Stores values for a later event of this run. The caller must remove their secrets first."""
        try:
            self._change(lambda run: _keep(run, **values))
        except StoreError as fault:
            self._fault = fault
            if self._opened and self._can_read:  # or else they may rest on a default from `recall`
                self._keep_aside(fault, "values", values)

    def postpone(self, text: str) -> None:
        """Keeps text that the host would drop now, for `deliver`."""
        if text:
            self.keep(postponed=self.deliver(text)[-2000:])

    def deliver(self, text: str) -> str:
        """Returns any postponed text, followed by `text`."""
        if postponed := self.recall("postponed"):
            self.keep(postponed="")
        return "\n".join(filter(None, (postponed, text)))

    @property
    def notices(self) -> str:
        """Returns the notices for the person, and marks them as shown."""
        try:
            if not any(self._stored.last_state().notices.values()):
                return ""
            with self._store.transaction(self._stored.id):
                run = self._stored.load()
                texts = [f"hotstove: {text}" for text in run.state.notices.values() if text]
                run.state.notices = dict.fromkeys(run.state.notices, "")
                self._stored.save(run)
        except StoreError:
            return ""  # they stay for a later event
        return "\n".join(texts)

    def rehearse(self) -> str:
        """Checks and records a call, undoes both, and returns the store's name."""
        call = {"command": "for each in 1; do hotstove-rehearsal; done"}
        try:
            with self.locked():
                self.run.check("Bash", call)
                self.run.record("Bash", call, ok=False, output="hotstove-rehearsal: command not found")
                raise _Rehearsed
        except _Rehearsed:
            return self._store.database.name

    def _remind_of_drafts(self, now: float) -> None:
        run = self._stored.load()
        waiting = self._store.skills.count_drafts() if run.settings.mode != "observe" else 0
        if waiting and self._store.claim(f"drafts on {run.row.machine}", now, REMINDER_SECONDS):
            drafts = "1 drafted skill is" if waiting == 1 else f"{waiting} drafted skills are"
            run.state.notify("drafts", f"{drafts} waiting for you. Run `hotstove review`.")
            self._stored.save(run)

    def _tell_of_holds_turned_off(self, now: float) -> None:
        """Tells the person, every few days, if the project's own settings turn holds off."""
        run, users = self._stored.load(), self._stored.context.settings
        if users.mode != "enforce" or run.settings == users:
            return
        for each in read_choices(run.row.root)[0]:
            in_force = each.by_project and each.turns_holds_off and not each.overruled_by
            if in_force and self._store.claim(f"told of {each.key} in {each.source}", now, REMINDER_SECONDS):
                text = (
                    f"`{each.key}` in this project's {PROJECT_FILE} turns holds off. See `hotstove doctor`."
                )
                run.state.notify("settings", text)
                self._stored.save(run)

    def _written_lessons(self) -> list[TaughtLesson]:
        run = self._stored.load()
        return [] if run.settings.mode == "observe" else written_for(self._store, run.row, run.live)

    def _tell_of_waiting_lessons(self, written: list[TaughtLesson], now: float) -> None:
        """Tells the person of each high-risk lesson in the shared file, once for each wording."""
        run = self._stored.load()
        waiting = [
            each.id
            for each in written
            if each.source
            and each.status == "draft"
            and self._store.claim(f"told of {each.id} {each.version} on {run.row.machine}", now, now)
        ]
        if waiting:
            lessons = "a high-risk lesson" if len(waiting) == 1 else f"{len(waiting)} high-risk lessons"
            text = f"{SHARED_FILE} has {lessons} that no agent is told until you approve."
            command = "hotstove lessons --all" if waiting[1:] else f"hotstove lessons {waiting[0]}"
            run.state.notify("shared", f"{text} See `{command}`.")
            self._stored.save(run)


def _keep(run: ActiveRun, **values: object) -> None:
    run.state.host_data = run.state.host_data | values


def _report(tool: str, input: object, call_id: str, cwd: str, outcome: Outcome) -> Report:
    return Report(
        as_name(tool, "tool"), input, as_folder(cwd), outcome, None, as_label(call_id, "call_id"), None
    )


def _name_of(tool: str, input: object, call_id: str) -> str:
    """The same before and after a call, which a made-up id is not."""
    is_real = call_id and not call_id.startswith(MADE_UP_ID)
    return digest(ascii(call_id if is_real else (tool, input)), size=4)


def _has_any(transcript: str, words: tuple[str, ...]) -> bool:
    try:
        if not os.path.isfile(transcript) or os.path.getsize(transcript) > MAX_TRANSCRIPT:
            return False
        with open(transcript, "rb") as file:
            text = file.read()
    except OSError:
        return False
    return any(each.encode() in text for each in words)


class _Rehearsed(Exception):
    pass
