"""Chooses the lessons that one run may be told, and that it is likely to need."""

import os
import time
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from hotstove._support.light_typing import TYPE_CHECKING
from hotstove.calls.digest import digest
from hotstove.calls.programs import is_general_tool
from hotstove.causes.kinds import kind_of
from hotstove.learning.presence import is_gone
from hotstove.learning.records import Way
from hotstove.lessons.catalog import MANY_RUNS, Catalog, may_travel
from hotstove.lessons.delivery import is_kept_from
from hotstove.lessons.installed import has_worked_since
from hotstove.lessons.lesson import Lesson
from hotstove.lessons.sentences import MISSING, fact_of
from hotstove.machine.files import changed_at, find_program, on_disk
from hotstove.runs.active_run import ActiveRun, MustLearnFirst
from hotstove.settings import Settings
from hotstove.store.causes import Cause
from hotstove.store.runs import RunRow
from hotstove.store.store import Store

if TYPE_CHECKING:
    from hotstove.lessons.relevance import Odds
    from hotstove.lessons.team_lessons import TeamLessons

# How likely a run must be to need a lesson for it to be worth the words.
WORTH_A_WARNING = 0.1
WORTH_A_REMEDY = 0.08
RUNS_TO_WARN = 2
_WEIGHTS = {"recipe": 2.0, "fix": 1.5}  # against a warning that is as likely
TRANSIENT_SECONDS = 14 * 86400
RUNS_LEARNT_ON_THE_WAY = 25  # of the project, and of the machine; consolidation learns from the rest
# On a server, the runs of every client that names no machine count as one machine's, and many are open at once.
RUNS_LEARNT_OF_NO_MACHINE = 2


def learn_from_other_runs(store: Store, run: RunRow, seconds: float = float("inf")) -> None:
    """It starts on no further run after `seconds`."""
    deadline = time.monotonic() + seconds
    for others in filter(None, _unlearnt(store, run)):
        from hotstove.learning.catching_up import HURRIED_CALLS, catch_up

        catch_up(store, takewhile(lambda _: time.monotonic() < deadline, others), HURRIED_CALLS)


def _unlearnt(store: Store, run: RunRow) -> Iterator[list[str]]:
    for column in ("project", "machine"):
        recent = store.goals.unlearnt(column, getattr(run, column), RUNS_LEARNT_ON_THE_WAY)
        others = [each for each in recent if each != run.id]
        yield others[-RUNS_LEARNT_OF_NO_MACHINE:] if column == "machine" and not run.machine else others


def chooser_for(run: ActiveRun) -> "Chooser":
    """For a run inside its transaction, where learning would keep other writers waiting."""
    if run.learning == "outside" and any(_unlearnt(run.store, run.row)):
        raise MustLearnFirst(run.row)
    return Chooser(run.store, run.settings, run.row, run.live, learn=run.learning == "inside")


