"""The browser sessions that were signed out before they expired. Every server on the store refuses them."""

import time

from hotstove.store.database import Database

_NAME = "signed out "  # the start of their names in the table `chores`, where `at` is when they expire


class SignOuts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, session_id: str, expires_at: float) -> None:
        self._db.execute("DELETE FROM chores WHERE name LIKE ? AND at < ?", f"{_NAME}%", time.time())
        sql = "INSERT INTO chores (name, at) VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(sql, _NAME + session_id, expires_at)

    def has(self, session_id: str) -> bool:
        return self._db.row("SELECT 1 FROM chores WHERE name = ?", _NAME + session_id) is not None
