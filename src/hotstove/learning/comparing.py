"""Compares the ways that a project's runs took to one goal. What they all did is the recipe."""

from collections import Counter

from hotstove.learning.likeness import names
from hotstove.learning.recipes import Reached, Recipe
from hotstove.learning.records import Step, Way
from hotstove.store.goals import GoalTry

MAX_STEPS = 6
MOST = 0.8  # of the runs; with fewer than five, that is all of them
FAILURES_TO_DROP = 2  # runs in a row
_ORDINARY_STEPS = ("build", "make", "restore", "fetch", "download")  # agents take these by themselves


def recipes_from(rows: list[GoalTry]) -> list[Recipe]:
    """The recipes that are worth words, one for each command. `rows` are of one goal, the oldest first."""
    histories: dict[str, _History] = {}
    by_run: dict[tuple[str, str], list[Reached]] = {}
    for row in rows:
        way = Way.load(row.way)
        by_run.setdefault((row.run_id, way.head), []).append(Reached(row, way))
    for (_, head), tries in by_run.items():
        histories.setdefault(head, _History()).add(tries)
    return [recipe for each in histories.values() if (recipe := each.recipe()) and _is_worth_words(recipe)]


class _History:
    """How one command has fared, run after run."""

    def __init__(self) -> None:
        self._reached: list[Reached] = []  # since the recipe was last corrected or dropped
        self._dropped: Recipe | None = None
        self._against = self._in_a_row = 0

    def recipe(self) -> Recipe | None:
        return _compare(self._reached)._replace(against=self._against) if self._reached else self._dropped

    def add(self, tries: list[Reached]) -> None:
        """Takes in one run's tries. Of its successes, the one that ended most failures counts."""
        successes = (each for each in tries if each.row.worked)
        success = max(successes, key=lambda each: sum(one.lasting for one in each.way.failed), default=None)
        if self._reached and (failed := [each.way for each in tries if not each.row.worked]):
            self._keep_score(_compare(self._reached), failed, success)
        if success:
            self._reached.append(_as_a_correction(success, self._dropped) if self._dropped else success)
            self._dropped, self._in_a_row = None, 0

    def _keep_score(self, recipe: Recipe, failed: list[Way], success: Reached | None) -> None:
        let_down = next((way for way in failed if recipe.is_followed_by(way.head, way.marks)), None)
        if let_down is None or (success and not _adds_anything(success.way, let_down, recipe)):
            return  # it was not followed, or an edit or a plain retry was all it took
        self._against, self._in_a_row = self._against + 1, self._in_a_row + 1
        is_refused = any(names(let_down.error, mark) for mark in recipe.uses if ":" not in mark)
        if success or is_refused or self._in_a_row >= min(FAILURES_TO_DROP, len(self._reached)):
            self._dropped = recipe._replace(against=self._against, dropped=True)
            self._reached, self._against = [], 0


def _as_a_correction(success: Reached, old: Recipe) -> Reached:
    """The new way keeps the old recipe's steps, and is still the remedy for its causes."""
    kept = {step.key for step in old.steps}
    steps = tuple(
        each._replace(near=True, needed=True) if each.key in kept else each for each in success.way.steps
    )
    return success._replace(way=success.way._replace(steps=steps, failed=old.failed + success.way.failed))


def _adds_anything(success: Way, failed: Way, recipe: Recipe) -> bool:
    """Whether the run got through with something that neither its failure nor the recipe had. Messages aside."""
    needed = {f"step:{step.key}" for step in success.steps if step.needed}
    new = set(success.marks) - set(failed.marks) - set(recipe.way.marks)
    return any(mark in needed or (" " not in mark and not mark.startswith("step:")) for mark in new)


def _compare(reached: list[Reached]) -> Recipe:
    ways = [each.way for each in reached]
    keys, needed = _shared_steps(ways)
    runs_with = Counter(mark for way in ways for mark in way.marks if not mark.startswith(("step:", "env:")))
    usual = {mark for mark, runs in runs_with.items() if runs >= MOST * len(ways)}
    example = max(reversed(ways), key=lambda way: _fit(way, keys, usual))
    chosen = _with_their_environment(_steps_of(example, keys, ways), example)
    steps = tuple(step._replace(needed=step.key in needed) for step in chosen)
    uses = frozenset({*_lacked(ways, usual & set(example.marks)), *(f"step:{step.key}" for step in steps)})
    recipe = Recipe(reached[-1].row.goal, example, steps, uses, (), tuple(reached))
    # A commit may have failed for the wording of its message, which no mark shows.
    failed = (one for way in ways for one in way.failed)
    return recipe._replace(
        failed=tuple(
            one for one in failed if recipe.goal == "commit" or not recipe.is_followed_by(one.head, one.marks)
        )
    )


