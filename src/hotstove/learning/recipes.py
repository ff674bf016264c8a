"""Compares the ways that a project's runs took to one goal. What they all did is the recipe."""

import posixpath
from collections import Counter
from itertools import groupby

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.paths import is_absolute
from hotstove.learning.likeness import names
from hotstove.learning.presence import Need
from hotstove.learning.tries import shell_word
from hotstove.learning.ways import Failed, Step, Way
from hotstove.messages.wording import command_code
from hotstove.store.goals import GoalTry

MAX_STEPS = 6
MOST = 0.8  # of the runs; with fewer than five, that is all of them
FAILURES_TO_DROP = 2  # runs in a row


class Reached(NamedTuple):
    row: GoalTry
    way: Way


class Recipe(NamedTuple):
    goal: str
    way: Way  # the example whose command is shown
    steps: tuple[Step, ...]
    uses: frozenset[str]  # the marks of a call that follows it
    failed: tuple[Failed, ...]  # the goes that lacked a part of it
    reached: tuple[Reached, ...]  # one for each run, the oldest first
    against: int = 0  # runs that followed it and failed
    dropped: bool = False

    def is_followed_by(self, head: str, marks: tuple[str, ...] | set[str]) -> bool:
        return head == self.way.head and self.uses.issubset(marks)

    @property
    def ends_several_failures(self) -> bool:
        """Whether runs met one error after another on the way, so that no single fix is enough."""
        counts = [len({one.cause_id for one in each.way.failed if one.lasting}) for each in self.reached]
        return 2 * sum(count > 1 for count in counts) >= sum(count > 0 for count in counts) > 0

    @property
    def runs_by_cause(self) -> dict[str, int]:
        """For each cause that it gets past, how many runs met that on the way."""
        runs = Counter(name for each in self.reached for name in {one.cause_id for one in each.way.failed})
        return {one.cause_id: runs[one.cause_id] for one in self.failed if one.cause_id}

    @property
    def needed_by(self) -> set[str]:
        """The runs that had to find it out, or had to do its set-up."""
        return {each.row.run_id for each in self.reached if self.steps or each.row.after_failures}

    @property
    def needs(self) -> list[Need]:
        made = " ".join(step.text for step in self.steps).split()
        own = [need for need in self.way.needs if not (self.steps and _may_be_made(need, made))]
        return [*(need for step in self.steps for need in step.needs), *own]

    @property
    def commands(self) -> list[tuple[str, bool]]:
        """Command lines, each with whether it runs in the background."""
        variables = [step.text for step in self.steps if step.role == "env"]
        others = [step for step in self.steps if step.role != "env"]
        shared = any(step.text.split(" ")[0] == self.way.text.split(" ")[0] for step in others)
        exported = shared or any(text.startswith("PATH=") for text in variables)
        final = " ".join((*variables * (not exported), self.way.text))
        parts = [(f"export {' '.join(variables)}", "", False)] if variables and exported else []
        parts += [(step.text, step.directory, step.role == "service") for step in others]
        parts.append((final, self.way.directory, False))
        lines = []
        for background, group in groupby(parts, key=lambda part: part[2]):
            together = list(group)
            chains = [[each] for each in together] if background else [together]
            lines += [(_chain([(text, folder) for text, folder, _ in chain]), background) for chain in chains]
        if variables and exported and len(lines) > 1:  # a shell may not keep them from one call to the next
            lines[-1] = (f"{parts[0][0]} && {lines[-1][0]}", False)
            lines = lines[1:] if lines[0][0] == parts[0][0] else lines
        return lines

    @property
    def text(self) -> str:
        """Such as: run `npm ci`, start `node db.js` in the background, then run `npm test`."""
        parts = [
            f"start {command_code(line)} in the background" if background else f"run {command_code(line)}"
            for line, background in self.commands
        ]
        return ", then ".join((", ".join(parts[:-1]), parts[-1])) if parts[1:] else parts[0]

    @property
    def varies(self) -> bool:
        """Whether its command is one example of several."""
        texts = {frozenset(each.way.marks) - self.uses for each in self.reached}
        return self.goal == "commit" or any(
            mark[:1] != "-" and ":" not in mark[:7]
            for mark in frozenset.union(*texts) - frozenset.intersection(*texts)
        )


def _may_be_made(need: Need, words: list[str]) -> bool:
    top = need.name.removeprefix("./").partition("/")[0]
    return not need.runner and (
        top in words or top in ("node_modules", ".venv", "venv", "build", "dist", "target", "bin")
    )


def _chain(commands: list[tuple[str, str]]) -> str:
    """Joins commands with `&&`, and with a `cd` wherever the folder changes."""
    parts, here = [], ""
    for text, folder in commands:
        if folder != here and not text.startswith("export "):
            known = not (is_absolute(folder) or is_absolute(here))
            move = posixpath.relpath(f"/{folder}", f"/{here}") if known else folder
            parts += [f"cd {shell_word(move)}"] if move else []
            here = folder
        parts.append(text)
    return " && ".join(parts)


