"""Writes and removes the skill files on this machine.

It leaves alone any file that a person wrote or edited.
"""

import os
from pathlib import Path

from hotstove._support.files import read_text, replace_file
from hotstove._support.home import data_folder, make_private_folder
from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.errors import HotstoveError, InputError
from hotstove.machine.projects import find_project, this_machine
from hotstove.settings import Settings
from hotstove.skills.document import MAX_BYTES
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
        self._machine = (
            f"{this_machine()} {digest(str(Path.home()), size=4)}"  # each user has folders of their own
        )

    def draft_path(self, skill: Skill) -> Path:
        """Return where the draft's file goes. No agent loads skills from that folder."""
        return drafts_folder() / skill.name / FILE_NAME

    def files(self, skill: Skill, role: "FileRole") -> list[SkillFile]:
        return [file for file in self._store.skills.files(self._machine, skill.id) if file.role == role]

    def all_files(self) -> list[SkillFile]:
        return self._store.skills.files(self._machine)

    def plan(self, skill: Skill, path: Path) -> None:
        """Notes where the skill is to be published if its trial goes well."""
        self._store.skills.save_file(SkillFile(self._machine, str(path), skill.id, "planned", ""))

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
        # Claude Code reads only its own folder. Codex, Gemini CLI and OpenCode all read `.agents`.
        if project := self._project_folder(skill):
            return [project / ".claude" / "skills", project / ".agents" / "skills"]
        claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
        return [claude / "skills", Path.home() / ".agents" / "skills"]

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
                path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, skill.text.encode(), 0o600 if role == "draft" else 0o644)
        except OSError as error:
            raise HotstoveError(f"cannot write {path}: {error.strerror}") from error
        self._store.skills.save_file(SkillFile(self._machine, str(path), skill.id, role, digest(skill.text)))

    def remove(self, file: SkillFile) -> bool:
        """Delete the file. If a person has edited it, keep it and return false."""
        self._store.skills.drop_file(file)
        path = Path(file.path)
        if file.role == "planned":
            return True
        try:
            if self.edited_text(file) is not None:
                return False
            path.unlink(missing_ok=True)
            if path.parent.is_dir() and not any(path.parent.iterdir()):
                path.parent.rmdir()
        except (InputError, OSError):
            return False
        return True