def _shared_steps(ways: list[Way]) -> tuple[set[str], set[str]]:
    """The keys of the recipe's steps, and of those steps that ended a failure."""
    keys_of = [{step.key for step in way.steps} for way in ways]
    steps = [step for way in ways for step in way.steps]
    # A run that got past its failures without a step shows that the step was not what it needed.
    struggled = [
        keys for keys, way in zip(keys_of, ways, strict=True) if any(one.lasting for one in way.failed)
    ]
    needed = {step.key for step in steps if step.needed}.intersection(*struggled)
    if len(ways) == 1:  # with no other run to compare, keep only what is plainly set-up
        return {
            step.key for step in steps if step.near and (step.needed or _is_plain_setup(step, ways[0]))
        }, needed
    near = {step.key for step in steps if step.near} & (keys_of[-1] | keys_of[-2])
    return {key for key in near if _is_shared(key, keys_of, key in needed)}, needed


def _is_shared(key: str, keys_of: list[set[str]], needed: bool) -> bool:
    """A step that ended a failure may be skipped by runs that find it already done."""
    share = 0.5 if needed and len(keys_of) > 2 else MOST
    return sum(key in keys for keys in keys_of) >= share * len(keys_of)


def _fit(way: Way, keys: set[str], usual: set[str]) -> tuple[int, int, int]:
    """The best example has the most of the recipe, and the least besides."""
    besides = sum(len(mark) for mark in set(way.marks) - usual if not mark.startswith("step:"))
    return len(keys & {step.key for step in way.steps}), len(usual & set(way.marks)), -besides


def _steps_of(example: Way, keys: set[str], ways: list[Way]) -> list[Step]:
    """Of several steps with one key, such as `up db` and `up cache`, those that most runs took."""
    runs = Counter(step.text for way in ways for step in way.steps)
    own = [step for step in example.steps if step.key in keys]
    return [
        step
        for step in own
        if runs[step.text] == max(runs[each.text] for each in own if each.key == step.key)
    ]


def _with_their_environment(chosen: list[Step], example: Way) -> list[Step]:
    """`source env/bin/activate` needs the step that made `env`, and the installs that filled it, although
    other runs made theirs in other ways."""
    activated = [step.text.rpartition(" ")[2] for step in chosen if step.role == "source"]
    for at, step in enumerate(example.steps):
        made = step.text.split(" ")[1:] if step.role == "run" and step not in chosen else []
        if any(path.startswith(f"{word}/") for path in activated for word in made):
            added = [step, *(each for each in example.steps[at:] if each.role == "install")]
            return [each for each in example.steps if each in chosen or each in added]
    return chosen


def _lacked(ways: list[Way], marks: set[str]) -> set[str]:
    """Those marks that a failed go did not have. Messages are left out."""
    failed = [one for way in ways for one in way.failed if one.lasting or len(ways) > 1]
    words = {mark for mark in marks if " " not in mark or mark.startswith(("starts:", "in:"))}
    return {mark for mark in words if any(mark not in one.marks for one in failed)}


def _is_plain_setup(step: Step, way: Way) -> bool:
    same_tool = step.key.partition(" ")[0] == way.head.partition(" ")[0]
    builds = "build" in step.key or "compile" in step.key
    return step.role in ("env", "source", "service", "install") or same_tool or builds


def _is_worth_words(recipe: Recipe) -> bool:
    """A command that agents get right the first time needs no words, even after `npm install` and a build."""
    if len(recipe.steps) > MAX_STEPS:
        return False
    if any(one.lasting for one in recipe.failed):
        return True
    special = [step for step in recipe.steps if recipe.goal != "install" and not _is_ordinary(step)]
    if len(recipe.reached) > 1:
        return bool(special)
    return recipe.goal == "test" and any(
        step.role == "service" or (step.needed and step.role != "install") for step in special
    )


def _is_ordinary(step: Step) -> bool:
    if step.role == "install":
        return not step.key.startswith("install ")  # it names no package
    return not (step.needed or step.directory) and step.text.rpartition(" ")[2] in _ORDINARY_STEPS
