"""What the three stages share: finding a packet's project, loading its run, and storing its packets."""

import json
import os
import time
from typing import Any, NamedTuple

from hotstove.calls.records import Action
from hotstove.errors import InputError
from hotstove.machine.projects import find_project, this_machine
from hotstove.messages.wording import code
from hotstove.pipeline.analysing import analyse_action
from hotstove.pipeline.projects import adopt_former_names
from hotstove.privacy.redact import redact_value
from hotstove.privacy.terminal import plain
from hotstove.runs.active_run import ActiveRun
from hotstove.settings import Settings
from hotstove.store.archive import PacketKind, PredictionRow
from hotstove.store.decisions import DecisionRow
from hotstove.store.memories import FailureMemory
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

Body = dict[str, Any]
LOCK = "protocol"


class Repo(NamedTuple):
    key: str  # the same for every spelling of the repository that hotstove can recognise
    project: str  # the project in which hooks will hold the packet's command
    root: str


class ProtocolContext:
    """The store and settings for one request.

    With `live`, hotstove may inspect this machine. With `runs_checks` it also runs a packet's checks, which
    only a local caller may ask for.
    """

    def __init__(self, store: Store, settings: Settings, live: bool, runs_checks: bool) -> None:
        self.store, self.settings, self.live = store, settings, live
        self.runs_checks = runs_checks and live
        self.flags: list[DecisionRow] = []

    def find_repo(self, repo: str) -> Repo:
        """Work out which project a packet's `repo` means. It may be a folder, a name or an address."""
        here = find_project(os.getcwd()) if self.live else None
        if here:
            adopt_former_names(self.store, here, this_machine())
        if here and os.path.isdir(folder := os.path.expanduser(repo)) and not _is_name_of(repo, here.name):
            here = find_project(os.path.abspath(folder))
            adopt_former_names(self.store, here, this_machine())
            return Repo(here.name, here.name, here.root)
        if here and (_is_name_of(repo, here.name) or _is_name_of(repo, here.folder)):
            return Repo(here.name, here.name, here.root)
        known = self.store.runs.projects()
        named = [repo] if repo in known else [project for project in known if _is_name_of(repo, project)]
        if len(named) == 1:
            return Repo(named[0], named[0], "")
        return Repo(repo.casefold(), here.name, here.root) if here else Repo(repo.casefold(), repo, "")

    def load_run(self, run_id: str, repo: Repo | None = None) -> ActiveRun:
        row = self.store.runs.get(run_id)
        if repo and not (row and row.calls):
            now = time.time()
            row = RunRow(
                run_id,
                repo.project,
                this_machine() if self.live else "",
                repo.root,
                now,
                now,
                state=row.state if row else "{}",
            )
        assert row is not None
        # The `mode` setting only softens hooks. A caller of the protocol has asked for the real answer.
        return ActiveRun(self.store, row, self.settings._replace(mode="enforce"), self.live)

    def save_run(self, run: ActiveRun) -> None:
        run.save()
        self.flags += run.flags

    def action_of(self, run: ActiveRun, command: str) -> Action:
        return analyse_action(
            run.row, "bash", {"command": command}, os.getcwd() if self.live and run.row.root else ""
        )

    def require_prediction(self, run_id: str, stage: str) -> PredictionRow:
        if row := self.store.archive.prediction(run_id):
            return row
        raise InputError(
            f"`run_id` {code(run_id)} has no prediction, so there is nothing {stage}. Predict first, as in "
            "`hotstove predict prediction.yaml`, and use that packet's `run_id`."
        )

    def memory(self, memory_id: str) -> FailureMemory:
        memory = self.store.memories.get(plain(memory_id))
        if memory is None or memory.origin == "automatic":
            raise InputError(
                f"no written failure memory has the id {code(memory_id)}. `hotstove runs` lists them."
            )
        return memory

    def add_packet(self, run_id: str, kind: PacketKind, body: Body) -> None:
        self.store.archive.append(run_id, kind, time.time(), json.dumps(cleaned(body)))

    def latest(self, run_id: str, kind: PacketKind) -> Body:
        """Return the run's latest packet of this kind, or {} if it has none."""
        found = [row for row in self.store.archive.packets(run_id) if row.kind == kind]
        return json.loads(found[-1].body) if found else {}


def cleaned(value: Any) -> Any:
    """Return a copy of JSON-like data without terminal escapes and secrets."""

    def as_plain(each: Any) -> Any:
        if isinstance(each, dict):
            return {plain(str(name)): as_plain(inner) for name, inner in each.items()}
        if isinstance(each, list | tuple):
            return [as_plain(inner) for inner in each]
        return each if each is None or isinstance(each, int | float) else plain(str(each))

    return redact_value(as_plain(value))


def _is_name_of(repo: str, project: str) -> bool:
    """Whether `repo` is the project's name or address, or the end of it."""
    repo = (
        repo.casefold()
        .rpartition("://")[2]
        .rpartition("@")[2]
        .replace(":", "/")
        .removesuffix(".git")
        .strip("/")
    )
    return bool(repo) and f"/{project.casefold()}".endswith(f"/{repo}")
