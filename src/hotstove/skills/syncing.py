"""Brings this machine's skill folders in line with the store.

A decision and the paths that it concerns are committed before any file changes, and a path stays in the store
until its file has gone. So after a kill at any point, the store says what is left to do.
"""

import os
from pathlib import Path

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError
from hotstove.settings import Settings
from hotstove.skills.document import checked_name
from hotstove.skills.folders import Folders
from hotstove.skills.handwritten import pick_up_drafts
from hotstove.skills.links import check_links, users_folders
from hotstove.store.skills import Skill, SkillFile
from hotstove.store.store import Store

# The files that a skill of each status may have.
_ROLES = {"draft": ("draft",), "trial": ("planned",), "active": ("planned", "published")}


class Synced(NamedTuple):
    written: list[str]
    removed: list[str]
    left: list[str]  # each with its reason


def sync_folders(store: Store, settings: Settings) -> Synced:
    problems = pick_up_drafts(store, settings)
    done = sync_skills(store, Folders(store, settings))
    return done._replace(left=problems + done.left)


def sync_skills(
    store: Store, folders: Folders, skill_ids: list[str] | None = None, dry_run: bool = False
) -> Synced:
    """Remove and write the files of these skills, or of all. Call it after the change to them is committed."""
    done = Synced([], [], [])
    for file in folders.all_files():
        if skill_ids is None or file.skill_id in skill_ids:
            with store.transaction("skills"):
                if _is_unwanted(store, file):
                    _withdraw(folders, file, done, dry_run)
    for skill in store.skills.all("active"):
        if skill.kind == "skill" and (skill_ids is None or skill.id in skill_ids):
            for path in _paths(store, folders, skill, done, dry_run):
                with store.transaction("skills"):
                    if store.skills.get(skill.id) == skill:
                        _publish(folders, skill, path, done, dry_run)
    return done


def _is_unwanted(store: Store, file: SkillFile) -> bool:
    skill = store.skills.get(file.skill_id)
    wanted = _ROLES.get(skill.status, ()) if skill else ("bundled",)
    return file.role not in wanted and store.skills.file(file.machine, file.path) == file


def _withdraw(folders: Folders, file: SkillFile, done: Synced, dry_run: bool) -> None:
    is_loaded = file.role != "draft" and os.path.lexists(file.path)
    is_gone = folders.is_ours(file) if dry_run else folders.remove(file)
    if is_loaded and is_gone:
        done.removed.append(file.path)
    elif is_loaded:
        why = "cannot be removed" if folders.is_ours(file) else "was edited by a person"
        done.left.append(
            f"{file.path} {why}, so agents still load it, although its skill is withdrawn. "
            "Delete it, or rename its folder to keep it as your own."
        )


def _paths(store: Store, folders: Folders, skill: Skill, done: Synced, dry_run: bool) -> list[Path]:
    """Return where the skill belongs. If it was approved elsewhere, choose the places here and record them."""
    with store.transaction("skills"):
        published, planned = folders.files(skill, "published"), folders.files(skill, "planned")
        if published or planned:
            kept = [file for file in published if Path(file.path).parent.parent.is_dir()]
            return [Path(file.path) for file in kept + planned]  # the others have gone with their project
        copied = store.team.skills().get(skill.id)
        placed = skill._replace(project=copied.project) if copied else skill
        # A team's skill for one project waits until that project's folder is known here.
        if copied and (
            not copied.has_file or (copied.project and folders.destinations(placed) == users_folders())
        ):
            return []
        try:
            paths = folders.targets(placed._replace(name=checked_name(skill.text, skill.id)))
        except HotstoveError as error:
            done.left.append(str(error))
            return []
        for path in () if dry_run else paths:
            if not folders.belongs_to_a_person(path, skill.text):
                folders.plan(skill, path)
        return paths


def _publish(folders: Folders, skill: Skill, path: Path, done: Synced, dry_run: bool) -> None:
    recorded = {Path(file.path): file.digest for file in folders.files(skill, "published")}
    try:
        if folders.belongs_to_a_person(path, skill.text):
            done.left.append(f"{path} was written or edited by a person")
        elif recorded.get(path) != digest(skill.text) or not os.path.exists(path):
            check_links(path) if dry_run else folders.write(skill, path, "published")
            done.written.append(str(path))
    except HotstoveError as error:
        done.left.append(str(error))
