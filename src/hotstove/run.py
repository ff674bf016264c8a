"""`Run`: the briefing, checks and records of one agent's task."""

import os
import time

from hotstove._support.light_typing import TYPE_CHECKING, Self
from hotstove.calls.records import Outcome
from hotstove.guard.decisions import Decision
from hotstove.machine.projects import this_machine
from hotstove.pipeline import flow
from hotstove.pipeline.arguments import (
    as_exit_code,
    as_folder,
    as_label,
    as_name,
    as_output,
    as_seconds,
    as_time,
    as_tokens,
)
from hotstove.pipeline.flow import Result
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.calls import Report

if TYPE_CHECKING:
    from datetime import datetime

    from hotstove.guard.declarations import Declaration
    from hotstove.lessons.briefing import Briefing

Path = str | os.PathLike[str]

CONSOLIDATION_SECONDS = 3600


class Run:
    """One agent's work on one task. Get one from `Memory.run`."""

    def __init__(self, stored: StoredRun) -> None:
        self._exchanges = has_a_server(stored)
        self._stored = stored
        self._store = stored.store

    @property
    def id(self) -> str:
        """The run's id in the store. It gains a suffix once another project turns out to have the same id."""
        return self._stored.id

    def briefing(self) -> "Briefing":
        """Returns a `Briefing`, whose `text` is what to tell the agent before its first call.

        With a team's server, it first waits up to a second for the team's lessons.
        """
        from hotstove.lessons.briefing import compose
        from hotstove.lessons.reminders import reminders_of

        if self._exchanges and (problem := fetch_from_the_team(self._stored)):
            import logging

            logging.getLogger("hotstove").warning("%s", problem)
        before = self._stored.load()
        self._conclude_trials()  # the previous run may never have called `end`
        briefing, lessons = compose(self._store, before.settings, before.row, before.live)
        with self._store.transaction(self.id):
            run = self._stored.load()
            run.state.reminders = reminders_of(lessons)
            run.tell(briefing.text)
            self._stored.save(run)
            for cause_id in briefing.causes:
                self._store.runs.mention(self.id, cause_id, "briefing", before.row.calls)
        return briefing

    def check(
        self,
        tool: str,
        input: object,
        *,
        cwd: Path | None = None,
        at: "datetime | float | str | None" = None,
        call_id: str | None = None,
    ) -> Decision:
        """Decides whether a call should run. Returns a `Decision`: if it is `held`, do not make the call.

        Args:
            tool: The tool's name.
            input: The call's arguments.
            cwd: The folder that the call runs in.
            at: When the call is made. A live memory takes the present time by default.
            call_id: The host's id for the call. Checking one id again gives the same hold, and counts once.
        """
        tool, directory, when = as_name(tool, "tool"), as_folder(cwd), as_time(at)
        return flow.check(self._stored, tool, input, directory, when, as_label(call_id, "call_id"))

    def record(
        self,
        tool: str,
        input: object,
        *,
        ok: bool,
        cwd: Path | None = None,
        exit_code: int | None = None,
        output: object = None,
        at: "datetime | float | str | None" = None,
        call_id: str | None = None,
        turn: str | int | None = None,
        seconds: float | None = None,
        tokens: int | None = None,
    ) -> Result:
        """Learns from a call that has run. Returns a `Result`: the `cause` if it failed, and `advice` for the agent.

        Args:
            tool: The tool's name.
            input: The call's arguments.
            ok: Whether the host reported a success. hotstove may still find a failure in the output.
            cwd: The folder that the call ran in.
            exit_code: The command's exit code, if it has one.
            output: What the tool returned or raised.
            at: When the call ended. The default is the present time.
            call_id: The host's id for the call. Each id is recorded only once.
            turn: A label that is shared by calls that were issued together. They count as one attempt.
            seconds: How long the call ran.
            tokens: The tokens of the model's request that issued the call. Calls issued together share them.
        """
        tool = as_name(tool, "tool")
        declared = self._stored.context.tools.get(tool)
        if ok and declared and declared.fails_if:
            ok = not declared.fails_if(output)
        report = Report(
            tool,
            input,
            as_folder(cwd),
            Outcome(bool(ok), as_exit_code(exit_code), as_output(output)),
            as_time(at),
            as_label(call_id, "call_id"),
            as_label(turn, "turn"),
            declared=declared.applied_to if declared else None,
            seconds=as_seconds(seconds),
            tokens=as_tokens(tokens),
        )
        return flow.record(self._stored, report)

    def end(self) -> None:
        """Notes that the run is over or paused. It may go on afterwards.

        hotstove then sends it to the team's server if there is one, drafts skills, concludes skill trials and, at
        most once an hour, consolidates the store.
        """
        run = self._stored.load()
        store, settings = self._store, self._stored.context.settings
        if run.state.refusals:
            from hotstove.lessons.proposals import propose_from_corrections

            propose_from_corrections(store, run.row.project)
        if self._exchanges:
            from hotstove.team.exchange import at_end

            at_end(store, settings, run.row.project, run.row.machine)
        if store.claim(f"consolidation on {this_machine()}", time.time(), CONSOLIDATION_SECONDS):
            from hotstove.maintenance.consolidation import consolidate

            # A recording keeps its own time. A run without calls has none, so it makes nothing old.
            recorded_time = min(run.row.last_at, time.time()) if run.row.calls else 0.0
            consolidate(store, settings, None if run.live else recorded_time, in_a_hurry=True)
        else:
            from hotstove.maintenance.old_secrets import redact_old_rows
            from hotstove.skills.drafting import draft_after_run

            redact_old_rows(store, settings, seconds=0.5)
            draft_after_run(store, settings, self.id)
        self._conclude_trials()

    def _conclude_trials(self) -> None:
        if any(not skill.verdict for skill in self._store.skills.all("trial")):
            from hotstove.skills.life import conclude_trials

            conclude_trials(self._store, self._stored.context.settings)

    def user_turn(self) -> None:
        """Notes that a person has spoken. They may have changed anything, so this run's holds are released."""
        with self._store.transaction(self.id):
            run = self._stored.load()
            run.person_spoke()
            self._stored.save(run)

    def __enter__(self) -> Self:
        """Calls of `guarded` functions belong to this run until the block is left, which ends the run."""
        from hotstove._support import context_stack

        context_stack.push(self)
        return self

    def __exit__(self, *exception: object) -> None:
        from hotstove._support import context_stack

        context_stack.pop()
        self._end_quietly()

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *exception: object) -> None:
        from asyncio import to_thread

        from hotstove._support import context_stack

        context_stack.pop()
        await to_thread(self._end_quietly)

    def _end_quietly(self) -> None:
        try:
            self.end()
        except Exception as error:
            from hotstove.messages.fault_log import log_fault

            log_fault("the end of a run", error)


