"""Loads and saves one run, and works out the project of a new one."""

import os
import time

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.action import as_arguments, named_directory
from hotstove.calls.digest import digest
from hotstove.calls.paths import is_absolute, resolve
from hotstove.machine.projects import find_project, find_repository, this_machine
from hotstove.pipeline.arguments import as_folder, as_name
from hotstove.pipeline.context import MemoryContext
from hotstove.runs.active_run import ActiveRun, MustLearnFirst, RunState
from hotstove.settings import Settings, settings_or_defaults
from hotstove.store.runs import RunRow

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

LEARNING_SECONDS = 2.0  # on a busy machine, a hook must still have time to store its event


def id_apart(taken: str, *differences: str) -> str:
    """The id for a run whose own id another run has. The library and the team's server must make the same one."""
    return f"{taken[:900]}~{digest(*differences, size=6)}"


def guessed_row(run_id: str, project: str | None, start: str, live: bool) -> RunRow:
    """The project and root of a run that began in `start`, as far as they can be told without the store."""
    if not (live and start):
        return RunRow(run_id, project or "", "", resolve(start), 0, 0)
    found = find_project(os.path.abspath(start))
    return RunRow(run_id, found.name if project is None else project, "", found.root, 0, 0)


class StoredRun:
    """A run's row in the store. The row need not exist yet: the first `save` makes it.

    If another project has the id `ci`, this run is stored as `ci~3fa85f64c2d1`. So read `id` after `load`.
    """

    def __init__(
        self, context: MemoryContext, run_id: str, project: str | None, machine: str | None, cwd: object
    ) -> None:
        self.id = self._given_id = as_name(run_id, "run_id")
        self.context = context
        self.store = context.store
        self._project = None if project is None else as_name(project, "project", empty=True)
        self._machine = this_machine() if machine is None else as_name(machine, "machine", empty=True)
        self._states_a_machine = bool(machine)
        self._start = as_folder(cwd)
        self._settings_at: tuple[str, Settings] = ("", context.settings)
        self._last_row: RunRow | None = None
        self._is_locked = False
        self.gains_a_place = False  # its stored calls lack the project or machine that is now stated

    def load(self, input: object = None, cwd: str = "") -> ActiveRun:
        """To change the run, load and save it in one transaction.

        `input` and `cwd` are those of the call at hand. They show the project of a run that has none yet.
        """
        row = self._row(cwd or named_directory(as_arguments(input)))
        return ActiveRun(self.store, row, self._settings(row.root), self.context.live)

    def change(self, step: "Callable[[ActiveRun], T]", input: object, cwd: str) -> "T":
        """Loads the run and calls `step`, which saves it, in one transaction.

        If the step needs lessons that are not yet learnt, it is undone, and taken again after the learning. Learning
        within it would keep other writers waiting, and on PostgreSQL it could deadlock with them.
        """
        try:
            with self.store.transaction(self.id):
                run = self.load(input, cwd)
                run.learning = "outside"
                return step(run)
        except MustLearnFirst as need:
            from hotstove.lessons.choosing import learn_from_other_runs

            learn_from_other_runs(self.store, need.run, LEARNING_SECONDS)
        with self.store.transaction(self.id):
            run = self.load(input, cwd)
            run.learning = "done"
            return step(run)

    def expected_row(self, input: object, cwd: str) -> RunRow:
        """The row as `load` will probably find it, so that a call can be analysed before the store is locked.

        A database across a network is not asked. A wrong guess costs little there, since each run has its own lock.
        """
        directory = cwd or named_directory(as_arguments(input))
        if not ((row := self._last_row) and row.calls and row.root):
            if self.store.database.is_local:
                row = self._row(directory)
            else:
                start = self._start or (directory if is_absolute(directory) else "")
                row = guessed_row(self.id, self._project, start, self.context.live)
        self._settings(row.root)  # which reads files
        return row

    def save(self, run: ActiveRun) -> None:
        if self.gains_a_place:
            self.store.projects.place_run(run.row.id, run.row.project, run.row.machine)
            self.gains_a_place = False
        run.save()
        self._last_row = run.row

    def last_state(self) -> RunState:
        """The state as this object last loaded or saved it. It reads the store only if it has done neither."""
        row = self._last_row = self._last_row or self._find()
        return RunState.load(row.state if row else "{}")

    def locked(self) -> "LockedRun":
        """A transaction in which several loads and saves read the row only once. For one thread only."""
        return LockedRun(self)

    def _row(self, directory: str) -> RunRow:
        row = self._last_row = (self._is_locked and self._last_row) or self._find()
        if row and ((self._project and not row.project) or (self._states_a_machine and not row.machine)):
            row = row._replace(project=row.project or self._named(), machine=row.machine or self._machine)
            self.gains_a_place = row.calls > 0
        if row and (not is_absolute(directory) or (row.calls and row.root)):
            return row
        project, root = self._project_and_root(directory if is_absolute(directory) else "")
        if row is None:
            now = time.time()
            return RunRow(self.id, project, self._machine, root, now, now)
        return row._replace(project=row.project if row.calls else project or row.project, root=root)

    def _find(self) -> RunRow | None:
        """The run's row, which is never that of a project other than the stated one."""
        row = self.store.runs.get(self.id)
        if not self._project or self.id != self._given_id:
            return row
        if row and (row.project == self._project or row.project == self._named()):
            return row
        own_id = id_apart(self.id, self.id, self._project)
        if not self.store.runs.get(own_id):
            if row is None or not row.project:
                return row
            if (
                not row.calls
                and self.context.live
                and row.root
                and find_project(row.root).name == row.project
            ):
                return row._replace(project=self._named())  # it was only named after its folder
        self.id = own_id
        with self.store.transaction(own_id):  # the lock lasts as long as the caller's transaction
            return self.store.runs.get(own_id)

    def _named(self) -> str:
        """The stated project. Only a folder or a remote's address can be a project's former name."""
        named = self._project or ""
        return self.store.projects.current_name(named, self._machine) if "/" in named else named

    def _project_and_root(self, directory: str) -> tuple[str, str]:
        """The run's project, and the top folder of the copy that the run works in."""
        start = self._start or directory
        named = self._named()
        if not self.context.live:
            return named, resolve(start)
        if self._project is not None:
            if not start and os.path.isabs(self._project) and os.path.isdir(self._project):
                start = self._project
            return named, find_project(start).root if start else ""
        from hotstove.pipeline.projects import adopt_former_names

        if self._start:
            found = find_project(os.path.abspath(self._start))
        else:
            found = find_repository(directory) or find_project(_working_directory())
        adopt_former_names(self.store, found, self._machine)
        return found.name, found.root

    def _settings(self, root: str) -> Settings:
        if self.context.live and root != self._settings_at[0]:
            self._settings_at = (root, settings_or_defaults(root))
        return self._settings_at[1]


class LockedRun:
    """While the transaction lasts no other process can change the row, so the last one read stays true."""

    def __init__(self, stored: StoredRun) -> None:
        self._stored = stored
        self._transaction = stored.store.transaction(stored.id)

    def __enter__(self) -> None:
        self._transaction.__enter__()
        self._stored._last_row, self._stored._is_locked = None, True

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, _: object) -> None:
        self._stored._is_locked = False
        if error is not None:
            self._stored._last_row = None  # what was saved is about to be undone
        self._transaction.__exit__(kind, error, None)


def _working_directory() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""
