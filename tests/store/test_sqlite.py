import sqlite3
from contextlib import closing

import pytest
from support import no_program, play

from hotstove import HotstoveError, Memory
from hotstove.memory import store_of
from hotstove.store.migrations import MIGRATIONS, migrate, run_script


def test_a_later_migration_keeps_what_is_stored_and_a_newer_store_is_refused(tmp_path):
    with Memory(tmp_path / "a.db") as memory:
        play(memory, "run", no_program("rg x"))
        database = store_of(memory).database
        migrate(database, (*MIGRATIONS, lambda db: run_script(db, "ALTER TABLE runs ADD COLUMN extra TEXT")))
        assert database.rows("SELECT id, extra FROM runs") == [("run", None)]
    with pytest.raises(HotstoveError, match=r"a\.db was written by a newer hotstove"):
        Memory(tmp_path / "a.db")


def test_a_migration_that_fails_changes_nothing(memory):
    database = store_of(memory).database
    with pytest.raises(HotstoveError):
        migrate(database, (*MIGRATIONS, lambda db: run_script(db, "DROP TABLE runs; NONSENSE")))
    assert database.schema_version() == len(MIGRATIONS)
    assert database.rows("SELECT id FROM runs") == []


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (tmp_path / "junk.db").write_bytes(b"junk" * 500)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE orders (id)")
    for name, message in (("junk.db", "not a SQLite database"), ("other.db", "another program's database")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(HotstoveError, match=message):
            Memory(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_an_inner_transaction_is_undone_alone(memory):
    store = store_of(memory)
    with store.transaction():
        play(memory, "kept", no_program("rg x"))
        with pytest.raises(ZeroDivisionError), store.transaction():
            play(memory, "undone", no_program("rg x"))
            raise ZeroDivisionError
    assert store.database.column("SELECT id FROM runs") == ["kept"]
