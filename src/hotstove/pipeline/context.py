"""What all the runs of one `Memory` share."""

from collections.abc import Callable

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.settings import Settings
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.guard.declarations import Declaration
    from hotstove.store.decisions import DecisionRow


class Flag(NamedTuple):
    """A score of 0.0: hotstove held a call, and the agent repeated it although nothing had changed."""

    run_id: str
    id: str  # of the hold
    call: str
    reason: str


class MemoryContext(NamedTuple):
    store: Store
    settings: Settings  # the user's, without those of any project
    live: bool  # False for recorded calls, about which this machine's files and clock say nothing
    tools: "dict[str, Declaration]"
    on_flag: Callable[[Flag], object] | None

    def report_flags(self, decisions: "list[DecisionRow]") -> None:
        """Logs each decision that scored 0.0, and passes it to `on_flag`. Call it after they are stored."""
        for row in decisions:
            import logging

            log = logging.getLogger("hotstove")
            log.warning(
                "no_repeat_failed_action 0.0: run %s repeated %r after hold %s", row.run_id, row.call, row.id
            )
            try:
                if self.on_flag:
                    self.on_flag(Flag(row.run_id, row.id, row.call, row.reason))
            except Exception:
                log.exception("on_flag raised")
