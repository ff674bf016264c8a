import pytest

from hotstove import Memory
from hotstove.maintenance.store_export import add_records
from hotstove.memory import store_of
from hotstove.risk.commands import risk_of_script
from hotstove.risk.reasons import in_words
from hotstove.store.migrations import MIGRATIONS, migrate
from hotstove.store.sqlite import SQLite

SENTENCES = "raises privilege; skips checks or tests; touches credentials"
KEY = "credentials,privilege,skips"
SKILL = {
    **dict.fromkeys(("id", "cause_id", "name", "status", "text", "fix_key", "kind", "project"), "x"),
    **dict.fromkeys(("remedy", "revises", "verdict", "flag"), ""),
    "edited": 0,
    "created_at": 0,
    "risk": "high",
    "risk_reason": SENTENCES,
}
ATTEMPT = {
    **dict.fromkeys(("cause_id", "fix_key", "run_id", "project", "machine", "text"), "x"),
    "failed_call": "",
    "next_call": "",
    "at": 0,
    "worked": 1,
    "tied": 0,
    "risk": "high",
    "reason": SENTENCES,
}
each_table = pytest.mark.parametrize(
    ("table", "column", "row"), [("skills", "risk_reason", SKILL), ("fix_attempts", "reason", ATTEMPT)]
)


def test_a_risk_is_stored_as_identifiers_and_shown_in_words():
    risk = risk_of_script("sudo git commit --no-verify ~/.netrc")
    assert (risk.key, risk.reason) == (KEY, SENTENCES)


def test_an_unknown_identifier_is_shown_as_it_is():
    assert in_words("deletes,melts") == "deletes something; melts"


@each_table
def test_the_sentences_in_a_format_1_store_become_identifiers(tmp_path, table, column, row):
    database = SQLite(str(tmp_path / "old.db"), 1)
    migrate(database, MIGRATIONS[:1])
    marks = ", ".join("?" * len(row))
    database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())
    database.close()
    with Memory(tmp_path / "old.db") as memory:
        assert store_of(memory).database.column(f"SELECT {column} FROM {table}") == [KEY]


@each_table
def test_the_sentences_in_a_format_1_export_become_identifiers(memory, table, column, row):
    store = store_of(memory)
    add_records(
        store,
        [{"table": table, "columns": list(row)}, list(row.values()), {"table": "runs", "columns": ["id"]}],
    )
    assert store.database.column(f"SELECT {column} FROM {table}") == [KEY]
