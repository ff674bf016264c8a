"""Picks up the skills that a person has written in the drafts folder. Their files are never changed or removed."""

import os
import time
from pathlib import Path

from hotstove._support.files import read_text
from hotstove.calls.digest import digest
from hotstove.errors import InputError
from hotstove.settings import Settings
from hotstove.skills import document
from hotstove.skills.folders import Folders, drafts_folder
from hotstove.skills.rating import rated
from hotstove.store.skills import Skill
from hotstove.store.store import Store


def pick_up_drafts(store: Store, settings: Settings) -> list[str]:
    """Adds each new file as a draft. Returns a message for each file that cannot be one."""
    folders, problems = Folders(store, settings), []
    known = {file.path for file in folders.all_files()}
    for path in _candidates():
        if str(path) not in known:
            try:
                with store.transaction("skills"):
                    _pick_up(store, folders, path)
            except InputError as error:
                problems.append(str(error))
    return problems


def _candidates() -> list[Path]:
    """A person may save `NAME/SKILL.md`, `NAME/skill.md`, `NAME.md` or, with Notepad, `NAME/SKILL.md.txt`."""
    found = []
    for folder, folders, names in os.walk(drafts_folder()):
        folders[:] = [name for name in folders if not name.startswith(".")]
        texts = [name for name in names if name.lower().endswith((".md", ".md.txt")) and name[0] != "."]
        if Path(folder) != drafts_folder() and (main := [n for n in texts if n.lower().startswith("skill.")]):
            texts, folders[:] = main, []  # the other files are the skill's own notes
        found += [Path(folder, name) for name in texts]
    return sorted(path for path in found if path.is_file())


def _pick_up(store: Store, folders: Folders, path: Path) -> None:
    named_by_folder = path.name.lower().startswith("skill.") and path.parent != drafts_folder()
    name = path.parent.name if named_by_folder else path.name.partition(".")[0]
    text = document.completed(read_text(path, document.MAX_BYTES), name, str(path))
    body = document.body_of(text)
    name = document.checked_name(text, str(path))
    draft = Skill(digest("foreign", body, size=5), "", name, "draft", text, 1, "", "", "", time.time())
    skills = store.skills.all()
    namesakes = [each for each in skills if each.name == draft.name]
    if _is_left_over(draft, path, namesakes):
        return
    if twin := next(
        (each for each in skills if each.id == draft.id or document.body_of(each.text) == body), None
    ):
        raise InputError(f"{path} has the same text as the skill {twin.name}")
    if any(each.status in ("draft", "trial") for each in namesakes):
        raise InputError(f"{path}: another draft is already named `{draft.name}`")
    draft = draft._replace(cause_id=_cause_id(store, text, path))
    rivals = [*namesakes, *store.skills.of_cause(draft.cause_id or "-")]
    if old := next((each for each in rivals if each.status == "active"), None):
        draft = draft._replace(revises=old.id, project=old.project)
    store.skills.add(rated(store, draft))
    folders.follow(draft, path)


def _is_left_over(draft: Skill, path: Path, namesakes: list[Skill]) -> bool:
    """A file that a person wrote or edited stays in the folder after its review. Saving it again revises the skill."""
    saved_at = max(path.stat().st_mtime, path.stat().st_ctime)
    return any(
        each.id == draft.id
        or document.body_of(each.text) == document.body_of(draft.text)
        or saved_at < (each.decided_at or 0) - 1  # a file's clock can lag
        for each in namesakes
    )


def _cause_id(store: Store, text: str, path: Path) -> str:
    metadata = (document.front_matter(text, str(path)) or {}).get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    if metadata.get("source") == "hotstove":
        raise InputError(
            f"{path} is not a draft of this store. To make a skill of it, remove its line `source: hotstove`."
        )
    if not (reference := str(metadata.get("cause", ""))):
        return ""
    if len(causes := store.causes.matching(reference)) != 1:
        raise InputError(
            f"{path}: `{reference}` is not the id of a cause. Take one from `hotstove causes`, or leave `cause` out."
        )
    return causes[0].merged_into or causes[0].id
