"""Ties a decision to the text that the reviewer read, although the draft can change while they read."""

from difflib import unified_diff

from hotstove.skills.review import Conflict, Reviewer
from hotstove.store.skills import Skill


def latest(reviewer: Reviewer, reference: str) -> Skill:
    """Return the skill as it is now. An invalid draft file is passed over, so that one can edit or reject it."""
    return reviewer.last_readable(reviewer.find(reference))[0]


def as_read(reviewer: Reviewer, read: Skill) -> Skill:
    """Return the skill with the text that was read, or raise Conflict.

    Consolidation rewrites a draft whenever its evidence grows. If the remedy and its risk are still the same,
    the draft gets back the text that was read.
    """
    now = latest(reviewer, read.id)
    if now.text == read.text:
        return now
    restored = now._replace(text=read.text)
    same_remedy = (now.fix_key, now.name, now.risk_reason) == (read.fix_key, read.name, read.risk_reason)
    if _only_hotstove_wrote(now) and same_remedy and reviewer.store.skills.replace(now, restored):
        return restored
    raise changed_since_read(now)


def changed_since_read(now: Skill) -> Conflict:
    if now.status != "draft":
        return Conflict(f"this skill has been decided on since you opened it, and is now {now.status}.")
    if _only_hotstove_wrote(now):
        return Conflict("new evidence has changed this draft since you opened it. Read it again.")
    return Conflict("someone has edited this draft since you opened it. Read it again.")


def changed_lines(before: str, after: str) -> str:
    """Return the lines that were removed, each after a `-`, and those that were added, each after a `+`."""
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
    return "\n".join(line for line in lines if not line.startswith("@@"))


def _only_hotstove_wrote(skill: Skill) -> bool:
    return skill.status == "draft" and not skill.edited
