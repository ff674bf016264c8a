"""Finds corrections: a person refused `npm test`, and the agent then ran `pnpm test`."""

import shlex
from collections.abc import Iterator
from itertools import takewhile

from hotstove._support.light_typing import NamedTuple
from hotstove.calls.goals import Purpose, purpose_of
from hotstove.calls.paths import rebase
from hotstove.calls.programs import asks_for_help, has_subcommands, operands, read_alike
from hotstove.calls.records import Command
from hotstove.calls.shell import read_shell
from hotstove.learning.details import CUT, Detail
from hotstove.runs.active_run import RunState
from hotstove.runs.refusals import Refusal
from hotstove.store.runs import CallRow, RunRow
from hotstove.store.store import Store

SOON = 5  # the other way must come within this many calls
LATER_CALLS = 2000  # that are searched for the refused command

Words = tuple[str, ...]


class Correction(NamedTuple):
    run: RunRow
    at: float
    change: tuple[str, str]  # what corrections that are alike share: ("npm", "pnpm")
    lead: str  # how the refused command starts: "npm run build"
    refused: Words
    accepted: Words


def refusals_of(run: RunRow) -> list[Refusal]:
    return [Refusal(*each) for each in RunState.load(run.state).refusals]


def corrections_in(store: Store, run: RunRow) -> Iterator[Correction]:
    for refusal in refusals_of(run):
        later = store.runs.calls_after(run.id, refusal.after, LATER_CALLS)
        refused = [each for each in read_shell(refusal.script) if each.argv and each.joint != "|"]
        answers = [
            (call, command)
            for call in later[:SOON]
            if _did_its_work(store, call)
            for command in commands_run(store, run, call)
            if all(_words(command, run) != _words(each, run) for each in refused)
        ]
        for command in refused:
            words, lead = _words(command, run), purpose_of(command).lead
            again = (
                each
                for call in later
                if command.program in call.text
                for each in commands_run(store, run, call)
            )
            if any(_words(each, run) == words for each in again):
                continue  # the person allowed it after all
            for call, answer in answers:
                if change := _change(command, answer, run):
                    yield Correction(run, call.at, change, lead, words, _words(answer, run))
                    break


def commands_run(store: Store, run: RunRow, call: CallRow) -> list[Command]:
    """The commands of a stored call, or none if someone kept it from running."""
    if call.was_stopped or any(each.is_a_call and each.after == call.seq for each in refusals_of(run)):
        return []
    cause = store.causes.get(call.cause_id) if call.cause_id else None
    if cause and cause.kind in ("not-allowed", "sandbox"):
        return []
    if call.detail:
        detail = Detail.load(call.detail)
        return [each.command for each in detail.ran if each.command.argv] if detail.ok or cause else []
    is_whole_script = not (call.text.startswith(call.tool) or call.text.endswith(CUT))
    return [each for each in read_shell(call.text) if each.argv] if is_whole_script else []


def _did_its_work(store: Store, call: CallRow) -> bool:
    """A red test still shows how the tests are run."""
    cause = store.causes.get(call.cause_id) if call.cause_id else None
    return cause is None or cause.scope == "run"


def _change(refused: Command, answer: Command, run: RunRow) -> tuple[str, str] | None:
    """How `answer` does the work of `refused` differently, or None if it does other work."""
    old, new = purpose_of(refused), purpose_of(answer)
    if asks_for_help(answer) or "--dry-run" in answer.argv or old.inline or new.inline:
        return None
    if _targets(old, run) != _targets(new, run) or not _has_the_same_aim(old, new):
        return None
    if refused.program != answer.program:
        return refused.program, answer.program
    before, after = _words(refused, run), _words(answer, run)
    shared = set(before) & set(after) - set(old.lead.split())
    ways = [shlex.join(word for word in each if word not in shared) for each in (before, after)]
    return (ways[0], ways[1]) if set(before) != set(after) else None


def _has_the_same_aim(old: Purpose, new: Purpose) -> bool:
    if old.goal == new.goal or read_alike(old.program, new.program):
        return True
    # `npm run dev` and `pnpm dev`, but not `git stash drop` and `git stash list`.
    old_verbs, new_verbs = ([word for word in each.head.split()[1:] if word != "run"] for each in (old, new))
    return bool(old_verbs) and old_verbs == new_verbs and has_subcommands(old.program)


def _targets(purpose: Purpose, run: RunRow) -> list[str]:
    return [rebase(word, run.root) for word in operands(purpose.program, purpose.arguments)]


def _words(command: Command, run: RunRow) -> Words:
    """With its variables and any `sudo`, since they may be what was refused."""
    before = [word for word in command.wrappers if word in ("sudo", "doas")]
    return tuple(rebase(word, run.root) for word in (*command.env, *before, *command.argv))


def shared_words(commands: list[Words]) -> Words:
    """`npm install -D`, for `npm install -D a` and `npm install b -D`."""
    return tuple(word for word in commands[0] if all(word in each for each in commands))


def shared_start(commands: list[Words]) -> Words:
    """`pnpm`, for `pnpm install` and `pnpm test`."""
    columns = zip(*commands, strict=False)
    return tuple(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
