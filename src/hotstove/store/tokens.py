"""The server's named tokens, and the browsers that are signed in. Only hashes are stored, and none is exported."""

import hashlib
import re
import secrets
import time
from typing import Literal, NamedTuple

from hotstove.errors import InputError, NotFound
from hotstove.store.database import Database, columns

Role = Literal["reviewer", "agent"]

PREFIX = "hotstove_"


class Token(NamedTuple):
    digest: str
    name: str
    role: Role
    created_at: float
    created_by: str
    revoked_at: float | None = None


def hash_of(secret: str) -> str:
    """The secrets are long and random, so a quick hash protects them as well as a slow one would."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, name: str, role: Role, created_by: str) -> str:
        """Make a token and return its secret, which cannot be read again."""
        if not re.fullmatch(r"\w[\w.@+-]{0,63}", name):
            raise InputError(
                "a token's name has up to 64 letters, digits and the signs . _ @ + -, such as `ada` or `ci-main`"
            )
        secret = PREFIX + secrets.token_hex(24)
        if not self._db.insert("tokens", Token(hash_of(secret), name, role, time.time(), created_by)):
            raise InputError(f"a token is already named `{name}`. Revoke it first, or choose another name.")
        return secret

    def revoke(self, name: str) -> None:
        sql = "UPDATE tokens SET revoked_at = ? WHERE name = ? AND revoked_at IS NULL"
        if not self._db.execute(sql, time.time(), name):
            raise NotFound(f"no token in use is named `{name}`. `hotstove token list` lists them.")

    def all(self) -> list[Token]:
        return [
            Token(*row) for row in self._db.rows(f"SELECT {columns(Token)} FROM tokens ORDER BY created_at")
        ]

    def in_use(self, digest: str) -> Token | None:
        row = self._db.row(
            f"SELECT {columns(Token)} FROM tokens WHERE digest = ? AND revoked_at IS NULL", digest
        )
        return Token(*row) if row else None

    def sign_in(self, cookie: str, token_id: str, seconds: float) -> None:
        self._db.execute("DELETE FROM sign_ins WHERE expires_at < ?", time.time())
        sql = "INSERT INTO sign_ins (digest, token_id, expires_at) VALUES (?, ?, ?)"
        self._db.execute(sql, hash_of(cookie), token_id, time.time() + seconds)

    def signed_in_with(self, cookie: str) -> str:
        """Return the `token_id` that this cookie was given for, or "" if its sign-in has ended."""
        sql = "SELECT token_id FROM sign_ins WHERE digest = ? AND expires_at > ?"
        return str(next(iter(self._db.column(sql, hash_of(cookie), time.time())), ""))

    def sign_out(self, cookie: str) -> None:
        self._db.execute("DELETE FROM sign_ins WHERE digest = ?", hash_of(cookie))
