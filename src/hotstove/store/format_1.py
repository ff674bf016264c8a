"""Converts the rows that store format 1 wrote, for the second migration and for imports of old exports."""

from hotstove.store.database import Database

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


def convert_risk_reasons(database: Database) -> None:
    """Turns "deletes something; weakens TLS" into `deletes,tls`. Identifiers are left as they are."""
    for table, column in (("fix_attempts", "reason"), ("skills", "risk_reason")):
        for stored in database.column(f"SELECT DISTINCT {column} FROM {table}"):
            key = ",".join(sorted(_RISK_REASONS.get(each, each) for each in stored.split("; ")))
            if key != stored:
                database.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", key, stored)
