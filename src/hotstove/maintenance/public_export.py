"""Exports approved skills, beliefs and taught lessons for sharing, without runs, projects, machines or evidence.

Imports them as drafts. The export says only whether each was for one project, and the importer says which that is.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from hotstove.errors import InputError
from hotstove.lessons import teaching
from hotstove.lessons.delivery import scope_column
from hotstove.machine.projects import Project, find_repository, this_machine
from hotstove.privacy.leaks import ALLOWED, WAY_OUT, find_leaks, mask_secrets
from hotstove.privacy.public import make_public
from hotstove.settings import Settings
from hotstove.skills import document
from hotstove.skills.foreign import add_foreign_drafts, foreign_draft
from hotstove.skills.recurrence import causes_of
from hotstove.store.skills import BY_A_MODEL, Skill
from hotstove.store.store import Store
from hotstove.store.taught import TaughtLesson


def public_lessons(store: Store, project: str | None = None) -> Iterator[object]:
    """With a `project`, the lessons of other projects are left out."""
    machines = [*store.runs.machines(), *filter(None, (each.machine for each in store.taught.all()))]
    for skill in store.skills.all("active"):
        projects = _projects_of(store, skill)
        if project is None or not projects or project in projects:
            text = _without_project(skill)
            if skill.edited in (0, BY_A_MODEL):
                text = make_public(mask_secrets(text), machines)
            else:
                text = _typed(text, f"the skill {skill.name}", machines)
            yield {
                "kind": skill.kind,
                "scope": "project" if projects else "machine",
                "cause": skill.cause_id,
                "text": text,
            }
    for lesson in store.taught.all():
        if (
            lesson.status == "active"
            and not lesson.source
            and (project is None or lesson.project in (project, ""))
        ):
            yield {
                "kind": "rule",
                "scope": "project" if lesson.project else "machine",
                "text": _typed(lesson.text, f"the lesson {lesson.id}", machines),
                # With a private word blanked, a command would match no call.
                "avoid": [each for each in lesson.avoid if make_public(mask_secrets(each), machines) == each],
                "use": _typed(lesson.instead, f"the lesson {lesson.id}", machines),
            }


def _typed(text: str, what: str, machines: list[str]) -> str:
    """A person's text for the export. A secret in it stops the export, so that they see it and decide."""
    for leak in find_leaks(text):
        if leak.kind != "home path":
            raise InputError(
                f"nothing was exported: line {leak.line} of {what} holds a {leak.kind}. {WAY_OUT}"
            )
    parts = re.split(f"(?m)^(.*{ALLOWED}.*)$", text)
    return "".join(part if ALLOWED in part else make_public(part, machines) for part in parts)


def _projects_of(store: Store, skill: Skill) -> list[str]:
    """Empty for a skill that is not tied to projects."""
    if skill.project:
        return [skill.project]
    causes = [each for each in causes_of(store, skill) if scope_column(each) == "project"]
    return [name for cause in causes for name in store.history.where_met(cause.id, "project")]


def _without_project(skill: Skill) -> str:
    if skill.kind == "belief":
        metadata = {"source": "hotstove", "status": "active"}
        return document.render(
            skill.name, "A belief about a project.", metadata, f"## Belief\n\n{skill.remedy}"
        )
    return re.sub(r"(?m)^(description:.*), in the projects? .*?(?=\. Use before)", r"\1", skill.text)


def add_lessons(
    store: Store, settings: Settings, records: Iterable[Any], here: Project
) -> list[Skill | TaughtLesson]:
    """Add shared lessons as drafts, and return the new ones. Those that were for one project are now for `here`.

    The status or risk that one claims is ignored.
    """
    drafts = [_as_draft(record, f"lesson {number}", here.name) for number, record in enumerate(records, 1)]
    if not find_repository(here.root) and here.name not in store.projects.names():
        # This may be the downloads folder, and a skill that is tied to it would reach no agent.
        drafts = [each._replace(project="") if _is_a_skill(each) else each for each in drafts]
    with store.transaction():
        known = {
            (each.project, each.text) for each in store.taught.all() if each.machine in ("", this_machine())
        }
        rules = {
            each.id: each
            for each in drafts
            if isinstance(each, TaughtLesson) and (each.project, each.text) not in known
        }
        return [
            *_move_waiting(store, drafts),
            *add_foreign_drafts(store, settings, [each for each in drafts if isinstance(each, Skill)]),
            *(teaching.propose(store, each) for each in rules.values()),
        ]


def _is_a_skill(draft: Skill | TaughtLesson) -> bool:
    return isinstance(draft, Skill) and draft.kind == "skill"


def _move_waiting(store: Store, drafts: list[Skill | TaughtLesson]) -> Iterator[Skill]:
    """Importing again from another project moves the drafts that nobody has decided on."""
    for each in drafts:
        old = store.skills.get(each.id)
        if old and old.status == "draft" and each.project not in ("", old.project):
            store.skills.replace(old, moved := old._replace(project=each.project))
            yield moved


def _as_draft(record: Any, source: str, project: str) -> Skill | TaughtLesson:
    if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
        raise InputError(f"{source} has no `text`. Nothing was imported.")
    kind, cause_id = record.get("kind"), str(record.get("cause"))
    project = project if record.get("scope") == "project" or kind == "belief" else ""
    if kind == "rule":
        try:
            words = record["text"], record.get("avoid", ()), record.get("use", "")
            return teaching.new_lesson(*words, project=project, machine=this_machine(), origin="proposed")
        except InputError as error:
            raise InputError(f"{source}: {error}. Nothing was imported.") from None
    draft = foreign_draft(record["text"], cause_id if re.fullmatch("[0-9a-f]{10}", cause_id) else "", source)
    return draft._replace(kind="belief" if kind == "belief" else "skill", project=project)
