"""The lesson: one record for everything that an agent can be told."""

from hotstove._support.light_typing import TYPE_CHECKING, NamedTuple
from hotstove.calls.digest import digest
from hotstove.learning.records import Need
from hotstove.store.causes import Cause

if TYPE_CHECKING:
    from typing import Literal

    from hotstove.learning.recipes import Recipe
    from hotstove.store.taught import TaughtLesson

    Status = Literal["draft", "trial", "active", "rejected", "retired"]
    # A warning names a failure for which no remedy may be told. A rule is what someone has written down.
    Kind = Literal["fix", "recipe", "warning", "skill", "belief", "rule"]


class Lesson(NamedTuple):
    id: str
    kind: "Kind"
    key: str  # names the remedy, whatever its wording; "" for a warning
    text: str  # the remedy, such as "use `python3` instead of `python`", or a warning's fact
    causes: tuple[Cause, ...]  # that it gets past
    scope: "Literal['project', 'machine']" = "project"
    origin: "Literal['observed', 'taught', 'proposed']" = "observed"
    status: "Status" = "active"
    approved: bool = False  # a person has read these very words
    struck: bool = False  # a person has rejected or retired it, or the skill that was drafted from it
    risk: str = "low"
    risk_reason: str = "only-warns"  # identifiers, as they are stored
    worked: int = 0  # runs
    tried: int = 0
    runs: frozenset[str] = frozenset()  # in which it worked
    elsewhere: int = 0  # for a warning: how many of its `tried` runs were in other projects
    projects: tuple[str, ...] = ()  # in which it worked, the latest first
    machines: tuple[str, ...] = ()
    last_at: float = 0.0
    doing: str = ""  # how the calls that it is about start: `git commit`, or a tool's name
    goal: str = ""  # of a recipe
    uses: frozenset[str] = frozenset()  # the marks of a call that follows it
    avoids: frozenset[str] = frozenset()  # the marks of a call that needs it
    operands: frozenset[str] = frozenset()  # if all its runs worked on the same files, it is only about those
    others: tuple[str, ...] = ()  # other programs that needed the same change
    varying: tuple[str, ...] = ()  # the words of its text that differ from run to run
    needs: tuple[Need, ...] = ()
    failed_call: str = ""
    worked_call: str = ""  # a call that followed it and worked; "" if there is none to show
    example_is_risky: bool = False
    recipe: "Recipe | None" = None
    taught: "TaughtLesson | None" = None  # of a rule
    team: str = ""  # the address of the server that it came from, or that has withdrawn it

    @property
    def place(self) -> str:
        """Where the failures happened that a fix or a warning is about. "" is this machine."""
        return self.causes[0].place if self.causes and self.kind != "recipe" else ""

    @property
    def reason(self) -> str:
        """Why it has its risk, in words."""
        from hotstove.risk.reasons import in_words

        return in_words(self.risk_reason)

    @property
    def project(self) -> str | None:
        return self.projects[0] if self.scope == "project" and len(self.projects) == 1 else None

    @property
    def cause_ids(self) -> set[str]:
        return {cause.id for cause in self.causes}

    @property
    def version(self) -> str:
        return self.taught.version if self.taught else digest(self.text)

    def is_needed_by(self, marks: set[str]) -> bool:
        """Whether a call with these marks is what the fix is about, and has not made its change."""
        swaps = any(mark.startswith("starts:") for mark in self.avoids)
        is_about_it = (
            swaps or not self.doing or f"starts:{self.doing}" in marks
        ) and self.operands | self.avoids <= marks
        followed = all(_has(mark, marks) for mark in self.uses) if self.uses else not self.avoids
        return is_about_it and not followed


def _has(mark: str, marks: set[str]) -> bool:
    """In doubt, `--signoff` is taken for `-s`, and `-n` for `--namespace`."""
    if mark[:2] == "--":
        return mark in marks or mark[1:3] in marks
    return mark in marks or (
        len(mark) == 2 and mark[0] == "-" and any(each.startswith(f"-{mark}") for each in marks)
    )
