"""One hook event's view of a run: the loop, in the terms that every host shares."""

import time

from hotstove._support.light_typing import Any, Self
from hotstove.calls.records import Outcome
from hotstove.guard.decisions import Decision
from hotstove.memory import Memory, store_of
from hotstove.run import load_run

# Seconds to wait for another writer. Past it, the call runs unguarded, and a later scan picks it up.
WAIT = 1.0
SAME_EVENT_SECONDS = 3  # within this, a second start is the same event, seen by a second hook
REMINDER_SECONDS = 3 * 86400


class Session:
    def __init__(
        self,
        host: str,
        session_id: str,
        agent_id: str,
        cwd: str,
        memory: Memory | None = None,
        project: str | None = None,
    ) -> None:
        self.cwd = cwd
        self.memory = memory or Memory(wait=WAIT)
        self._store = store_of(self.memory)
        run_id = f"{host}:{session_id}/{agent_id}" if agent_id else f"{host}:{session_id}"
        self.run = self.memory.run(run_id, project, cwd=cwd or None)
        self._is_subagent = bool(agent_id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.memory.close()

    def start(self, source: str = "") -> str:
        """The briefing. After a compaction the agent has forgotten what it was told, so it may be told again."""
        now = time.time()
        with self._store.transaction(self.run.id):
            last_source, last_at = self.recall("started") or ("", 0)
            if source == last_source and now - last_at < SAME_EVENT_SECONDS:
                return ""
            self.keep(started=(source, now))
            if source in ("compact", "clear"):
                self._store.runs.forget_advice(self.run.id)
            elif not self._is_subagent:
                self._remind_of_drafts(now)
        return self.run.briefing().text

    def before(
        self, tool: str, input: object, call_id: str, cwd: str = "", can_ask: bool = False
    ) -> Decision:
        """Where a host ignores `ask`, or hangs on it, the call is denied: the reason says to ask the user."""
        if "hotstove" in repr(input):
            from hotstove.hosts.gate import refusal

            if reason := refusal(tool, input):
                return Decision("deny", reason)
        decision = self.run.check(tool, input, cwd=cwd or self.cwd, call_id=call_id)
        return decision._replace(action="deny") if decision.action == "ask" and not can_ask else decision

    def after(
        self, tool: str, input: object, call_id: str, outcome: Outcome, cwd: str = "", turn: str | None = None
    ) -> str:
        """The advice."""
        ok, exit_code, output = outcome
        where = cwd or self.cwd
        return self.run.record(
            tool, input, ok=ok, exit_code=exit_code, output=output, cwd=where, call_id=call_id, turn=turn
        ).advice

    @property
    def has_unfinished_calls(self) -> bool:
        return bool(load_run(self.run).state.pending)

    def went_to_background(self) -> None:
        with self._store.transaction(self.run.id):
            run = load_run(self.run)
            run.went_to_background()
            run.save()

    def recall(self, name: str, default: Any = None) -> Any:
        return load_run(self.run).state.door.get(name, default)

    def keep(self, **values: object) -> None:
        """For a later event of this run. Nothing here is redacted on the way."""
        with self._store.transaction(self.run.id):
            run = load_run(self.run)
            run.state.door = run.state.door | values
            run.save()

    def postpone(self, text: str) -> None:
        """Keeps text that the host would drop now, for `deliver`."""
        if text:
            self.keep(postponed=self.deliver(text)[-2000:])

    def deliver(self, text: str) -> str:
        """`text`, after whatever was postponed."""
        if postponed := self.recall("postponed"):
            self.keep(postponed="")
        return "\n".join(filter(None, (postponed, text)))

    @property
    def notices(self) -> str:
        """What the person should see, which is then marked as shown."""
        if not any(load_run(self.run).state.notices.values()):
            return ""
        with self._store.transaction(self.run.id):
            run = load_run(self.run)
            texts = [f"hotstove: {text}" for text in run.state.notices.values() if text]
            run.state.notices = dict.fromkeys(run.state.notices, "")
            run.save()
        return "\n".join(texts)

    def rehearse(self) -> str:
        """Checks and records a call, undoes both, and returns the store's name."""
        call = {"command": "for each in 1; do hotstove-rehearsal; done"}
        try:
            with self._store.transaction(self.run.id):
                self.run.check("Bash", call)
                self.run.record("Bash", call, ok=False, output="hotstove-rehearsal: command not found")
                raise _Rehearsed
        except _Rehearsed:
            return self._store.database.name

    def _remind_of_drafts(self, now: float) -> None:
        run = load_run(self.run)
        waiting = self._store.skills.count_drafts() if run.settings.mode != "observe" else 0
        if waiting and self._store.claim(f"drafts on {run.row.machine}", now, REMINDER_SECONDS):
            drafts = "1 drafted skill is" if waiting == 1 else f"{waiting} drafted skills are"
            run.state.notify("drafts", f"{drafts} waiting for you. Run `hotstove review`.")
            run.save()


class _Rehearsed(Exception):
    pass
