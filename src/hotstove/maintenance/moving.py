"""Makes what a person approved or taught on another machine apply here, after they import their whole store."""

import os
import time

from hotstove.calls.digest import digest
from hotstove.calls.paths import is_absolute
from hotstove.errors import InputError
from hotstove.lessons import teaching
from hotstove.lessons.delivery import scope_column
from hotstove.lessons.renaming import rename_project
from hotstove.machine.projects import Project, short_name, this_machine
from hotstove.skills.recurrence import causes_of
from hotstove.store.skills import Review
from hotstove.store.store import Store


class Move:
    """Make it before the import, so that it can tell what the import adds. Call `finish` afterwards.

    It notes that in the store, so that an import which was cut short ends in the same way when it is repeated.
    """

    def __init__(self, store: Store, export: Store, same_as: str | None) -> None:
        """`same_as` is the export's name for the project that the person is in, if they gave it."""
        self._store, self._same_as = store, same_as
        projects, exported = _project_names(store), _project_names(export)
        if same_as is not None and same_as not in projects | exported:
            raise InputError(f"the store and the export have no project `{same_as}`. Nothing was imported.")
        new = (exported - projects) | (_lesson_ids(export) - _lesson_ids(store))
        self._brought = store.tables.note_brought(set(map(digest, new)))

    def finish(self, here: Project) -> str | None:
        """Returns the name that `here` had in the export, if that was another."""
        with self._store.transaction():
            self._adopt_machine_lessons()
            renamed = self._adopt_project(here)
            self._store.tables.clear_brought()
        return renamed

    def _is_new(self, name: str) -> bool:
        return digest(name) in self._brought

    def _adopt_machine_lessons(self) -> None:
        """Skills and lessons that were for another machine now apply to this one too."""
        store, machine = self._store, this_machine()
        for skill in store.skills.all("active"):
            causes = [each for each in causes_of(store, skill) if scope_column(each) == "machine"]
            met_here = all(store.exposures.concerns(each.id, "machine", machine) for each in causes)
            if self._is_new(skill.id) and not met_here:
                store.skills.add_review(Review(skill.id, time.time(), "import", machine, ""))
        lessons = [each for each in store.taught.all() if each.machine]
        own = {each.text for each in lessons if each.machine == machine}
        for each in lessons:
            if self._is_new(each.id) and each.status == "active" and each.text not in own:
                teaching.teach(
                    store, teaching.new_lesson(each.text, each.avoid, each.instead, machine=machine)
                )

    def _adopt_project(self, here: Project) -> str | None:
        """A project without a remote is named by its path, which differs between machines.

        This renames `same_as` to `here`, or else the only imported path that ends in the same name, and returns it.
        """
        names, same_as = _project_names(self._store), self._same_as
        alike = [name for name in filter(self._is_new, names) if short_name(name) == short_name(here.folder)]
        if (
            same_as is None
            and len(alike) == 1
            and is_absolute(alike[0])
            and os.path.exists(f"{here.root}/.git")
        ):
            same_as = alike[0]
        if same_as is None or same_as not in names or same_as == here.name:
            return None
        rename_project(self._store, same_as, here.name, this_machine())
        self._store.projects.drop_former_name(same_as, this_machine())  # that path was not a folder here
        return same_as

    def missing_folders(self) -> list[str]:
        """The imported projects that are named by a path which this machine lacks."""
        added = filter(self._is_new, _project_names(self._store))
        return sorted(name for name in added if is_absolute(name) and not os.path.isdir(name))


def _project_names(store: Store) -> set[str]:
    written = {each.project for each in store.skills.all()} | {each.project for each in store.taught.all()}
    return {*store.projects.names(), *written} - {""}


def _lesson_ids(store: Store) -> set[str]:
    return {each.id for each in store.skills.all()} | {each.id for each in store.taught.all()}
