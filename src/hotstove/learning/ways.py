"""The way that a run took to a goal: the command, and the set-up before it."""

import json
from collections import Counter
from itertools import filterfalse

from hotstove.calls.goals import CHECKS
from hotstove.calls.paths import is_absolute
from hotstove.calls.places import leaves_the_sandbox
from hotstove.calls.programs import installed_packages
from hotstove.causes.volatile import is_temporary
from hotstove.learning.attempts import hazards_of_additions
from hotstove.learning.changes import marks_of
from hotstove.learning.likeness import without_version
from hotstove.learning.options import is_diagnostic
from hotstove.learning.presence import needs_of, needs_of_each
from hotstove.learning.records import Failed, Need, Step, Way
from hotstove.learning.steps import is_step, may_mend, runs_a_scratch_file, step_key, tidies_up
from hotstove.learning.timeline import Timeline
from hotstove.learning.tries import Try, assignment
from hotstove.privacy.smuggled import reads_as_instruction
from hotstove.store.goals import GoalTry
from hotstove.store.runs import RunRow

LOOK_BACK = 300  # tries
MAX_STEPS = 14
MAX_FAILED = 8
MAX_MARK = 80  # characters; a longer word belongs to one task
MAX_NAME = 200


def find_ways(run: RunRow, timeline: Timeline) -> list[GoalTry]:
    """For each command that a run used: its first success, each success after failures, and its lasting failures."""
    failures_before: dict[int, list[Try]] = {}
    for each in timeline.tries:
        if each.failed and _has_a_goal(each, timeline) and (success := timeline.success_after(each)):
            failures_before.setdefault(success.index, []).append(each)
    rows = []
    noted: Counter[tuple[str, bool]] = Counter()
    for each in timeline.tries:
        if each.tool_place or (each.worked and leaves_the_sandbox(each.arguments)):
            continue  # it does not show how the command works in an ordinary shell on this machine
        failures = failures_before.get(each.index, [])
        name = (each.purpose.lead or each.tool, each.worked)
        if each.worked:
            wanted = _has_a_goal(each, timeline) and (not noted[name] or any(map(_is_lasting, failures)))
        else:
            wanted = (
                each.failed
                and each.cause is not None
                and each.cause.scope != "run"
                and noted[name] < MAX_FAILED
            )
        if wanted and not any(reads_as_instruction(one.error) for one in failures):
            noted[name] += 1
            rows.append(_row(run, timeline, each, failures))
    return rows


def _has_a_goal(each: Try, timeline: Timeline) -> bool:
    if (
        each.family != "shell"
        or each.role not in ("run", "check", "install", "service")
        or not each.command.argv
    ):
        return False
    if any(word[:1] != "." and not word.endswith(".txt") for word in installed_packages(each.command) or ()):
        return False  # installing one package teaches no way to install another
    elsewhere = is_absolute(each.command.directory) and is_temporary(f"{each.command.directory}/")
    return each.can_be_repeated and not (
        elsewhere or tidies_up(each) or each.only_asks or runs_a_scratch_file(each, timeline.written)
    )


def _is_lasting(failed: Try) -> bool:
    return not failed.in_progress or failed.is_unfamiliar


def _row(run: RunRow, timeline: Timeline, each: Try, failures: list[Try]) -> GoalTry:
    way = way_of(timeline, each, failures)
    return GoalTry(
        run_id=run.id,
        seq=each.call.seq,
        position=sum(
            one.call.seq == each.call.seq for one in timeline.tries[max(0, each.index - 50) : each.index]
        ),
        project=run.project,
        machine=run.machine,
        at=each.call.at,
        goal=(each.purpose.goal or each.tool)[:MAX_NAME],
        program=(each.command.program or each.tool)[:MAX_NAME],
        worked=int(each.worked),
        after_setup=int(each.worked and any(step.near for step in way.steps)),
        after_failures=int(any(one.lasting for one in way.failed)),
        cause_id=each.cause.id if each.cause else "",
        way=json.dumps(way, separators=(",", ":")),
    )


def way_of(timeline: Timeline, each: Try, failures: list[Try]) -> Way:
    steps = _steps(timeline, each, failures) if _has_a_goal(each, timeline) else []
    failed = [
        Failed(
            one.cause.id if one.cause else "",
            _is_lasting(one),
            one.purpose.head,
            way_of(timeline, one, []).marks,
        )
        for one in failures[-MAX_FAILED:]
        if not one.kind.transient or one.kind.lacks == "service"
    ]
    own = {
        mark
        for mark in marks_of(each)
        if len(mark) <= MAX_MARK and not is_diagnostic(mark.removeprefix("env:"))
    }
    marks = sorted(own | {f"step:{step.key}" for step in steps})
    options = [index for index, word in enumerate(each.purpose.arguments) if word[:1] == "-"]
    error = each.failure.line if each.failure else ""
    return Way(
        each.purpose.head or each.tool,
        each.text,
        each.command.directory,
        tuple(marks),
        tuple(steps),
        tuple(failed),
        tuple(needs_of([each])),
        error,
        tuple(sorted(hazards_of_additions(each, options, each.command.env))),
    )


