"""Exports approved skills for sharing, without runs, projects, machines or evidence.

Imports them as drafts.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from hotstove.errors import InputError
from hotstove.privacy.public import make_public
from hotstove.settings import Settings
from hotstove.skills.foreign import add_foreign_drafts, foreign_draft
from hotstove.store.skills import Skill
from hotstove.store.store import Store


def public_lessons(store: Store) -> Iterator[object]:
    machines = store.runs.machines()
    for skill in store.skills.all("active"):
        if skill.kind == "skill":
            text = re.sub(r"(?m)^(description:.*), in the projects? .*?(?=\. Use before)", r"\1", skill.text)
            yield {"cause": skill.cause_id, "text": make_public(text, machines)}


def add_lessons(store: Store, settings: Settings, records: Iterable[Any]) -> list[Skill]:
    """Add shared lessons as drafts, and return the new ones.

    The status or risk that one claims is ignored.
    """
    return add_foreign_drafts(
        store, settings, [_as_draft(record, number) for number, record in enumerate(records, 1)]
    )


def _as_draft(record: Any, number: int) -> Skill:
    if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
        raise InputError(f"lesson {number} has no `text`. Nothing was imported.")
    cause_id = str(record.get("cause"))
    return foreign_draft(
        record["text"], cause_id if re.fullmatch("[0-9a-f]{10}", cause_id) else "", f"lesson {number}"
    )
