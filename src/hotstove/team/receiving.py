"""Fetches a project's lessons, rules and skills from the team's server, and replaces this machine's copy."""

from hotstove._support.light_typing import Any, NamedTuple
from hotstove.calls.digest import digest
from hotstove.lessons.sentences import line_of
from hotstove.lessons.team_copy import CopiedSkill, TeamCopy, read_copy
from hotstove.settings import Settings
from hotstove.store.store import Store
from hotstove.store.taught import TEAM
from hotstove.store.team import CopyRow, TeamSkill
from hotstove.team.connection import Server, ServerError

PATH = "/api/v1/sync/down"
MAX_ASKED = 1000  # ids of each kind
SHARE_TO_WAIT = 0.4  # of the time allowed; after that the server may answer without its newest runs
MAX_WAIT = 10.0  # seconds


class Received(NamedTuple):
    changed: bool
    lessons: int  # with the rules
    skills: int  # active or on trial
    left: list[str]  # skill files that could not be written or removed, each with its reason


def receive(
    store: Store, settings: Settings, server: Server, project: str, machine: str, seconds: float
) -> Received:
    """It raises `ServerError` if the server cannot be used, and the last copy then stays as it is."""
    old, held = store.team.copy(project, machine), store.team.skills()
    own = [each.id for each in store.skills.all("draft", "trial", "active")[::-1]]
    skill_ids = sorted(list(dict.fromkeys((*held, *own)))[:MAX_ASKED])
    runs, causes = store.team.evidence(project, MAX_ASKED)
    question = {
        "project": project,
        "machine": machine,
        "unreviewed_fixes": settings.unreviewed_fixes,
        "skills": skill_ids,
        "causes": causes,
        "marks": [digest("run", each) for each in runs],
        "wait": max(0.0, min(seconds * SHARE_TO_WAIT, MAX_WAIT)),
        "version": old.version if old and old.server == server.url else "",
    }
    reply: dict[str, Any] = server.post(PATH, question, seconds)
    body = reply.get("copy") or (old.body if old else "")
    copy = _checked(body, server)
    row = CopyRow(project, machine, server.url, str(reply.get("version")), " ".join(copy.remedies), body)
    with store.transaction("skills"):
        # A reply that took long must not undo a newer one that another process has stored meanwhile.
        if store.team.copy(project, machine) == old:
            _replace(store, settings, row, copy, set(skill_ids))
    left = _sync_files(store, settings, [*held, *(each.skill.id for each in copy.skills)])
    lessons = {each.id for each in copy.lessons} | {each.id for each in copy.rules if each.status == "active"}
    for_here = (each.skill for each in copy.skills if each.here is not None or each.project == project)
    skills = sum(each.status in ("active", "trial") for each in for_here)
    return Received(old is None or old.body != body, len(lessons), skills, left)


def _checked(body: str, server: Server) -> TeamCopy:
    try:
        copy = read_copy(body)
        for place in (
            *(each.lesson for each in copy.likely),
            *(p for one in copy.remedies.values() for p in one),
        ):
            line_of(copy.lessons[place])
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise ServerError(
            f"the server at {server.url} sent lessons that this hotstove cannot read. "
            "Install the same version here and there."
        ) from None
    return copy


def _replace(store: Store, settings: Settings, row: CopyRow, copy: TeamCopy, asked: set[str]) -> None:
    store.team.drop_copy(row.project, row.machine)
    store.team.add_copy(row)
    for cause in copy.causes:
        store.team.add_cause(cause)
    for rule in copy.rules:
        store.taught.save(rule._replace(source=TEAM))
    held = store.team.skills()
    for skill_id in (held.keys() & asked) - {each.skill.id for each in copy.skills}:
        store.team.drop_skill(skill_id)
    for each in copy.skills:
        _keep_skill(store, settings, each, row.server, held.get(each.skill.id))


def _keep_skill(
    store: Store, settings: Settings, copied: CopiedSkill, server: str, held: TeamSkill | None
) -> None:
    skill, own = copied.skill, None if held else store.skills.get(copied.skill.id)
    if own and own.status in ("rejected", "retired"):
        return
    if own and own.status == "draft" and own.edited:
        from hotstove.skills.folders import Folders

        folders = Folders(store, settings)
        folders.follow(own, folders.draft_path(own))  # so that the file with a person's edits stays
    has_file = int(copied.here is not None or bool(held and held.has_file))
    store.team.save_skill(skill, TeamSkill(skill.id, server, copied.project, has_file))
    store.skills.set_other_causes(skill, list(copied.causes))


def _sync_files(store: Store, settings: Settings, skill_ids: list[str]) -> list[str]:
    if not skill_ids:
        return []
    from hotstove.skills.folders import Folders
    from hotstove.skills.syncing import sync_skills

    return sync_skills(store, Folders(store, settings), skill_ids).left
