"""Stores predicted runs, and their packets in order. A stored packet is never changed."""

from typing import Literal, NamedTuple

from hotstove.store.database import Database, columns

PredictionStatus = Literal["held", "operator", "started", "unchecked", "open", "closed", "interrupted"]
PacketKind = Literal["prediction", "observation", "memory", "rejected", "statement", "decision"]


class PredictionRow(NamedTuple):
    run_id: str
    repo: str
    action: str
    status: PredictionStatus
    at: float


class PacketRow(NamedTuple):
    run_id: str
    number: int
    kind: PacketKind
    at: float
    body: str  # JSON


class Archive:
    def __init__(self, database: Database) -> None:
        self._db = database

    def prediction(self, run_id: str) -> PredictionRow | None:
        row = self._db.row(f"SELECT {columns(PredictionRow)} FROM predictions WHERE run_id = ?", run_id)
        return PredictionRow(*row) if row else None

    def predictions(self, project: str | None = None) -> list[PredictionRow]:
        """Return the predicted runs, the oldest first."""
        where, values = ("WHERE r.project = ? OR p.repo = ?", [project] * 2) if project else ("", [])
        sql = (
            f"SELECT {columns(PredictionRow, 'p')} FROM predictions p JOIN runs r ON r.id = p.run_id {where}"
        )
        return [PredictionRow(*row) for row in self._db.rows(f"{sql} ORDER BY p.at, p.run_id", *values)]

    def save(self, row: PredictionRow) -> None:
        self._db.save("predictions", row)

    def append(self, run_id: str, kind: PacketKind, at: float, body: str) -> None:
        (last,) = self._db.column("SELECT COALESCE(MAX(number), 0) FROM packets WHERE run_id = ?", run_id)
        self._db.insert("packets", PacketRow(run_id, last + 1, kind, at, body))

    def packets(self, run_id: str) -> list[PacketRow]:
        sql = f"SELECT {columns(PacketRow)} FROM packets WHERE run_id = ? ORDER BY number"
        return [PacketRow(*row) for row in self._db.rows(sql, run_id)]
