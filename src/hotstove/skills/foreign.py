"""Makes drafts from text that hotstove did not write: a shared lesson, or an agent's proposal."""

import re
import time

from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.privacy.public import make_public
from hotstove.privacy.terminal import plain
from hotstove.risk.commands import high, medium
from hotstove.risk.prose import hazards_in_prose
from hotstove.settings import Settings
from hotstove.skills import document
from hotstove.skills.drafting import add_draft
from hotstove.store.skills import Skill
from hotstove.store.store import Store


def add_foreign_drafts(store: Store, settings: Settings, drafts: list[Skill]) -> list[Skill]:
    added = []
    with store.transaction("skills"):
        known = {document.body_of(skill.text) for skill in store.skills.all()}
        for draft in drafts:
            if document.body_of(draft.text) not in known and not store.skills.get(draft.id):
                active = next(
                    (
                        each.id
                        for each in store.skills.of_cause(draft.cause_id or "-")
                        if each.status == "active"
                    ),
                    "",
                )
                namings = (
                    _named(draft._replace(revises=active), name)
                    for name in (draft.name, f"{draft.name[:50].strip('-')}-{draft.id}")
                )
                added.append(add_draft(store, settings, namings))
    return added


def foreign_draft(text: str, cause_id: str, source: str) -> Skill:
    if len(text) > document.MAX_BYTES:
        raise InputError(f"{source} is longer than the limit of {document.MAX_BYTES:,} characters")
    text = document.with_status(make_public(plain(text)), "draft")
    name = document.checked_name(text, source)
    hazards = hazards_in_prose(text)
    risk = high(hazards) if hazards else medium("foreign-text")
    return Skill(
        digest("foreign", document.body_of(text), size=5),
        cause_id,
        name,
        "draft",
        text,
        1,
        risk.level,
        risk.key,
        "",
        time.time(),
    )


def _named(draft: Skill, name: str) -> Skill:
    return draft._replace(name=name, text=re.sub(r"(?m)^name:.*$", f"name: {name}", draft.text, count=1))
