"""What people have decided about lessons. An observed lesson itself is not stored: it is worked out from runs."""

import time

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.store.database import Database, columns

if TYPE_CHECKING:
    from typing import Literal

    ReviewedStatus = Literal["active", "rejected", "retired"]


class LessonReview(NamedTuple):
    lesson_id: str
    status: "ReviewedStatus"
    version: str  # identifies the wording that the person read; an approval covers only that wording
    at: float
    note: str


class LessonDecision(NamedTuple):
    """One step in a lesson's history. `LessonReview` holds only the decision that is in force."""

    lesson_id: str
    at: float
    decision: str  # teach, approve, reject, retire or share
    reviewer: str  # a token's name or a login name


class LessonReviews:
    def __init__(self, database: Database) -> None:
        self._db = database

    def all(self) -> dict[str, LessonReview]:
        return {
            row[0]: LessonReview(*row)
            for row in self._db.rows(f"SELECT {columns(LessonReview)} FROM lesson_reviews")
        }

    def save(self, review: LessonReview) -> None:
        self._db.save("lesson_reviews", review)

    def add_to_history(self, lesson_id: str, decision: str, reviewer: str | None = None) -> None:
        """The reviewer is the local user, unless another is named."""
        from hotstove.machine.user import local_user

        name = local_user() if reviewer is None else reviewer
        self._db.insert("lesson_history", LessonDecision(lesson_id, time.time(), decision, name))

    def copy_history(self, lesson_id: str, new_id: str) -> None:
        for each in self.history(lesson_id):
            self._db.insert("lesson_history", each._replace(lesson_id=new_id))

    def history(self, lesson_id: str) -> list[LessonDecision]:
        sql = f"SELECT {columns(LessonDecision)} FROM lesson_history WHERE lesson_id = ? ORDER BY at"
        return [LessonDecision(*row) for row in self._db.rows(sql, lesson_id)]
