"""`Memory`: the one way in."""

import os
from collections.abc import Callable, Mapping

from hotstove._support.home import data_folder
from hotstove._support.light_typing import TYPE_CHECKING, Any, NamedTuple, Self
from hotstove.pipeline.arguments import as_name
from hotstove.run import Path, Run
from hotstove.settings import settings_or_defaults
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.guard.declarations import Declaration
    from hotstove.predictions.closeout import Closeout
    from hotstove.predictions.context import ProtocolContext
    from hotstove.predictions.observing import Observation
    from hotstove.predictions.predicting import Prediction
    from hotstove.predictions.remembering import Remembered
    from hotstove.store.decisions import DecisionRow

Packet = Mapping[str, Any] | str


class Flag(NamedTuple):
    """A score of 0.0: an agent repeated a failed action in the same state, after it was told."""

    run_id: str
    id: str  # of the hold
    call: str
    reason: str


class Memory:
    """A store of failures. One instance can be shared by threads, and survives a fork.

    `db` is a SQLite file's path or a postgresql:// URL. With `live=False` the calls are a recording, so this machine's files, PATH
    and clock say nothing about them. `wait` is how many seconds to wait for another writer. `on_flag`
    hears of each score of 0.0.
    """

    def __init__(
        self,
        db: Path | None = None,
        live: bool = True,
        *,
        wait: float = 30.0,
        on_flag: Callable[[Flag], object] | None = None,
    ) -> None:
        self._on_flag = on_flag
        self._live = live
        self._tools: dict[str, Declaration] = {}
        self._settings = settings_or_defaults("")
        location = db or os.environ.get("HOTSTOVE_DB") or self._settings.db
        self._store = Store(os.fspath(location or os.path.join(data_folder(), "hotstove.db")), wait)

    def run(
        self, run_id: str, project: str | None = None, machine: str | None = None, *, cwd: Path | None = None
    ) -> Run:
        """A new run, or the stored one with that id. `cwd` is where it began."""
        return Run(self, run_id, project, machine, cwd)

    def declare(
        self,
        tool: str,
        *,
        reads: bool = False,
        fails_if: Callable[[Any], object] | None = None,
        retry_when: str | dict[str, Any] | None = None,
    ) -> None:
        """Says that a tool only reads, which of its results are failures, and what must change before a retry."""
        from hotstove.guard.declarations import declaration

        self._tools[as_name(tool, "tool")] = declaration(reads, fails_if, retry_when)

    def retry(self, hold_id: str, why: str, times: int = 1, *, by_agent: bool = False) -> None:
        """Lets a held call run `times` more times in its run. An agent's own retries have a budget."""
        from hotstove.guard.retries import grant

        grant(self._store, as_name(hold_id, "hold_id"), why, times, "agent" if by_agent else "person")

    def predict(self, packet: Packet, *, run_checks: bool = True) -> "Prediction":
        """Says whether to go on with an action. A packet is a mapping, or its YAML or JSON text.

        Pass `run_checks=False` for a packet from someone who may not run commands on this machine.
        """
        from hotstove.predictions import packets, predicting

        context = protocol_context(self, run_checks)
        prediction = predicting.predict(context, packets.read_prediction(packet))
        self._flag(context.flags)
        return prediction

    def observe(
        self, packet: Packet, *, prediction: Packet | None = None, run_checks: bool = True
    ) -> "Observation":
        """Compares a run with its prediction. That packet's checks run only if it is passed again."""
        from hotstove.predictions import observing, packets

        context = protocol_context(self, run_checks)
        again = None if prediction is None else packets.read_prediction(prediction)
        observation = observing.observe(context, packets.read_observation(packet), again)
        self._flag(context.flags)
        return observation

    def remember(self, packet: Packet) -> "Remembered":
        """Writes the failure memory of an observed run."""
        from hotstove.predictions import packets, remembering

        return remembering.remember(protocol_context(self), packets.read_memory(packet))

    def met(self, memory_id: str, evidence: str) -> None:
        """States that a written memory's retry condition is met, which covers one more try."""
        from hotstove.predictions.statements import state_met

        state_met(protocol_context(self), as_name(memory_id, "memory_id"), evidence)

    def decide(self, run_or_memory_id: str, decision: str, why: str) -> None:
        """Records an operator's decision: `allow` one more try, `deny` it, or `drop` the memory."""
        from hotstove.predictions.statements import decide_as_operator

        decide_as_operator(
            protocol_context(self), as_name(run_or_memory_id, "run_or_memory_id"), decision, why
        )

    def closeout(self, run_id: str, lang: str = "en") -> "Closeout":
        from hotstove.predictions.closeout import close_out

        return close_out(protocol_context(self), as_name(run_id, "run_id"), lang)

    def _flag(self, rows: "list[DecisionRow]") -> None:
        for row in rows:
            self._report(Flag(row.run_id, row.id, row.call, row.reason))

    def _report(self, flag: Flag) -> None:
        import logging

        log = logging.getLogger("hotstove")
        log.warning(
            "no_repeat_failed_action 0.0: run %s repeated %r after hold %s", flag.run_id, flag.call, flag.id
        )
        try:
            if self._on_flag:
                self._on_flag(flag)
        except Exception:
            log.exception("on_flag raised")

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def store_of(memory: Memory) -> Store:
    """For hotstove's own commands and pages. The store is no part of the public interface."""
    return memory._store


def protocol_context(memory: Memory, run_checks: bool = False) -> "ProtocolContext":
    """For hotstove's own doors onto the protocol."""
    from hotstove.predictions.context import ProtocolContext

    return ProtocolContext(memory._store, memory._settings, memory._live, run_checks)
