"""`Memory`: the object through which every use of hotstove starts."""

import os
from collections.abc import Callable, Iterable, Mapping

from hotstove._support.home import data_folder
from hotstove._support.light_typing import TYPE_CHECKING, Any, Self
from hotstove.errors import InputError
from hotstove.machine.projects import find_project, this_machine
from hotstove.pipeline.arguments import as_name
from hotstove.pipeline.context import Flag, MemoryContext
from hotstove.pipeline.stored_run import StoredRun
from hotstove.run import Path, Run
from hotstove.settings import Settings, settings_or_defaults
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.predictions.closeout import Closeout
    from hotstove.predictions.context import ProtocolContext
    from hotstove.predictions.observing import Observation
    from hotstove.predictions.predicting import Prediction
    from hotstove.predictions.remembering import Remembered

Packet = Mapping[str, Any] | str


class Memory:
    """A store of failures. One instance can be shared by threads, and survives a fork.

    Args:
        db: A SQLite file's path or a postgresql:// URL. The default is `HOTSTOVE_DB`, then the `db` setting,
            then a file in hotstove's data folder.
        live: Pass False for recorded calls. hotstove then ignores this machine's files, PATH and clock.
        wait: How many seconds to wait for another writer.
        on_flag: Is called with a `Flag` whenever an agent repeats a held call, which scores 0.0.
    """

    def __init__(
        self,
        db: Path | None = None,
        live: bool = True,
        *,
        wait: float = 30.0,
        on_flag: Callable[[Flag], object] | None = None,
    ) -> None:
        settings = settings_or_defaults("")
        store = Store(os.fspath(db or store_location(settings)), wait)
        self._context = MemoryContext(store, settings, live, {}, on_flag)

    def run(
        self, run_id: str, project: str | None = None, machine: str | None = None, *, cwd: Path | None = None
    ) -> Run:
        """Returns the `Run` with this id. It is new unless the store already has it.

        Args:
            run_id: Any text that names one agent's work on one task. The same id in two projects is two runs.
            project: The project's name. A live memory takes the repository around `cwd` by default.
            machine: The machine that the calls run on. The default is this one.
            cwd: The folder that the run began in.
        """
        return Run(StoredRun(self._context, run_id, project, machine, cwd))

    def declare(
        self,
        tool: str,
        *,
        reads: bool = False,
        fails_if: Callable[[Any], object] | None = None,
        retry_when: str | dict[str, Any] | None = None,
    ) -> None:
        """Tells hotstove what it cannot see about one of your tools.

        Args:
            tool: The tool's name.
            reads: True if the tool changes nothing.
            fails_if: A function of the tool's result that returns true if the result is a failure.
            retry_when: What must change before a failed call is tried again: a sentence, or a mapping with
                one of the keys `tool`, `wait`, `exists`, `changed`, `program` and `variable`.
        """
        from hotstove.guard.declarations import declaration

        self._context.tools[as_name(tool, "tool")] = declaration(reads, fails_if, retry_when)

    def teach(
        self,
        text: str,
        *,
        avoid: str | Iterable[str] = (),
        use: str = "",
        scope: str = "project",
        project: str | None = None,
        by_agent: bool = False,
    ) -> str:
        """Adds a lesson that the next run is told, and returns its id.

        Args:
            text: What an agent should know, such as "This repository uses pnpm."
            avoid: Commands or tool names. Their calls are held.
            use: What to use instead.
            scope: "project", or "machine" for every project on this machine.
            project: The project's name. The default is the repository around the working directory.
            by_agent: True if the words come from an agent. The lesson then waits for a person's review.
        """
        from hotstove.lessons import teaching

        if scope not in ("project", "machine"):
            raise InputError('`scope` must be "project" or "machine"')
        name = find_project(os.getcwd()).name if project is None else as_name(project, "project")
        lesson = teaching.new_lesson(
            text, avoid, use, project=name if scope == "project" else "", machine=this_machine()
        )
        return (teaching.propose if by_agent else teaching.teach)(self._context.store, lesson).id

    def retry(self, hold_id: str, why: str, times: int = 1, *, by_agent: bool = False) -> None:
        """Lets a held call run again in its run.

        Args:
            hold_id: The `id` of the `Decision` that held the call.
            why: Why another try could end differently.
            times: How many more times the call may run.
            by_agent: True if the agent asks, and not a person. An agent gets three retries in a run.
        """
        from hotstove.guard.retries import grant

        grant(self._context.store, as_name(hold_id, "hold_id"), why, times, "agent" if by_agent else "person")

    def predict(self, packet: Packet, *, run_checks: bool = True) -> "Prediction":
        """Stores a prediction, and returns a `Prediction` that says whether to go on with its action.

        Args:
            packet: The prediction packet, as a mapping or as YAML or JSON text.
            run_checks: Pass False for a packet from someone who may not run commands on this machine.
        """
        from hotstove.predictions import packets, predicting

        context = protocol_context(self, run_checks)
        prediction = predicting.predict(context, packets.read_prediction(packet))
        self._context.report_flags(context.flags)
        return prediction

    def observe(
        self, packet: Packet, *, prediction: Packet | None = None, run_checks: bool = True
    ) -> "Observation":
        """Compares a run with its prediction. Returns an `Observation`, which says whether it `needs_memory`.

        Args:
            packet: The observation packet, as a mapping or as YAML or JSON text.
            prediction: The prediction packet again. Pass it to run its checks: stored checks are never run.
            run_checks: Pass False for a packet from someone who may not run commands on this machine.
        """
        from hotstove.predictions import observing, packets

        context = protocol_context(self, run_checks)
        again = None if prediction is None else packets.read_prediction(prediction)
        observation = observing.observe(context, packets.read_observation(packet), again)
        self._context.report_flags(context.flags)
        return observation

    def remember(self, packet: Packet) -> "Remembered":
        """Writes the failure memory of an observed run, and returns it as a `Remembered`.

        Args:
            packet: The memory packet, as a mapping or as YAML or JSON text.
        """
        from hotstove.predictions import packets, remembering

        return remembering.remember(protocol_context(self), packets.read_memory(packet))

    def met(self, memory_id: str, evidence: str) -> None:
        """States that a written memory's retry condition is met. That allows one more try.

        Args:
            memory_id: The `id` that `remember` returned.
            evidence: How you know, such as "ls shows no deploy.lock".
        """
        from hotstove.predictions.statements import state_met

        state_met(protocol_context(self), as_name(memory_id, "memory_id"), evidence)

    def decide(self, run_or_memory_id: str, decision: str, why: str) -> None:
        """Records an operator's decision about a held action.

        Args:
            run_or_memory_id: The run of a held prediction, or the id of a written memory.
            decision: "allow" for one more try, "deny" to refuse it, or "drop" to drop the memory.
            why: The reason for the decision.
        """
        from hotstove.predictions.statements import decide_as_operator

        decide_as_operator(
            protocol_context(self), as_name(run_or_memory_id, "run_or_memory_id"), decision, why
        )

    def closeout(self, run_id: str, lang: str = "en") -> "Closeout":
        """Returns the `Closeout` of a predicted run. Its `text` sums up what was predicted, seen and remembered.

        Args:
            run_id: The `run_id` of the prediction.
            lang: The language of the text.
        """
        from hotstove.predictions.closeout import close_out

        return close_out(protocol_context(self), as_name(run_id, "run_id"), lang)

    def close(self) -> None:
        """Closes the connection to the store."""
        self._context.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def context_of(memory: Memory) -> MemoryContext:
    """For hotstove's own entry points. Like the two functions below, it is not public."""
    return memory._context


def store_location(settings: Settings) -> str:
    return os.environ.get("HOTSTOVE_DB") or settings.db or os.path.join(data_folder(), "hotstove.db")


def store_of(memory: Memory) -> Store:
    return memory._context.store


def protocol_context(memory: Memory, run_checks: bool = False) -> "ProtocolContext":
    from hotstove.predictions.context import ProtocolContext

    context = memory._context
    return ProtocolContext(context.store, context.settings, context.live, run_checks)