def _steps(timeline: Timeline, goal: Try, failures: list[Try]) -> list[Step]:
    """The latest use of each step before the goal. Variables come first."""
    earlier = timeline.tries[max(0, goal.index - LOOK_BACK) : goal.index]
    checked = max(
        (each.index for each in earlier if each.worked and each.purpose.goal in (*CHECKS, "commit")),
        default=-1,
    )
    first_failure = failures[0] if failures else None
    needed = _needed_steps(timeline, goal, failures)
    candidates = [
        each for each in earlier if each.family == "shell" and is_step(each, goal, timeline.written)
    ]
    exports = [each for each in candidates if each.command.program == "export"]
    steps = _variables(timeline, goal, exports, first_failure)
    variables = {step.text.partition("=")[0] for step in steps}
    kept = _latest_uses([each for each in candidates if each not in exports])[-MAX_STEPS:]
    known: set[Need] = set()
    for each, wanted in zip(kept, needs_of_each(kept), strict=True):
        own = (assignment(pair) for pair in each.command.env if pair.partition("=")[0] not in variables)
        needs = set(wanted) - known
        known |= needs
        near = each.index in needed or _is_near(each, goal, checked)
        steps.append(
            Step(
                step_key(each),
                " ".join((*own, each.text)),
                each.command.directory,
                "source" if each.activates else each.role,
                near,
                each.index in needed,
                tuple(sorted(needs)),
            )
        )
    return steps


def _needed_steps(timeline: Timeline, goal: Try, failures: list[Try]) -> set[int]:
    """The indexes of the steps that may have ended the failures. A temporary failure needs none but a service."""
    return {
        each.index
        for each in (timeline.new_steps(failures[0], goal) if failures else ())
        if any(not failed.kind.transient or may_mend(each, failed) for failed in failures)
    }


def _latest_uses(steps: list[Try]) -> list[Try]:
    """`pack --runtime a` is replaced by `pack --runtime b`, but `up db` and `up cache` are two steps."""
    chosen: dict[tuple[str, ...], Try] = {}
    for each in steps:
        by_operand = each.role == "install" or not any(word[:2] == "--" for word in each.purpose.arguments)
        chosen[step_key(each), each.command.directory, *map(without_version, each.operands * by_operand)] = (
            each
        )
    return sorted(chosen.values(), key=lambda each: each.index)


def _variables(timeline: Timeline, goal: Try, exports: list[Try], first_failure: Try | None) -> list[Step]:
    """A variable that was exported for another program is no set-up for this one, although it is still set."""
    found = {
        pair.partition("=")[0]: (pair, each)
        for each in exports
        for pair in each.command.argv[1:]
        if "=" in pair
    }
    own = {pair.partition("=")[0]: pair for pair in goal.command.env}
    steps = []
    for name in filterfalse(is_diagnostic, dict.fromkeys((*found, *own))):
        pair, export = found.get(name, ("", goal))
        pair, export = (own[name], goal) if own.get(name, pair) != pair else (pair, export)
        users = [each for each in timeline.between(export, goal) if each.role in ("run", "check")]
        is_for_it = goal.purpose.goal in ("test", "build") or all(_is_chained(each, goal) for each in users)
        needed = (
            first_failure is not None
            and pair not in first_failure.command.env
            and export.index > first_failure.index
        )
        steps.append(Step(f"set {name}", assignment(pair), "", "env", is_for_it or needed, needed))
    return steps


def _is_near(step: Try, goal: Try, checked: int) -> bool:
    """Tests and builds may need all that came before. Other goals come after the tests, whose set-up is not theirs."""
    if step.purpose.program == "git":
        return step.purpose.head in ("git config", "git submodule", "git lfs")
    if goal.purpose.goal in ("test", "build"):
        return True
    if step.index < checked or step.role == "files":
        return False
    return step.role in ("env", "service") or _is_chained(step, goal)


def _is_chained(step: Try, goal: Try) -> bool:
    """As in `ship pack && ship up`."""
    in_one_call = step.call.seq == goal.call.seq and goal.command.joint == "&&"
    return in_one_call and step.purpose.program == goal.purpose.program and goal.purpose.goal != "install"
