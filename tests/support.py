"""Calls that many tests need, and short ways to play them."""

import shutil
from pathlib import Path

import pytest

from hotstove.learning.catching_up import catch_up
from hotstove.lessons.catalog import Catalog
from hotstove.memory import store_of

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples" / "transcripts"
MONOREPO = ROOT / "examples" / "monorepo.jsonl"
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def ok(command, output="", **arguments):
    return {
        "tool": "bash",
        "input": {"command": command, **arguments},
        "ok": True,
        "exit_code": 0,
        "output": output,
    }


def bad(command, output, code=1, **arguments):
    return ok(command, output, **arguments) | {"ok": False, "exit_code": code}


def tool(name, error=None, **arguments):
    return {"tool": name, "input": arguments, "ok": error is None, "output": error or "done"}


def no_program(command):
    return bad(command, f"bash: {command.split()[0]}: command not found", 127)


def no_module(command, name):
    return bad(command, f"Traceback (most recent call last):\nModuleNotFoundError: No module named '{name}'")


def no_file(path, program="cat"):
    return bad(f"{program} {path}", f"{program.split()[0]}: {path}: No such file or directory")


def red_test(command="pytest -q"):
    return bad(command, "FAILED tests/test_cart.py::test_total - assert 1 == 12\n=== 1 failed in 0.11s ===")


def edit(path="cart.py"):
    return tool("Edit", file_path=path, old_string="a", new_string="b")


PIP_GUARD = bad(
    "pip install requests", "error: externally-managed-environment\nhint: pass --break-system-packages"
)
PYTHON_THEN_PYTHON3 = (no_program("python app.py"), ok("python3 app.py"))


def play(memory, run_id, *calls, project="shop", machine="laptop", cwd="/srv/shop", **more):
    """Records the calls without checking them, and returns their results."""
    run = memory.run(run_id, project, machine)
    return [run.record(**{"cwd": cwd, **more, **call}) for call in calls]


def play_runs(memory, times, *calls, name="run", **where):
    """Returns the cause of the first call."""
    return [play(memory, f"{name}-{number}", *calls, **where) for number in range(times)][-1][0].cause


def fixes_of(memory, cause):
    catch_up(store_of(memory))
    return Catalog(store_of(memory)).remedies(cause)


class Agent:
    """Checks each call and, unless it is held, records it."""

    def __init__(self, memory, run_id="run", project="shop", machine="laptop", cwd="/srv/shop"):
        self.run = memory.run(run_id, project, machine)
        self.cwd = cwd
        self.told = []

    def check(self, call, **more):
        return self.run.check(
            call["tool"], call["input"], cwd=call.get("cwd", self.cwd), at=call.get("at"), **more
        )

    def does(self, *calls):
        """Returns the last call's decision."""
        for call in calls:
            decision = self.check(call)
            self.told.append(decision.reason)
            if not decision.held:
                self.told.append(self.run.record(**{"cwd": self.cwd, **call}).advice)
        return decision

    def is_stuck_on(self, call):
        """Repeats the call until it is held, and returns that decision."""
        for _ in range(4):
            if (decision := self.does(call)).held:
                return decision
        raise AssertionError("the call was never held")


NO_TARGET = bad("make release", "make: *** No rule to make target 'release'.  Stop.", 2)
REFUSED = bad(
    "curl localhost:8000", "curl: (7) Failed to connect to localhost port 8000: Connection refused", 7
)