def current_run() -> Run | None:
    """The run of the innermost `with` block in this thread or task."""
    from hotstove._support import context_stack

    run = context_stack.top()
    return run if isinstance(run, Run) else None


def has_a_server(stored: StoredRun) -> bool:
    """Recorded calls, and a server's own, wait for `hotstove sync`."""
    return stored.context.live and bool(stored.context.settings.server)


def fetch_from_the_team(stored: StoredRun) -> str:
    """Renews the copy of the team's lessons. Returns a problem that a person must mend, or ""."""
    from hotstove.team.exchange import at_start

    row = stored.load().row
    return at_start(stored.store, stored.context.settings, row.project, row.machine)


def without_network(run: Run) -> Run:
    """The same run, but it never talks to the team's server. For a subagent, since a tool call waits for that."""
    quiet = Run(run._stored)
    quiet._exchanges = False
    return quiet


def has_call(run: Run, call_id: str) -> bool:
    """Whether a call with this id is recorded. For hotstove's own adapters."""
    run_id = run._stored.load().row.id
    return run._store.runs.find_call(run_id, as_label(call_id, "call_id") or "") is not None


def declared_tools(run: Run) -> "dict[str, Declaration]":
    """What `Memory.declare` was told about each tool. For hotstove's own adapters."""
    return run._stored.context.tools
