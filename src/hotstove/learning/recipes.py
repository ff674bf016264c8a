"""A recipe: the commands that reach one goal in one project, and how it is put in words."""

import posixpath
from collections import Counter
from itertools import groupby

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.paths import is_absolute
from hotstove.calls.words import shell_word
from hotstove.learning.records import Failed, Need, Step, Way
from hotstove.messages.wording import command_code
from hotstove.store.goals import GoalTry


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
    def varying(self) -> list[str]:
        """The words of its commands that most other runs had otherwise, such as a file's name or a port."""
        keys = {step.key for step in self.steps}

        def words(way: Way, steps: tuple[Step, ...]) -> list[str]:
            return " ".join((*(step.text for step in steps if step.key in keys), way.text)).split(" ")

        runs = Counter(word for each in self.reached for word in set(words(each.way, each.way.steps)))
        rare = (word for word in words(self.way, self.steps) if 2 * runs[word] <= len(self.reached))
        return [word.strip("'\"") for word in dict.fromkeys(rare) if word[:1] != "-" or "=" in word]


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