class Chooser:
    def __init__(self, store: Store, settings: Settings, run: RunRow, live: bool, learn: bool = True) -> None:
        if learn:
            learn_from_other_runs(store, run)
        self.catalog = Catalog(store)
        self._store, self._settings, self._run, self._live = store, settings, run, live

    @cached_property
    def odds(self) -> "Odds":
        from hotstove.lessons.relevance import Odds  # only a briefing needs it, and no remedy does

        return Odds(self._store, self._run)

    @cached_property
    def team(self) -> "TeamLessons | None":
        """What last came from the team's server. Its counts include this machine's runs, so its lessons go first."""
        if (row := self._store.team.copy(self._run.project, self._run.machine)) is None:
            return None
        from hotstove.lessons.team_lessons import TeamLessons

        return TeamLessons(self.catalog, row)

    def team_remedies(self, cause: Cause) -> list[Lesson]:
        return self.team.remedies(cause.id) if self.team else []

    def remedy(self, cause: Cause) -> Lesson | None:
        """The best remedy for the cause that this run may be told."""
        return next(filter(self.may_tell, self.team_remedies(cause)), None) or self._own_remedy(cause)

    def _own_remedy(self, cause: Cause) -> Lesson | None:
        best = next(filter(self.may_tell, self.catalog.remedies(cause, self._run.project)), None)
        return best and self.catalog.whole(best)

    def find(self, wanted: dict[str, str]) -> list[Lesson]:
        """Lessons by their ids, if they may still be told. With a fix's id comes one of its causes."""
        causes = filter(None, map(self.catalog.cause, sorted(set(wanted.values()) - {""})))
        fixes = [
            self.catalog.whole(each)
            for cause in causes
            for each in self.catalog.fixes(cause, self._run.project)
            if each.id in wanted
        ]
        recipes = self.catalog.recipes(self._run.project) if "" in wanted.values() else []
        found = [*recipes, *fixes]
        if team := self.team:
            found += sorted(team.lessons, key=lambda each: each.kind != "recipe")
            found += [each for name in sorted(set(wanted.values())) for each in team.remedies(name)]
        return list({each.id: each for each in found if each.id in wanted and self.may_tell(each)}.values())

    def may_tell(self, lesson: Lesson) -> bool:
        run = self._run
        if lesson.status != "active" or not (lesson.approved or self._settings.unreviewed_fixes):
            return False
        if not (lesson.team or self._may_tell_its_own(lesson)):
            return False
        if lesson.causes and all(cause.ignored for cause in lesson.causes):
            return False
        if any(map(self.is_kept_back, lesson.causes)):
            return False
        if self.catalog.struck_recipe_with(lesson, run.project):
            return False
        return bool(lesson.place) or not (
            self._sees_the_project and any(is_gone(need, run.root) for need in lesson.needs)
        )

    def _may_tell_its_own(self, lesson: Lesson) -> bool:
        """For a team's lesson, the server has made these checks."""
        run = self._run
        if run.project not in lesson.projects and (not may_travel(lesson) or self._is_one_runs_own(lesson)):
            return False
        if lesson.scope == "machine" and run.machine not in lesson.machines and len(lesson.machines) < 2:
            return False
        return not self._is_withdrawn(lesson)

    def _is_one_runs_own(self, lesson: Lesson) -> bool:
        """Where many runs met the cause and took another way, one run's way may rest on how it had set things up."""
        runs = {each.id: each.worked for each in self.catalog.fixes(lesson.causes[0])}
        return not lesson.approved and runs.get(lesson.id) == 1 and max(runs.values()) >= MANY_RUNS

    def _is_withdrawn(self, lesson: Lesson) -> bool:
        return self.team is not None and self.team.withdraws(lesson)

    def is_kept_back(self, cause: Cause) -> bool:
        return is_kept_from(self._store, self._run, cause.id)

    def likely(self) -> list[Lesson]:
        """The lessons for a briefing: the team's, then those of this store that the server does not know yet."""
        lessons = self.worthwhile()
        if not (team := self.team):
            return [each for each in lessons if not any(is_shown_by(each, other) for other in lessons)]
        theirs = list(filter(self._is_still_likely, (team.lessons[each.lesson] for each in team.copy.likely)))
        ids = {each.id for each in theirs}
        own = [each for each in lessons if not team.copy.covers(each) and not self._is_answered(each)]
        return [each for each in theirs if ids.isdisjoint(team.likely[each.id].shown_by)] + [
            each for each in own if not any(is_shown_by(each, other) for other in own)
        ]

    def concerning(self, lesson: Lesson) -> list[str]:
        """The ids of the causes that a likely lesson's line stands for."""
        if lesson.team and self.team:
            return list(self.team.likely[lesson.id].causes)
        return self.odds.concerning(lesson.causes, WORTH_A_REMEDY)

    def _is_still_likely(self, lesson: Lesson) -> bool:
        """Checks a team's lesson against what only this machine knows."""
        if lesson.kind == "recipe":
            return self.may_tell(lesson)
        is_told = lesson.status == "active" if lesson.kind == "warning" else self.may_tell(lesson)
        stands_for = self.concerning(lesson)
        return is_told and any(
            not (self.is_over(cause) or self._store.causes.approved_skills(cause.id))
            and (
                lesson.key.startswith("install ")
                or not has_worked_since(self._store, cause, self._run.machine)
            )
            and not (lesson.kind == "warning" and self._own_remedy(cause))
            for cause in lesson.causes
            if cause.id in stands_for
        )

    def _is_answered(self, lesson: Lesson) -> bool:
        """Whether this store has only a warning, where the team has a remedy or has withdrawn the warning."""
        return lesson.kind == "warning" and (
            self._is_withdrawn(lesson) or any(map(self.may_tell, self.team_remedies(lesson.causes[0])))
        )

    def worthwhile(self) -> list[Lesson]:
        """From this store's own runs: this project's lessons first, and then those that are worth most."""
        found: dict[str, tuple[Lesson, float]] = {}
        for lesson in filter(self.may_tell, self.catalog.recipes(self._run.project)):
            found[lesson.id] = (
                lesson,
                self.odds.of_lesson(lesson, lesson.recipe.needed_by if lesson.recipe else set()),
            )
        # A remedy is worded for the first of its causes, so that should be the likeliest.
        for cause in sorted(self._candidates(), key=lambda each: -self.odds.of_cause(each).probability):
            if self.is_over(cause) or self._store.causes.approved_skills(cause.id):
                continue
            chance, remedy = self.odds.of_cause(cause), self._own_remedy(cause)
            installs_it = remedy is not None and remedy.key.startswith(
                "install "
            )  # a fresh sandbox needs that again
            if not installs_it and has_worked_since(self._store, cause, self._run.machine):
                continue
            if remedy and self._applies(remedy):
                own = max(
                    chance.probability, self.odds.of_lesson(remedy), found.get(remedy.id, (remedy, 0))[1]
                )
                found[remedy.id] = found.get(remedy.id, (remedy, 0))[0], own
            elif not remedy and chance.probability >= WORTH_A_WARNING and chance.runs >= RUNS_TO_WARN:
                warning = warning_of(self.catalog, cause, self._run.project)
                if warning and warning.status == "active" and self._applies(warning):
                    found[warning.id] = warning, chance.probability
        worthwhile = [each for each in found.values() if each[1] >= WORTH_A_REMEDY]
        worthwhile.sort(
            key=lambda each: (
                not self._is_at_home(each[0]),
                -each[1] * _WEIGHTS.get(each[0].kind, 1),
                each[0].id,
            )
        )
        return [lesson for lesson, _ in worthwhile]

    def is_over(self, cause: Cause) -> bool:
        """Whether a person, a success, the clock or this machine says that the cause is over."""
        store, run = self._store, self._run
        in_the_team = self.team.copy.last_failures.get(cause.id, 0) if self.team else 0
        if cause.ignored or (
            store.memories.is_contradicted(cause.id, (f"project:{run.project}", f"machine:{run.machine}"))
            and (store.history.disproved_at(cause.id, run.project, run.machine) or in_the_team) >= in_the_team
        ):
            return True
        if not self._live:
            return False
        last_at = max([in_the_team, *(each.at for each in store.causes.failures(cause.id, 1))])
        kind = kind_of(cause.kind)
        if kind.transient:
            return time.time() - last_at > TRANSIENT_SECONDS
        if cause.place:
            return False
        if self._sees_the_project and kind.lacks == "program":
            return (changed_at(find_program(cause.need, run.root)) or 0) > last_at
        if self._sees_the_project and kind.lacks in ("path", "permission") and cause.need:
            return (changed_at(on_disk(cause.need, run.root)) or 0) > last_at
        return False

    @cached_property
    def _sees_the_project(self) -> bool:
        return self._live and os.path.isdir(self._run.root)

    def _candidates(self) -> list[Cause]:
        """The causes that are likely alone, or together with others that have the same fix."""
        from hotstove.lessons.relevance import RECENT_RUNS

        odds = self.odds
        habits = self._store.history.recent_habits(self._run.project, RECENT_RUNS)
        grouped = {name for causes in habits if odds.of_causes(causes) >= WORTH_A_REMEDY for name in causes}
        return [
            cause
            for cause in odds.causes
            if cause.id in grouped
            or cause.id in odds.still_told
            or odds.of_cause(cause).probability >= WORTH_A_REMEDY
        ]

    def _is_at_home(self, lesson: Lesson) -> bool:
        return self._run.project in lesson.projects or self.odds.was_met_here(lesson.cause_ids)

    def _applies(self, lesson: Lesson) -> bool:
        """Another project's lesson is told only if it is about a tool that any project uses, or that this one has used."""
        cause = lesson.causes[0]
        kind = kind_of(cause.kind)
        if self._is_at_home(lesson) or kind.in_any_project:
            return True
        if kind.lacks in ("path", "package") or "/" in lesson.doing or cause.place:
            return False
        from hotstove.lessons.hearsay import is_hearsay

        if not lesson.approved and all(is_hearsay(self._store, each) for each in lesson.causes):
            return False
        program = cause.need if kind.lacks == "program" else lesson.doing.partition(" ")[0]
        general = cause.scope == "machine" and is_general_tool(program, missing=kind.lacks == "program")
        return general or self._store.goals.has_used(self._run.project, program)


