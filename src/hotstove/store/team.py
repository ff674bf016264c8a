"""This machine's copy of what a team's server knows, and the queries from which a server makes such a copy."""

from hotstove._support.light_typing import NamedTuple
from hotstove.store.causes import Cause
from hotstove.store.database import Database, Row, columns, marks
from hotstove.store.skills import Skill
from hotstove.store.taught import TEAM

SEARCHED_RUNS = 1000  # the latest of a project, and of a machine
_LATEST = (
    "(SELECT id, calls, failures FROM runs WHERE {} = ? AND calls > 0 ORDER BY started_at DESC LIMIT ?) r"
)


class CopyRow(NamedTuple):
    project: str
    machine: str
    server: str
    version: str
    causes: str  # the ids of those for which it has a remedy, joined by spaces
    body: str  # JSON; see `hotstove.lessons.team_copy`


class TeamSkill(NamedTuple):
    """Says that a row of `skills` is a copy of the server's."""

    skill_id: str
    server: str
    project: str  # whose folder its file goes in; "" for the user's own skill folders
    has_file: int  # 0 if it concerns no project here, and is told only after a failure


class Team:
    def __init__(self, database: Database) -> None:
        self._db = database

    def copy(self, project: str, machine: str) -> CopyRow | None:
        sql = f"SELECT {columns(CopyRow)} FROM team_copies WHERE project = ? AND machine = ?"
        row = self._db.row(sql, project, machine)
        return CopyRow(*row) if row else None

    def copies(self, project: str | None = None) -> list[CopyRow]:
        rows = self._db.rows(f"SELECT {columns(CopyRow)} FROM team_copies ORDER BY project, machine")
        return [CopyRow(*row) for row in rows if project in (None, row[0])]

    def drop_copy(self, project: str, machine: str) -> None:
        """With its rules."""
        self._db.execute("DELETE FROM team_copies WHERE project = ? AND machine = ?", project, machine)
        sql = "DELETE FROM taught_lessons WHERE source = ? AND project IN (?, '') AND machine IN (?, '')"
        self._db.execute(sql, TEAM, project, machine)

    def add_copy(self, copy: CopyRow) -> None:
        self._db.insert("team_copies", copy)

    def skills(self) -> dict[str, TeamSkill]:
        rows = self._db.rows(f"SELECT {columns(TeamSkill)} FROM team_skills")
        return {row[0]: TeamSkill(*row) for row in rows}

    def server_of(self, skill_id: str) -> str:
        """The server that the skill came from, or "" if it is this store's own."""
        return "".join(self._db.column("SELECT server FROM team_skills WHERE skill_id = ?", skill_id))

    def save_skill(self, skill: Skill, note: TeamSkill) -> None:
        self._db.save("skills", skill)
        self._db.save("team_skills", note)

    def make_own(self, skill_id: str) -> None:
        """The server's version no longer replaces a skill that a person has retired here."""
        self._db.execute("DELETE FROM team_skills WHERE skill_id = ?", skill_id)

    def drop_skill(self, skill_id: str) -> None:
        """The rows of its files stay until the files have gone, and the runs that were told it are still sent."""
        self._db.execute("DELETE FROM skills WHERE id = ?", skill_id)
        for table in ("team_skills", "skill_causes", "reviews"):
            self._db.execute(f"DELETE FROM {table} WHERE skill_id = ?", skill_id)

    def add_cause(self, cause: Cause) -> None:
        """The team's runs may have shown that it is more than work in progress."""
        own = cause._replace(ignored=0, merged_into="", resolved_after=None)
        self._db.insert("causes", own, "(id) DO UPDATE SET scope = excluded.scope WHERE causes.scope = 'run'")

    def evidence(self, project: str, limit: int) -> tuple[list[str], list[str]]:
        """The latest runs of the project that had a failure or needed set-up, and their causes that may matter."""
        runs = self._db.column(
            f"SELECT id FROM {_LATEST.format('project')} WHERE failures > 0 OR EXISTS "
            "(SELECT 1 FROM goal_tries g WHERE g.run_id = r.id AND g.after_setup > 0)",
            *(project, SEARCHED_RUNS),
        )
        causes = self._db.column(
            f"SELECT f.cause_id FROM {_LATEST.format('project')} JOIN failures f ON f.run_id = r.id "
            "JOIN causes c ON c.id = f.cause_id WHERE c.scope <> 'run' OR f.recovered = 1 "
            "GROUP BY f.cause_id ORDER BY MAX(f.at) DESC, 1 LIMIT ?",
            *(project, SEARCHED_RUNS, limit),
        )
        return sorted(runs), sorted(causes)

    def mended_causes(self, project: str, machine: str, limit: int) -> list[str]:
        """The causes that a run has got past: the project's latest, then the machine's, then other machines'."""
        found = []
        for column, value in (("project", project), ("machine", machine)):
            found += self._db.column(
                f"SELECT a.cause_id FROM {_LATEST.format(column)} JOIN fix_attempts a ON a.run_id = r.id "
                "JOIN causes c ON c.id = a.cause_id WHERE a.worked = 1 AND c.scope <> 'run' "
                "GROUP BY a.cause_id ORDER BY MAX(a.at) DESC, 1 LIMIT ?",
                *(value, SEARCHED_RUNS, limit),
            )
        found += self._db.column(
            "SELECT id FROM causes c WHERE scope = 'machine' "
            "AND EXISTS (SELECT 1 FROM fix_attempts a WHERE a.cause_id = c.id) ORDER BY id LIMIT ?",
            limit,
        )
        return list(dict.fromkeys(found))[:limit]

    def last_failures(self, cause_ids: list[str]) -> dict[str, float]:
        latest = "SELECT id, (SELECT MAX(at) FROM failures f WHERE f.cause_id = c.id) FROM causes c"
        return {name: at for name, at in self._with_ids(latest, cause_ids) if at is not None}

    def forgotten(self, digests: list[str]) -> dict[str, float]:
        return dict(self._with_ids("SELECT id, at FROM forgotten", digests))

    def merges(self) -> dict[str, str]:
        return dict(self._db.rows("SELECT id, merged_into FROM causes WHERE merged_into > ''"))

    def signs_of_runs(self, project: str, machine: str) -> list[list[Row]]:
        """Rows that differ once a run of the project or of the machine has made more calls."""
        return [
            self._db.rows(f"SELECT id, calls FROM {_LATEST.format(column)} ORDER BY id", value, 150)
            for column, value in (("project", project), ("machine", machine))
        ]

    def signs_of_decisions(self) -> list[list[Row]]:
        """Rows that differ once a person has decided anything, a trial has ended, or something is forgotten."""
        return [
            self._db.rows(sql)
            for sql in (
                "SELECT COUNT(*), MAX(at) FROM lesson_reviews",
                "SELECT COUNT(*), MAX(at) FROM taught_lessons WHERE status <> 'draft'",
                "SELECT COUNT(*), MAX(at) FROM forgotten",
                "SELECT id, status, verdict, remedy FROM skills WHERE status <> 'draft' ORDER BY id",
                "SELECT id, ignored, merged_into FROM causes WHERE ignored = 1 OR merged_into > '' ORDER BY id",
            )
        ]

    def _with_ids(self, select: str, ids: list[str]) -> list[Row]:
        chunks = (ids[start : start + 500] for start in range(0, len(ids), 500))
        return [
            row for each in chunks for row in self._db.rows(f"{select} WHERE id IN ({marks(each)})", *each)
        ]
