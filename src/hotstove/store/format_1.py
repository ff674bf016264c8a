"""Converts the rows that store format 1 wrote, for the second migration and for imports of old exports."""

from hotstove.calls.digest import digest
from hotstove.store.database import Database
from hotstove.store.runs import hour_of

# The start of a name in the table `chores`. The rest says how far maintenance/old_secrets.py has got.
TO_REDACT = "redact old rows after "

# Format 1 stored these sentences, joined by "; ". This table stays as it is when the wording changes.
_RISK_REASONS = {
    "deletes something": "deletes",
    "forces its way past a safeguard": "forces",
    "raises privilege": "privilege",
    "skips checks or tests": "skips",
    "weakens TLS": "tls",
    "overrides a package manager's guard": "guard",
    "runs a download": "download",
    "touches credentials": "credentials",
    "runs something whose effect is not known": "not-understood",
    "installs from somewhere other than the usual registry": "unusual-source",
    "changes files in a way that can be undone": "changes-files",
    "changes the environment in a way that can be undone": "changes-settings",
    "brings in an address or a command that is not understood": "foreign-input",
    "was not written from the runs recorded here": "foreign-text",
    "is a claim that no run has tested": "untested-claim",
    "only reads": "reads",
    "only waits": "waits",
    "sets where to look": "search-path",
    "installs packages in the ordinary way": "installs",
    "changes the directory": "directory",
    "changes an argument": "argument",
    "uses another installed program": "other-program",
    "only says what to check": "only-checks",
}


def convert_rows(database: Database) -> None:
    """A hook may be the caller, so this reads little of the large tables. Redacting those is only noted as due."""
    _convert_risk_reasons(database)
    _hash_transcript_paths(database)
    _count_calls_by_hour(database)
    if any(
        database.row(f"SELECT 1 FROM {table} LIMIT 1") for table in ("runs", "skills", "memories", "causes")
    ):
        note_rows_to_redact(database)


def note_rows_to_redact(database: Database) -> None:
    """Has the redaction of old rows start from the beginning."""
    database.execute("DELETE FROM chores WHERE name LIKE ?", f"{TO_REDACT}%")
    database.execute("INSERT INTO chores (name, at) VALUES (?, 0)", f"{TO_REDACT}[]")


def _count_calls_by_hour(database: Database) -> None:
    """Only the runs that went on into another hour need their calls read.

    If those were pruned, each failure counts in its own hour, and the other calls in the run's first.
    """
    first, last = hour_of("r.started_at"), hour_of("r.last_at")
    uncounted = "r.calls > 0 AND NOT EXISTS (SELECT 1 FROM hourly_calls h WHERE h.run_id = r.id)"
    for rows in (
        f"SELECT r.id, {first} AS hour, r.calls FROM runs r WHERE {uncounted} AND {first} = {last}",
        f"SELECT r.id, {hour_of('c.at')} AS hour, 1 AS calls FROM runs r CROSS JOIN calls c WHERE c.run_id = r.id AND {uncounted}",
        f"SELECT r.id, {first} AS hour, r.calls - r.failures AS calls FROM runs r WHERE {uncounted} UNION ALL "
        f"SELECT r.id, {hour_of('f.at')}, 1 FROM runs r CROSS JOIN failures f WHERE f.run_id = r.id AND {uncounted}",
    ):
        database.execute(
            f"INSERT INTO hourly_calls (run_id, hour, calls) SELECT id, hour, SUM(calls) FROM ({rows}) t GROUP BY id, hour"
        )


def _hash_transcript_paths(database: Database) -> None:
    """Format 1 kept each path, in quotes. A path names its project and run, even after they are forgotten."""
    for machine, path, stamp in database.rows("SELECT machine, path, stamp FROM transcripts"):
        if path.startswith(("'", '"')):
            database.execute("DELETE FROM transcripts WHERE machine = ? AND path = ?", machine, path)
            sql = "INSERT INTO transcripts (machine, path, stamp) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            database.execute(sql, machine, digest(path), stamp)


def _convert_risk_reasons(database: Database) -> None:
    """Turns "deletes something; weakens TLS" into `deletes,tls`. Identifiers are left as they are."""
    for table, column in (("fix_attempts", "reason"), ("skills", "risk_reason")):
        for stored in database.column(f"SELECT DISTINCT {column} FROM {table}"):
            key = ",".join(sorted(_RISK_REASONS.get(each, each) for each in stored.split("; ")))
            if key != stored:
                database.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", key, stored)
