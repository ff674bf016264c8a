"""`Run`: one agent's way through the loop of briefing, check and record."""

import os
import time

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple, Self
from hotstove.calls.action import as_arguments, named_directory
from hotstove.calls.paths import is_absolute, resolve
from hotstove.calls.records import Outcome
from hotstove.guard.decisions import Decision, decide, hold_id
from hotstove.machine.projects import find_project, find_repository, this_machine
from hotstove.pipeline.analysing import analyse_action, analyse_calls
from hotstove.pipeline.arguments import as_exit_code, as_folder, as_label, as_name, as_output, as_time
from hotstove.pipeline.checking import check_call
from hotstove.pipeline.recording import record_calls
from hotstove.runs.active_run import ActiveRun
from hotstove.runs.calls import AnalysedCall, Report
from hotstove.settings import Settings, settings_or_defaults
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow

if TYPE_CHECKING:
    from datetime import datetime

    from hotstove.guard.declarations import Declaration
    from hotstove.lessons.briefing import Briefing
    from hotstove.memory import Memory

Path = str | os.PathLike[str]

CONSOLIDATION_SECONDS = 3600


class Result(NamedTuple):
    """What was made of a recorded call."""

    cause: Cause | None = None
    advice: str = ""


class Run:
    """One agent's work on one task. Get one from `Memory.run`."""

    def __init__(
        self, memory: "Memory", run_id: str, project: str | None, machine: str | None, cwd: Path | None
    ) -> None:
        self.id = as_name(run_id, "run_id")
        self._memory = memory
        self._store = memory._store
        self._project = None if project is None else as_name(project, "project", empty=True)
        self._machine = this_machine() if machine is None else as_name(machine, "machine", empty=True)
        self._start = as_folder(cwd)
        self._settings_at: tuple[str, Settings] = ("", memory._settings)

    def briefing(self) -> "Briefing":
        """What to tell the agent before its first call."""
        from hotstove.lessons.briefing import compose
        from hotstove.lessons.reminders import reminders_of

        row = self._load()
        self._look_at_trials(self._settings(row))  # the run before may not have said that it ended
        briefing, lessons = compose(self._store, self._settings(row), row, self._memory._live)
        with self._store.transaction(self.id):
            run = load_run(self)
            run.state.reminders = reminders_of(lessons)
            run.save()
            for cause_id in briefing.causes:
                self._store.runs.mention(self.id, cause_id, "briefing", row.calls)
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
        """Whether a call should run. Checking one `call_id` again gives the same hold, and counts once."""
        tool, directory, when = as_name(tool, "tool"), as_folder(cwd), as_time(at)
        with self._store.transaction(self.id):
            run = load_run(self, input, directory)
            action = analyse_action(run.row, tool, input, directory)
            if declared := self._memory._tools.get(tool):
                action = declared.applied_to(action)
            now = time.time() if when is None and run.live else when
            decision = check_call(run, action, now, as_label(call_id, "call_id"))
            run.save()
        self._memory._flag(run.flags)
        return decision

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
    ) -> Result:
        """Learns from a call that has run. `ok` is what the host reported.

        A call is recorded once per `call_id`. Calls that share a `turn` were issued together.
        """
        declared = self._memory._tools.get(as_name(tool, "tool"))
        if ok and declared and declared.fails_if:
            ok = not declared.fails_if(output)
        outcome = Outcome(bool(ok), as_exit_code(exit_code), as_output(output))
        when = as_time(at)
        labels = as_label(call_id, "call_id"), as_label(turn, "turn")
        report = Report(
            as_name(tool, "tool"),
            input,
            as_folder(cwd),
            outcome,
            when,
            *labels,
            declared=declared.applied_to if declared else None,
        )
        store = self._store
        with store.transaction(self.id):
            if report.call_id and (known := store.runs.find_call(self.id, report.call_id)):
                return Result(store.causes.get(known.cause_id) if known.cause_id else None)
            run = load_run(self, input, report.cwd)
            if when is None and run.live:
                report = report._replace(at=time.time())
            (analysed,) = analyse_calls(run.row, [report])
            cause, event = record_calls(run, [analysed])[0]
            advice = _advice(run, analysed, cause, event) if cause else ""
            run.save()
        return Result(cause, advice)

    def end(self) -> None:
        """Notes that the run is over, or resting. It is the time for drafts, verdicts and, when due, upkeep."""
        store, settings = self._store, self._settings(self._load())
        if store.claim(f"consolidation on {this_machine()}", time.time(), CONSOLIDATION_SECONDS):
            from hotstove.maintenance.consolidation import consolidate

            consolidate(store, settings)
        else:
            from hotstove.skills.drafting import draft_after_run

            draft_after_run(store, settings, self.id)
        self._look_at_trials(settings)

    def _look_at_trials(self, settings: Settings) -> None:
        if any(not skill.verdict for skill in self._store.skills.all("trial")):
            from hotstove.skills.life import conclude_trials

            conclude_trials(self._store, settings)

    def user_turn(self) -> None:
        """Notes that a person has spoken, and may have changed anything."""
        with self._store.transaction(self.id):
            run = load_run(self)
            run.person_spoke()
            run.save()

    def __enter__(self) -> Self:
        """Calls of `guarded` functions belong to this run until the block is left, which ends it."""
        from hotstove.current import enter

        enter(self)
        return self

    def __exit__(self, *exception: object) -> None:
        from hotstove.current import end_quietly, leave

        leave()
        end_quietly(self)

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, *exception: object) -> None:
        from asyncio import to_thread

        from hotstove.current import end_quietly, leave

        leave()
        await to_thread(end_quietly, self)

    def _load(self, directory: str = "") -> RunRow:
        """The stored run. Until it has made a call, the call at hand may still show where it is."""
        run = self._store.runs.get(self.id)
        if run and (not is_absolute(directory) or (run.calls and run.root)):
            return run
        project, root = self._place(directory if is_absolute(directory) else "")
        if run is None:
            now = time.time()
            return RunRow(self.id, project, self._machine, root, now, now)
        return run._replace(project=run.project if run.calls else project or run.project, root=root)

    def _place(self, directory: str) -> tuple[str, str]:
        """The run's project, and the top folder of its copy of that."""
        start = self._start or directory
        if not self._memory._live:
            return self._project or "", resolve(start)
        if self._project is not None:
            if not start and os.path.isabs(self._project) and os.path.isdir(self._project):
                start = self._project
            return self._project, find_project(start).root if start else ""
        if self._start:
            found = find_project(os.path.abspath(self._start))
        else:
            found = find_repository(directory) or find_project(_working_directory())
        return found.name, found.root

    def _settings(self, run: RunRow) -> Settings:
        if self._memory._live and run.root != self._settings_at[0]:
            self._settings_at = (run.root, settings_or_defaults(run.root))
        return self._settings_at[1]


def _advice(run: ActiveRun, analysed: AnalysedCall, cause: Cause, breaker_event: str) -> str:
    lines = []
    if not cause.ignored and run.settings.mode != "observe":
        from hotstove.lessons.reminders import advice_after

        lines.append(advice_after(run, analysed.action, cause))
    if breaker_event:
        from hotstove.guard.reasons import breaker_notice

        notice = Decision("advise", breaker_notice(run, breaker_event), hold_id(run, "breaker"))
        lines.append(decide(run, "breaker", notice, analysed.text, analysed.report.at).reason)
    return "\n".join(filter(None, lines))


def _working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


def load_run(run: Run, input: object = None, cwd: str = "") -> ActiveRun:
    """For hotstove's own doors, inside a transaction. `input` and `cwd` are those of the call at hand."""
    row = run._load(cwd or named_directory(as_arguments(input)))
    return ActiveRun(run._store, row, run._settings(row), run._memory._live)


def declared_tools(run: Run) -> "dict[str, Declaration]":
    """For hotstove's own adapters."""
    return run._memory._tools
