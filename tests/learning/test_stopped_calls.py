"""A call that was stopped never worked, even if its host reported a success."""

import pytest
from support import fixes_of, no_module, no_program, ok, play, play_runs

from hotstove.lessons.installed import has_worked_since
from hotstove.memory import store_of

STOPS = [
    {"output": "The user doesn't want to proceed with this tool use."},
    {"output": "[Request interrupted by user for tool use]"},
    {"output": "[Operation Cancelled] Reason: User cancelled"},
    {"output": "hotstove: held (3fa85f). It failed before."},
    {"exit_code": 130},
]


@pytest.mark.parametrize("stop", STOPS)
def test_a_stopped_call_is_no_fix(memory, stop):
    cause = play_runs(memory, 3, no_program("python a.py"), ok("python3 a.py") | stop)
    assert fixes_of(memory, cause) == []


@pytest.mark.parametrize("stop", STOPS)
def test_a_stopped_step_is_left_out_of_the_fix(memory, stop):
    failure, install = no_module("python3 a.py", "yaml"), ok("pip install pyyaml")
    cause = play_runs(memory, 3, failure, install | stop, ok(".venv/bin/python3 a.py"))
    (fix,) = fixes_of(memory, cause)
    assert ".venv/bin/python3" in fix.text
    assert "pip install" not in fix.text


@pytest.mark.parametrize("stop", [*STOPS, {}])
def test_a_stopped_call_does_not_show_that_a_program_is_there(memory, stop):
    failed, _ = play(memory, "run", no_program("rg todo"), ok("rg fixme") | stop)
    assert has_worked_since(store_of(memory), failed.cause, "laptop") == (not stop)
