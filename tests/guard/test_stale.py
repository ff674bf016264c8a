"""A call gets advice, and is not held, if it is making progress or its memory may be out of date."""

import time

import pytest
from support import NO_TARGET, Agent, bad, no_file, no_program, ok, play, play_runs, red_test, tool

from hotstove.memory import store_of
from hotstove.pipeline.outputs import says_it_changed_files

NO_LOGIN = bad("gh pr list", "HTTP 401: Bad credentials (https://api.github.com/graphql)")
STARTING = bad("kubectl logs api", 'Error from server (BadRequest): container "api" is waiting to start')
NO_ISSUE = tool("get_issue", "Error: 404 Not Found", id="A-1")
REJECTED = bad("git push", " ! [rejected] main -> main (fetch first)\nerror: failed to push some refs to 'a'")


def reformats(command):
    return bad(command, "black....Failed\n- hook id: black\n- files were modified by this hook")


@pytest.mark.parametrize("command", ["git commit -am x", "pre-commit run -a"])
def test_a_call_that_changed_files_as_it_failed_is_not_held(memory, command):
    play_runs(memory, 4, reformats(command))
    agent = Agent(memory)
    assert not any(agent.does(reformats(command)).held for _ in range(4))


def test_the_files_that_it_changed_lift_other_holds(memory):
    assert not Agent(memory).does(red_test(), red_test(), reformats("pre-commit run -a"), red_test()).held


@pytest.mark.parametrize(
    ("output", "changed"),
    [
        ("2 files reformatted, 3 files left unchanged", True),
        ("Found 3 errors (2 fixed, 1 remaining).", True),
        ("Fixing src/a.py", True),
        ("1 file would be reformatted", False),
        ("Found 3 errors (0 fixed, 3 remaining).", False),
        ("\tmodified:   a.py", False),
    ],
)
def test_only_a_report_of_changed_files_counts(output, changed):
    assert says_it_changed_files(output) == changed


def test_a_call_is_held_only_once_its_output_stops_changing(memory):
    calls = [bad("./migrate", f"applied {name}\nerror: stopped early") for name in ("a", "b", "c", "c", "c")]
    agent = Agent(memory)
    assert [agent.does(call).held for call in calls] == [False, False, False, False, True]


@pytest.mark.parametrize(
    ("failure", "unrelated", "related"),
    [
        (NO_LOGIN, ok("git status"), ok("gh auth status", "Logged in")),
        (STARTING, ok("cat pod.yaml"), ok("kubectl get pods", "api 1/1 Running")),
        (NO_ISSUE, tool("get_user", id="u"), tool("get_issue", id="A-2")),
        (no_file(".env.local"), ok("ls src"), ok("ls -a", ".env.local")),
        (no_file("dist/a.js"), ok("cat dist/b.js"), ok("ls -l /srv/shop/dist/ | head", "a.js")),
        (no_file("dist/a.js"), ok("ls"), tool("Glob", pattern="*", path="dist")),
        (no_file("dist/a.js"), ok("pwd"), tool("BashOutput", bash_id="1")),
    ],
)
def test_a_run_that_has_looked_into_the_cause_may_try_once_more(memory, failure, unrelated, related):
    agent = Agent(memory)
    assert agent.does(failure, failure, unrelated, failure).held
    assert not agent.does(related, failure).held
    assert agent.check(failure).held


@pytest.mark.parametrize(
    ("failure", "related"), [(NO_LOGIN, ok("gh auth status")), (no_file(".env.local"), ok("ls -a"))]
)
def test_a_new_run_that_has_looked_into_the_cause_gets_advice(memory, failure, related):
    play_runs(memory, 2, failure)
    assert Agent(memory, "blind").check(failure).held
    assert Agent(memory, "careful").does(related, failure).action == "advise"


def test_that_a_program_works_says_nothing_about_what_it_lacks(memory):
    assert Agent(memory).does(NO_TARGET, NO_TARGET, ok("make --version"), NO_TARGET).held


@pytest.mark.parametrize("failure", [REJECTED, bad("./sync", "error: an upgrade is in progress")])
def test_a_passing_state_holds_a_call_only_in_the_run_that_met_it(memory, failure):
    play_runs(memory, 4, failure)
    agent = Agent(memory)
    assert agent.does(failure).action == "advise"
    assert agent.does(failure, failure).held


@pytest.mark.parametrize("has_calls", [True, False])
def test_the_end_of_a_recorded_run_does_not_expire_memories_by_this_machines_clock(memory, has_calls):
    failure = no_program("rg todo") | {"at": time.time() - 95 * 86400}
    play_runs(memory, 2, failure)
    memory.run("run-1" if has_calls else "empty", "shop", "laptop").end()
    assert Agent(memory).check(failure).held


def test_it_expires_them_by_the_time_of_the_recording(memory):
    then = time.time() - 95 * 86400
    play_runs(memory, 2, no_program("rg todo"), at=then)
    play(memory, "later", ok("ls"), at=then + 40 * 86400)
    memories = store_of(memory).memories
    assert memories.triggered(["program rg"], ["machine:laptop"])
    memory.run("later", "shop", "laptop").end()
    assert not memories.triggered(["program rg"], ["machine:laptop"])
