"""The store: one object with a part for each group of tables."""

import os
from functools import cached_property

from hotstove._support.home import data_folder
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.errors import StoreError, needs_extra
from hotstove.store.causes import Causes
from hotstove.store.database import Database
from hotstove.store.memories import Memories
from hotstove.store.migrations import migrate
from hotstove.store.runs import Runs
from hotstove.store.taught import TaughtLessons

if TYPE_CHECKING:
    from hotstove.store.archive import Archive
    from hotstove.store.decisions import Decisions
    from hotstove.store.exposures import Exposures
    from hotstove.store.forgetting import Forgetting
    from hotstove.store.goals import Goals
    from hotstove.store.history import History
    from hotstove.store.lessons import LessonReviews
    from hotstove.store.over_time import OverTime
    from hotstove.store.overview import Overview
    from hotstove.store.projects import Projects
    from hotstove.store.skills import Skills
    from hotstove.store.tables import Tables
    from hotstove.store.team import Team


class Store:
    """Parts that a tool call does not need are imported when first used."""

    def __init__(self, location: str, wait: float) -> None:
        self.database = open_database(location, wait)
        self.aside_folder = aside_folder(location)
        try:
            migrate(self.database, opened_as=(location, wait))
        except BaseException:
            self.database.close()
            raise
        self.transaction = self.database.transaction
        self.runs = Runs(self.database)
        self.causes = Causes(self.database)
        self.memories = Memories(self.database)
        self.taught = TaughtLessons(self.database)

    @cached_property
    def archive(self) -> "Archive":
        from hotstove.store.archive import Archive

        return Archive(self.database)

    @cached_property
    def decisions(self) -> "Decisions":
        from hotstove.store.decisions import Decisions

        return Decisions(self.database)

    @cached_property
    def exposures(self) -> "Exposures":
        from hotstove.store.exposures import Exposures

        return Exposures(self.database)

    @cached_property
    def over_time(self) -> "OverTime":
        from hotstove.store.over_time import OverTime

        return OverTime(self.database)

    @cached_property
    def overview(self) -> "Overview":
        from hotstove.store.overview import Overview

        return Overview(self.database)

    @cached_property
    def projects(self) -> "Projects":
        from hotstove.store.projects import Projects

        return Projects(self.database)

    @cached_property
    def tables(self) -> "Tables":
        from hotstove.store.tables import Tables

        return Tables(self.database)

    @cached_property
    def forgetting(self) -> "Forgetting":
        from hotstove.store.forgetting import Forgetting

        return Forgetting(self.database)

    @cached_property
    def goals(self) -> "Goals":
        from hotstove.store.goals import Goals

        return Goals(self.database)

    @cached_property
    def lessons(self) -> "LessonReviews":
        from hotstove.store.lessons import LessonReviews

        return LessonReviews(self.database)

    @cached_property
    def history(self) -> "History":
        from hotstove.store.history import History

        return History(self.database)

    @cached_property
    def skills(self) -> "Skills":
        from hotstove.store.skills import Skills

        return Skills(self.database)

    @cached_property
    def team(self) -> "Team":
        from hotstove.store.team import Team

        return Team(self.database)

    def claim(self, chore: str, now: float, interval: float) -> bool:
        """Return true if the chore is due, and note it as done.

        If several callers ask at once, only one gets true.
        """
        sql = "INSERT INTO chores (name, at) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET at = excluded.at WHERE chores.at <= ? OR chores.at > ?"
        return self.database.execute(sql, chore, now, now - interval, now + interval) > 0

    def lock(self, name: str) -> None:
        """Inside a transaction: keeps other writers of that name out until it ends."""
        self.database.begin(name, outermost=False)

    def close(self) -> None:
        self.database.close()


def aside_folder(location: str) -> str:
    """Where events wait while this store is unavailable. See `aside.py`."""
    name = location.rpartition("@")[2] if "://" in location else os.path.abspath(os.path.expanduser(location))
    return os.path.join(data_folder(), f"aside-{digest(name)}")


def open_database(location: str, wait: float) -> Database:
    if "://" in location:
        if (scheme := location.partition("://")[0]) not in ("postgresql", "postgres"):
            raise StoreError(
                f"a {scheme}:// store is not supported. Give a SQLite file's path, or a postgresql:// URL."
            )
        from hotstove.store.silence import refuse_if_silent

        refuse_if_silent(location, wait)  # before the driver is loaded, which takes most of a hook's time
        with needs_extra("postgres", "a PostgreSQL store"):
            from hotstove.store.postgres import Postgres

        return Postgres(location, wait)
    from hotstove.store.sqlite import TEMPORARY, SQLite

    is_a_file = location not in (":memory:", TEMPORARY)
    return SQLite(os.path.abspath(os.path.expanduser(location)) if is_a_file else location, wait)