def warning_of(catalog: Catalog, cause: Cause, project: str | None) -> Lesson | None:
    """The bare fact of a failure, if an agent can act on it. It counts runs as `hotstove causes` does."""
    runs = catalog.store.history.count_runs([cause.id])
    kind = kind_of(cause.kind, cause.subject)
    # A bare word such as `jo` is more likely a slip than a file that the next run will want.
    is_vague = (
        kind.local and cause.subject == cause.need and cause.subject.isalnum() and kind.retry != "environment"
    )
    if (
        "run" in (kind.scope, cause.scope)
        or not kind.worth_a_warning
        or is_vague
        or 2 * catalog.retries(cause) >= runs
    ):
        return None
    latest = catalog.store.causes.failures(cause.id, 1)
    failed = catalog.store.goals.failed_try(latest[0].run_id, cause.id) if latest else None
    doing = Way.load(failed.way).head if failed and kind.lacks != "quoting" else ""
    if failed and kind.lacks in MISSING:  # it is missing for the program, whatever that was asked to do
        doing = failed.program
    warning = Lesson(
        digest("warning", cause.id, size=5),
        "warning",
        "",
        fact_of(cause),
        (cause,),
        scope="machine" if cause.scope == "machine" else "project",
        tried=runs,
        elsewhere=runs - catalog.store.history.count_runs([cause.id], project),
        projects=tuple(catalog.store.history.where_met(cause.id, "project")),
        last_at=latest[0].at if latest else 0,
        doing=doing,
    )
    return catalog.decided(warning)


def is_shown_by(lesson: Lesson, recipe: Lesson) -> bool:
    """A fix is left out if a recipe already shows it, unless it has also served other commands."""
    return (
        recipe.kind == "recipe" != lesson.kind
        and lesson.cause_ids <= recipe.cause_ids
        and (lesson.kind == "warning" or lesson.runs <= recipe.runs)
    )
