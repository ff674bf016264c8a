"""The queries behind the web pages. Each must stay quick with a million calls in the store."""

from hotstove.store.causes import Cause
from hotstove.store.database import Database, columns, starts_with
from hotstove.store.history import in_project

# With the bare column, SQLite follows the index of causes, and jumps about in the table for each row's text.
_CAUSE = "cause_id || ''"


class Overview:
    def __init__(self, database: Database) -> None:
        self._db = database

    def count_runs(self, project: str | None) -> int:
        where, values = in_project(project)
        return int(self._db.column(f"SELECT COUNT(*) FROM runs WHERE calls > 0 AND {where}", *values)[0])

    def work_in_progress(self, project: str | None) -> list[Cause]:
        """The causes that `History.tallies` leaves out with `lasting`."""
        where, values = in_project(project)
        failure = f"SELECT 1 FROM failures WHERE cause_id = c.id AND {where} LIMIT 1"
        sql = f"SELECT {columns(Cause)} FROM causes c WHERE scope = 'run' AND ({failure}) = 1"
        return [Cause._make(row) for row in self._db.rows(sql, *values)]

    def errors_and_remedies(self, project: str | None) -> list[tuple[str, str]]:
        """Pairs of a cause's id and a text: its error lines, the fixes that worked, and its skills."""
        where, values = in_project(project)
        return self._db.rows(
            f"SELECT DISTINCT {_CAUSE}, line FROM failures WHERE {where} UNION ALL "
            "SELECT DISTINCT cause_id, text FROM fix_attempts WHERE worked = 1 AND text <> '' UNION ALL "
            "SELECT cause_id, id || ' ' || name || ' ' || remedy FROM skills WHERE status <> 'rejected' UNION ALL "
            "SELECT merged_into, id FROM causes WHERE merged_into <> ''",
            *values,
        )

    def causes_that_printed(self, word: str, project: str | None) -> set[str]:
        """The causes of which a failure's output contains the word, which is in lower case."""
        where, values = in_project(project)
        sql = f"SELECT DISTINCT {_CAUSE} FROM failures WHERE {where} AND LOWER(excerpt) LIKE ? ESCAPE '!'"
        return set(self._db.column(sql, *values, f"%{starts_with(word)}"))
