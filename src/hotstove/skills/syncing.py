"""Brings this machine's skill folders in line with the store."""

from pathlib import Path

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError
from hotstove.settings import Settings
from hotstove.skills.document import checked_name
from hotstove.skills.folders import FILE_NAME, Folders
from hotstove.skills.handwritten import pick_up_drafts
from hotstove.store.skills import Skill
from hotstove.store.store import Store

# The files that a skill of each status may have.
_ROLES = {"draft": ("draft",), "trial": ("planned",), "active": ("planned", "published")}


class Synced(NamedTuple):
    written: list[str]
    removed: list[str]
    left: list[str]  # each with its reason


def sync_folders(store: Store, settings: Settings) -> Synced:
    folders, done = Folders(store, settings), Synced([], [], [])
    done.left.extend(pick_up_drafts(store, settings))
    for file in folders.all_files():
        with store.transaction("skills"):
            skill = store.skills.get(file.skill_id)
            wanted = _ROLES.get(skill.status, ()) if skill else ("bundled",)
            if file.role not in wanted and store.skills.file(file.machine, file.path) == file:
                if not folders.remove(file):
                    done.left.append(f"{file.path} was edited by a person")
                elif file.role == "published":
                    done.removed.append(file.path)
    for skill in store.skills.all("active"):
        with store.transaction("skills"):
            if skill.kind == "skill" and store.skills.get(skill.id) == skill:
                _publish(folders, skill, done)
    return done


def _publish(folders: Folders, skill: Skill, done: Synced) -> None:
    published = {Path(file.path): file.digest for file in folders.files(skill, "published")}
    paths = [*published, *(Path(file.path) for file in folders.files(skill, "planned"))]
    try:
        for path in paths or [
            folder / checked_name(skill.text, skill.id) / FILE_NAME for folder in folders.destinations(skill)
        ]:
            if path in published and not path.parent.parent.is_dir():
                continue  # the whole project has gone
            if folders.belongs_to_a_person(path, skill.text):
                done.left.append(f"{path} was written or edited by a person")
            elif published.get(path) != digest(skill.text) or not path.exists():
                folders.write(skill, path, "published")
                done.written.append(str(path))
    except HotstoveError as error:
        done.left.append(str(error))
