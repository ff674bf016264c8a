"""Skills, their reviews, and the files that hotstove wrote for them."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.store.database import Database, columns, marks, starts_with

if TYPE_CHECKING:
    from typing import Literal

    SkillStatus = Literal["draft", "trial", "active", "rejected", "retired"]
    TrialVerdict = Literal["helps", "harms", "no clear effect", ""]  # "" until there is one
    FileRole = Literal["draft", "published", "bundled", "planned"]  # planned: written if a trial goes well

BY_A_MODEL = 2


class Skill(NamedTuple):
    id: str
    cause_id: str
    name: str
    status: "SkillStatus"
    text: str
    edited: int  # 1 if a person changed the text, or BY_A_MODEL; new evidence then leaves it alone
    risk: str
    risk_reason: str  # identifiers, joined by commas; see `hotstove.risk.reasons`
    fix_key: str  # identifies the fix that it recommends; "" if none was seen
    created_at: float
    decided_at: float | None = None
    kind: "Literal['skill', 'belief']" = "skill"  # a belief goes into briefings, and is not published
    project: str = ""  # the project of a belief, or of a skill that no failure here ties to one
    remedy: str = ""  # once it is approved: the part of its text that agents are told, on one line
    revises: str = ""  # the skill that it would replace
    verdict: "TrialVerdict" = ""
    flag: str = ""  # why a person should think of retiring it

    @property
    def has_remedy(self) -> bool:
        """True if a fix was seen to work, or if someone other than hotstove wrote the text."""
        return bool(self.fix_key or self.edited or self.kind != "skill")


class Review(NamedTuple):
    skill_id: str
    at: float
    decision: "Literal['approve', 'trial', 'reject', 'retire', 'edit', 'verdict', 'import']"
    note: str  # of an import: the machine that imported the skill
    text: str  # "" for an edit, which may have held a secret that a later edit took out
    reviewer: str = ""  # a token's name or a login name; "" if it is not known


class SkillFile(NamedTuple):
    machine: str
    path: str
    skill_id: str
    role: "FileRole"
    digest: str  # of the text that hotstove wrote; if the file differs, a person has edited it


class Skills:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, where: str, *values: object) -> list[Skill]:
        sql = f"SELECT {columns(Skill)} FROM skills WHERE {where} ORDER BY created_at, id"
        return [Skill(*row) for row in self._db.rows(sql, *values)]

    def get(self, skill_id: str) -> Skill | None:
        return next(iter(self._select("id = ?", skill_id)), None)

    def all(self, *statuses: "SkillStatus") -> list[Skill]:
        return (
            self._select(f"status IN ({marks(statuses)})", *statuses) if statuses else self._select("1 = 1")
        )

    def count_drafts(self, with_remedy: bool = True) -> int:
        """Drafts with no known remedy are counted apart, so that they do not crowd the review queue."""
        sql = "SELECT COUNT(*) FROM skills s LEFT JOIN causes c ON c.id = s.cause_id WHERE status = 'draft' AND COALESCE(c.ignored, 0) = 0 AND COALESCE(c.merged_into, '') = ''"
        has_remedy = "(fix_key <> '' OR edited <> 0 OR s.kind <> 'skill')"
        return int(self._db.column(f"{sql} AND {'' if with_remedy else 'NOT '}{has_remedy}")[0])

    def beliefs(self, project: str) -> list[Skill]:
        return self._select("kind = 'belief' AND status = 'active' AND project = ?", project)

    def of_cause(self, cause_id: str) -> list[Skill]:
        shared = "id IN (SELECT skill_id FROM skill_causes WHERE cause_id = ?)"
        return self._select(f"cause_id = ? OR {shared}", cause_id, cause_id)

    def causes_of(self, skill: Skill) -> list[str]:
        """Return the skill's own cause, then the other causes that share its remedy."""
        sql = "SELECT cause_id FROM skill_causes WHERE skill_id = ? ORDER BY cause_id"
        return [skill.cause_id, *self._db.column(sql, skill.id)]

    def causes_of_each(self, skills: list[Skill]) -> dict[str, list[str]]:
        """Return `causes_of` for many skills, by their ids, with one query."""
        causes = {each.id: [each.cause_id] for each in skills}
        for skill_id, cause_id in self._db.rows(
            "SELECT skill_id, cause_id FROM skill_causes ORDER BY cause_id"
        ):
            if skill_id in causes:
                causes[skill_id].append(cause_id)
        return causes

    def set_other_causes(self, skill: Skill, cause_ids: list[str]) -> None:
        self._db.execute("DELETE FROM skill_causes WHERE skill_id = ?", skill.id)
        for cause_id in sorted(set(cause_ids) - {skill.cause_id}):
            self._db.execute(
                "INSERT INTO skill_causes (skill_id, cause_id) VALUES (?, ?)", skill.id, cause_id
            )

    def matching(self, reference: str) -> list[Skill]:
        """Find skills by their name, the start of their id, or the start of their cause's id."""
        prefix = starts_with(reference)
        return self._select(
            "name = ? OR id LIKE ? ESCAPE '!' OR cause_id LIKE ? ESCAPE '!'", reference, prefix, prefix
        )

    def name_is_taken(self, skill: Skill) -> bool:
        return (
            self._db.row("SELECT 1 FROM skills WHERE name = ? AND id <> ?", skill.name, skill.id) is not None
        )

    def stamp(self, skill_id: str) -> str:
        """A digest of all that the draft was last written from, or ""."""
        return str(
            next(iter(self._db.column("SELECT stamp FROM draft_stamps WHERE skill_id = ?", skill_id)), "")
        )

    def set_stamp(self, skill_id: str, stamp: str) -> None:
        self._db.execute(
            "INSERT INTO draft_stamps (skill_id, stamp) VALUES (?, ?) "
            "ON CONFLICT (skill_id) DO UPDATE SET stamp = excluded.stamp",
            *(skill_id, stamp),
        )

    def add(self, skill: Skill) -> bool:
        return self._db.insert("skills", skill)

    def replace(self, old: Skill, new: Skill) -> bool:
        """Save `new` over `old`. Return false if someone else has changed the skill since `old` was read."""
        changes = ", ".join(f"{name} = ?" for name in Skill._fields[1:])
        sql = f"UPDATE skills SET {changes} WHERE id = ? AND status = ? AND text = ?"
        return self._db.execute(sql, *new[1:], old.id, old.status, old.text) > 0

    def set_flag(self, skill_id: str, flag: str) -> None:
        self._db.execute("UPDATE skills SET flag = ? WHERE id = ? AND flag <> ?", flag, skill_id, flag)

    def add_review(self, review: Review) -> None:
        self._db.insert("reviews", review)

    def reviews(self, skill_id: str) -> list[Review]:
        sql = f"SELECT {columns(Review)} FROM reviews WHERE skill_id = ? ORDER BY at"
        return [Review(*row) for row in self._db.rows(sql, skill_id)]

    def files(self, machine: str, skill_id: str | None = None) -> list[SkillFile]:
        sql = f"SELECT {columns(SkillFile)} FROM skill_files WHERE machine = ?"
        if skill_id is None:
            return [SkillFile(*row) for row in self._db.rows(f"{sql} ORDER BY path", machine)]
        return [
            SkillFile(*row)
            for row in self._db.rows(f"{sql} AND skill_id = ? ORDER BY path", machine, skill_id)
        ]

    def file(self, machine: str, path: str) -> SkillFile | None:
        sql = f"SELECT {columns(SkillFile)} FROM skill_files WHERE machine = ? AND path = ?"
        row = self._db.row(sql, machine, path)
        return SkillFile(*row) if row else None

    def save_file(self, file: SkillFile) -> None:
        changes = "skill_id = excluded.skill_id, role = excluded.role, digest = excluded.digest"
        self._db.insert("skill_files", file, f"(machine, path) DO UPDATE SET {changes}")

    def drop_file(self, file: SkillFile) -> None:
        self._db.execute("DELETE FROM skill_files WHERE machine = ? AND path = ?", file.machine, file.path)
