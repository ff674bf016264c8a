"""A person's decisions on drafts. Nothing else publishes a skill."""

import time
from pathlib import Path
from typing import Literal

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.errors import HotstoveError, InputError, NotFound
from hotstove.machine.projects import find_repository
from hotstove.machine.user import local_user
from hotstove.privacy.leaks import WAY_OUT
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import plain
from hotstove.risk.reasons import in_words
from hotstove.settings import Settings
from hotstove.skills import document
from hotstove.skills.folders import Folders
from hotstove.skills.proving import blocks
from hotstove.skills.rating import rated, rated_again
from hotstove.skills.recurrence import causes_of, recurrences
from hotstove.skills.syncing import sync_skills
from hotstove.store.skills import BY_A_MODEL, Review, Skill, SkillFile
from hotstove.store.store import Store

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.store.skills import SkillStatus

ReviewDecision = Literal["approve", "reject", "trial", "retire"]


class Conflict(InputError):
    """The skill is no longer as the reviewer saw it."""


class RiskNotAccepted(InputError):
    """The skill is high risk, and the reviewer has not accepted that.

    The command line, the API and the page each add their own way of accepting it to the message.
    """


class Reviewer:
    def __init__(self, store: Store, settings: Settings, name: str | None = None) -> None:
        """History gives each decision this `name`, or else the local user's."""
        self.store = store
        self.name = local_user() if name is None else name
        self.folders = Folders(store, settings)
        self.left: list[str] = []  # the files that the last decision could not write or remove, each with why

    def queue(self) -> list[Skill]:
        """Return the drafts that wait for a decision. `reports.costs.review_queue` puts them in order."""
        drafts = self.store.skills.all("draft")
        causes = self.store.causes.get_many([skill.cause_id for skill in drafts])
        silent = {cause.id for cause in causes if cause.ignored or cause.merged_into}
        return [skill for skill in drafts if skill.cause_id not in silent]

    def find(self, reference: str) -> Skill:
        skills = self.store.skills.matching(reference) if reference else []
        exact = [skill for skill in skills if reference in (skill.id, skill.name)]
        exact = [skill for skill in exact if skill.status in ("draft", "trial", "active")] or exact
        if len(exact or skills) == 1:
            return (exact or skills)[0]
        if skills:
            raise InputError(f"`{reference}` could be any of {', '.join(skill.id for skill in skills[:5])}")
        raise NotFound(f"no skill has the id or name `{reference}`. `hotstove skills` lists them.")

    def current(self, skill: Skill) -> Skill:
        """Return the skill, after taking in any edit that a person has made to its draft file, and rating it."""
        for file in self.folders.files(skill, "draft") if skill.status == "draft" else ():
            if (text := self.folders.edited_text(file)) is not None:
                text = text if file.digest else document.completed(text, skill.name, file.path)
                skill = self._save_edit(skill, text, file.path, "")  # anyone may have changed the file
                break
        if skill.status != "draft" or skill.edited in (0, BY_A_MODEL):
            return skill
        fresh = rated_again(self.store, skill)
        return fresh if fresh != skill and self.store.skills.replace(skill, fresh) else skill

    def last_readable(self, skill: Skill) -> tuple[Skill, str]:
        """Like `current`. If the draft's file is spoilt, return the stored draft and what is wrong with the file."""
        try:
            return self.current(skill), ""
        except Conflict:
            raise
        except InputError as error:
            return skill, str(error)

    def edit(self, skill: Skill, text: str) -> Skill:
        with self.store.transaction("skills"):
            spoilt = self._spoilt_files(skill)
            edited = self._save_edit(skill, text, "the edited skill", self.name)
            for file in spoilt:
                self.folders.set_aside(file)
            if edited != skill or spoilt:
                for file in self.folders.files(skill, "draft"):
                    self.folders.remove(file)
                path = self.folders.draft_path(edited)
                if not self.folders.belongs_to_a_person(path, edited.text):
                    self.folders.write(edited, path, "draft")
        return edited

    def targets(self, skill: Skill, to: Path | None = None) -> list[Path]:
        """The files that approval would write."""
        return [] if skill.kind == "belief" else self.folders.targets(skill, to)

    def approve(
        self,
        skill: Skill,
        targets: list[Path],
        note: str = "",
        trial: bool = False,
        accept_risk: bool = False,
    ) -> Skill:
        """Publish `skill.text`, provided that the draft still has that text.

        A trial publishes nothing yet.
        """
        self._check_approvable(skill, trial, accept_risk)
        with self.store.transaction("skills"):
            if self.current(skill).text != skill.text:
                raise Conflict(
                    f"the draft {skill.id} was changed while you were reading it. Review it again."
                )
            approved = self._decide(
                self._placed(skill, targets),
                "trial" if trial else "active",
                "trial" if trial else "approve",
                note,
            )
            for path in targets:
                if obstacle := self.folders.obstacle(path, approved.text):
                    raise HotstoveError(f"{obstacle}. Nothing was published. Move it, or publish elsewhere.")
            for file in self.folders.files(skill, "planned"):
                self.store.skills.drop_file(file)
            for path in targets:
                self.folders.plan(approved, path)
            for file in () if targets else self.folders.files(skill, "draft"):
                self.folders.remove(file)
            changed = [skill.id] if targets else []
            if (old := self.store.skills.get(skill.revises)) and old.status == "active":
                self._withdraw(old, f"replaced by {skill.id}")
                changed.append(old.id)
        self.left = sync_skills(self.store, self.folders, changed).left
        return approved

    def reject(self, skill: Skill, note: str = "") -> Skill:
        with self.store.transaction("skills"):
            spoilt = self._spoilt_files(skill)
            rejected = self._decide(skill, "rejected", "reject", note)
            for file in spoilt:
                self.folders.set_aside(file)
        self.left = sync_skills(self.store, self.folders, [skill.id]).left
        return rejected

    def retire(self, skill: Skill, note: str = "") -> tuple[Skill, list[str]]:
        """Retire the skill, and keep its history. Also return a warning for each file that had to stay."""
        with self.store.transaction("skills"):
            retired = self._withdraw(skill, note)
        self.left = sync_skills(self.store, self.folders, [skill.id]).left
        return retired, self.left

    def _withdraw(self, skill: Skill, note: str) -> Skill:
        self.store.taught.forget_stamps()
        self.store.team.make_own(skill.id)
        return self._decide(skill, "retired", "retire", note)

    def _spoilt_files(self, skill: Skill) -> list[SkillFile]:
        """The draft files that hotstove wrote, and that an edit has left unreadable as a skill."""
        spoilt = []
        for file in self.folders.files(skill, "draft"):
            try:
                if file.digest and (text := self.folders.edited_text(file)) is not None:
                    self._name_in(skill, document.as_typed(text, file.path), file.path)
            except InputError:
                spoilt.append(file)
        return spoilt

    def _placed(self, skill: Skill, targets: list[Path]) -> Skill:
        """A skill with no cause is for every project, unless the person publishes it into one repository."""
        if skill.project or skill.cause_id or not targets or targets == self.targets(skill):
            return skill
        found = find_repository(str(targets[0].parent))
        return skill._replace(project=found.name) if found and Path(found.root) != Path.home() else skill

    def _check_approvable(self, skill: Skill, trial: bool, accept_risk: bool) -> None:
        check_is_ours(self.store, skill)
        check_decision(skill, "trial" if trial else "approve")
        if blocked := blocks(skill):
            way_out = f" {WAY_OUT}" if blocked[0].text.endswith("a secret") else ""
            raise InputError(
                f"the proving ground says BLOCK: {blocked[0].text}. Edit the draft, or reject it.{way_out}"
            )
        if skill.risk == "high" and skill.status == "draft" and not accept_risk:
            raise RiskNotAccepted(f"this skill is high risk: it {in_words(skill.risk_reason)}.")
        if trial and (skill.revises or not recurrences(self.store, causes_of(self.store, skill))):
            why = (
                "the skill that it revises is published"
                if skill.revises
                else "no failure of its cause is recorded"
            )
            raise InputError(f"{skill.id} cannot go on trial, since {why}")

    def _save_edit(self, skill: Skill, text: str, source: str, editor: str) -> Skill:
        check_decision(skill, "edit")
        text = document.as_typed(text, source)
        if text == skill.text:
            return skill
        edited = rated(
            self.store, skill._replace(name=self._name_in(skill, text, source), text=text, edited=1)
        )
        self._replace(skill, edited)
        self.store.skills.add_review(Review(skill.id, time.time(), "edit", "", "", editor))
        return edited

    def _name_in(self, skill: Skill, text: str, source: str) -> str:
        name = document.checked_name(text, source)
        if any(other.name == name != skill.name for other in self.store.skills.matching(name)):
            raise InputError(f"{source}: another skill is already named `{name}`")
        return name

    def _decide(self, skill: Skill, status: "SkillStatus", decision: ReviewDecision, note: str) -> Skill:
        check_decision(skill, decision)
        text = redact(skill.text) if status == "rejected" else skill.text  # a typed secret is not kept
        decided = skill._replace(
            status=status,
            text=document.with_status(text, status),
            decided_at=skill.decided_at or time.time(),
            remedy=document.remedy_of(text),
            flag="",
        )
        self._replace(skill, decided)
        self.store.skills.add_review(
            Review(skill.id, time.time(), decision, redact(plain(note)), decided.text, self.name)
        )
        return decided

    def _replace(self, old: Skill, new: Skill) -> None:
        if not self.store.skills.replace(old, new):
            raise Conflict(f"someone else has just reviewed or changed the skill {old.id}")


def check_is_ours(store: Store, skill: Skill) -> None:
    """A team's skill can be retired for this machine. Everything else is decided on the server."""
    if server := store.team.server_of(skill.id):
        raise Conflict(f"the skill {skill.id} is the team's. Decide on it at {server}/review/{skill.id}")


def check_decision(skill: Skill, decision: ReviewDecision | Literal["edit"]) -> None:
    """Raise Conflict unless the skill's status allows this decision.

    A person may approve a skill whose trial found no clear effect, but not while its trial is running.
    """
    statuses = ("trial", "active") if decision == "retire" else ("draft",)
    undecided = (decision, skill.status, skill.verdict) == ("approve", "trial", "no clear effect")
    if skill.status not in statuses and not undecided:
        allowed = (
            "an active skill, or one on trial, can be retired"
            if decision == "retire"
            else "a draft can be reviewed"
        )
        instead = ". Retire it instead." if (decision, skill.status) == ("reject", "active") else ""
        raise Conflict(f"the skill {skill.id} is {skill.status}, and only {allowed}{instead}")
