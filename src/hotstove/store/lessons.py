"""What people have decided about lessons. An observed lesson itself is not stored: it is worked out from runs."""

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
