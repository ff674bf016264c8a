"""Makes a home whose store has lessons, a recipe, waiting drafts and an approved skill."""

import os
import random
import time
from pathlib import Path

from big_store import CALLS_IN_A_RUN, DAYS, PROJECTS, made_up_call

from hotstove import Memory
from hotstove.calls.records import Outcome
from hotstove.memory import context_of, store_of
from hotstove.pipeline.flow import record_calls
from hotstove.pipeline.stored_run import StoredRun
from hotstove.runs.calls import Report

NO_RG = "bash: rg: command not found"
NO_MODULE = "Error: Cannot find module 'express'"
NO_DATABASE = "Error: connect ECONNREFUSED 127.0.0.1:5432"
# Each command, and its error if it fails.
LESSONS = (
    ("rg todo src", NO_RG),
    ("grep -R todo src", ""),
    ("npm test", NO_MODULE),
    ("npm ci", ""),
    ("npm test", NO_DATABASE),
    ("docker compose up -d db", ""),
    ("npm test", ""),
)


def calls_of(number: int, chance: random.Random) -> list[tuple[str, dict[str, str], Outcome]]:
    """Every third run shows the lessons. Every seventh has a cause of its own, so causes grow with the store."""
    commands = list(LESSONS) if number % 3 == 0 else []
    if number % 7 == 0:
        commands.append((f"python job{number}.py", f"ModuleNotFoundError: No module named 'job{number}lib'"))
    calls = [
        ("Bash", {"command": command}, Outcome(not error, 127 if error == NO_RG else int(bool(error)), error))
        for command, error in commands
    ]
    return calls + [made_up_call(chance) for _ in range(CALLS_IN_A_RUN - len(calls))]


def fill(home: Path, calls: int) -> None:
    """The runs go through the same code as those of a scan."""
    chance, now = random.Random(0), time.time()
    os.environ.update(HOME=str(home), HOTSTOVE_HOME=str(home))
    with Memory(home / "hotstove.db", live=False) as memory:
        for number in range(calls // CALLS_IN_A_RUN):
            project, began = f"/srv/project-{number % PROJECTS}", now - chance.uniform(60, DAYS * 86400)
            reports = [
                Report(tool, arguments, project, outcome, began + step, f"call-{step}", None)
                for step, (tool, arguments, outcome) in enumerate(calls_of(number, chance))
            ]
            with store_of(memory).transaction():
                run = StoredRun(context_of(memory), f"filler-{number}", project, None, project).load()
                record_calls(run, reports)
                run.save()
