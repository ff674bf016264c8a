"""Makes a store of a released format, on either engine, from the SQL on record."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hotstove.store.migrations import MIGRATIONS, migrate
from hotstove.store.store import open_database


def restore(released: Path, location: str) -> None:
    """It fails if the released migrations no longer make the columns on record."""
    with closing(sqlite3.connect(":memory:")) as recorded, closing(open_database(location, 5)) as database:
        recorded.executescript((released / "store.sql").read_text())
        migrate(database, MIGRATIONS[: int(released.name.removeprefix("format-"))])
        tables = recorded.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'migrations'"
        )
        with database.transaction():
            for (table,) in tables.fetchall():
                rows = recorded.execute(f"SELECT * FROM {table}")
                assert database.columns_of(table) == [each[0] for each in rows.description]
                for row in rows:
                    database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
