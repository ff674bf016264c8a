"""Writes and removes the skill files on this machine.

It leaves alone any file that a person wrote or edited.
"""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from hotstove._support.files import read_text, replace_file
from hotstove._support.home import data_folder, make_private_folder
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError, InputError
from hotstove.machine.projects import find_project, host_name, this_machine
from hotstove.settings import Settings
from hotstove.skills.document import MAX_BYTES, with_status
from hotstove.skills.links import check_links, link_problem, real_place, users_folders
from hotstove.store.skills import Skill, SkillFile
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.store.skills import FileRole

FILE_NAME = "SKILL.md"


def drafts_folder() -> Path:
    return Path(data_folder(), "skills", "custom")


class Folders:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        # Each user of each host has folders of their own, even where several hosts count as one machine.
        self._machine = f"{host_name()} {digest(str(Path.home()), size=4)}"

    def draft_path(self, skill: Skill) -> Path:
        """Return where the draft's file goes. No agent loads skills from that folder."""
        return drafts_folder() / skill.name / FILE_NAME

    def files(self, skill: Skill, role: "FileRole") -> list[SkillFile]:
        return [file for file in self._store.skills.files(self._machine, skill.id) if file.role == role]

    def all_files(self, skill_id: str | None = None) -> list[SkillFile]:
        return self._store.skills.files(self._machine, skill_id)

    def plan(self, skill: Skill, path: Path) -> None:
        """Note where the skill is to be published. A file of ours that is there already stays ours."""
        known = self._store.skills.file(self._machine, str(path))
        written = known.digest if known else ""
        self._store.skills.save_file(SkillFile(self._machine, str(path), skill.id, "planned", written))

    def follow(self, skill: Skill, path: Path) -> None:
        """Notes that a person's own file is the draft. With no digest, it always counts as edited."""
        self._store.skills.save_file(SkillFile(self._machine, str(path), skill.id, "draft", ""))

    def path_of(self, skill: Skill) -> str | None:
        files = self.files(skill, "published") or self.files(skill, "draft")
        return files[0].path if files else None

    def destinations(self, skill: Skill) -> list[Path]:
        """The skill folders that hosts read, by the scope of the skill's cause."""
        if self._settings.skill_folders:
            return [Path(folder).expanduser() for folder in self._settings.skill_folders]
        if project := self._project_folder(skill):
            return [project / ".claude" / "skills", project / ".agents" / "skills"]
        return users_folders()

    def targets(self, skill: Skill, to: Path | None = None) -> list[Path]:
        """The files that publishing would write, at their real places."""
        folders = [to] if to else self.destinations(skill)
        return list(dict.fromkeys(real_place(each.absolute() / skill.name / FILE_NAME) for each in folders))

    def obstacle(self, path: Path, text: str) -> str:
        """Return why `text` cannot be published at `path`, or ""."""
        if problem := link_problem(path):
            return problem
        if self.belongs_to_a_person(path, text):
            return f"{path} exists, and is not as hotstove wrote it"
        nearest = next(folder for folder in path.parents if os.path.lexists(folder))
        if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)):
            return f"cannot write {path}: {nearest} is not a folder that you can write to"
        return ""

    def _project_folder(self, skill: Skill) -> Path | None:
        cause = self._store.causes.get(skill.cause_id)
        projects = (
            [skill.project] if skill.project else self._store.history.where_met(skill.cause_id, "project")
        )
        if not (skill.project or (cause and cause.scope == "project")) or len(projects) != 1:
            return None
        here = [os.getcwd()] if find_project(os.getcwd()).name == projects[0] else []
        named = [projects[0]] if skill.project and os.path.isabs(skill.project) else []
        for root in (*self._store.runs.roots(projects[0], this_machine()), *here, *named):
            if os.path.isdir(root) and os.path.dirname(root) != root:
                return Path(find_project(root).folder)
        return None

    def edited_text(self, file: SkillFile) -> str | None:
        """Return the file's text if a person has edited it. Return None if it is unchanged or gone."""
        if not os.path.lexists(file.path):
            return None
        text = read_text(file.path, MAX_BYTES)
        return None if digest(text) == file.digest else text

    def belongs_to_a_person(self, path: Path, text: str) -> bool:
        """Whether writing `text` to `path` would destroy someone's work."""
        if not os.path.lexists(path):
            return False
        try:
            found = read_text(path, MAX_BYTES)
        except InputError:
            return True
        known = self._store.skills.file(self._machine, str(path))
        return found != text and (known is None or known.digest != digest(found))

    def write(self, skill: Skill, path: Path, role: "FileRole") -> None:
        try:
            if role == "draft":
                make_private_folder(str(path.parent))
            else:
                check_links(path)
                path.parent.mkdir(parents=True, exist_ok=True)
            _remove_unfinished(path)
            replace_file(path, skill.text.encode(), 0o600 if role == "draft" else 0o644)
        except OSError as error:
            raise HotstoveError(f"cannot write {path}: {error.strerror}") from error
        self._store.skills.save_file(SkillFile(self._machine, str(path), skill.id, role, digest(skill.text)))

    def is_ours(self, file: SkillFile) -> bool:
        """Whether the file is gone, or is as hotstove wrote it. A kill may have kept its digest from the store."""
        try:
            text = self.edited_text(file)
        except InputError:
            return False
        if text is None or file.role == "draft":
            return text is None
        skill = self._store.skills.get(file.skill_id)
        return skill is not None and with_status(text, skill.status) == skill.text

    def remove(self, file: SkillFile) -> bool:
        """Delete the file. Return false if a person has edited it, or it cannot be deleted.

        A file that agents can still load stays in the store, so that every sync reports it.
        """
        path, removed = Path(file.path), False
        with suppress(OSError):
            if self.is_ours(file):
                if os.path.lexists(path):
                    path.unlink()
                removed = True
                _remove_unfinished(path)
                path.parent.rmdir()  # only if it is empty
        if removed or file.role == "draft":
            self._store.skills.drop_file(file)
        return removed

    def set_aside(self, file: SkillFile) -> None:
        """Rename a spoilt draft file to `SKILL.md.1.bak`, so that nothing typed in it is lost."""
        names = (f"{file.path}.{number}.bak" for number in count(1))
        try:
            os.rename(file.path, next(name for name in names if not os.path.lexists(name)))
        except OSError as error:
            raise HotstoveError(f"cannot rename {file.path}: {error.strerror}") from error


def _remove_unfinished(path: Path) -> None:
    """Delete the temporary files that a killed `replace_file` has left."""
    for each in path.parent.glob(f".{path.name}.????????.tmp"):
        each.unlink(missing_ok=True)
