"""What redacting old rows and forgetting have in common: whose a text is, and how it is changed."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError
from hotstove.settings import Settings
from hotstove.skills.folders import Folders
from hotstove.store.skills import BY_A_MODEL
from hotstove.store.store import Store
from hotstove.store.texts import Row


def is_a_persons(store: Store, table: str, row: Row, column: str) -> bool:
    """Whether a person typed this column of the row. hotstove never changes such a text."""
    if table == "skills":
        return row["edited"] not in (0, BY_A_MODEL) and column != "fix_key"
    if table == "reviews" and column == "text":
        skill = store.skills.get(row["skill_id"])
        return skill is not None and skill.edited not in (0, BY_A_MODEL)
    if table == "retries":
        return bool(row["asked_by"] == "person")
    return table in ("reviews", "lesson_reviews", "taught_lessons")


def place_of(store: Store, table: str, row: Row) -> tuple[str, str]:
    """What a person calls this row, and how they remove it."""
    if table in ("skills", "reviews") and (skill := store.skills.get(row.get("skill_id") or row["id"])):
        what = f"the skill {skill.name}" if table == "skills" else f"a review of the skill {skill.name}"
        if store.causes.get(skill.cause_id):
            return what, f"`hotstove forget --cause {skill.cause_id}` removes it"
        return what, f"`hotstove review retire {skill.id}` stops it being told or exported"
    if table == "taught_lessons" and row["source"]:
        return f"the shared file {row['source']}", "Edit that file, and its copy in AGENTS.md"
    if table in ("taught_lessons", "lesson_reviews"):
        lesson_id = row.get("lesson_id") or row["id"]
        return (
            f"the lesson {lesson_id}",
            f"`hotstove review retire {lesson_id}` stops it being told or exported",
        )
    what = {"retries": "a reason for a retry", "memories": "a written memory"}.get(table, "a record")
    return f"{what} in the run {row.get('run_id')}", "`hotstove forget --run` with that id removes it"


def parsed(text: str) -> Any:
    """The list or object that a JSON column holds, or else the text."""
    with suppress(ValueError, RecursionError):
        if text[0] in "[{":
            return json.loads(text)
    return text


def strings_in(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for each in value for text in strings_in(each)]
    return [value] if isinstance(value, str) else []


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to a column. JSON stays valid, because only the strings in it are changed."""

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {change(name): walk(each) for name, each in value.items()}
        if isinstance(value, list):
            return [walk(each) for each in value]
        return change(value) if isinstance(value, str) else value

    old = parsed(text)
    if (new := walk(old)) == old:
        return text
    return new if isinstance(new, str) else json.dumps(new)


def rewrite_skill_files(store: Store, settings: Settings) -> None:
    """Give each file that nobody has edited the text that its skill has now."""
    folders = Folders(store, settings)
    for file in folders.all_files():
        skill, path = store.skills.get(file.skill_id), Path(file.path)
        if skill and file.role in ("draft", "published") and file.digest != digest(skill.text):
            with suppress(HotstoveError):  # `skills sync` reports a file that cannot be written
                if path.exists() and folders.edited_text(file) is None:
                    folders.write(skill, path, file.role)
