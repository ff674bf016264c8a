"""Makes what a person approved or taught on another machine apply here, after they import their whole store."""

import os
import time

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
    """Make it before the import, so that it can tell what the import added."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._projects = self._project_names()
        self._ids = {each.id for each in store.skills.all()} | {each.id for each in store.taught.all()}

    def adopt_machine_lessons(self) -> None:
        """Skills and lessons that were for another machine now apply to this one too."""
        store, machine = self._store, this_machine()
        for skill in store.skills.all("active"):
            causes = [each for each in causes_of(store, skill) if scope_column(each) == "machine"]
            met_here = all(store.exposures.concerns(each.id, "machine", machine) for each in causes)
            if skill.id not in self._ids and not met_here:
                store.skills.add_review(Review(skill.id, time.time(), "import", machine, ""))
        lessons = [each for each in store.taught.all() if each.machine]
        own = {each.text for each in lessons if each.machine == machine}
        for each in lessons:
            if each.id not in self._ids and each.status == "active" and each.text not in own:
                teaching.teach(
                    store, teaching.new_lesson(each.text, each.avoid, each.instead, machine=machine)
                )

    def adopt_project(self, here: Project, same_as: str | None) -> str | None:
        """A project without a remote is named by its path, which differs between machines.

        This renames `same_as` to `here`, or else the only imported path that ends in the same name, and returns it.
        """
        names = self._project_names()
        if same_as is not None and same_as not in names:
            raise InputError(f"the store and the export have no project `{same_as}`. Nothing was imported.")
        alike = [name for name in names - self._projects if short_name(name) == short_name(here.folder)]
        if (
            same_as is None
            and len(alike) == 1
            and is_absolute(alike[0])
            and os.path.exists(f"{here.root}/.git")
        ):
            same_as = alike[0]
        if same_as is None or same_as == here.name:
            return None
        rename_project(self._store, same_as, here.name, this_machine())
        self._store.projects.drop_former_name(same_as, this_machine())  # that path was not a folder here
        return same_as

    def missing_folders(self) -> list[str]:
        """The imported projects that are named by a path which this machine lacks."""
        added = self._project_names() - self._projects
        return sorted(name for name in added if is_absolute(name) and not os.path.isdir(name))

    def _project_names(self) -> set[str]:
        store = self._store
        written = {each.project for each in store.skills.all()} | {
            each.project for each in store.taught.all()
        }
        return {*store.projects.names(), *written} - {""}
