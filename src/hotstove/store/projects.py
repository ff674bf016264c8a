"""Moves what is stored under one project's name to another, and remembers the former name."""

from hotstove.calls.digest import digest
from hotstove.store.causes import Cause
from hotstove.store.database import Database, columns
from hotstove.store.runs import PASSED


class Projects:
    def __init__(self, database: Database) -> None:
        self._db = database

    def names(self) -> list[str]:
        """The names of all projects. It steps through an index, so many runs do not slow it."""
        return self._db.column(
            "WITH RECURSIVE names (name) AS (SELECT MIN(project) FROM runs UNION ALL "
            "SELECT (SELECT MIN(project) FROM runs WHERE project > name) FROM names WHERE name IS NOT NULL) "
            "SELECT name FROM names WHERE name IS NOT NULL"
        )

    def current_name(self, name: str, machine: str) -> str:
        sql = "SELECT project FROM former_names WHERE name = ? AND machine IN (?, '')"
        return str(next(iter(self._db.column(sql, name, machine)), name))

    def drop_former_name(self, name: str, machine: str) -> None:
        self._db.execute("DELETE FROM former_names WHERE name = ? AND machine = ?", name, machine)

    def folders(self, project: str) -> list[tuple[str, str, float]]:
        """Each machine and root of the project's runs, with the time of the latest run there."""
        sql = "SELECT machine, root, MAX(last_at) FROM runs WHERE project = ? GROUP BY machine, root"
        return self._db.rows(sql, project)

    def at_root(self, machine: str, root: str) -> list[str]:
        return self._db.column(
            "SELECT DISTINCT project FROM runs WHERE machine = ? AND root = ?", machine, root
        )

    def has_used_git(self, project: str) -> bool:
        """Whether a command that works only inside a repository has worked in the project's runs."""
        commands = [
            f"git {each}%" for each in ("status", "diff", "log", "add", "commit", "branch", "checkout")
        ]
        sql = (
            f"SELECT 1 FROM runs r JOIN calls c ON c.run_id = r.id WHERE r.project = ? AND {PASSED} "
            f"AND c.text NOT LIKE ? AND ({' OR '.join(['c.text LIKE ?'] * len(commands))}) LIMIT 1"
        )
        return self._db.row(sql, project, "%||%", *commands) is not None

    def were_checked(self, machine: str) -> bool:
        return self._db.row("SELECT 1 FROM chores WHERE name = ?", f"projects of {machine}") is not None

    def note_checked(self, machine: str) -> None:
        self._db.execute(
            "INSERT INTO chores (name, at) VALUES (?, 0) ON CONFLICT DO NOTHING", f"projects of {machine}"
        )

    def causes(self, project: str) -> list[Cause]:
        """The causes that the project has met, and those that were merged into them."""
        met = "(SELECT cause_id FROM failures WHERE project = ?)"
        sql = f"SELECT {columns(Cause)} FROM causes WHERE id IN {met} OR merged_into IN {met} ORDER BY id"
        return [Cause(*row) for row in self._db.rows(sql, project, project)]

    def fixes(self, project: str) -> list[tuple[str, str]]:
        return self._db.rows("SELECT DISTINCT fix_key, program FROM fix_attempts WHERE project = ?", project)

    def ways(self, project: str) -> list[tuple[str, str]]:
        return self._db.rows(
            "SELECT DISTINCT goal, way FROM goal_tries WHERE project = ? AND worked = 1", project
        )

    def widen_root(self, project: str, root: str) -> None:
        """Gives the runs that began in a subfolder the repository's root, and has them learnt again.

        Their automatic memories go: those name paths from the subfolder, and could hold the wrong call.
        """
        runs = (
            "(SELECT id FROM runs WHERE project = ? AND EXISTS (SELECT 1 FROM calls WHERE run_id = runs.id))"
        )
        self._db.execute(f"DELETE FROM learnt WHERE run_id IN {runs}", project)
        self._db.execute(
            "DELETE FROM memories WHERE origin = 'automatic' AND (owner = ? OR owner IN "
            "(SELECT 'run:' || id FROM runs WHERE project = ?))",
            *(f"project:{project}", project),
        )
        self._db.execute("UPDATE runs SET root = ? WHERE project = ?", root, project)

    def place_run(self, run_id: str, project: str, machine: str) -> None:
        """Gives a run's records the project and machine that it first came without. The caller saves the run."""
        for table in ("failures", "fix_attempts", "goal_tries"):
            sql = f"UPDATE {table} SET project = ?, machine = ? WHERE run_id = ?"
            self._db.execute(sql, project, machine, run_id)
        self._db.execute("DELETE FROM learnt WHERE run_id = ?", run_id)

    def rename(self, old: str, new: str, machine: str) -> None:
        """`machine` is the one on which `old` was a folder, or "" if the name means the same everywhere."""
        for table in (
            "runs",
            "failures",
            "fix_attempts",
            "goal_tries",
            "skills",
            "taught_lessons",
            "former_names",
        ):
            self._db.execute(f"UPDATE {table} SET project = ? WHERE project = ?", new, old)
        self._db.execute("UPDATE predictions SET repo = ? WHERE repo = ?", new, old)
        self._move_memories(f"project:{old}", f"project:{new}")
        self._db.execute(
            "INSERT INTO former_names (name, machine, project) VALUES (?, ?, ?) "
            "ON CONFLICT (name, machine) DO UPDATE SET project = excluded.project",
            *(old, machine, new),
        )

    def _move_memories(self, old: str, new: str) -> None:
        """An automatic memory's id comes from its owner. Of two with one trigger, the later stays."""
        sql = "SELECT id, trigger, at FROM memories WHERE owner = ? AND origin = 'automatic'"
        for old_id, trigger, at in self._db.rows(sql, old):
            new_id = digest(new, trigger)
            self._db.execute("DELETE FROM memories WHERE id = ? AND at < ?", new_id, at)
            if self._db.row("SELECT 1 FROM memories WHERE id = ?", new_id):
                self._db.execute("DELETE FROM memories WHERE id = ?", old_id)
            else:
                self._db.execute("UPDATE memories SET id = ? WHERE id = ?", new_id, old_id)
        self._db.execute("UPDATE memories SET owner = ? WHERE owner = ?", new, old)
