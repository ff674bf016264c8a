"""How long the installed hook line takes, against `python -c pass`.

    python benchmarks/hook.py [FILE...]

The store is filled from the named transcripts in the plain format, or else with 100,000 made-up calls. The timed
runs are in a project that has a recipe and a fix, and each is briefed first, as a real run is.
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

from big_store import fill
from corpus import Row, runs_of
from processes import Case, compare

from hotstove import Memory
from hotstove.hosts.hook import Payload, respond

PLAIN = "git status --short"
COMPOUND = "for name in $(ls src); do wc -l src/$name; done"
FAILED_TEST = (
    "Exit code 1\nFAILED tests/test_cart.py::test_total - assert 3 == 4\n1 failed, 11 passed in 0.31s"
)
NO_RG = "Exit code 127\nbash: rg: command not found"
NO_FILE = "Exit code 1\ncat: setup.cfg: No such file or directory"
RECIPE = "PYTHONPATH=src python -m pytest -q"
RUNS_OF_THE_PROJECT = 50


def call(event: str, command: str, **more: object) -> Payload:
    return {"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": command}, **more}


def before(command: str) -> Payload:
    return call("PreToolUse", command)


def worked(command: str, output: str = "ok") -> Payload:
    return call("PostToolUse", command, tool_response={"stdout": output})


def failed(command: str, error: str) -> Payload:
    return call("PostToolUseFailure", command, error=error)


def fails(command: str, error: str) -> list[Payload]:
    return [before(command), failed(command, error)]


START = {"hook_event_name": "SessionStart", "source": "startup"}
READ = {"tool_name": "Read", "tool_input": {"file_path": "src/cart.py"}}
NO_SHOP = "Exit code 2\nE   ModuleNotFoundError: No module named 'shop'"
NO_STRIPE = "Exit code 2\nE   ModuleNotFoundError: No module named 'stripe'"
FINDS_THE_RECIPE = [
    failed("python -m pytest -q", NO_SHOP),
    failed(RECIPE, NO_STRIPE),
    worked("pip install stripe", "Successfully installed stripe-11.1.0"),
    worked(RECIPE, "12 passed in 0.30s"),
]
FINDS_THE_FIX = [failed("rg todo", NO_RG), worked("grep -R todo")]

# For each row: the events that lead up to the timed one, and that one.
ROWS = {
    "before a plain call": [START, before(PLAIN)],
    "after a plain call": [START, worked(PLAIN)],
    "before reading a file": [START, {"hook_event_name": "PreToolUse", **READ}],
    "before a compound call": [START, before(COMPOUND)],
    "after a compound call": [START, worked(COMPOUND)],
    "after a failure": [START, *fails(RECIPE, FAILED_TEST)],
    "after a missing file": [START, *fails("cat setup.cfg", NO_FILE)],
    "after a compound failure": [START, *fails(f"{COMPOUND} && {RECIPE}", FAILED_TEST)],
    "after a failure that has a remedy": [START, *fails("rg todo", NO_RG)],
    "before a call that a lesson is about": [START, before(RECIPE)],
    "holding a call": [START, *fails("rg todo", NO_RG) * 2, before("rg fixme")],
    "at a run's start": [START],
}


class Agent:
    """Makes the events of one run after another. Those that are not timed are answered in this process."""

    def __init__(self, project: str) -> None:
        self._project, self._numbers, self._session = project, count(), ""

    def event(self, payload: Payload) -> bytes:
        ids = {"session_id": self._session, "tool_use_id": f"call-{next(self._numbers)}"}
        return json.dumps({"cwd": self._project, "transcript_path": "", **ids, **payload}).encode()

    def new_run(self, events: list[Payload]) -> list[Payload]:
        """Ends the last run as one that needed both lessons, so that they stay in use. Returns the replies."""
        if self._session:
            for payload in (*FINDS_THE_RECIPE, *FINDS_THE_FIX, {"hook_event_name": "SessionEnd"}):
                respond("claude-code", self.event(payload))
        self._session = f"session-{next(self._numbers)}"
        return [respond("claude-code", self.event(payload)) for payload in events]

    def case(self, line: str, events: list[Payload]) -> Case:
        def make(_: int) -> tuple[str, bytes]:
            self.new_run(events[:-1])
            return line, self.event(events[-1])

        return make


def hotstove(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "hotstove", *arguments], check=True, capture_output=True)


def runs_of_the_busiest_project(files: list[str]) -> list[list[Row]]:
    runs = [rows for file in files for rows in runs_of(Path(file))]
    ((busiest, _),) = Counter(rows[0].get("project") for rows in runs).most_common(1)
    return [rows for rows in runs if rows[0].get("project") == busiest][-RUNS_OF_THE_PROJECT:]


def fill_the_store(files: list[str], project: str) -> None:
    """The timed project gets a history of its own, from the project that has most runs."""
    if files:
        hotstove("scan", *files)
    with Memory(live=False) as memory:
        if not files:
            fill(memory, 0, 100_000)
            return
        for number, rows in enumerate(runs_of_the_busiest_project(files)):
            run = memory.run(f"earlier-{number}")
            for row in rows:
                outcome = {name: row.get(name) for name in ("ok", "exit_code", "output")}
                run.record(row["tool"], row["input"], cwd=project, **outcome)
            run.end()


def teach(agent: Agent) -> None:
    for _ in range(8):
        (briefing,) = agent.new_run([START])
    if RECIPE not in str(briefing) or "grep -R" not in str(briefing):
        sys.exit(f"The briefing lacks the recipe or the fix: {briefing}")


def use_home(home: str) -> dict[str, str]:
    """Returns the environment for the timed processes."""
    os.environ.update(HOME=home, HOTSTOVE_HOME=home, CLAUDE_CONFIG_DIR=os.path.join(home, ".claude"))
    return {"PATH": os.defpath, "HOME": home, "HOTSTOVE_HOME": home}


def line_in(file: Path) -> str:
    return json.loads(file.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def main() -> None:
    logging.disable()  # the made-up agent repeats a held call, which is flagged
    with tempfile.TemporaryDirectory() as home:
        env, project = use_home(home), os.path.join(home, "shop")
        os.makedirs(os.path.join(project, "src"))
        fill_the_store(sys.argv[1:], project)
        hotstove("install", "claude-code")
        line, agent = line_in(Path(home, ".claude", "settings.json")), Agent(project)
        teach(agent)
        compare({name: agent.case(line, events) for name, events in ROWS.items()}, env, project)
        if Path(home, "errors.log").exists():
            sys.exit(Path(home, "errors.log").read_text())


if __name__ == "__main__":
    main()
