"""Fills a store with made-up runs that look like real ones: mostly healthy, one failure in twelve."""

import random
import time

from hotstove import Memory
from hotstove.calls.records import Outcome
from hotstove.memory import context_of, store_of
from hotstove.pipeline.flow import record_calls
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.calls import Report

CALLS_IN_A_RUN = 50
PROJECTS = 20
DAYS = 25


def made_up_call(chance: random.Random) -> tuple[str, dict[str, str], Outcome]:
    roll, name = chance.random(), f"m{chance.randrange(5000)}"
    if roll < 0.02:
        tool = f"tool{chance.randrange(40)}"
        return "Bash", {"command": f"{tool} {name}"}, Outcome(False, 127, f"bash: {tool}: command not found")
    if roll < 0.04:
        path = f"conf/{name[:3]}.toml"
        return (
            "Bash",
            {"command": f"cat {path}"},
            Outcome(False, 1, f"cat: {path}: No such file or directory"),
        )
    if roll < 0.08:
        return (
            "Bash",
            {"command": "pytest -q"},
            Outcome(False, 1, f"FAILED tests/a.py::test_{name[:3]} - assert 0"),
        )
    if roll < 0.25:
        return "Edit", {"file_path": f"src/{name}.py", "old_string": "a", "new_string": name}, Outcome(True)
    if roll < 0.6:
        return "Read", {"file_path": f"src/{name}.py"}, Outcome(True)
    return "Bash", {"command": f"grep -rn {name} src"}, Outcome(True, 0)


def fill(memory: Memory, start: int, end: int) -> None:
    """Adds the calls from number `start` to `end`, through the same code as a scan."""
    chance, now = random.Random(start), time.time()
    for number in range(start // CALLS_IN_A_RUN, end // CALLS_IN_A_RUN):
        project = f"/srv/project-{number % PROJECTS}"
        began = now - chance.uniform(1, DAYS * 86400)
        reports = []
        for step in range(CALLS_IN_A_RUN):
            tool, arguments, outcome = made_up_call(chance)
            report = Report(tool, arguments, project, outcome, began + step, f"call-{step}", None)
            # A request's tokens grow with the conversation.
            reports.append(report._replace(seconds=0.1 * (1 + step % 9), tokens=15_000 + 700 * step))
        with store_of(memory).transaction():
            run = StoredRun(context_of(memory), f"filler-{number}", project, None, project).load()
            record_calls(run, reports)
            run.save()