def recipes_from(rows: list[GoalTry]) -> list[Recipe]:
    """The recipes that are worth words, one for each command. `rows` are of one goal, the oldest first."""
    reached: dict[str, list[Reached]] = {}
    against: Counter[str] = Counter()
    in_a_row: Counter[str] = Counter()
    dropped: dict[str, Recipe] = {}
    by_run: dict[str, list[Reached]] = {}
    for row in rows:
        by_run.setdefault(row.run_id, []).append(Reached(row, Way.load(row.way)))
    for tries in by_run.values():
        successes = {
            each.way.head: each for each in sorted((one for one in tries if one.row.worked), key=_struggle)
        }
        for head in {each.way.head for each in tries if not each.row.worked} & reached.keys():
            recipe = _compare(reached[head])
            let_down = [
                each
                for each in tries
                if not each.row.worked and recipe.is_followed_by(each.way.head, each.way.marks)
            ]
            success = successes.get(head)
            if not let_down or (success and not _adds_anything(success.way, let_down[0].way, recipe)):
                continue  # it was not followed, or an edit or a plain retry was all it took
            against[head] += 1
            in_a_row[head] += 1
            if (
                success
                or in_a_row[head] >= min(FAILURES_TO_DROP, len(reached[head]))
                or _is_refused(recipe, let_down[0].way)
            ):
                dropped[head] = recipe._replace(against=against.pop(head), dropped=True)
                del reached[head]
        for head, success in successes.items():
            if earlier := dropped.pop(
                head, None
            ):  # it is corrected, and is still the remedy for its old causes
                kept = {step.key for step in earlier.steps}
                steps = tuple(
                    each._replace(near=True, needed=True) if each.key in kept else each
                    for each in success.way.steps
                )
                success = success._replace(
                    way=success.way._replace(steps=steps, failed=earlier.failed + success.way.failed)
                )
            reached.setdefault(head, []).append(success)
            in_a_row[head] = 0
    standing = [_compare(each)._replace(against=against[head]) for head, each in reached.items()]
    return [recipe for recipe in (*standing, *dropped.values()) if _is_worth_words(recipe)]


def _adds_anything(success: Way, failed: Way, recipe: Recipe) -> bool:
    """Whether the run got through with something that neither its failure nor the recipe had. Messages aside."""
    needed = {f"step:{step.key}" for step in success.steps if step.needed}
    new = set(success.marks) - set(failed.marks) - set(recipe.way.marks)
    return any(mark in needed or (" " not in mark and not mark.startswith("step:")) for mark in new)


def _struggle(each: Reached) -> tuple[int, int]:
    return sum(one.lasting for one in each.way.failed), -each.row.seq


def _is_refused(recipe: Recipe, failed: Way) -> bool:
    """Whether the error names a word that the recipe brought in, such as an option's value."""
    return any(names(failed.error, mark) for mark in recipe.uses if ":" not in mark)


def _compare(reached: list[Reached]) -> Recipe:
    ways = [each.way for each in reached]
    runs_with = Counter(key for way in ways for key in {step.key for step in way.steps})
    needed = {step.key for way in ways for step in way.steps if step.needed}
    # A run that got past its failures without a step shows that the step was not what it needed.
    struggled = [way for way in ways if any(one.lasting for one in way.failed)]
    needed = {key for key in needed if all(any(step.key == key for step in way.steps) for way in struggled)}
    near = {step.key for way in ways for step in way.steps if step.near}
    keys = {
        key
        for key in near
        if runs_with[key] >= (0.5 if key in needed and len(ways) > 2 else MOST) * len(ways)
    }
    keys -= {
        key
        for key in keys
        if len(ways) > 2 and not any(step.key == key for way in ways[-2:] for step in way.steps)
    }
    if len(ways) == 1:  # with no other run to compare, keep only what is plainly set-up
        keys = {
            step.key
            for step in ways[0].steps
            if step.key in keys and (step.needed or _is_plain_setup(step, ways[0]))
        }
    common = Counter(mark for way in ways for mark in way.marks)
    usual = {
        mark
        for mark, runs in common.items()
        if runs >= MOST * len(ways) and not mark.startswith(("step:", "env:"))
    }
    # The latest of the ways that have the most of it, and the least besides.
    example = max(
        reversed(ways),
        key=lambda way: (
            len(keys & {step.key for step in way.steps}),
            len(usual & set(way.marks)),
            -sum(len(mark) for mark in set(way.marks) - usual if not mark.startswith("step:")),
        ),
    )
    texts = Counter(step.text for way in ways for step in way.steps)
    best = {
        key: max(texts[step.text] for step in example.steps if step.key == key)
        for key in keys
        if any(step.key == key for step in example.steps)
    }
    steps = tuple(
        step._replace(needed=step.key in needed)
        for step in example.steps
        if best.get(step.key) == texts[step.text]
    )
    failed = [one for way in ways for one in way.failed]
    lacked = {
        mark for mark in usual & set(example.marks) if " " not in mark or mark.startswith(("starts:", "in:"))
    }
    lacked = {
        mark
        for mark in lacked
        if any(mark not in one.marks for one in failed if one.lasting or len(ways) > 1)
    }
    uses = frozenset(lacked | {f"step:{step.key}" for step in steps})
    recipe = Recipe(reached[-1].row.goal, example, steps, uses, (), tuple(reached))
    reworded = recipe.goal == "commit"
    return recipe._replace(
        failed=tuple(one for one in failed if reworded or not recipe.is_followed_by(one.head, one.marks))
    )


def _is_plain_setup(step: Step, way: Way) -> bool:
    same_tool = step.key.partition(" ")[0] == way.head.partition(" ")[0]
    return (
        step.role in ("env", "source", "service", "install")
        or same_tool
        or any(word in step.key for word in ("build", "compile"))
    )


def _is_worth_words(recipe: Recipe) -> bool:
    """A command that agents get right the first time needs no words, even after `npm install`."""
    if len(recipe.steps) > MAX_STEPS:
        return False
    runs = len(recipe.reached)
    if any(one.lasting for one in recipe.failed):
        return True
    special = [
        step
        for step in recipe.steps
        if step.role != "install" or (runs > 1 and step.key.startswith("install "))
    ]
    if recipe.goal == "install" or not special:
        return False
    return runs > 1 or (
        recipe.goal == "test" and any(step.role == "service" or step.needed for step in special)
    )
